// Morph targets, then a skin, as glTF has them. Positions are precise, so that each copy of a vertex gets the same
// bits.
#ifndef DEFORM_POSE_GLSL
#define DEFORM_POSE_GLSL

#include "render/deform/common.glsl"
#include "render/shared/vertex.glsl"

// Adds `weight` times the next `width` floats of the rig.
vec4 morphed(vec4 value, float weight, inout uint at, uint width) {
    [[unroll]] for (uint i = 0; i < width; i++) {
        precise float sum = fma(weight, uintBitsToFloat(frame.scene.rig_words.at[at++]), value[i]);
        value[i] = sum;
    }
    return value;
}

void add_target(inout Vertex vertex, float weight, uint at, uint attributes) {
    vertex.position = morphed(vertex.position.xyzz, weight, at, 3).xyz;
    if ((attributes & ATTRIBUTE_NORMAL) != 0)
        vertex.normal = morphed(vertex.normal.xyzz, weight, at, 3).xyz;
    if ((attributes & ATTRIBUTE_TANGENT) != 0)
        vertex.tangent = morphed(vertex.tangent, weight, at, 3);
    if ((attributes & ATTRIBUTE_UV0) != 0)
        vertex.uvs = morphed(vertex.uvs, weight, at, 2);
    if ((attributes & ATTRIBUTE_UV1) != 0)
        vertex.uvs = morphed(vertex.uvs.zwxy, weight, at, 2).zwxy;
    if ((attributes & ATTRIBUTE_COLOR) != 0)
        vertex.color = morphed(vertex.color, weight, at, 4);
}

void morph(inout Vertex vertex, uint source, POINTER(float) poses, DrawPose pose) {
    Rig rig = pose.rig;
    uint target = 0;
    if (rig.target_count != 0)
        do {
            float weight = poses.at[pose.first_weight + target];
            if (weight != 0)
                add_target(vertex, weight,
                           rig.first_word + rig.first_offset + (target * rig.vertex_count + source) * rig.offset_stride,
                           rig.morphed_attributes);
        } while (++target < rig.target_count);
}

void skin(inout Vertex vertex, uint source, POINTER(float) poses, DrawPose pose) {
    precise mat3x4 sum = mat3x4(0);
    bool weighted = false;
    uint i = 0, first = pose.rig.first_word + 2 * source * pose.rig.influence_count;
    if (pose.rig.influence_count != 0)
        do {
            uint joint = frame.scene.rig_words.at[first + 2 * i];
            float weight = uintBitsToFloat(frame.scene.rig_words.at[first + 2 * i + 1]);
            if (weight != 0)
                sum += joint_matrix(poses, pose, joint) * weight;
            weighted = weighted || weight != 0;
        } while (++i < pose.rig.influence_count);
    if (!weighted)
        return;
    mat4x3 matrix = transpose(sum);
    vertex.position = clip_position(mat4(matrix), vertex.position).xyz;
    vertex.normal = normal_matrix(mat3(matrix), determinant(mat3(matrix)) < 0) * vertex.normal;
    vertex.tangent.xyz = mat3(matrix) * vertex.tangent.xyz;
}

Vertex posed(Vertex vertex, uint source, POINTER(float) poses, DrawPose pose) {
    morph(vertex, source, poses, pose);
    skin(vertex, source, poses, pose);
    return vertex;
}

#endif
