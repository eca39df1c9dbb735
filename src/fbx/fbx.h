// From an FBX file's objects to a scene.
#ifndef VB_FBX_FBX_H
#define VB_FBX_FBX_H

#include "convert/nodes.h"
#include "convert/rig.h"
#include "fbx/curves.h"
#include "fbx/pose.h"

// FBX's word for a node. One can decline its parent's scale, or take it along its own axes. It then hangs apart, from
// a node that has all of the parent's transform but the scale.
typedef struct vb_fbx_model {
    const vb_fbx_object *object;
    uint32_t parent;       // an earlier model, or VB_NONE
    uint32_t scale_source; // if it hangs apart, the model whose scale multiplies its own; or VB_NONE
    bool is_hidden, is_scaled, hangs_apart, is_split;
    bool is_moved; // by a take, or with an ancestor that is
    vb_vec3 scale; // at rest, with its source's
    // In the scene. The three are one unless it is split, or has a geometric transform.
    uint32_t unscaled_node, node, mesh_node;
} vb_fbx_model;

// The names of the two sets of UVs that a look's maps use. An empty one stands for a mesh's first.
typedef struct vb_fbx_uv_names {
    vb_text of_set[2];
} vb_fbx_uv_names;

// An object's number is its place among these, or among the looks.
typedef struct vb_fbx {
    vb_conversion *job;
    vb_fbx_records records;
    vb_fbx_objects objects;
    bool by_blender, by_maya;
    VB_ARRAY(vb_fbx_uv_names) uv_names; // for each look
    VB_ARRAY(vb_fbx_curve) curves;
    VB_ARRAY(vb_fbx_model) models;
} vb_fbx;

// The steps, in order.
bool vb_fbx_add_looks(vb_fbx *file);
bool vb_fbx_read_curves(vb_fbx *file);
bool vb_fbx_add_nodes(vb_fbx *file);
bool vb_fbx_add_animations(const vb_fbx *file);
bool vb_fbx_add_meshes(const vb_fbx *file);
bool vb_fbx_add_fixtures(const vb_fbx *file);

// ---- takes.c

// Whether any of its curves varies, or holds another value than this. NaN stands for any.
bool vb_fbx_drive_leaves(const vb_fbx *file, const vb_fbx_object *curve_node, double value);

// ---- nodes.c

// The mesh or line that the model draws, or NULL.
const vb_fbx_object *vb_fbx_geometry_of(const vb_fbx_model *model);
// Turns a model's parts within its parent into those within the node that it hangs from.
void vb_fbx_inherit(const vb_fbx_model *model, vb_vec3 parent_scale, vb_vec3 source_scale, vb_node_parts *parts);
// Text files escape some characters.
char *vb_fbx_copy_string(const vb_fbx *file, vb_text string);

// ---- geometry.c

// Appends pieces, whose sources are the geometry's control points. The caller frees the soup.
bool vb_fbx_gather(const vb_fbx *file, const vb_fbx_model *model, vb_soup *soup, vb_pieces *pieces);

// ---- deformers.c

// One slider, which passes through a shape at each of its stops.
typedef struct vb_fbx_blend {
    const vb_fbx_object *channel;
    vb_fbx_array stops; // in percent, and rising
} vb_fbx_blend;

typedef VB_ARRAY(vb_fbx_blend) vb_fbx_blends;

// Their shapes, in this order, are the mesh's morph targets. Free them even if this fails.
bool vb_fbx_list_blends(const vb_fbx *file, const vb_fbx_object *geometry, vb_fbx_blends *blends);
void vb_fbx_blends_free(vb_fbx_blends *blends);
double vb_fbx_rest_percent(const vb_fbx_blend *blend);
float vb_fbx_shape_weight(const vb_fbx_blend *blend, double percent, size_t shape);

bool vb_fbx_morph(const vb_fbx *file, const vb_fbx_object *geometry, size_t point_count, const vb_pieces *pieces);
// Appends the joints to the graph's. Without any, the pieces stay as they are.
bool vb_fbx_skin(const vb_fbx *file, const vb_fbx_model *model, size_t point_count, const vb_pieces *pieces);
// Warns if the model has a skin that Maya showed elsewhere.
bool vb_fbx_check_skin(const vb_fbx *file, const vb_fbx_model *model);

#endif
