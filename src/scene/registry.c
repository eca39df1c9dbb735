#include "scene/check.h"
#include "scene/model.h"

#include <visbuf/shader.h>

// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot have them
#define ARRAY_OF(member)                                                                                     \
    offsetof(vb_scene, member.items), offsetof(vb_scene, member.count), offsetof(vb_scene, member.capacity), \
        sizeof *((vb_scene *)0)->member.items
// NOLINTEND(bugprone-macro-parentheses)

static const struct kind {
    const char *name, *plural, *users;
    vb_change_kind change; // VB_CHANGE_KINDS if no reader follows it
    size_t items, count, capacity, item_size;
} kinds[VB_KIND_COUNT] = {
    [VB_KIND_IMAGE] = {"image", "images", "texture slots of materials", VB_CHANGE_IMAGE, ARRAY_OF(images)},
    [VB_KIND_SHADER] = {"shader", "shaders", "materials", VB_CHANGE_SHADER, ARRAY_OF(shaders)},
    [VB_KIND_MATERIAL] = {"material", "materials", "primitives and instances", VB_CHANGE_MATERIAL, ARRAY_OF(materials)},
    [VB_KIND_MESH] = {"mesh", "meshes", "instances", VB_CHANGE_KINDS, ARRAY_OF(meshes)},
    [VB_KIND_LIGHT] = {"light", "lights", NULL, VB_CHANGE_LIGHT, ARRAY_OF(lights)},
    [VB_KIND_CAMERA] = {"camera", "cameras", NULL, VB_CHANGE_KINDS, ARRAY_OF(cameras)},
    [VB_KIND_MODEL] = {"model", "models", "placements", VB_CHANGE_KINDS, ARRAY_OF(models)},
    [VB_KIND_PLACEMENT] = {"placement", "placements", NULL, VB_CHANGE_KINDS, ARRAY_OF(placements)},
};

static size_t *size_field(vb_scene *scene, size_t offset) {
    return (size_t *)((char *)scene + offset);
}

