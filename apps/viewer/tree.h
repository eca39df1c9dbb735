// The scene as a tree: its files, their nodes, their instances, and the primitives of those that have several.
// Instances that have no node are grouped by mesh.
#ifndef VB_VIEW_TREE_H
#define VB_VIEW_TREE_H

#include "cli/console.h"

typedef enum vb_row_kind { VB_ROW_FILE, VB_ROW_NODE, VB_ROW_MESH, VB_ROW_INSTANCE, VB_ROW_PRIMITIVE } vb_row_kind;

// A row is followed by all that is under it, so a branch is a range of rows.
typedef struct vb_row {
    vb_row_kind kind;
    char *file_name;      // for VB_ROW_FILE
    uint32_t placement;   // VB_NONE in the scene's own file
    uint32_t number;      // of the node, the mesh or the primitive
    vb_instance instance; // all zeros if it has none. A node has that of its mesh, unless there are many
    uint32_t size;        // of its branch, itself included
    uint32_t depth;
    bool unfolded;
} vb_row;

enum { VB_TREE_TEXT_BYTES = 128 };

// Starts as zeros.
typedef struct vb_tree {
    vb_row *rows;
    uint32_t count;
    char filter[VB_TREE_TEXT_BYTES]; // if not empty, only rows with this in their name are listed, folded or not
    bool stale;                      // set this after a change to the filter or the folds
    uint32_t *listed, listed_count;
} vb_tree;

// Adds the branch of a placement or, with VB_NONE, of the scene's own file.
bool vb_tree_add_file(vb_tree *tree, const vb_scene *scene, uint32_t placement, const char *name, vb_error *error);
void vb_tree_remove_file(vb_tree *tree, uint32_t row);
void vb_tree_free(vb_tree *tree);

// Brings `listed` up to date.
void vb_tree_list(vb_tree *tree, const vb_scene *scene);
// Unfolds what is above the row, drops a filter that hides it, and returns its place in `listed`.
uint32_t vb_tree_reveal(vb_tree *tree, const vb_scene *scene, uint32_t row);
// The primitive's row, or else the instance's. VB_NONE if there is neither.
uint32_t vb_tree_find(const vb_tree *tree, vb_instance instance, uint32_t primitive);
uint32_t vb_tree_file_of(const vb_tree *tree, uint32_t row);
// That of its primitive, or of its instance's first. VB_NONE if it has no instance.
uint32_t vb_row_material(const vb_scene *scene, const vb_row *row);
// Never empty.
void vb_tree_name(const vb_tree *tree, const vb_scene *scene, uint32_t row, char name[VB_TREE_TEXT_BYTES]);

#endif
