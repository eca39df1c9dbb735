// What an ID tells of its triangle, and of how it is shaded. Only triangle_key takes the background's.
#ifndef DEBUG_IDS_GLSL
#define DEBUG_IDS_GLSL

#include "render/shared/triangle.glsl"
#include "render/transparent/nearest.glsl"

#define PLACEMENT_OF_ID(id) PLACEMENT(placement_of(slot_of(id)))
#define TALLIES WRITABLE(Tallies, frame.debug.tallies).at[0]

// Of a cluster, within its primitive. Handles would depend on what the heap held before.
uint first_triangle_of(uint id) {
    return slot_of(id).first_triangle - load_cluster(PLACEMENT_OF_ID(id).clusters).first_triangle;
}

// Unlike the ID, this is the same in any frame and on either path.
uvec2 triangle_key(uint id) {
    return id == 0 ? uvec2(~0u) : uvec2(PLACEMENT_OF_ID(id).draw, first_triangle_of(id) + (id & TRIANGLE_MASK));
}

bool is_in_visibility_route(uint id) {
    return (PLACEMENT_OF_ID(id).flags & (FLAG_FORWARD | FLAG_TRANSPARENT)) == 0;
}

bool is_shaded_forward(uint id) {
    uint flags = PLACEMENT_OF_ID(id).flags;
    return FORWARD ? (flags & FLAG_TRANSPARENT) == 0 : (flags & FLAG_FORWARD) != 0;
}

bool is_shaded_in_quads(uint id) {
    return is_shaded_forward(id) ||
           (frame.scene.materials.at[PLACEMENT_OF_ID(id).material].features & FEATURE_QUADS) != 0;
}

// Glass, if it is wanted, stands for its whole pixel.
uvec4 shown_ids(uint view, uvec2 pixel, bool with_glass) {
    uint glass = with_glass ? transparent_id(view, pixel) : 0;
    return glass != 0 ? uvec4(glass, uvec3(MSAA ? glass : 0)) : load_ids(view, pixel);
}

// The IDs of the 2 x 2 quad that holds a pixel.
struct Quad {
    uvec4 pixels[4];
};

Quad load_quad(uint view, uvec2 pixel, bool with_glass) {
    Quad quad;
    [[unroll]] for (uint i = 0; i < 4; i++) {
        uvec2 other = pixel & ~1u | uvec2(i % 2, i / 2);
        quad.pixels[i] = in_picture(other) ? shown_ids(view, other, with_glass) : uvec4(0);
    }
    return quad;
}

// A mask of the quad's pixels. A fragment shader runs on the others too, as helper lanes.
uint pixels_showing(Quad quad, uint id) {
    uint pixels = 0;
    [[unroll]] for (uint i = 0; i < 4; i++)
        pixels |= uint(samples_showing(quad.pixels[i], id) != 0) << i;
    return pixels;
}

// A triangle's first pixel in a quad answers for the whole quad.
bool leads_quad(uint pixels, uvec2 pixel) {
    return findLSB(pixels) == pixel.y % 2 * 2 + pixel.x % 2;
}

#endif
