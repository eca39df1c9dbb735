// For passes with a thread a pixel (vb_dispatch_screen): a workgroup is 8 x 8 pixels of the view that its z names.
#ifndef TARGET_SCREEN_GLSL
#define TARGET_SCREEN_GLSL

#include "render/compute.glsl"
#include "render/target/pixels.glsl"

#define SCREEN_VIEW gl_WorkGroupID.z

// Every four threads are a 2 x 2 quad.
uvec2 screen_pixel() {
    uint thread = thread_in_group();
    uvec2 bits = uvec2(thread, thread >> 1);
    return gl_WorkGroupID.xy * 8 + (bits & 1 | bits >> 1 & 2 | bits >> 2 & 4);
}

#endif
