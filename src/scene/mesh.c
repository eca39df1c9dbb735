// Meshes and their primitives.
#include "scene/pose.h"

void vb_primitive_free(vb_primitive *primitive) {
    free((void *)primitive->positions);
    free((void *)primitive->normals);
    free((void *)primitive->tangents);
    free((void *)primitive->uvs[0]);
    free((void *)primitive->uvs[1]);
    free((void *)primitive->colors);
    free((void *)primitive->indices);
    free((void *)primitive->joints);
    free((void *)primitive->weights);
    for (uint32_t i = 0; primitive->targets && i < primitive->target_count; i++)
        for (int array = 0; array < VB_TARGET_ARRAYS; array++)
            free((void *)vb_target_array(&primitive->targets[i], array));
    free((void *)primitive->targets);
    *primitive = (vb_primitive){0};
}

void vb_scene_primitive_free(vb_scene_primitive *primitive) {
    vb_primitive_free(&primitive->data);
    free(primitive->joint_bounds);
    free(primitive->joint_shares);
    free(primitive->target_bounds);
    *primitive = (vb_scene_primitive){0};
}

static bool check_rig_counts(const vb_primitive *primitive, vb_error *error) {
    if (primitive->influence_count > VB_MAX_INFLUENCES || primitive->target_count > VB_MAX_TARGETS)
        return vb_fail(error, VB_ERROR_LIMIT,
                       "it has %u joints a vertex and %u morph targets, and the limits are %d and %d",
                       primitive->influence_count, primitive->target_count, VB_MAX_INFLUENCES, VB_MAX_TARGETS);
    if (!primitive->influence_count != !primitive->joints || !primitive->influence_count != !primitive->weights)
        return vb_fail(error, VB_ERROR_ARGUMENT, "a skin needs joints, weights and an influence_count");
    return !primitive->target_count || vb_check_given(primitive->targets, "list of morph targets", error);
}

static bool check_counts(const vb_primitive *primitive, vb_error *error) {
    static const char *const plurals[] = {"triangles", "lines", "points"};
    if ((unsigned)primitive->topology > VB_POINTS)
        return vb_fail(error, VB_ERROR_ARGUMENT, "the topology is unknown");
    const char *plural = plurals[primitive->topology];
    if (!primitive->positions || !primitive->vertex_count || !primitive->triangle_count)
        return vb_fail(error, VB_ERROR_ARGUMENT,
                       "a primitive needs positions and at least one triangle, line or point");
    if (primitive->triangle_count > VB_MAX_PRIMITIVE_TRIANGLES)
        return vb_fail(error, VB_ERROR_LIMIT, "it has %u %s, and the limit is %u", primitive->triangle_count, plural,
                       VB_MAX_PRIMITIVE_TRIANGLES);
    if (!primitive->indices && vb_index_count(primitive) > primitive->vertex_count)
        return vb_fail(error, VB_ERROR_ARGUMENT, "without indices, %u vertices are too few for %u %s",
                       primitive->vertex_count, primitive->triangle_count, plural);
    return check_rig_counts(primitive, error);
}

static bool check_attributes(const vb_primitive *primitive, vb_error *error) {
    size_t count = primitive->vertex_count;
    return vb_check_attribute(primitive->positions, count, 3, "position", error) &&
           vb_check_attribute(primitive->normals, count, 3, "normal", error) &&
           vb_check_attribute(primitive->tangents, count, 4, "tangent", error) &&
           vb_check_attribute(primitive->uvs[0], count, 2, "first UV", error) &&
           vb_check_attribute(primitive->uvs[1], count, 2, "second UV", error) &&
           vb_check_attribute(primitive->colors, count, 4, "colour", error);
}

static bool check_indices(const vb_primitive *primitive, vb_error *error) {
    uint32_t greatest = 0;
    for (size_t i = 0; i < vb_index_count(primitive); i++)
        greatest = VB_MAX(greatest, primitive->indices[i]);
    return greatest < primitive->vertex_count ||
           vb_fail(error, VB_ERROR_ARGUMENT, "index %u is out of range for %u vertices", greatest,
                   primitive->vertex_count);
}

