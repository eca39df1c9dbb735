#include "render/light/local/shadows.h"

#include <string.h>

static const struct {
    uint32_t lamps;               // for each view
    uint32_t divisor, least_side; // of its maps, from the sun's
} grades[LAMP_GRADES] = {{VB_FINE_LAMPS, 2, 128}, {VB_SHADOWED_LAMPS - VB_FINE_LAMPS, 6, 64}};

// One map serves a cone up to this angle from its axis.
static const double widest_single_map = VB_PI / 3;

static bool needs_cube(const vb_light *light) {
    return light->type == VB_LIGHT_POINT || light->outer_angle > widest_single_map;
}

static bool has_same_maps(const vb_light *a, const vb_light *b) {
    bool same = a->type == b->type && a->range == b->range && a->outer_angle == b->outer_angle;
    for (int i = 0; i < 3; i++)
        same = same && a->position[i] == b->position[i] && (needs_cube(a) || a->direction[i] == b->direction[i]);
    return same;
}

// ---- Slots

// Keeps the slots whose maps still hold.
static bool renew_slots(vb_lamp_grade *grade, const vb_local_lights *local, bool casters_changed, vb_error *error) {
    size_t count = grade->maps.desc.capacity / CUBE_FACES, kept = VB_MIN(grade->slots.count, count);
    size_t lights = count ? local->lights.count : 0;
    grade->slots.count = grade->slot_of_light.count = 0;
    if (!vb_reserve(&grade->slots, count, error) || !vb_reserve(&grade->slot_of_light, lights, error))
        return false;
    while (grade->slot_of_light.count < lights)
        grade->slot_of_light.items[grade->slot_of_light.count++] = VB_NONE;
    for (uint32_t i = 0; i < count; i++) {
        vb_lamp_slot *slot = &grade->slots.items[grade->slots.count++];
        if (i < kept && !casters_changed && slot->index < lights &&
            has_same_maps(&slot->light, &local->lights.items[slot->index]))
            grade->slot_of_light.items[slot->index] = i;
        else
            *slot = (vb_lamp_slot){.index = VB_NONE};
    }
    return true;
}

bool vb_lamp_shadows_prepare(vb_lamp_shadows *lamps, const vb_local_lights *local, const vb_light_context *context,
                             vb_error *error) {
    uint32_t views = context->camera->desc.max_views, lamp_count = context->shadows ? local->lamp_count : 0;
    uint64_t casters_version = lamp_count ? context->resident->casters_version : lamps->casters_version;
    for (uint32_t i = 0, finer = 0; i < LAMP_GRADES; finer += grades[i++].lamps) {
        vb_lamp_grade *grade = &lamps->grades[i];
        // One view leaves out of this grade the lamps that are in a finer one, which another view may not.
        uint32_t candidates = lamp_count <= finer ? 0 : views > 1 ? lamp_count : lamp_count - finer;
        vb_maps_desc desc = {
            .name = "local_shadow_maps",
            .count_name = "triangles_local_maps",
            .side = VB_MAX(VB_ROUND_UP(context->map_side / grades[i].divisor, MAP_SIDE_STEP), grades[i].least_side),
            .capacity = CUBE_FACES * VB_MIN(candidates, grades[i].lamps * views),
            .sees_little = true};
        bool casters_changed = casters_version != lamps->casters_version;
        bool changed = casters_changed || local->version != lamps->lights_version ||
                       desc.capacity != CUBE_FACES * grade->slots.count;
        lamps->views.count = 0;
        if (!vb_maps_prepare(&grade->maps, context, desc, error) || !vb_reserve(&lamps->views, desc.capacity, error) ||
            (changed && !renew_slots(grade, local, casters_changed, error)))
            return false;
        lamps->data.maps[i] = grade->maps.data;
    }
    lamps->casters_version = casters_version;
    lamps->lights_version = local->version;
    lamps->near_plane = vb_default_near_plane(fmin(vb_box_longest_side(context->scene->bounds), 1));
    size_t entries = lamp_count ? (size_t)views * local->lights.count : 0;
    lamps->shadows.count = 0;
    if (!vb_reserve(&lamps->shadows, entries, error) ||
        !vb_buffer_fit(context->gpu, &lamps->shadow_buffer, "lights", VB_ROUND_UP(entries, 32) * sizeof(uint32_t),
                       error))
        return false;
    lamps->data.shadows = lamps->shadow_buffer.address;
    return true;
}

// There is a slot for every lamp that the views can choose, so one of them is not wanted.
static uint32_t take_slot(vb_lamp_grade *grade, const vb_local_lights *local, uint32_t index, uint64_t choice) {
    uint32_t oldest = 0;
    for (uint32_t i = 1; i < grade->slots.count && grade->slots.items[oldest].wanted > 0; i++)
        oldest = grade->slots.items[i].wanted < grade->slots.items[oldest].wanted ? i : oldest;
    vb_lamp_slot *slot = &grade->slots.items[oldest];
    if (slot->index != VB_NONE)
        grade->slot_of_light.items[slot->index] = VB_NONE;
    *slot = (vb_lamp_slot){local->lights.items[index], index, ++grade->maps.version, choice};
    return grade->slot_of_light.items[index] = oldest;
}

