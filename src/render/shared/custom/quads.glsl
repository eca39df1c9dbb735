// Shading in quads, in compute. A shader that takes derivatives needs the four lanes of a 2 x 2 block of pixels to
// evaluate one triangle together, whether or not it covers them all.
#ifndef SHARED_CUSTOM_QUADS_GLSL
#define SHARED_CUSTOM_QUADS_GLSL

#include "render/shared/triangle.glsl"

#ifdef CUSTOM
const bool IN_QUADS = (FEATURES & FEATURE_QUADS) != 0;
#else
const bool IN_QUADS = false;
#endif

uint greatest_in_quad(uint value) {
    value = max(value, subgroupQuadSwapHorizontal(value));
    return max(value, subgroupQuadSwapVertical(value));
}

// Keeps a quad's lanes together in a loop.
bool any_in_quad(bool vote) {
    return IN_QUADS ? greatest_in_quad(uint(vote)) != 0 : vote;
}

// Each lane says which triangle it would shade next, or 0. Returns one that needs the whole quad, or 0.
uint quad_request(uint id) {
    if (!IN_QUADS)
        return 0;
    bool needs_quad = false;
    if (id != 0)
        needs_quad =
            (frame.scene.materials.at[PLACEMENT(placement_of(slot_of(id))).material].features & FEATURE_QUADS) != 0;
    return greatest_in_quad(needs_quad ? id : 0);
}

#endif
