// Shades one triangle in one pixel and stores the result, whichever route found it.
#ifndef RESOLVE_FRAGMENT_GLSL
#define RESOLVE_FRAGMENT_GLSL

#include "render/shading/gbuffer.glsl"
#include "render/shading/lighting.glsl"
#include "render/shared/results.glsl"

// `samples` is the mask of those that show it.
void store_shaded(Surface surface, Fragment fragment, uint samples) {
    uint view = fragment.subject.view, leader = findLSB(samples);
    ShadingPoint point = ShadingPoint(fragment.at.position, surface.normal, view, fragment.pixel, leader);
    // Outputs show sample 0, so only deferred lighting needs the others' surfaces.
    if (DEFERRED || GBUFFER && leader == 0)
        WRITABLE(GBufferTexel, frame.resolve.gbuffer).at[result_index(view, fragment.pixel, leader)] =
            pack_surface(surface, fragment, point);
    if (LIGHT && !DEFERRED)
        store_radiance(view, fragment.pixel, samples, light_surface(surface, point));
}

#endif
