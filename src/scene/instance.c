// Instances, their draws, and the journal of changes to them. A call that fails changes nothing.
#include "scene/pose.h"

static void record_change(vb_scene *scene, uint32_t draw, vb_box box) {
    vb_journal_record(&scene->journal, VB_CHANGE_DRAW, draw);
    vb_bounds_set(&scene->draw_boxes, draw, box);
    scene->bounds = vb_bounds_whole(&scene->draw_boxes);
}

vb_box vb_draw_bounds(const vb_scene *scene, size_t draw) {
    uint32_t primitive = scene->draws.items[draw].primitive;
    const vb_scene_instance *instance = &scene->instances.items[scene->draws.items[draw].instance];
    vb_box own = instance->pose
                     ? instance->pose->bounds[primitive - scene->meshes.items[instance->mesh].first_primitive].whole
                     : scene->primitives.items[primitive].bounds;
    double reach = scene->materials.items[scene->primitives.items[primitive].data.material].offset_reach;
    vb_vec3 margin = {reach, reach, reach};
    return vb_transform_box(&instance->transform, (vb_box){vb_sub(own.lower, margin), vb_add(own.upper, margin)});
}

static void place_instance(vb_scene *scene, vb_scene_instance *instance, const vb_transform *transform) {
    instance->transform = transform ? *transform : VB_IDENTITY;
    for (uint32_t draw = instance->first_draw; draw != VB_NONE; draw = scene->draws.items[draw].next)
        record_change(scene, draw, vb_draw_bounds(scene, draw));
}

static uint32_t take_instance(vb_scene *scene) {
    uint32_t index = scene->free_instance;
    if (index == VB_NONE) {
        index = (uint32_t)scene->instances.count++;
        scene->instances.items[index].generation = 1;
    } else {
        scene->free_instance = scene->instances.items[index].first_draw;
    }
    scene->live_instances++;
    return index;
}

static uint32_t take_draw(vb_scene *scene) {
    uint32_t draw = scene->free_draw;
    if (draw == VB_NONE)
        draw = (uint32_t)scene->draws.count++;
    else
        scene->free_draw = scene->draws.items[draw].next;
    scene->live_draws++;
    return draw;
}

// Returns the first of the new draws.
static uint32_t create_draws(vb_scene *scene, uint32_t instance, const vb_scene_mesh *mesh) {
    uint32_t first = VB_NONE, *link = &first;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        uint32_t draw = take_draw(scene), primitive = mesh->first_primitive + i;
        scene->draws.items[draw] = (vb_scene_draw){instance, primitive, VB_NONE};
        scene->primitives.items[primitive].draw_count++;
        *link = draw;
        link = &scene->draws.items[draw].next;
    }
    return first;
}

// The draws go to the head of the free list in order, so that a like instance gets the same numbers.
static void release_draws(vb_scene *scene, uint32_t first) {
    uint32_t *link = &first;
    while (*link != VB_NONE) {
        vb_scene_draw *draw = &scene->draws.items[*link];
        draw->instance = VB_NONE;
        scene->primitives.items[draw->primitive].draw_count--;
        scene->live_draws--;
        record_change(scene, *link, VB_EMPTY_BOX);
        link = &draw->next;
    }
    *link = scene->free_draw;
    scene->free_draw = first;
}

static bool reserve_instance(vb_scene *scene, size_t draw_count, vb_error *error) {
    return vb_check_count(scene->live_draws + draw_count, "draws", error) &&
           vb_check_count((size_t)scene->live_instances + 1, "instances", error) &&
           vb_reserve(&scene->instances, 1, error) && vb_reserve(&scene->draws, draw_count, error) &&
           vb_bounds_reserve(&scene->draw_boxes, scene->live_draws + draw_count, error) &&
           vb_journal_reserve(&scene->journal, VB_CHANGE_DRAW, scene->live_draws + draw_count, error);
}