static bool make_indices(vb_primitive *primitive, vb_error *error) {
    uint32_t count = (uint32_t)vb_index_count(primitive);
    uint32_t *indices = vb_alloc(count, sizeof *indices, error);
    for (uint32_t i = 0; indices && i < count; i++)
        indices[i] = i;
    primitive->indices = indices;
    return indices != NULL;
}

static vb_box position_bounds(const vb_primitive *primitive) {
    float lower[3] = {INFINITY, INFINITY, INFINITY}, upper[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        for (size_t axis = 0; axis < 3; axis++) {
            float value = primitive->positions[vertex * 3 + axis];
            lower[axis] = VB_MIN(lower[axis], value);
            upper[axis] = VB_MAX(upper[axis], value);
        }
    }
    return (vb_box){VB_VEC3(lower), VB_VEC3(upper)};
}

bool vb_primitive_prepare(vb_scene_primitive *primitive, vb_error *error) {
    vb_primitive *data = &primitive->data;
    if (!check_counts(data, error) || !check_attributes(data, error))
        return false;
    *primitive = (vb_scene_primitive){.data = *data, .bounds = position_bounds(data)};
    return (data->indices ? check_indices(data, error) : make_indices(data, error)) && vb_rig_prepare(primitive, error);
}

static bool resolve_materials(vb_scene *scene, vb_scene_primitive *primitives, uint32_t count, vb_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t material = primitives[i].data.material;
        if (material != VB_NONE && material >= scene->materials.count)
            return vb_fail(error, VB_ERROR_ARGUMENT, "primitive %u: there is no material %u", i, material);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (primitives[i].data.material != VB_NONE)
            continue;
        if (scene->default_material == VB_NONE) {
            vb_material material = vb_material_default();
            scene->default_material = vb_scene_add_material(scene, &material, error);
        }
        if (scene->default_material == VB_NONE)
            return false;
        primitives[i].data.material = scene->default_material;
    }
    return true;
}

static bool reserve_mesh(vb_scene *scene, uint32_t primitive_count, vb_error *error) {
    return vb_check_count(scene->meshes.count + 1, "meshes", error) &&
           vb_check_count(scene->primitives.count + primitive_count, "primitives", error) &&
           vb_reserve(&scene->meshes, 1, error) && vb_reserve(&scene->primitives, primitive_count, error);
}

static void free_arrays(vb_scene_primitive *primitives, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        vb_scene_primitive_free(&primitives[i]);
}

uint32_t vb_scene_adopt_prepared_mesh(vb_scene *scene, const char *name, vb_scene_primitive *primitives, uint32_t count,
                                      vb_error *error) {
    char *own_name = vb_copy_name(name, error);
    if (!own_name || !reserve_mesh(scene, count, error) || !resolve_materials(scene, primitives, count, error)) {
        free(own_name);
        free_arrays(primitives, count);
        return VB_NONE;
    }
    vb_scene_mesh *mesh = &scene->meshes.items[scene->meshes.count];
    *mesh = (vb_scene_mesh){own_name, (uint32_t)scene->primitives.count, count, false};
    for (uint32_t i = 0; i < count; i++) {
        mesh->has_rig |= vb_has_rig(&primitives[i].data);
        scene->primitives.items[scene->primitives.count++] = primitives[i];
        primitives[i] = (vb_scene_primitive){0};
    }
    return (uint32_t)scene->meshes.count++;
}

// Prepares and adopts the primitives if they are `complete`, and releases whatever the scene does not take.
static uint32_t finish_mesh(vb_scene *scene, const vb_mesh *mesh, vb_scene_primitive *primitives, bool complete,
                            vb_error *error) {
    bool ok = complete;
    for (uint32_t i = 0; ok && i < mesh->primitive_count; i++)
        ok = vb_primitive_prepare(&primitives[i], error) || vb_fail_in(error, "primitive %u", i);
    uint32_t index =
        ok ? vb_scene_adopt_prepared_mesh(scene, mesh->name, primitives, mesh->primitive_count, error) : VB_NONE;
    free_arrays(primitives, mesh->primitive_count);
    free(primitives);
    return index;
}

