// The numbers by which users know a scene's images, materials, meshes and the like.
//
// Each kind's numbers count up from 0 and are never used again, so a stale one can never name another object. Inside
// the scene, things refer to one another by index into its arrays, and the indices of removed ones are reused. Until
// something of a kind is removed, its numbers and indices are the same.
#ifndef VB_SCENE_REGISTRY_H
#define VB_SCENE_REGISTRY_H

#include "base/memory.h"

#include <visbuf/scene.h>

typedef struct vb_entry {
    uint32_t number; // VB_NONE while it is free
    uint32_t users;  // the things that refer to it; in a free entry, the next free one
    uint32_t model;  // that it came with, or VB_NONE
    union {
        uint32_t draw_count; // of a material
        float reading;       // of a light, for exposure: the lux that it gave in its file at rest, or VB_UNMETERED
    };
} vb_entry;

typedef struct vb_numbered {
    uint32_t number, index; // the index is VB_NONE once it is removed
} vb_numbered;

typedef struct vb_registry {
    VB_ARRAY(vb_entry) entries;     // one for each item of the scene's array
    VB_ARRAY(vb_numbered) numbered; // oldest first
    uint32_t live, next_number, first_free;
} vb_registry;

// Fails, with VB_NONE, if the scene is NULL or has no such thing.
uint32_t vb_index_of(const vb_scene *scene, vb_kind kind, uint32_t number, vb_error *error);
// VB_NONE stays VB_NONE.
uint32_t vb_number_of(const vb_scene *scene, vb_kind kind, uint32_t index);
// The same as vb_index_of, in place, for a reference that may be VB_NONE.
bool vb_resolve_number(const vb_scene *scene, vb_kind kind, uint32_t *number, vb_error *error);

// Makes room in the scene's array, the registry and the journal, after which that many can be registered.
bool vb_registry_reserve(vb_scene *scene, vb_kind kind, size_t extra, vb_error *error);
// Returns the index for a new item, which the caller fills in. This and the next record the change.
uint32_t vb_register(vb_scene *scene, vb_kind kind);
void vb_unregister(vb_scene *scene, vb_kind kind, uint32_t index);

// Counts one user more, or one less, of an item that may be VB_NONE.
void vb_count_user(vb_scene *scene, vb_kind kind, uint32_t index, int change);
bool vb_check_unused(const vb_scene *scene, vb_kind kind, uint32_t index, vb_error *error);
// As vb_index_of, but also fails if the item is in use, or belongs to a model.
uint32_t vb_removable_index(const vb_scene *scene, vb_kind kind, uint32_t number, vb_error *error);

#endif
