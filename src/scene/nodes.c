// Reading nodes and joints back.
#include "scene/model.h"
#include "scene/pose.h"

static const vb_graph *graph_of(const vb_scene *scene, uint32_t placement) {
    return placement == VB_NONE ? &scene->graph : &scene->placements.items[placement].graph;
}

static const char *name_of(const vb_graph_node *node) {
    return node->name ? node->name : "";
}

bool vb_scene_node_info(const vb_scene *scene, uint32_t placement, uint32_t node, vb_node_info *info) {
    if (!scene || !info || !vb_resolve_number(scene, VB_KIND_PLACEMENT, &placement, NULL))
        return false;
    const vb_graph *graph = graph_of(scene, placement);
    if (node >= graph->nodes.count)
        return false;
    const vb_graph_node *own = &graph->nodes.items[node];
    *info = (vb_node_info){name_of(own), own->parent, own->local, vb_transform_multiply(&graph->root, &own->world)};
    return true;
}

bool vb_scene_joint_info(const vb_scene *scene, vb_instance instance, uint32_t joint, vb_joint_info *info) {
    vb_instance_info facts;
    if (!info || !vb_scene_get_instance(scene, instance, &facts, NULL) || joint >= facts.joint_count)
        return false;
    const vb_scene_instance *entry = &scene->instances.items[instance.index];
    *info = (vb_joint_info){"", VB_NONE, VB_IDENTITY,
                            joint < entry->pose->joint_count ? entry->pose->joints[joint] : VB_IDENTITY};
    if (joint >= entry->origin.joint_count)
        return true;
    const vb_graph *graph = graph_of(scene, entry->origin.placement);
    const vb_joint *own = &graph->joints.items[entry->origin.first_joint + joint];
    info->name = name_of(&graph->nodes.items[own->node]);
    info->node = own->node;
    info->inverse_bind = own->inverse_bind;
    return true;
}
