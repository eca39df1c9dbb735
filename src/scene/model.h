// What a scene keeps of its models and their placements.
#ifndef VB_SCENE_MODEL_H
#define VB_SCENE_MODEL_H

#include "scene/scene.h"

#include <visbuf/model.h>

enum { VB_ASSET_KINDS = VB_KIND_MESH + 1 };

typedef struct vb_model_light {
    vb_light light;
    float reading; // see vb_entry
} vb_model_light;

struct vb_scene_model {
    // For each index in the scene that it was made from, that in this one; VB_NONE where that one was free.
    VB_ARRAY(uint32_t) assets[VB_ASSET_KINDS];
    VB_ARRAY(vb_scene_instance) instances; // at rest, with this scene's indices
    VB_ARRAY(vb_model_light) lights;
    vb_graph graph; // at rest. What it carries is indexed by the two lists above
    vb_box bounds;
};

struct vb_scene_placement {
    uint32_t model;
    vb_transform transform;
    vb_instance *instances; // one for each of the model's
    uint32_t *lights;       // numbers, likewise
    vb_graph graph;
    bool has_own_time;
};

void vb_model_free(vb_scene_model *model);
void vb_placement_free(vb_scene_placement *placement);

// How much the transform enlarges things, on average.
static inline double vb_transform_scale(const vb_transform *transform) {
    return cbrt(fabs(vb_transform_determinant(transform)));
}

// The light carried along, with the intensity and range that light what is carried with it as before.
vb_light vb_transform_light(const vb_transform *transform, vb_light light);

#endif
