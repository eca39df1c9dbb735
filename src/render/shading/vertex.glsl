// The vertex function. Every rasteriser and every shading path gets its vertices here.
#ifndef SHADING_VERTEX_GLSL
#define SHADING_VERTEX_GLSL

#include "render/deform/wind.glsl"
#include "render/shading/packing.glsl"

// Relative to the view's eye. The large parts cancel first, so a scene far from the origin loses nothing.
vec3 origin_of(Draw draw, uint view) {
    precise vec3 origin = (draw.position_high - VIEW(view).eye_high) + (draw.position_low - VIEW(view).eye_low);
    return origin;
}

// Precise, so that every shader gets the same bits: triangles that share a vertex can be drawn by different ones.
vec4 clip_position(mat4 clip_from_object, vec3 position) {
    precise vec4 clip = fma(clip_from_object[0], position.xxxx,
                            fma(clip_from_object[1], position.yyyy, fma(clip_from_object[2], position.zzzz, clip_from_object[3])));
    return clip;
}

// `first_vertex` is a slot's.
ClusterVertex cluster_vertex(uint first_vertex, uint number) {
    bool sways = WIND && (first_vertex & VERTICES_SWAY) != 0;
    SwayingCluster swaying = SwayingCluster(vec2(0), first_vertex, 0);
    if (sways)
        swaying = frame.deform.swaying.at[min(first_vertex & ~VERTICES_SWAY, frame.cull.slot_capacity - 1)];
    POINTER(ClusterVertex) vertices = DEFORM && (first_vertex & VERTICES_IN_ARENA) != 0 ? frame.deform.arena : frame.scene.vertices;
    ClusterVertex vertex = vertices.at[WITHIN_BUFFER(swaying.first_vertex + number, 16)];
    if (sways)
        vertex.position = bent(vertex.position, swaying.bend);
    return vertex;
}

uint corner_of(uint triangle, uint corner) {
    return byte_of(triangle, corner);
}

// All that is interpolated across a triangle. Positions and directions are in the world, relative to the eye.
struct Vertex {
    vec3 position;
    vec3 previous_position;
    vec3 normal; // zero where the primitive has none
    vec4 tangent;
    vec4 uvs; // set 0, then set 1
    vec4 color;
};

bool has_feature(uint feature) {
    return (FEATURES & feature) != 0;
}

// Turns normals: the inverse transpose, but for its scale.
mat3 normal_matrix(mat3 linear, bool mirrored) {
    linear *= 1 / max3(abs(linear[0]) + abs(linear[1]) + abs(linear[2]));
    mat3 cofactors = mat3(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
    return mirrored ? -cofactors : cofactors;
}

// In the primitive's own space, with no motion, and with directions that are not of unit length.
Vertex unpack_vertex(vec3 position, POINTER(uint) words, uint at, uint flags) {
    Vertex vertex = Vertex(position, position, vec3(0), vec4(0), vec4(0), vec4(1));
    if ((flags & ATTRIBUTE_NORMAL) != 0)
        vertex.normal = unpack_direction(words.at[at++]);
    if ((flags & ATTRIBUTE_TANGENT) != 0) {
        uint word = words.at[at++];
        if (has_feature(FEATURE_NORMAL_MAP))
            vertex.tangent = vec4(unpack_direction(word), (word & 1) != 0 ? -1 : 1);
    }
    if ((flags & ATTRIBUTE_UV0) != 0) {
        if (has_feature(FEATURE_TEXTURES))
            vertex.uvs.xy = uintBitsToFloat(uvec2(words.at[at], words.at[at + 1]));
        at += 2;
    }
    if ((flags & ATTRIBUTE_UV1) != 0) {
        if (has_feature(FEATURE_UV_MAPPING))
            vertex.uvs.zw = uintBitsToFloat(uvec2(words.at[at], words.at[at + 1]));
        at += 2;
    }
    if (has_feature(FEATURE_VERTEX_COLOR) && (flags & ATTRIBUTE_COLOR) != 0)
        vertex.color = vec4(unpackUnorm2x16(words.at[at]), unpackUnorm2x16(words.at[at + 1]));
    return vertex;
}

// The position is bent already. This turns the directions with it, and adds the change of bend to `motion`.
void follow_wind(inout Vertex vertex, inout vec3 motion, Draw draw, Draw before, uint material) {
    vec2 bend = bend_of(draw, material, frame.scene.now), slope = 2 * vertex.position.y * bend;
    vertex.normal.y -= dot(slope, vertex.normal.xz);
    vertex.tangent.xz += slope * vertex.tangent.y;
    if (MOTION) {
        vec2 heights = vertex.position.y + vec2(0, motion.y);
        precise vec2 change = bend_of(before, material, previous_moment()) * (heights.y * heights.y) - bend * (heights.x * heights.x);
        motion.xz += change;
    }
}

Vertex load_vertex(uint placement, ClusterVertex source) {
    uint view = PLACEMENT(placement).view, flags = PLACEMENT(placement).flags, draw_index = PLACEMENT(placement).draw;
    bool mirrored = (flags & FLAG_MIRRORED) != 0, cached = DEFORM && (flags & FLAGS_CACHED) != 0;
    POINTER(uint) words = cached ? frame.deform.cache : frame.scene.attributes;
    uint at = cached ? source.index * frame.deform.cache_stride : PLACEMENT(placement).first_attribute + source.index * byte_of(flags, 1);
    vec3 motion = vec3(0); // to where it was in the primitive's own space
    if (MOTION && cached) {
        motion = uintBitsToFloat(uvec3(words.at[at], words.at[at + 1], words.at[at + 2]));
        at += 3;
    }
    Vertex vertex = unpack_vertex(source.position, words, at, flags);

    Draw draw = frame.scene.draws.at[draw_index], before = draw;
    bool moved = MOTION && frame.scene.previous_draws.at[draw_index].primitive == frame.scene.frame_number;
    if (moved)
        before = frame.scene.previous_draws.at[draw_index];
    if (WIND)
        follow_wind(vertex, motion, draw, before, PLACEMENT(placement).material);

    vertex.position = draw.linear * source.position + origin_of(draw, view);
    vertex.previous_position = moved ? before.linear * source.position + origin_of(before, view) : vertex.position;
    if (MOTION && (DEFORM || WIND))
        vertex.previous_position += before.linear * motion;
    if ((flags & ATTRIBUTE_NORMAL) != 0)
        vertex.normal = unit(normal_matrix(draw.linear, mirrored) * vertex.normal);
    if (has_feature(FEATURE_NORMAL_MAP) && (flags & ATTRIBUTE_TANGENT) != 0)
        vertex.tangent = vec4(unit(draw.linear * vertex.tangent.xyz), mirrored ? -vertex.tangent.w : vertex.tangent.w);
    return vertex;
}

// One triangle at the centre of one pixel: what a material is given.
struct Fragment {
    Vertex at;
    vec4 uvs_dx, uvs_dy; // change from one pixel to the next
    vec3 normal_dx, normal_dy;
    bool front;
    uint placement;
    uvec2 pixel;
};

#endif
