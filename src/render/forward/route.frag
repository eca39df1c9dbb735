// The forward route within the visibility path. Its triangles have been drawn into the visibility buffer like any
// others, so a fragment owns exactly the samples that hold its ID. It needs no depth buffer and no attachments.
#version 460
#include "render/shared/common.glsl"

#include "render/raster/fragment.glsl"
#include "render/resolve/fragment.glsl"

void main() {
    Fragment fragment = gather_fragment();
    uint samples = 0;
    if (!gl_HelperInvocation)
        samples = samples_showing(load_ids(fragment.subject.view, fragment.pixel), placement_and_id.y);
    // Where clipping splits a triangle within a pixel, the part with the first sample speaks for both.
    if ((samples & -samples & gl_SampleMaskIn[0]) == 0)
        samples = 0;
    uint in_quad = samples | subgroupQuadSwapHorizontal(samples);
    if ((in_quad | subgroupQuadSwapVertical(in_quad)) == 0)
        return;
    Surface surface = evaluate_material(fragment);
    if (samples != 0)
        store_shaded(surface, fragment, samples);
}