uint32_t vb_scene_adopt_mesh(vb_scene *scene, const vb_mesh *mesh, vb_error *error) {
    vb_scene_primitive *primitives = vb_alloc(mesh->primitive_count, sizeof *primitives, error);
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        vb_primitive data = mesh->primitives[i];
        if (primitives)
            primitives[i].data = data;
        else
            vb_primitive_free(&data);
    }
    return primitives ? finish_mesh(scene, mesh, primitives, true, error) : VB_NONE;
}

// An absent array stays absent. A failure clears `*ok`.
static void *copy_array(const void *items, size_t count, size_t size, bool *ok, vb_error *error) {
    void *copy = items && *ok ? vb_copy(items, count, size, error) : NULL;
    *ok = *ok && (copy || !items);
    return copy;
}

static vb_morph_target *copy_targets(const vb_primitive *source, bool *ok, vb_error *error) {
    const vb_morph_target *given = source->target_count ? source->targets : NULL;
    vb_morph_target *targets = copy_array(given, source->target_count, sizeof *targets, ok, error);
    for (uint32_t i = 0; targets && i < source->target_count; i++) {
        const float *arrays[VB_TARGET_ARRAYS];
        for (int array = 0; array < VB_TARGET_ARRAYS; array++)
            arrays[array] = copy_array(vb_target_array(&targets[i], array), source->vertex_count,
                                       vb_target_width(array) * sizeof(float), ok, error);
        targets[i] = vb_target_of(arrays);
    }
    return targets;
}

static bool copy_primitive(const vb_primitive *source, vb_primitive *copy, vb_error *error) {
    bool ok = check_counts(source, error);
    size_t count = source->vertex_count;
    *copy = *source;
    copy->positions = copy_array(source->positions, count, sizeof(float[3]), &ok, error);
    copy->normals = copy_array(source->normals, count, sizeof(float[3]), &ok, error);
    copy->tangents = copy_array(source->tangents, count, sizeof(float[4]), &ok, error);
    copy->uvs[0] = copy_array(source->uvs[0], count, sizeof(float[2]), &ok, error);
    copy->uvs[1] = copy_array(source->uvs[1], count, sizeof(float[2]), &ok, error);
    copy->colors = copy_array(source->colors, count, sizeof(float[4]), &ok, error);
    copy->indices = copy_array(source->indices, vb_index_count(source), sizeof(uint32_t), &ok, error);
    copy->joints = copy_array(source->joints, count, source->influence_count * sizeof(uint16_t), &ok, error);
    copy->weights = copy_array(source->weights, count, source->influence_count * sizeof(float), &ok, error);
    copy->targets = copy_targets(source, &ok, error);
    return ok;
}

uint32_t vb_scene_add_mesh(vb_scene *scene, const vb_mesh *mesh, vb_error *error) {
    if (!vb_check_given(scene, "scene", error) || !vb_check_given(mesh, "mesh", error) ||
        (mesh->primitive_count && !vb_check_given(mesh->primitives, "mesh's list of primitives", error)) ||
        !reserve_mesh(scene, mesh->primitive_count, error))
        return VB_NONE;
    vb_scene_primitive *primitives = vb_alloc(mesh->primitive_count, sizeof *primitives, error);
    if (!primitives)
        return VB_NONE;
    bool ok = true;
    for (uint32_t i = 0; ok && i < mesh->primitive_count; i++)
        ok = copy_primitive(&mesh->primitives[i], &primitives[i].data, error) || vb_fail_in(error, "primitive %u", i);
    return finish_mesh(scene, mesh, primitives, ok, error);
}
