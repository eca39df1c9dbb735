// What can be asked of, and done to, all the instances under a row of the tree.
#ifndef VB_VIEW_BRANCH_H
#define VB_VIEW_BRANCH_H

#include "tree.h"

typedef enum vb_trait { VB_TRAIT_VISIBLE, VB_TRAIT_CASTS_SHADOW } vb_trait;

// A primitive has the traits of its instance. True if any of them has it, or if there is none.
bool vb_branch_has(const vb_scene *scene, const vb_row *branch, vb_trait trait);
bool vb_branch_set(vb_scene *scene, const vb_row *branch, vb_trait trait, bool on, vb_error *error);

// The material of the first, or VB_NONE.
uint32_t vb_branch_material(const vb_scene *scene, const vb_row *branch);
// A box about them as they are posed, or about a node that has none. It reads their meshes' vertices.
void vb_branch_bounds(const vb_scene *scene, const vb_row *branch, double lower[3], double upper[3]);

// A bit for each draw. Those past the last word are not set.
typedef struct vb_draw_set {
    uint32_t *words;
    size_t word_count;
} vb_draw_set;

// Release the words with free(), even after a failure.
bool vb_branch_draws(const vb_scene *scene, const vb_row *branch, vb_draw_set *draws, vb_error *error);

#endif