// ---- Views

static vb_camera_frame view_from(const vb_light *light, uint32_t face, uint32_t side, double near_plane) {
    static const vb_vec3 faces[CUBE_FACES] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    const double border = 2; // texels, for the filter
    bool cube = needs_cube(light) || light->type != VB_LIGHT_SPOT;
    vb_camera_frame view = {.eye = VB_VEC3(light->position),
                            .tan_half_fov = (cube ? 1 : tan((double)light->outer_angle)) * side / (side - 2 * border),
                            .near_plane = light->range > 0 ? fmin(near_plane, light->range / 2) : near_plane,
                            .far_plane = light->range > 0 ? 1.25 * light->range : INFINITY};
    vb_face_view(&view, vb_scale(cube ? faces[face] : VB_VEC3(light->direction), -1));
    return view;
}

static void aim_grade(vb_lamp_shadows *lamps, vb_lamp_grade *grade) {
    vb_target *target = &grade->maps.visibility.target;
    uint32_t count = grade->maps.desc.capacity;
    for (uint32_t i = 0; i < count; i++)
        lamps->views.items[i] =
            view_from(&grade->slots.items[i / CUBE_FACES].light, i % CUBE_FACES, target->desc.width, lamps->near_plane);
    vb_target_aim(target, lamps->views.items, count, INFINITY);
    for (uint32_t i = 0; i < count; i++) {
        const vb_lamp_slot *slot = &grade->slots.items[i / CUBE_FACES];
        // A bulb or a lantern, not a room, in a scene that is in metres.
        target->view_data[i].bulb_radius = fminf(slot->light.range / 10, 1);
        if (slot->version <= grade->maps.drawn_version || (i % CUBE_FACES > 0 && !needs_cube(&slot->light)))
            target->view_data[i].first_phase = FIRST_PHASE_IDLE;
    }
}

// Every view's choice is known before any slot is taken, so that none is taken from a lamp that a later view wants.
void vb_lamp_shadows_aim(vb_lamp_shadows *lamps, const vb_local_lights *local, const vb_target *camera) {
    if (!lamps->shadow_buffer.size)
        return;
    size_t count = local->lights.count;
    uint64_t choice = ++lamps->choice_count;
    lamps->shadows.count = camera->view_count * count;
    memset(lamps->shadows.items, 0, lamps->shadows.count * sizeof(uint32_t));
    for (size_t view = 0; view < camera->view_count; view++) {
        uint32_t chosen[VB_SHADOWED_LAMPS];
        for (uint32_t i = vb_choose_lamps(local, &camera->cameras[view], vb_picture_aspect(camera), chosen); i-- > 0;) {
            vb_lamp_grade *grade = &lamps->grades[i >= VB_FINE_LAMPS];
            uint32_t slot = grade->slot_of_light.items[chosen[i]];
            if (slot != VB_NONE)
                grade->slots.items[slot].wanted = choice;
            lamps->shadows.items[view * count + chosen[i]] =
                SHADOW_EXISTS | (i >= VB_FINE_LAMPS ? SHADOW_IS_COARSE : 0);
        }
    }
    for (size_t i = 0; i < lamps->shadows.count; i++) {
        uint32_t *shadow = &lamps->shadows.items[i];
        if (!*shadow)
            continue;
        vb_lamp_grade *grade = &lamps->grades[(*shadow & SHADOW_IS_COARSE) != 0];
        uint32_t index = (uint32_t)(i % count), slot = grade->slot_of_light.items[index];
        *shadow |= CUBE_FACES * (slot != VB_NONE ? slot : take_slot(grade, local, index, choice)) |
                   (needs_cube(&local->lights.items[index]) ? SHADOW_IS_CUBE : 0);
    }
    for (size_t i = 0; i < LAMP_GRADES; i++)
        if (vb_maps_are_stale(&lamps->grades[i].maps))
            aim_grade(lamps, &lamps->grades[i]);
}

void vb_lamp_shadows_begin(vb_commands *commands, const vb_lamp_shadows *lamps) {
    vb_write(commands, &lamps->shadow_buffer, 0, lamps->shadows.items, lamps->shadows.count * sizeof(uint32_t));
}

void vb_lamp_shadows_free(vb_lamp_shadows *lamps) {
    for (size_t i = 0; i < LAMP_GRADES; i++) {
        vb_maps_free(&lamps->grades[i].maps);
        free(lamps->grades[i].slots.items);
        free(lamps->grades[i].slot_of_light.items);
    }
    free(lamps->shadows.items);
    free(lamps->views.items);
}