bool vb_scene_add_instance(vb_scene *scene, const vb_instance_desc *desc, vb_instance *instance, vb_error *error) {
    if (!vb_check_given(scene, "scene", error) || !vb_check_given(desc, "instance's description", error) ||
        !vb_check_transform(desc->transform, error))
        return false;
    if (desc->mesh >= scene->meshes.count)
        return vb_fail(error, VB_ERROR_ARGUMENT, "there is no mesh %u", desc->mesh);
    const vb_scene_mesh *mesh = &scene->meshes.items[desc->mesh];
    if (!reserve_instance(scene, mesh->primitive_count, error))
        return false;
    char *name = desc->name ? vb_copy_name(desc->name, error) : NULL;
    vb_pose *pose = mesh->has_rig ? vb_pose_create(scene, mesh, error) : NULL;
    if ((desc->name && !name) || (mesh->has_rig && !pose)) {
        free(name);
        free(pose);
        return false;
    }

    uint32_t index = take_instance(scene);
    vb_scene_instance *entry = &scene->instances.items[index];
    entry->name = name;
    entry->pose = pose;
    entry->mesh = desc->mesh;
    entry->forward = desc->forward;
    entry->label = desc->label;
    scene->forward_instances |= desc->forward;
    entry->first_draw = create_draws(scene, index, mesh);
    place_instance(scene, entry, desc->transform);
    if (instance)
        *instance = (vb_instance){index, entry->generation};
    return true;
}

vb_scene_instance *vb_find_instance(vb_scene *scene, vb_instance instance, vb_error *error) {
    if (!vb_check_given(scene, "scene", error))
        return NULL;
    vb_scene_instance *entry = instance.index < scene->instances.count ? &scene->instances.items[instance.index] : NULL;
    if (!entry || entry->mesh == VB_NONE || entry->generation != instance.generation) {
        vb_error_set(error, VB_ERROR_ARGUMENT, "instance %u was removed, or is not in this scene", instance.index);
        return NULL;
    }
    return entry;
}

static bool is_same_transform(const vb_transform *a, const vb_transform *b) {
    bool same = true;
    for (int i = 0; i < 12; i++)
        same &= a->m[i / 4][i % 4] == b->m[i / 4][i % 4];
    return same;
}

bool vb_scene_repose(vb_scene *scene, vb_instance instance, const vb_transform *transform, const vb_pose *draft,
                     vb_error *error) {
    bool valid = vb_check_transform(transform, error) && (!draft || vb_pose_check(draft, error));
    vb_scene_instance *entry = valid ? vb_find_instance(scene, instance, error) : NULL;
    if (!entry)
        return false;
    vb_transform moved = transform ? *transform : entry->transform;
    if ((draft && vb_pose_assign(scene, entry, draft)) || !is_same_transform(&moved, &entry->transform))
        place_instance(scene, entry, &moved);
    return true;
}

bool vb_scene_move_instance(vb_scene *scene, vb_instance instance, const vb_transform *transform, vb_error *error) {
    vb_scene_instance *entry = vb_check_transform(transform, error) ? vb_find_instance(scene, instance, error) : NULL;
    if (entry)
        place_instance(scene, entry, transform);
    return entry != NULL;
}

bool vb_scene_remove_instance(vb_scene *scene, vb_instance instance, vb_error *error) {
    vb_scene_instance *entry = vb_find_instance(scene, instance, error);
    if (!entry)
        return false;
    release_draws(scene, entry->first_draw);
    free(entry->name);
    free(entry->pose);
    entry->name = NULL;
    entry->pose = NULL;
    entry->mesh = VB_NONE;
    entry->generation = entry->generation == UINT32_MAX ? 1 : entry->generation + 1;
    entry->first_draw = scene->free_instance;
    scene->free_instance = instance.index;
    scene->live_instances--;
    return true;
}

bool vb_scene_draw_info(const vb_scene *scene, uint32_t draw, vb_draw_info *info) {
    if (!scene || !info || draw >= scene->draws.count || scene->draws.items[draw].instance == VB_NONE)
        return false;
    const vb_scene_draw *entry = &scene->draws.items[draw];
    const vb_scene_instance *instance = &scene->instances.items[entry->instance];
    const vb_scene_mesh *mesh = &scene->meshes.items[instance->mesh];
    uint32_t material = scene->primitives.items[entry->primitive].data.material;
    *info = (vb_draw_info){.instance = {entry->instance, instance->generation},
                           .transform = instance->transform,
                           .label = instance->label,
                           .mesh = instance->mesh,
                           .primitive = entry->primitive - mesh->first_primitive,
                           .material = material,
                           .instance_name = instance->name ? instance->name : "",
                           .mesh_name = mesh->name,
                           .material_name = scene->materials.items[material].name};
    return true;
}
