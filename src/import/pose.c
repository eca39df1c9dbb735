#include "import/pose.h"

#include "import/json.h"

#include <float.h>
#include <stdio.h>

// ---- Morph targets

static bool add_target(const vb_vertex_source *source, const json_t *target, float weight, vb_attribute *attribute) {
    vb_attribute offsets = *attribute;
    offsets.least_width = VB_MIN(attribute->least_width, 3); // a tangent's offset has no w
    offsets.is_color = false;
    if (!vb_read_attribute(source, target, &offsets))
        return false;
    for (size_t i = 0; offsets.values && i < (size_t)source->used.count * attribute->width; i++)
        attribute->values[i] += weight * offsets.values[i];
    free(offsets.values);
    return true;
}

bool vb_apply_morphs(const vb_vertex_source *source, const vb_pose *pose, vb_attribute *attribute) {
    const vb_gltf *gltf = source->gltf;
    const json_t *targets = pose->weights ? vb_json_objects(gltf, source->primitive, "targets") : NULL;
    for (size_t i = 0; attribute->values && i < VB_MIN(json_array_size(targets), json_array_size(pose->weights)); i++) {
        const json_t *number = json_array_get(pose->weights, i);
        double weight = json_real_value(number);
        if (!json_is_real(number) || fabs(weight) > FLT_MAX)
            return vb_gltf_invalid(gltf, pose->weights, "item %zu must be a number that fits a float", i);
        if (weight != 0 && !add_target(source, json_array_get(targets, i), (float)weight, attribute))
            return false;
    }
    return vb_gltf_ok(gltf);
}

// ---- Skins

// A placement is a translation after a possible flip of x, so it is undone without a general inverse.
static vb_transform relative_to(const vb_transform *placement, vb_transform world) {
    for (int row = 0; row < 3; row++)
        world.m[row][3] -= placement->m[row][3];
    for (int column = 0; column < 4; column++)
        world.m[0][column] *= placement->m[0][0];
    return world;
}

// NULL without an error stands for identities.
static float *read_inverse_binds(const vb_gltf *gltf, const json_t *skin, uint32_t joint_count) {
    vb_accessor accessor;
    if (!vb_json_follow(gltf, skin, "inverseBindMatrices", gltf->accessors) ||
        !vb_accessor_open(gltf, skin, "inverseBindMatrices", 16, 16, &accessor))
        return NULL;
    if (accessor.elements.count >= joint_count)
        return vb_accessor_floats(gltf, &accessor, (vb_selection){.count = joint_count}, 16);
    vb_gltf_set_error(gltf, skin, VB_ERROR_FORMAT, "it has %u joints, but only %u inverse bind matrices", joint_count,
                      accessor.elements.count);
    return NULL;
}

static vb_transform joint_matrix(const vb_node *joint, const float *inverse_bind) {
    if (!inverse_bind)
        return joint->world;
    double columns[16];
    for (int i = 0; i < 16; i++)
        columns[i] = inverse_bind[i];
    vb_transform unbind = vb_transform_from_columns(columns);
    return vb_transform_multiply(&joint->world, &unbind);
}

bool vb_skin_read(const vb_gltf *gltf, const json_t *json, const vb_hierarchy *hierarchy, vb_skin *skin) {
    const json_t *joints = vb_json_array(gltf, json, "joints");
    *skin = (vb_skin){.placement = VB_IDENTITY, .joint_count = (uint32_t)json_array_size(joints)};
    if (!skin->joint_count)
        return vb_gltf_invalid(gltf, json, "it has no joints");
    skin->joints = vb_alloc(skin->joint_count, sizeof *skin->joints, gltf->error);
    float *inverse_binds = skin->joints ? read_inverse_binds(gltf, json, skin->joint_count) : NULL;
    for (size_t i = 0; skin->joints && vb_gltf_ok(gltf) && i < skin->joint_count; i++) {
        uint32_t node = vb_json_index_at(gltf, joints, i, gltf->nodes);
        if (node == VB_NONE)
            break;
        vb_transform matrix = joint_matrix(&hierarchy->nodes[node], inverse_binds ? inverse_binds + i * 16 : NULL);
        if (i == 0) {
            skin->placement.m[0][0] = vb_transform_determinant(&matrix) < 0 ? -1 : 1;
            for (int row = 0; row < 3; row++)
                skin->placement.m[row][3] = hierarchy->nodes[node].world.m[row][3];
        }
        skin->joints[i] = relative_to(&skin->placement, matrix);
    }
    free(inverse_binds);
    return vb_gltf_ok(gltf);
}

