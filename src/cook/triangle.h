// A triangle, from the positions of its corners.
#ifndef VB_COOK_TRIANGLE_H
#define VB_COOK_TRIANGLE_H

#include "base/maths.h"

// Its length is twice the area.
static inline vb_vec3 vb_triangle_normal(const float *a, const float *b, const float *c) {
    return vb_cross(vb_sub(VB_VEC3(b), VB_VEC3(a)), vb_sub(VB_VEC3(c), VB_VEC3(a)));
}

// The middle of its box. The two halves of a quad share it, so a cut seldom parts them.
static inline void vb_triangle_center(const float *a, const float *b, const float *c, float center[3]) {
    for (int axis = 0; axis < 3; axis++) {
        float lower = VB_MIN(a[axis], b[axis]), upper = VB_MAX(a[axis], b[axis]);
        center[axis] = VB_MIN(lower, c[axis]) / 2 + VB_MAX(upper, c[axis]) / 2;
    }
}

#endif
