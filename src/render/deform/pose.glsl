// Updated vertices; then morph targets and a skin, as glTF has them. Positions are precise, so that each copy of a
// vertex gets the same bits.
#ifndef DEFORM_POSE_GLSL
#define DEFORM_POSE_GLSL

#include "render/deform/common.glsl"
#include "render/shared/vertex.glsl"

void update(inout Vertex vertex, uint source, UpdatedVertices updated) {
    if ((updated.arrays & UPDATED_POSITIONS) != 0)
        vertex.position = vec3_at(updated.positions, 3 * source);
    if ((updated.arrays & ATTRIBUTE_NORMAL) != 0)
        vertex.normal = unit(vec3_at(updated.normals, 3 * source));
    if ((updated.arrays & ATTRIBUTE_COLOR) != 0)
        vertex.color = vec4(vec3_at(updated.colors, 4 * source), updated.colors.at[4 * source + 3]);
}

// Adds `weight` times the next `width` floats of the rig.
vec4 morphed(vec4 value, float weight, POINTER(float) offsets, inout uint at, uint width) {
    [[unroll]] for (uint i = 0; i < width; i++) {
        precise float sum = fma(weight, offsets.at[at++], value[i]);
        value[i] = sum;
    }
    return value;
}

void add_target(inout Vertex vertex, float weight, Rig rig, uint at) {
    POINTER(float) offsets = POINTER(float)(vectors_at(rig.words));
    uint attributes = rig.morphed_attributes;
    vertex.position = morphed(vertex.position.xyzz, weight, offsets, at, 3).xyz;
    if ((attributes & ATTRIBUTE_NORMAL) != 0)
        vertex.normal = morphed(vertex.normal.xyzz, weight, offsets, at, 3).xyz;
    if ((attributes & ATTRIBUTE_TANGENT) != 0)
        vertex.tangent = morphed(vertex.tangent, weight, offsets, at, 3);
    if ((attributes & ATTRIBUTE_UV0) != 0)
        vertex.uvs = morphed(vertex.uvs, weight, offsets, at, 2);
    if ((attributes & ATTRIBUTE_UV1) != 0)
        vertex.uvs = morphed(vertex.uvs.zwxy, weight, offsets, at, 2).zwxy;
    if ((attributes & ATTRIBUTE_COLOR) != 0)
        vertex.color = morphed(vertex.color, weight, offsets, at, 4);
}

void morph(inout Vertex vertex, uint source, POINTER(float) poses, DrawPose pose, Rig rig) {
    uint target = 0;
    if (rig.target_count != 0)
        do {
            float weight = poses.at[pose.first_weight + target];
            if (weight != 0)
                add_target(vertex, weight, rig,
                           rig.first_offset + (target * rig.vertex_count + source) * rig.offset_stride);
        } while (++target < rig.target_count);
}

void skin(inout Vertex vertex, uint source, POINTER(float) poses, DrawPose pose, Rig rig) {
    precise mat3x4 sum = mat3x4(0);
    bool weighted = false;
    uint i = 0, first = 2 * source * rig.influence_count;
    if (rig.influence_count != 0)
        do {
            uint joint = words_at(rig.words).at[first + 2 * i];
            float weight = uintBitsToFloat(words_at(rig.words).at[first + 2 * i + 1]);
            if (weight != 0)
                sum += joint_matrix(poses, pose, joint) * weight;
            weighted = weighted || weight != 0;
        } while (++i < rig.influence_count);
    if (!weighted)
        return;
    mat4x3 matrix = transpose(sum);
    vertex.position = clip_position(mat4(matrix), vertex.position).xyz;
    vertex.normal = normal_matrix(mat3(matrix), determinant(mat3(matrix)) < 0) * vertex.normal;
    vertex.tangent.xyz = mat3(matrix) * vertex.tangent.xyz;
}

Vertex posed(Vertex vertex, uint source, POINTER(float) poses, DrawPose pose, Rig rig) {
    morph(vertex, source, poses, pose, rig);
    skin(vertex, source, poses, pose, rig);
    return vertex;
}

#endif