// A vertex's joint matrices, summed by weight.
typedef struct blend {
    vb_transform sum;
    double weight;
} blend;

static bool add_influences(const vb_vertex_source *source, const vb_skin *skin, const vb_attribute *joints,
                           const float *weights, blend *blends) {
    for (size_t i = 0; i < (size_t)source->used.count * 4; i++) {
        float joint = joints->values[i];
        if (!(weights[i] > 0))
            continue;
        if (!(joint >= 0 && joint < (double)skin->joint_count))
            return vb_gltf_invalid(source->gltf, source->attributes, "%s names joint %g, but the skin has %u",
                                   joints->name, joint, skin->joint_count);
        blend *vertex = &blends[i / 4];
        vertex->weight += weights[i];
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                vertex->sum.m[row][column] += weights[i] * skin->joints[(size_t)joint].m[row][column];
    }
    return true;
}

static bool blend_joints(const vb_vertex_source *source, const vb_skin *skin, blend *blends) {
    bool more = true;
    for (unsigned set = 0; more; set++) {
        vb_attribute joints = {.least_width = 4, .width = 4}, weights = joints;
        (void)snprintf(joints.name, sizeof joints.name, "JOINTS_%u", set);
        (void)snprintf(weights.name, sizeof weights.name, "WEIGHTS_%u", set);
        more = vb_read_attribute(source, source->attributes, &joints) && joints.values &&
               vb_json_require(source->gltf, source->attributes, weights.name) &&
               vb_read_attribute(source, source->attributes, &weights) &&
               add_influences(source, skin, &joints, weights.values, blends);
        free(joints.values);
        free(weights.values);
    }
    return vb_gltf_ok(source->gltf);
}

// By the inverse transpose, up to a positive factor.
static vb_vec3 transform_normal(const vb_transform *transform, vb_vec3 normal) {
    vb_vec3 x = VB_VEC3(transform->m[0]), y = VB_VEC3(transform->m[1]), z = VB_VEC3(transform->m[2]);
    vb_vec3 turned = {vb_dot(vb_cross(y, z), normal), vb_dot(vb_cross(z, x), normal), vb_dot(vb_cross(x, y), normal)};
    return vb_scale(turned, vb_transform_determinant(transform) < 0 ? -1 : 1);
}

bool vb_apply_skin(const vb_vertex_source *source, const vb_pose *pose, float *positions, float *normals,
                   float *tangents) {
    if (!pose->skin)
        return true;
    blend *blends = vb_alloc(source->used.count, sizeof *blends, source->gltf->error);
    bool ok = blends && blend_joints(source, pose->skin, blends);
    blend rigid = {relative_to(&pose->skin->placement, pose->node->world), 1};
    for (size_t i = 0; ok && i < source->used.count; i++) {
        const blend *vertex = blends[i].weight > 0 ? &blends[i] : &rigid;
        vb_vec3 position = vb_transform_point(&vertex->sum, VB_VEC3(positions + i * 3));
        vb_store3(positions + i * 3, vb_scale(position, 1 / vertex->weight));
        if (normals)
            vb_store3(normals + i * 3, vb_normalize(transform_normal(&vertex->sum, VB_VEC3(normals + i * 3))));
        if (tangents)
            vb_store3(tangents + i * 4, vb_normalize(vb_transform_direction(&vertex->sum, VB_VEC3(tangents + i * 4))));
    }
    free(blends);
    return ok;
}
