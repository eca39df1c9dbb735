// Reads meshes from their heaps. Records move as 16-byte words: left to itself, a compiler makes a load for each
// member.
#ifndef SHARED_HEAP_GLSL
#define SHARED_HEAP_GLSL

#include "render/shared/common.glsl"

// An array starts at its handle, and may run on past the end of that page.
POINTER(uvec4) vectors_at(uint handle) {
    return POINTER(uvec4)(frame.scene.vector_pages[handle >> HEAP_PAGE_BITS] + uint64_t(handle) * 16);
}

POINTER(uint) words_at(uint handle) {
    return POINTER(uint)(vectors_at(handle));
}

POINTER(uint) triangles_at(uint handle) {
    return POINTER(uint)(frame.scene.triangle_pages[handle >> HEAP_PAGE_BITS] + uint64_t(handle) * 4);
}

Bounds load_bounds(uint handle) {
    POINTER(uvec4) vectors = vectors_at(handle);
    uvec4 words[BOUNDS_VECTORS];
    vec4 floats[BOUNDS_VECTORS];
    [[unroll]] for (uint i = 0; i < BOUNDS_VECTORS; i++) {
        words[i] = vectors.at[i];
        floats[i] = uintBitsToFloat(words[i]);
    }
    return Bounds(floats[0].xyz, vec3(floats[0].w, floats[1].xy), words[1].z, floats[1].w,
                  LodBound(floats[2].xyz, floats[2].w, floats[3].x), LodBound(floats[3].yzw, floats[4].x, floats[4].y),
                  words[4].z, words[4].w);
}

// The handle of a BoundedCluster, which is also that of its bounds.
uint cluster_handle(uint clusters, uint number) {
    return clusters + number * (BOUNDS_VECTORS + 1);
}

Cluster load_cluster(uint handle) {
    uvec4 words = vectors_at(handle).at[BOUNDS_VECTORS];
    return Cluster(words.x, words.y, words.z, 0);
}

// Where a cluster keeps one of the vertices that it counts: the corners of a point, or of a line's end, share one.
uint stored_vertex(uint number, uint flags) {
    return number >> ((flags & FLAG_POINTS) != 0 ? 2 : (flags & FLAG_LINES) != 0 ? 1 : 0);
}

vec3 vec3_at(POINTER(float) floats, uint first) {
    return vec3(floats.at[first], floats.at[first + 1], floats.at[first + 2]);
}

#define PART_OF(draw) frame.scene.parts.at[frame.scene.draws.at[draw].part]

#endif
