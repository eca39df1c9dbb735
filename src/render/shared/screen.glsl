// For passes with a thread a pixel (vb_dispatch_screen): a workgroup is 8 x 8, 16 x 8 or 16 x 16 pixels of the view
// that its z names.
#ifndef SHARED_SCREEN_GLSL
#define SHARED_SCREEN_GLSL

#include "render/shared/compute.glsl"
#include "render/shared/pixels.glsl"

#define SCREEN_VIEW gl_WorkGroupID.z

// Every four numbers are a 2 x 2 quad, up to 16 x 16.
uvec2 morton_pixel(uint number) {
    uvec2 bits = uvec2(number, number >> 1);
    return bits & 1 | bits >> 1 & 2 | bits >> 2 & 4 | bits >> 3 & 8;
}

uvec2 screen_pixel() {
    return gl_WorkGroupID.xy * uvec2(GROUP_SIZE > 64 ? 16 : 8, GROUP_SIZE > 128 ? 16 : 8) +
           morton_pixel(thread_in_group());
}

#endif