// The first whose number is not less.
static size_t search(const vb_registry *registry, uint32_t number) {
    size_t low = 0, high = registry->numbered.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (registry->numbered.items[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t vb_index_of(const vb_scene *scene, vb_kind kind, uint32_t number, vb_error *error) {
    if (!vb_check_given(scene, "scene", error))
        return VB_NONE;
    const vb_registry *registry = &scene->registries[kind];
    if (number < registry->entries.count && registry->entries.items[number].number == number)
        return number;
    size_t place = search(registry, number);
    if (place < registry->numbered.count && registry->numbered.items[place].number == number &&
        registry->numbered.items[place].index != VB_NONE)
        return registry->numbered.items[place].index;
    vb_error_set(error, VB_ERROR_ARGUMENT, "there is no %s %u%s", kinds[kind].name, number,
                 number < registry->next_number ? ": it was removed" : "");
    return VB_NONE;
}

uint32_t vb_number_of(const vb_scene *scene, vb_kind kind, uint32_t index) {
    return index == VB_NONE ? VB_NONE : scene->registries[kind].entries.items[index].number;
}

bool vb_resolve_number(const vb_scene *scene, vb_kind kind, uint32_t *number, vb_error *error) {
    return *number == VB_NONE || (*number = vb_index_of(scene, kind, *number, error)) != VB_NONE;
}

bool vb_registry_reserve(vb_scene *scene, vb_kind kind, size_t extra, vb_error *error) {
    vb_registry *registry = &scene->registries[kind];
    const struct kind *facts = &kinds[kind];
    size_t needed = VB_MAX(registry->live + extra, registry->entries.count);
    if (kind == VB_KIND_SHADER && needed > VB_MAX_CUSTOM_SHADERS)
        return vb_fail(error, VB_ERROR_LIMIT, "the scene is past the limit of %d shaders", VB_MAX_CUSTOM_SHADERS);
    if (extra > VB_NONE - registry->next_number)
        return vb_fail(error, VB_ERROR_LIMIT, "a scene can be given %u %s in its life", VB_NONE, facts->plural);
    return vb_check_count(needed, facts->plural, error) &&
           vb_grow((char *)scene + facts->items, size_field(scene, facts->capacity), needed, facts->item_size, error) &&
           vb_reserve(&registry->entries, needed - registry->entries.count, error) &&
           vb_reserve(&registry->numbered, extra, error) &&
           (facts->change == VB_CHANGE_KINDS || vb_journal_reserve(&scene->journal, facts->change, needed, error));
}

static void record(vb_scene *scene, vb_kind kind, uint32_t index) {
    if (kinds[kind].change != VB_CHANGE_KINDS)
        vb_journal_record(&scene->journal, kinds[kind].change, index);
}

uint32_t vb_register(vb_scene *scene, vb_kind kind) {
    vb_registry *registry = &scene->registries[kind];
    uint32_t index = registry->first_free;
    if (registry->live++ < registry->entries.count) {
        registry->first_free = registry->entries.items[index].users;
    } else {
        index = (uint32_t)registry->entries.count++;
        *size_field(scene, kinds[kind].count) = registry->entries.count;
    }
    registry->entries.items[index] = (vb_entry){.number = registry->next_number, .model = VB_NONE};
    registry->numbered.items[registry->numbered.count++] = (vb_numbered){registry->next_number++, index};
    record(scene, kind, index);
    return index;
}

// Waiting until half of the list is removed keeps the cost constant.
static void forget_removed(vb_registry *registry) {
    if (registry->numbered.count <= 2 * (size_t)registry->live)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < registry->numbered.count; i++)
        if (registry->numbered.items[i].index != VB_NONE)
            registry->numbered.items[kept++] = registry->numbered.items[i];
    registry->numbered.count = kept;
}

void vb_unregister(vb_scene *scene, vb_kind kind, uint32_t index) {
    vb_registry *registry = &scene->registries[kind];
    registry->numbered.items[search(registry, registry->entries.items[index].number)].index = VB_NONE;
    registry->entries.items[index] = (vb_entry){.number = VB_NONE, .users = registry->first_free, .model = VB_NONE};
    registry->first_free = index;
    registry->live--;
    forget_removed(registry);
    record(scene, kind, index);
}

void vb_count_user(vb_scene *scene, vb_kind kind, uint32_t index, int change) {
    if (index != VB_NONE)
        vb_entry_of(scene, kind, index)->users += (uint32_t)change;
}

bool vb_check_unused(const vb_scene *scene, vb_kind kind, uint32_t index, vb_error *error) {
    const vb_entry *entry = &scene->registries[kind].entries.items[index];
    return !entry->users || vb_fail(error, VB_ERROR_ARGUMENT, "%s %u is still in use, by %u of the scene's %s",
                                    kinds[kind].name, entry->number, entry->users, kinds[kind].users);
}

uint32_t vb_removable_index(const vb_scene *scene, vb_kind kind, uint32_t number, vb_error *error) {
    uint32_t index = vb_index_of(scene, kind, number, error);
    if (index == VB_NONE)
        return VB_NONE;
    uint32_t model = vb_number_of(scene, VB_KIND_MODEL, scene->registries[kind].entries.items[index].model);
    if (model != VB_NONE)
        vb_error_set(error, VB_ERROR_ARGUMENT, "%s %u belongs to model %u, and is removed with that", kinds[kind].name,
                     number, model);
    return model == VB_NONE && vb_check_unused(scene, kind, index, error) ? index : VB_NONE;
}

uint32_t vb_scene_list(const vb_scene *scene, vb_kind kind, uint32_t *numbers, uint32_t room) {
    if (!scene || (unsigned)kind >= VB_KIND_COUNT)
        return 0;
    const vb_registry *registry = &scene->registries[kind];
    for (size_t i = 0, listed = 0; numbers && listed < room && i < registry->numbered.count; i++)
        if (registry->numbered.items[i].index != VB_NONE)
            numbers[listed++] = registry->numbered.items[i].number;
    return registry->live;
}
