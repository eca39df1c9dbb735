// The nodes of a file that has animations, skins or morph weights, and what they carry. An importer fills this in.
#ifndef VB_SCENE_GRAPH_H
#define VB_SCENE_GRAPH_H

#include "base/maths.h"
#include "base/memory.h"

// The rotation is a quaternion of any length.
typedef struct vb_node_parts {
    double translation[3], rotation[4], scale[3];
} vb_node_parts;

typedef struct vb_graph_node {
    uint32_t parent; // an earlier node, or VB_NONE
    uint32_t first_weight, weight_count;
    bool has_parts; // if not, `local` never changes
    bool moves;     // in the chosen animations
    vb_node_parts rest, parts;
    vb_transform local, world;
} vb_graph_node;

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
    uint32_t node, index;
    // Instances only. The joint after a skin's last is the node itself.
    uint32_t generation, first_joint, joint_count;
    vb_transform offset; // from the node; or, with a skin, from the world
} vb_carried;

typedef enum vb_channel_path {
    VB_MOVES_TRANSLATION,
    VB_MOVES_ROTATION,
    VB_MOVES_SCALE,
    VB_MOVES_WEIGHTS
} vb_channel_path;
typedef enum vb_interpolation { VB_LINEAR, VB_STEP, VB_CUBIC_SPLINE } vb_interpolation;

// Times never fall. A key has `width` values; in a spline, as many incoming tangents before them and outgoing after.
typedef struct vb_channel {
    uint32_t node;
    vb_channel_path path;
    vb_interpolation interpolation;
    uint32_t key_count, width;
    float *times, *values;
} vb_channel;

typedef struct vb_animation {
    char *name;
    double duration;
    size_t first_channel, end_channel;
} vb_animation;

typedef struct vb_graph {
    VB_ARRAY(vb_graph_node) nodes;
    VB_ARRAY(vb_morph_weight) weights;
    VB_ARRAY(vb_joint) joints;
    VB_ARRAY(vb_carried) carried;
    VB_ARRAY(vb_channel) channels;
    VB_ARRAY(vb_animation) animations;

    // The chosen animations, and the nodes and carried things that they move.
    size_t first_chosen, end_chosen;
    VB_ARRAY(uint32_t) moving_nodes, moving_carried;
} vb_graph;

// ---- channel.c

// Sets the channel's part of its node to the value at that time.
void vb_channel_play(const vb_channel *channel, double time, vb_graph *graph);

// ---- graph.c

vb_transform vb_transform_from_parts(const vb_node_parts *parts);
// The unit direction in which a light shines or a camera looks; zero if the node is scaled to nothing.
vb_vec3 vb_node_forward(const vb_transform *world);
// Its target is `distance` away.
void vb_camera_follow(vb_camera *camera, const vb_transform *world, double distance);

// Moves the instance, light or camera to where the nodes are now.
bool vb_carry(vb_scene *scene, const vb_carried *carried, vb_error *error);
// Returns to the rest pose, and lists what animations `first` to `end` - 1 move.
bool vb_graph_choose(vb_scene *scene, size_t first, size_t end, vb_error *error);
// Poses the chosen animations.
bool vb_graph_play(vb_scene *scene, double seconds, vb_error *error);
void vb_graph_free(vb_graph *graph);

#endif
