// Placing nodes, and moving what they carry.
#include "scene/camera.h"
#include "scene/pose.h"

vb_transform vb_transform_from_parts(const vb_node_parts *parts) {
    const double *rotation = parts->rotation;
    double length = sqrt(vb_dot(VB_VEC3(rotation), VB_VEC3(rotation)) + rotation[3] * rotation[3]);
    double unit[4] = {0, 0, 0, 1};
    for (int i = 0; i < 4 && length > 0; i++)
        unit[i] = rotation[i] / length;
    return vb_transform_compose(VB_VEC3(parts->translation), unit, VB_VEC3(parts->scale));
}

static void place_node(const vb_graph *graph, vb_graph_node *node) {
    if (node->has_parts)
        node->local = vb_transform_from_parts(&node->parts);
    node->world = node->parent == VB_NONE
                      ? node->local
                      : vb_transform_multiply(&graph->nodes.items[node->parent].world, &node->local);
}

// ---- Lights and cameras. One whose node has no direction stays as it was.

vb_vec3 vb_node_forward(const vb_transform *world) {
    return vb_normalize(vb_scale(vb_transform_column(world, 2), -1));
}

void vb_camera_follow(vb_camera *camera, const vb_transform *world, double distance) {
    vb_vec3 eye = vb_transform_column(world, 3);
    if (distance <= 1e-6 * vb_length(eye)) // too short to carry a direction precisely
        distance = fmax(1, 1e-6 * vb_length(eye));
    vb_store3(camera->eye, eye);
    vb_store3(camera->target, vb_add(eye, vb_scale(vb_node_forward(world), distance)));
    vb_store3(camera->up, vb_normalize(vb_transform_column(world, 1)));
}

static void carry_camera(vb_camera *camera, const vb_transform *world) {
    vb_camera moved = *camera;
    vb_camera_frame frame;
    vb_camera_follow(&moved, world, vb_length(vb_sub(VB_VEC3(camera->target), VB_VEC3(camera->eye))));
    if (vb_camera_resolve(&moved, NULL, &frame, NULL))
        *camera = moved;
}

static void carry_light(vb_scene *scene, vb_light *light, const vb_transform *world) {
    vb_store3(light->position, vb_transform_column(world, 3));
    if (vb_length(vb_node_forward(world)) > 0)
        vb_store3(light->direction, vb_node_forward(world));
    vb_journal_record(&scene->journal, VB_CHANGE_LIGHT, (uint32_t)(light - scene->lights.items));
}

// ---- Instances

static vb_transform joint_matrix(const vb_graph *graph, const vb_carried *carried, uint32_t index) {
    if (index >= carried->joint_count)
        return graph->nodes.items[carried->node].world;
    const vb_joint *joint = &graph->joints.items[carried->first_joint + index];
    return vb_transform_multiply(&graph->nodes.items[joint->node].world, &joint->inverse_bind);
}

// The weight of the vertices that mirrored joints move, less that of the others.
static double mirrored_weight(const vb_scene *scene, const vb_scene_mesh *mesh, const vb_pose *pose) {
    double weight = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const vb_scene_primitive *primitive = &scene->primitives.items[mesh->first_primitive + i];
        for (uint32_t joint = 0; joint < primitive->joint_count; joint++) {
            double volume = vb_transform_determinant(&pose->joints[joint]);
            weight += primitive->joint_shares[joint] * (float)((volume < 0) - (volume > 0));
        }
    }
    return weight;
}

// A skinned instance takes its first joint's position, which keeps its vertices precise far from the origin. It takes
// the handedness of the joints that move most of it, so that a mirrored skeleton turns its faces as a mirrored node
// does.
static vb_transform pose_joints(const vb_scene *scene, const vb_carried *carried, vb_pose *pose) {
    const vb_graph *graph = &scene->graph;
    const vb_transform *root = &graph->nodes.items[graph->joints.items[carried->first_joint].node].world;
    for (uint32_t i = 0; pose && i < pose->joint_count; i++)
        pose->joints[i] = joint_matrix(graph, carried, i);
    const vb_scene_mesh *mesh = &scene->meshes.items[scene->instances.items[carried->index].mesh];
    vb_transform placement = VB_IDENTITY, inverse = VB_IDENTITY;
    placement.m[0][0] = inverse.m[0][0] = pose && mirrored_weight(scene, mesh, pose) > 0 ? -1 : 1;
    for (int row = 0; row < 3; row++) {
        placement.m[row][3] = root->m[row][3];
        inverse.m[row][3] = -inverse.m[row][row] * root->m[row][3];
    }
    for (uint32_t i = 0; pose && i < pose->joint_count; i++)
        pose->joints[i] = vb_transform_multiply(&inverse, &pose->joints[i]);
    return vb_transform_multiply(&carried->offset, &placement);
}

