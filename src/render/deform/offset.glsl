// A user's own vertex offsets. They apply to primitives with FLAG_DEFORMED, after their pose and before the wind.
#ifndef DEFORM_OFFSET_GLSL
#define DEFORM_OFFSET_GLSL

#include "render/common.glsl"

// What to add to a position in the primitive's own space. The same arguments must give the same bits, or clusters part.
vec3 user_offset(uint material, uint draw, vec3 position, float seconds) {
    return vec3(0);
}

// No component of an offset is greater than this.
float user_reach(uint material) {
    return 0;
}

#endif
