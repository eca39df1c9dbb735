// After any edits, a scene is the same as one built afresh, its journal has told of each, and its memory is flat.
#include "puppet.h"
#include "scene/seen.h"

#include <malloc.h>
#include <visbuf/model.h>

enum { SLOTS = 8, MOST_ENTRIES = 256 };

// What a slot should hold. A slot's `value` stands for all of its content.
typedef struct slot {
    bool live;
    float value;
    int uses, override; // slots of the kind that it refers to; an instance's material may be -1
    bool hidden;
    double time; // of a placement; 0 follows the scene's
    uint32_t number;
    vb_instance instance;
} slot;

typedef enum kind { IMAGE, MATERIAL, MESH, INSTANCE, LIGHT, MODEL, PLACEMENT, KINDS } kind;

typedef struct world {
    vb_scene *scene;
    double time;
    slot slots[KINDS][SLOTS];
} world;

static const int used_kind[KINDS] = {-1, IMAGE, MATERIAL, MESH, -1, -1, MODEL};

// Adds it, or changes it to be as the slot says.
static bool apply(world *w, kind k, int index, bool is_new) {
    slot *s = &w->slots[k][index];
    vb_scene *scene = w->scene;
    uint32_t used = used_kind[k] < 0 ? 0 : w->slots[used_kind[k]][s->uses].number;
    vb_transform transform = {{{1 + s->value / 64, 0, 0, s->value}, {0, 1, 0, -s->value}, {0, 0, 1, 0}}};
    const float positions[] = {s->value, 0, 0, 0, 1, 0, 0, 0, s->value};
    if (k == IMAGE) {
        vb_image image = {1 + (uint32_t)s->value % 2, 1, 4, VB_UINT8, (uint8_t[8]){(uint8_t)s->value}};
        return is_new ? (s->number = vb_scene_add_image(scene, &image, NULL)) != VB_NONE
                      : vb_scene_update_image(scene, s->number, &image, NULL);
    }
    if (k == MATERIAL) {
        vb_material material = vb_material_default();
        material.name = s->hidden ? "plain" : "fancy";
        material.forward = s->hidden;
        material.sway = (float)((int)s->value % 2);
        material.emissive[0] = s->value;
        material.textures[VB_TEXTURE_BASE_COLOR].image = used;
        return is_new ? (s->number = vb_scene_add_material(scene, &material, NULL)) != VB_NONE
                      : vb_scene_set_material(scene, s->number, &material, NULL);
    }
    if (k == MESH) {
        uint32_t count = 1 + (uint32_t)index % 4;
        if (is_new)
            s->number = add_mesh(scene, (vb_primitive){3, 1, positions, .material = used}, count);
        for (uint32_t i = 0; !is_new && i < count; i++)
            assert_true(vb_scene_update_mesh(scene, s->number, i, &(vb_vertices){3, .positions = positions}, NULL));
        return true;
    }
    if (k == INSTANCE) {
        vb_instance_style style = {!s->hidden, true, VB_NONE, {s->value / 100}, .label = (uint32_t)s->value};
        style.material = s->override < 0 ? VB_NONE : w->slots[MATERIAL][s->override].number;
        s->instance = is_new ? add_instance(scene, used, VB_IDENTITY) : s->instance;
        return vb_scene_move_instance(scene, s->instance, &transform, NULL) &&
               vb_scene_set_instance(scene, s->instance, &style, NULL);
    }
    if (k == LIGHT) {
        vb_light light = {VB_LIGHT_POINT, {s->value}, .color = {1, 1, 1}, .intensity = 1e3f * s->value};
        return is_new ? (s->number = vb_scene_add_light(scene, &light, NULL)) != VB_NONE
                      : vb_scene_set_light(scene, s->number, &light, NULL);
    }
    if (k == MODEL)
        return !is_new || (s->number = vb_scene_adopt_model(scene, new_puppet(index % 2), NULL)) != VB_NONE;
    if (is_new)
        s->number = vb_scene_place(scene, &(vb_placement_desc){used, .transform = &transform}, NULL);
    return (is_new || vb_scene_move_placement(scene, s->number, &transform, NULL)) &&
           vb_placement_choose_animation(scene, s->number, s->hidden ? "up" : "right", NULL) &&
           (s->time == 0 || vb_placement_set_time(scene, s->number, s->time, NULL));
}

