// A file's nodes, skins and animations, and what they carry. An importer fills in the scene's own, and each placement
// of a model has another.
#ifndef VB_SCENE_GRAPH_H
#define VB_SCENE_GRAPH_H

#include "base/maths.h"
#include "base/memory.h"
#include "scene/property.h"

#include <visbuf/animation.h>

// The rotation is a quaternion of any length.
typedef struct vb_node_parts {
    double translation[3], rotation[4], scale[3];
} vb_node_parts;

struct vb_graph_node {
    uint32_t parent; // an earlier node, or VB_NONE
    uint32_t first_weight, weight_count;
    bool has_parts; // if not, `local` never changes
    bool moves;     // in the chosen animations
    vb_node_parts rest, parts;
    vb_transform local, world; // the latter is within the graph's root
    char *name;                // may be NULL
    uint32_t last_property;    // counted from 1, or 0 for none
    bool blinks, hidden;       // its visibility, or an ancestor's, is animated; and is off now
};

typedef struct vb_morph_weight {
    float rest, now;
} vb_morph_weight;

typedef struct vb_joint {
    uint32_t node;
    vb_transform inverse_bind;
} vb_joint;

typedef enum vb_carried_kind { VB_CARRIES_INSTANCE, VB_CARRIES_LIGHT, VB_CARRIES_CAMERA } vb_carried_kind;

// Something that follows a node.
typedef struct vb_carried {
    vb_carried_kind kind;
    uint32_t node, index; // an instance's index, or a light's or a camera's number
    // Instances only. The joint after a skin's last is the node itself.
    uint32_t generation, first_joint, joint_count;
    vb_transform offset; // from the node; or, with a skin, from the world
} vb_carried;

typedef enum vb_channel_path {
    VB_MOVES_TRANSLATION,
    VB_MOVES_ROTATION,
    VB_MOVES_SCALE,
    VB_MOVES_WEIGHTS,
    VB_MOVES_PROPERTY,
} vb_channel_path;
typedef enum vb_interpolation { VB_LINEAR, VB_STEP, VB_CUBIC_SPLINE } vb_interpolation;

// Times never fall. A key has `width` values; in a spline, as many incoming tangents before them and outgoing after.
typedef struct vb_channel {
    uint32_t node; // VB_NONE for a material's property
    vb_channel_path path;
    vb_interpolation interpolation;
    uint32_t key_count, width;
    float *times, *values;
    uint32_t first; // among the node's weights, or the graph's properties
} vb_channel;

typedef struct vb_animation {
    char *name;
    double duration;
    size_t first_channel, end_channel;
} vb_animation;

struct vb_graph {
    VB_ARRAY(vb_graph_node) nodes;
    VB_ARRAY(vb_morph_weight) weights;
    VB_ARRAY(vb_property) properties;
    VB_ARRAY(vb_joint) joints;
    VB_ARRAY(vb_carried) carried;
    VB_ARRAY(vb_channel) channels;
    VB_ARRAY(vb_animation) animations;

    // The chosen animations, and the nodes and carried things that they move.
    size_t first_chosen, end_chosen;
    VB_ARRAY(uint32_t) moving_nodes, moving_carried;

    vb_transform root; // from the file's space to the world
    bool is_posed;     // at `time`, and not at rest
    double time;
    bool is_copy;
    uint32_t model; // the index of the model whose assets it animates, or VB_NONE for the scene's own
};

// ---- channel.c

size_t vb_channel_value_count(const vb_channel *channel);
// Sets the channel's property, or its part of its node, to the value at that time.
void vb_channel_play(const vb_channel *channel, double time, vb_graph *graph);

// ---- graph.c

// One with no length becomes the identity.
void vb_normalize_rotation(double rotation[4]);
vb_transform vb_transform_from_parts(const vb_node_parts *parts);
// The unit direction in which a light shines or a camera looks; zero if the node is scaled to nothing.
vb_vec3 vb_node_forward(const vb_transform *world);
// Its target is `distance` away.
void vb_camera_follow(vb_camera *camera, const vb_transform *world, double distance);

// Returns to the rest pose.
bool vb_graph_rest(vb_scene *scene, vb_graph *graph, vb_error *error);
// The same, and lists what animations `first` to `end` - 1 move.
bool vb_graph_select(vb_scene *scene, vb_graph *graph, size_t first, size_t end, vb_error *error);
// Poses the chosen animations.
bool vb_graph_play(vb_scene *scene, vb_graph *graph, double seconds, vb_error *error);
// The copy borrows whatever playing does not change, and has no animation chosen. Free it even if this fails.
bool vb_graph_copy(const vb_graph *graph, vb_graph *copy, vb_error *error);
void vb_graph_free(vb_graph *graph);

// For importers, on the scene's own graph. The first ties an instance, light or camera to its node, and moves it there.
bool vb_carry(vb_scene *scene, const vb_carried *carried, vb_error *error);
bool vb_graph_choose(vb_scene *scene, size_t first, size_t end, vb_error *error);

// ---- animation.c

// `owner` is what an error calls the graph's file.
bool vb_graph_choose_by_name(vb_scene *scene, vb_graph *graph, const char *name, const char *owner, vb_error *error);
double vb_graph_duration(const vb_graph *graph);
bool vb_graph_animation_info(const vb_graph *graph, uint32_t animation, vb_animation_info *info);

#endif
