// Where shading leaves each triangle's result in a pixel, and how later passes read it from either path.
#ifndef SHARED_RESULTS_GLSL
#define SHARED_RESULTS_GLSL

#include "render/shared/packing.glsl"
#include "render/shared/samples.glsl"

// The forward path's radiance is in an attachment, a copy in each sample, unless a compute pass lit it.
const bool RADIANCE_IN_ATTACHMENT = FORWARD && !DEFERRED;

uint result_index(uint view, uvec2 pixel, uint leader) {
    return leader * frame.resolve.plane_pixels + pixel_index(view, pixel);
}

void store_leaders(uint view, uvec2 pixel, uint leaders) {
    WRITABLE(uint8_t, frame.resolve.leaders).at[pixel_index(view, pixel)] = uint8_t(leaders);
}

uint load_leaders(uint view, uvec2 pixel) {
    return RADIANCE_IN_ATTACHMENT ? (1u << SAMPLES) - 1 : uint(frame.resolve.leaders.at[pixel_index(view, pixel)]);
}

// `samples` is a mask, whose first leads.
void store_radiance(uint view, uvec2 pixel, uint samples, vec3 radiance) {
    WRITABLE(uvec2, frame.resolve.radiance).at[result_index(view, pixel, findLSB(samples))] =
        pack_radiance(radiance, bitCount(samples));
}

// With the count of samples that it stands for in w.
vec4 load_radiance(uint view, uvec2 pixel, uint leader) {
    if (RADIANCE_IN_ATTACHMENT)
        return fetch_floats(frame.forward.colors[ATTACHMENT_RADIANCE], view, pixel, leader);
    return unpack_radiance(frame.resolve.radiance.at[result_index(view, pixel, leader)]);
}

GBufferTexel load_gbuffer(uint view, uvec2 pixel, uint leader) {
    if (!FORWARD)
        return frame.resolve.gbuffer.at[result_index(view, pixel, leader)];
    uvec2 words[4];
    [[unroll]] for (uint i = 0; i < 4; i++)
        words[i] = fetch_words(frame.forward.colors[ATTACHMENT_GBUFFER + i], view, pixel, leader);
    return GBufferTexel(words[0].x, words[0].y, words[1].x, uintBitsToFloat(words[1].y), words[2],
                        uintBitsToFloat(words[3]));
}

#endif
