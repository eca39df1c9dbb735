// The node tree of a file that has one: what hangs from it, and what moves it. Add the nodes, then the animations, then
// instances, and lights and cameras last.
#ifndef VB_CONVERT_NODES_H
#define VB_CONVERT_NODES_H

#include "convert/conversion.h"

// The parent is an earlier node, or VB_NONE. The name may be NULL.
uint32_t vb_add_node(vb_conversion *job, const char *name, uint32_t parent, const vb_transform *local);
// One that channels can move.
uint32_t vb_add_moving_node(vb_conversion *job, const char *name, uint32_t parent, const vb_node_parts *rest);
// Gives a node one more morph weight. A node's are added together.
bool vb_add_weight(vb_conversion *job, uint32_t node, float rest);

static inline vb_graph_node *vb_node_at(const vb_conversion *job, uint32_t node) {
    return &job->scene->graph.nodes.items[node];
}

bool vb_begin_animation(vb_conversion *job, const char *name);
// Gives the channel its width and room for `key_count` keys. Free them unless it is then added.
bool vb_channel_allocate(vb_conversion *job, vb_channel *channel);
// To the last animation, which takes over the keys. If they are not sound, it is left out with a warning.
bool vb_add_channel(vb_conversion *job, vb_channel channel);

// Of `carried`, this takes the node, the offset and the joints.
bool vb_hang_instance(vb_conversion *job, vb_carried carried, uint32_t mesh, const char *name);

// These formats give a light no unit. 1 lights a white surface to white, at any distance unless the light decays.
typedef struct vb_lamp {
    vb_light_type type;
    float color[3];
    bool decays;
    float inner_angle, outer_angle; // radians from a spot's axis
} vb_lamp;

// Both point along the node's -Z. A camera needs only its lens, with lengths in the units of the first node.
bool vb_hang_lamp(vb_conversion *job, uint32_t node, const vb_lamp *lamp);
bool vb_hang_camera(vb_conversion *job, uint32_t node, const char *name, vb_camera camera);

// Of a camera or a light at that place.
vb_transform vb_aim(vb_vec3 place, vb_vec3 direction, vb_vec3 up);
// In degrees, from a picture's width to its height.
double vb_vertical_fov(double horizontal, double aspect);

#endif