static bool remove_slot(vb_scene *scene, kind k, const slot *s) {
    static bool (*const remove[KINDS])(vb_scene *, uint32_t, vb_error *) = {
        vb_scene_remove_image, vb_scene_remove_material, vb_scene_remove_mesh,     NULL,
        vb_scene_remove_light, vb_scene_remove_model,    vb_scene_remove_placement};
    return k == INSTANCE ? vb_scene_remove_instance(scene, s->instance, NULL) : remove[k](scene, s->number, NULL);
}

static bool is_used(const world *w, kind k, int index) {
    for (kind user = 0; user < KINDS; user++)
        for (const slot *s = w->slots[user]; s < w->slots[user] + SLOTS; s++)
            if (s->live && ((used_kind[user] == (int)k && s->uses == index) ||
                            (user == INSTANCE && k == MATERIAL && s->override == index)))
                return true;
    return false;
}

static void edit_at_random(world *w, uint64_t *seed) {
    kind k = (kind)random_between(seed, 0, KINDS);
    int index = (int)random_between(seed, 0, SLOTS), other = (int)random_between(seed, 0, SLOTS);
    slot *s = &w->slots[k][index];
    double choice = random_between(seed, 0, 1);
    if (choice < 0.05) {
        assert_true(vb_scene_set_time(w->scene, w->time = random_between(seed, 1, 20), NULL));
        return;
    }
    if (choice < 0.55) {
        bool removable = s->live && !is_used(w, k, index);
        assert_true((!s->live && s->value == 0) || remove_slot(w->scene, k, s) == removable);
        s->live &= !removable;
        return;
    }
    bool is_new = !s->live;
    if (is_new || k == MATERIAL) {
        if (used_kind[k] >= 0 && !w->slots[used_kind[k]][other].live)
            return;
        s->uses = other;
    }
    s->live = true;
    s->value = floorf((float)random_between(seed, 1, 100));
    s->hidden = choice < 0.7;
    s->override = w->slots[MATERIAL][other].live ? other : -1;
    s->time = choice > 0.9 ? random_between(seed, 1, 20) : is_new ? 0 : s->time;
    assert_true(apply(w, k, index, is_new));
}

// ---- What a renderer would take from each entry, as one number; 0 if it is free.

static double digest_material(const vb_scene *scene, const vb_material *material) {
    uint32_t image = material->textures[VB_TEXTURE_BASE_COLOR].image;
    const vb_image *texture = image == VB_NONE ? NULL : &scene->images.items[image];
    return 1 + material->emissive[0] + (texture ? 0.37 * *(uint8_t *)texture->pixels + 0.11 * texture->width : 0);
}

static double digest_draw(const vb_scene *scene, size_t draw) {
    if (!vb_draw_is_shown(scene, draw))
        return 0;
    return 1e3 + vb_dot(vb_draw_vertex(scene, draw, 0), (vb_vec3){1.3, 0.7, 0.1}) +
           vb_draw_instance(scene, draw)->style.color[0];
}

static double digest(const vb_scene *scene, vb_change_kind k, size_t i) {
    if (k == VB_CHANGE_IMAGE)
        return scene->images.items[i].pixels ? 1 + *(uint8_t *)scene->images.items[i].pixels : 0;
    if (k == VB_CHANGE_MATERIAL)
        return (double)vb_is_live(scene, VB_KIND_MATERIAL, i) + scene->materials.items[i].emissive[0];
    if (k == VB_CHANGE_PRIMITIVE)
        return scene->primitives.items[i].data.positions ? 1 + scene->primitives.items[i].data.positions[0] : 0;
    if (k == VB_CHANGE_LIGHT)
        return scene->lights.items[i].intensity *
               (1e3 + vb_dot(VB_VEC3(scene->lights.items[i].position), (vb_vec3){1, 2, 3}));
    return k == VB_CHANGE_DRAW ? digest_draw(scene, i) : 0;
}