static bool carry_instance(vb_scene *scene, const vb_carried *carried, vb_error *error) {
    const vb_graph *graph = &scene->graph;
    const vb_graph_node *node = &graph->nodes.items[carried->node];
    const vb_scene_instance *instance = &scene->instances.items[carried->index];
    if (instance->generation != carried->generation) // the user has removed it
        return true;
    vb_pose *pose = instance->pose ? vb_pose_draft(scene, instance->pose, error) : NULL;
    if (instance->pose && !pose)
        return false;
    for (uint32_t i = 0; pose && i < VB_MIN(pose->target_count, node->weight_count); i++)
        pose->weights[i] = graph->weights.items[node->first_weight + i].now;
    vb_transform transform = carried->joint_count ? pose_joints(scene, carried, pose)
                                                  : vb_transform_multiply(&node->world, &carried->offset);
    return vb_scene_repose(scene, (vb_instance){carried->index, carried->generation}, &transform, pose, error);
}

bool vb_carry(vb_scene *scene, const vb_carried *carried, vb_error *error) {
    const vb_transform *world = &scene->graph.nodes.items[carried->node].world;
    if (carried->kind == VB_CARRIES_INSTANCE)
        return carry_instance(scene, carried, error);
    if (!vb_check_transform(world, error))
        return false;
    if (carried->kind == VB_CARRIES_LIGHT)
        carry_light(scene, &scene->lights.items[carried->index], world);
    else
        carry_camera(&scene->cameras.items[carried->index].camera, world);
    return true;
}

// ---- The whole graph

static bool follow_moving_nodes(vb_scene *scene, vb_error *error) {
    vb_graph *graph = &scene->graph;
    for (size_t i = 0; i < graph->moving_nodes.count; i++)
        place_node(graph, &graph->nodes.items[graph->moving_nodes.items[i]]);
    for (size_t i = 0; i < graph->moving_carried.count; i++)
        if (!vb_carry(scene, &graph->carried.items[graph->moving_carried.items[i]], error))
            return false;
    return true;
}

static bool is_moving(const vb_graph *graph, const vb_carried *carried) {
    bool moves = graph->nodes.items[carried->node].moves;
    for (uint32_t i = 0; !moves && i < carried->joint_count; i++)
        moves = graph->nodes.items[graph->joints.items[carried->first_joint + i].node].moves;
    return moves;
}

static void list_moving(vb_graph *graph) {
    for (size_t i = graph->first_chosen; i < graph->end_chosen; i++)
        for (size_t j = graph->animations.items[i].first_channel; j < graph->animations.items[i].end_channel; j++)
            graph->nodes.items[graph->channels.items[j].node].moves = true;
    graph->moving_nodes.count = graph->moving_carried.count = 0;
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        vb_graph_node *node = &graph->nodes.items[i];
        node->moves |= node->parent != VB_NONE && graph->nodes.items[node->parent].moves;
        if (node->moves)
            graph->moving_nodes.items[graph->moving_nodes.count++] = i;
    }
    for (uint32_t i = 0; i < graph->carried.count; i++)
        if (is_moving(graph, &graph->carried.items[i]))
            graph->moving_carried.items[graph->moving_carried.count++] = i;
}

bool vb_graph_choose(vb_scene *scene, size_t first, size_t end, vb_error *error) {
    vb_graph *graph = &scene->graph;
    if (!vb_reserve(&graph->moving_nodes, graph->nodes.count, error) ||
        !vb_reserve(&graph->moving_carried, graph->carried.count, error))
        return false;
    for (size_t i = 0; i < graph->weights.count; i++)
        graph->weights.items[i].now = graph->weights.items[i].rest;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        graph->nodes.items[i].parts = graph->nodes.items[i].rest;
        graph->nodes.items[i].moves = false;
    }
    bool ok = !scene->has_time || follow_moving_nodes(scene, error);
    graph->first_chosen = first;
    graph->end_chosen = end;
    list_moving(graph);
    return ok;
}

// The end of each round shows the last pose, not the first.
static double time_within(const vb_animation *animation, double seconds) {
    if (seconds <= animation->duration || animation->duration <= 0)
        return seconds;
    double left = fmod(seconds, animation->duration);
    return left > 0 ? left : animation->duration;
}

bool vb_graph_play(vb_scene *scene, double seconds, vb_error *error) {
    vb_graph *graph = &scene->graph;
    for (size_t i = graph->first_chosen; i < graph->end_chosen; i++) {
        const vb_animation *animation = &graph->animations.items[i];
        double time = time_within(animation, seconds);
        for (size_t channel = animation->first_channel; channel < animation->end_channel; channel++)
            vb_channel_play(&graph->channels.items[channel], time, graph);
    }
    return follow_moving_nodes(scene, error) || vb_fail_in(error, "the animation at %g seconds", seconds);
}

void vb_graph_free(vb_graph *graph) {
    for (size_t i = 0; i < graph->channels.count; i++) {
        free(graph->channels.items[i].times);
        free(graph->channels.items[i].values);
    }
    for (size_t i = 0; i < graph->animations.count; i++)
        free(graph->animations.items[i].name);
    free(graph->nodes.items);
    free(graph->weights.items);
    free(graph->joints.items);
    free(graph->carried.items);
    free(graph->channels.items);
    free(graph->animations.items);
    free(graph->moving_nodes.items);
    free(graph->moving_carried.items);
}
