// The rest pose: default morph weights and skins, applied to vertices as they are read.
#ifndef VB_IMPORT_POSE_H
#define VB_IMPORT_POSE_H

#include "import/hierarchy.h"
#include "import/vertices.h"

// Skinned vertices are stored relative to `placement`, which has the first joint's position and handedness. That keeps
// them precise far from the origin, and lets a mirrored skeleton turn its faces as a mirrored node does.
typedef struct vb_skin {
    vb_transform placement;
    vb_transform *joints; // from the mesh as stored, to the placement's space
    uint32_t joint_count;
} vb_skin;

// The caller frees the joints, even if this fails.
bool vb_skin_read(const vb_gltf *gltf, const json_t *json, const vb_hierarchy *hierarchy, vb_skin *skin);

typedef struct vb_pose {
    const json_t *weights; // of the morph targets; may be NULL
    const vb_skin *skin;   // may be NULL
    const vb_node *node;   // carries the vertices that no joint moves
} vb_pose;

bool vb_apply_morphs(const vb_vertex_source *source, const vb_pose *pose, vb_attribute *attribute);
// Normals and tangents may be NULL.
bool vb_apply_skin(const vb_vertex_source *source, const vb_pose *pose, float *positions, float *normals,
                   float *tangents);

#endif