static size_t count_of(const vb_scene *scene, vb_change_kind k) {
    const size_t counts[VB_CHANGE_KINDS] = {[VB_CHANGE_IMAGE] = scene->images.count,
                                            [VB_CHANGE_MATERIAL] = scene->materials.count,
                                            [VB_CHANGE_PRIMITIVE] = scene->primitives.count,
                                            [VB_CHANGE_DRAW] = scene->draws.count,
                                            [VB_CHANGE_LIGHT] = scene->lights.count};
    assert_true(counts[k] <= MOST_ENTRIES);
    return counts[k];
}

typedef struct mirror {
    uint64_t version;
    double digests[VB_CHANGE_KINDS][MOST_ENTRIES];
} mirror;

static void follow(mirror *m, const vb_scene *scene) {
    vb_changes changes = vb_changes_since(&scene->journal, m->version, VB_EVERY_CHANGE);
    for (vb_change change; vb_changes_next(&changes, &change);) {
        vb_change_kind k = change.kind == VB_CHANGE_VERTICES ? VB_CHANGE_PRIMITIVE : change.kind;
        m->digests[k][change.index] = digest(scene, k, change.index);
    }
    m->version = scene->journal.version;
    for (vb_change_kind k = 0; k < VB_CHANGE_KINDS; k++)
        for (size_t i = 0; i < count_of(scene, k); i++)
            assert_true(m->digests[k][i] == digest(scene, k, i));
}

// In any order.
static double digest_scene(const vb_scene *scene) {
    double sum = vb_scene_exposure(scene);
    for (vb_change_kind k = 0; k < VB_CHANGE_KINDS; k++)
        for (size_t i = 0; i < count_of(scene, k); i++)
            sum += cbrt(digest(scene, k, i));
    for (size_t draw = 0; draw < scene->draws.count; draw++)
        if (vb_draw_is_shown(scene, draw))
            sum += sqrt(digest_draw(scene, draw) * digest_material(scene, vb_draw_material(scene, draw)));
    return sum;
}

static void compare_with_afresh(const world *w) {
    world fresh = *w;
    fresh.scene = new_scene();
    for (kind k = 0; k < KINDS; k++)
        for (int i = 0; i < SLOTS; i++)
            assert_true(!fresh.slots[k][i].live || apply(&fresh, k, i, true));
    assert_true(w->time == 0 || vb_scene_set_time(fresh.scene, w->time, NULL));
    const vb_scene *a = w->scene, *b = fresh.scene;
    assert_true(fabs(digest_scene(a) - digest_scene(b)) < 1e-8);
    assert_memory_equal(&a->bounds, &b->bounds, sizeof a->bounds);
    assert_true(a->swaying_materials == b->swaying_materials);
    assert_true(a->live_draws == b->live_draws && a->live_primitives == b->live_primitives);
    for (vb_kind k = 0; k < VB_KIND_COUNT; k++)
        assert_int_equal(vb_scene_list(a, k, NULL, 0), vb_scene_list(b, k, NULL, 0));
    vb_scene_destroy(fresh.scene);
}

static void any_history_gives_the_scene_that_is_built_afresh(void **state) {
    (void)state;
    enum { STEPS = 40000 };
    static mirror prompt, late;
    world w = {.scene = new_scene()};
    uint64_t seed = 15;
    size_t early_bytes = 0;
    for (int step = 1; step <= STEPS; step++) {
        edit_at_random(&w, &seed);
        follow(&prompt, w.scene);
        if (step % 40 == 0)
            compare_with_afresh(&w);
        if (step % 4000 == 0)
            follow(&late, w.scene);
        if (step == STEPS / 8)
            early_bytes = mallinfo2().uordblks;
    }
    // A leak of even the smallest block with each removal would be several times this.
    assert_true(mallinfo2().uordblks < early_bytes + 64000);
    assert_true(w.scene->registries[VB_KIND_MESH].next_number > 1000);
    vb_scene_destroy(w.scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_history_gives_the_scene_that_is_built_afresh)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
