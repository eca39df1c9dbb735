// Where each thing goes. A file that has animations keeps its tree of nodes, at rest, and all else becomes a root.
#include "export/nodes.h"
#include "scene/camera.h"
#include "scene/model.h"

#include <string.h>

// What makes a thing follow a tree; all NULL if nothing does.
typedef struct {
    const vb_tree *tree;
    const vb_carried *carried;
} tie;

typedef struct {
    vb_glb *glb;
    vb_tree *trees;
    size_t count;
    const vb_tree **of_placement; // or NULL; the last is the scene's own
    tie *ties[VB_CARRIES_CAMERA + 1];
} forest;

// ---- Trees

static uint32_t add_graph_node(vb_glb *glb, uint32_t parent, const vb_graph_node *source) {
    if (!source->has_parts)
        return vb_glb_place(glb, parent, &source->local);
    vb_node_parts rest = source->rest;
    vb_normalize_rotation(rest.rotation);
    json_t *node = json_object();
    if (vb_length(VB_VEC3(rest.translation)) > 0)
        vb_glb_set(glb, node, "translation", vb_glb_doubles(glb, rest.translation, 3));
    if (vb_length(VB_VEC3(rest.rotation)) > 0)
        vb_glb_set(glb, node, "rotation", vb_glb_doubles(glb, rest.rotation, 4));
    if (rest.scale[0] != 1 || rest.scale[1] != 1 || rest.scale[2] != 1)
        vb_glb_set(glb, node, "scale", vb_glb_doubles(glb, rest.scale, 3));
    return vb_glb_add_node(glb, parent, node);
}

static bool is_same_place(const vb_transform *a, const vb_transform *b) {
    for (int column = 0; column < 4; column++) {
        const vb_vec3 x = vb_transform_column(a, column), y = vb_transform_column(b, column);
        if (vb_length(vb_sub(x, y)) > 1e-12 * vb_length(x))
            return false;
    }
    return true;
}

// The joint after a skin's last stands for the instance's own node, if any vertex has it.
static uint32_t count_joints(const vb_carried *carried, const vb_scene_instance *instance) {
    return instance->pose && instance->pose->joint_count ? VB_MAX(instance->pose->joint_count, carried->joint_count)
                                                         : 0;
}

static uint32_t node_of_joint(const vb_graph *graph, const vb_carried *carried, uint32_t joint) {
    return joint < carried->joint_count ? graph->joints.items[carried->first_joint + joint].node : carried->node;
}

static uint32_t index_of_carried(const vb_scene *scene, const vb_carried *carried) {
    if (carried->kind == VB_CARRIES_INSTANCE)
        return scene->instances.items[carried->index].generation == carried->generation ? carried->index : VB_NONE;
    return vb_index_of(scene, carried->kind == VB_CARRIES_LIGHT ? VB_KIND_LIGHT : VB_KIND_CAMERA, carried->index, NULL);
}

// glTF wants each skin's joints under one root. `roots` is room for a number for each node.
static bool has_scattered_skin(const vb_scene *scene, const vb_graph *graph, uint32_t *roots) {
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        roots[i] = graph->nodes.items[i].parent == VB_NONE ? i : roots[graph->nodes.items[i].parent];
    for (size_t i = 0; i < graph->carried.count; i++) {
        const vb_carried *carried = &graph->carried.items[i];
        const bool is_skinned = carried->joint_count && index_of_carried(scene, carried) != VB_NONE;
        for (uint32_t joint = 1; is_skinned && joint < count_joints(carried, &scene->instances.items[carried->index]);
             joint++)
            if (roots[node_of_joint(graph, carried, joint)] != roots[node_of_joint(graph, carried, 0)])
                return true;
    }
    return false;
}

static void add_tree(forest *all, vb_tree *tree) {
    vb_glb *glb = all->glb;
    const vb_graph *graph = tree->graph;
    tree->nodes = vb_glb_own(glb, vb_alloc(graph->nodes.count, sizeof *tree->nodes, glb->error));
    tree->skins = vb_glb_own(glb, vb_alloc(graph->joints.count, sizeof *tree->skins, glb->error));
    if (glb->failed)
        return;
    const bool needs_root =
        !is_same_place(&graph->root, &VB_IDENTITY) || has_scattered_skin(glb->scene, graph, tree->nodes);
    const uint32_t root = needs_root ? vb_glb_place(glb, VB_NONE, &graph->root) : VB_NONE;
    for (size_t i = 0; i < graph->nodes.count && !glb->failed; i++) {
        const vb_graph_node *node = &graph->nodes.items[i];
        tree->nodes[i] = add_graph_node(glb, node->parent == VB_NONE ? root : tree->nodes[node->parent], node);
        vb_glb_set_name(glb, vb_glb_node(glb, tree->nodes[i]), node->name);
    }
    tree->end = (uint32_t)json_array_size(json_object_get(glb->root, "nodes"));
    for (size_t i = 0; i < graph->carried.count; i++) {
        const vb_carried *carried = &graph->carried.items[i];
        const uint32_t index = index_of_carried(glb->scene, carried);
        if (index != VB_NONE)
            all->ties[carried->kind][index] = (tie){tree, carried};
    }
}

static const vb_graph *graph_of(const vb_scene *scene, size_t placement) {
    return placement < scene->placements.count ? &scene->placements.items[placement].graph : &scene->graph;
}

// The scene's own comes first, and then each model's in turn.
static int compare_trees(const void *a, const void *b) {
    const vb_graph *left = ((const vb_tree *)a)->graph, *right = ((const vb_tree *)b)->graph;
    if (left->model != right->model)
        return left->model + 1 < right->model + 1 ? -1 : 1;
    return (left > right) - (left < right);
}

static void add_trees(forest *all) {
    const vb_scene *scene = all->glb->scene;
    for (size_t i = 0; i <= scene->placements.count; i++)
        if (graph_of(scene, i)->animations.count)
            all->trees[all->count++] = (vb_tree){graph_of(scene, i), .placement = (uint32_t)i};
    qsort(all->trees, all->count, sizeof *all->trees, compare_trees);
    for (vb_tree *tree = all->trees; tree < all->trees + all->count; tree++) {
        all->of_placement[tree->placement] = tree;
        add_tree(all, tree);
    }
}

// ---- Instances in trees

// A node of the tree holds the instance if it can. If not, it gets a child that does.
static uint32_t hang(vb_glb *glb, const vb_tree *tree, uint32_t node, const vb_transform *offset,
                     const vb_scene_instance *instance) {
    const char *name = tree->graph->nodes.items[node].name;
    const bool fits = is_same_place(offset, &VB_IDENTITY) &&
                      !json_object_get(vb_glb_node(glb, tree->nodes[node]), "mesh") &&
                      (!name || !instance->name || strcmp(name, instance->name) == 0);
    const uint32_t holder = fits ? tree->nodes[node] : vb_glb_place(glb, tree->nodes[node], offset);
    vb_hold_instance(glb, holder, instance);
    return holder;
}

// The instance's own node may be a joint already, so a new child stands in for it.
static uint32_t add_skin(vb_glb *glb, const vb_tree *tree, const vb_carried *carried, uint32_t count) {
    vb_transform *inverse_binds = vb_glb_own(glb, vb_alloc(count, sizeof *inverse_binds, glb->error));
    if (!inverse_binds)
        return 0;
    json_t *skin = json_object();
    for (uint32_t i = 0; i < count; i++) {
        const bool is_own = i >= carried->joint_count;
        const uint32_t node = tree->nodes[node_of_joint(tree->graph, carried, i)];
        inverse_binds[i] = is_own ? VB_IDENTITY : tree->graph->joints.items[carried->first_joint + i].inverse_bind;
        vb_glb_append(glb, skin, "joints", json_integer(is_own ? vb_glb_add_node(glb, node, json_object()) : node));
    }
    return vb_glb_add_skin(glb, skin, inverse_binds);
}

static void add_carried_instance(vb_glb *glb, tie to, const vb_scene_instance *instance) {
    const vb_carried *carried = to.carried;
    const vb_graph_node *node = &to.tree->graph->nodes.items[carried->node];
    json_t *holder = vb_glb_node(glb, hang(glb, to.tree, carried->node, &carried->offset, instance));
    for (uint32_t i = 0; i < node->weight_count; i++)
        json_real_set(vb_glb_item(holder, "weights", i), to.tree->graph->weights.items[node->first_weight + i].rest);
    const uint32_t joint_count = count_joints(carried, instance);
    if (!joint_count)
        return;
    if (!is_same_place(&carried->offset, &VB_IDENTITY))
        vb_glb_fail(glb, VB_ERROR_UNSUPPORTED,
                    "a mesh has both a skin and GPU instances, which visbuf does not export");
    uint32_t own = 0, *skin = joint_count > carried->joint_count ? &own : &to.tree->skins[carried->first_joint];
    if (!*skin)
        *skin = 1 + add_skin(glb, to.tree, carried, joint_count);
    vb_glb_set(glb, holder, "skin", json_integer(*skin - 1));
}

// One that no animation moves keeps its node too, unless it has been moved from there.
static bool add_still_instance(const forest *all, const vb_scene_instance *instance) {
    const vb_origin origin = instance->origin;
    const vb_tree *tree = all->of_placement[VB_MIN(origin.placement, all->glb->scene->placements.count)];
    if (!tree || origin.node == VB_NONE || (instance->pose && instance->pose->joint_count))
        return false;
    const vb_transform home = vb_transform_multiply(&tree->graph->root, &tree->graph->nodes.items[origin.node].world);
    if (!is_same_place(&instance->transform, &home))
        return false;
    hang(all->glb, tree, origin.node, &VB_IDENTITY, instance);
    return true;
}

// A file has no worlds, so it gets what a camera sees by default.
static bool is_exported(uint32_t world) {
    return world == 0 || world == VB_EVERY_WORLD;
}

static void add_instance(const forest *all, tie to, const vb_scene_instance *instance) {
    const bool blinks = to.tree && to.tree->graph->nodes.items[to.carried->node].blinks;
    if (instance->mesh == VB_NONE || !is_exported(instance->world) || !(vb_instance_is_shown(instance) || blinks))
        return;
    if (to.tree)
        add_carried_instance(all->glb, to, instance);
    else if (!add_still_instance(all, instance))
        vb_export_instance(all->glb, instance);
}

// ---- Everything

// Other formats hang several lights or cameras from one node.
static uint32_t free_holder(vb_glb *glb, tie to, const char *key) {
    const uint32_t node = to.tree->nodes[to.carried->node];
    return json_object_get(vb_glb_node(glb, node), key) ? vb_glb_add_node(glb, node, json_object()) : node;
}

static void add_things(const forest *all) {
    vb_glb *glb = all->glb;
    const vb_scene *scene = glb->scene;
    for (size_t i = 0; i < scene->instances.count && !glb->failed; i++)
        add_instance(all, all->ties[VB_CARRIES_INSTANCE][i], &scene->instances.items[i]);
    for (size_t i = 0; i < scene->lights.count && !glb->failed; i++) {
        const tie to = all->ties[VB_CARRIES_LIGHT][i];
        if (!is_exported(scene->light_worlds.items[i]))
            continue;
        if (to.tree)
            vb_hold_light(glb, free_holder(glb, to, "extensions"), &scene->lights.items[i]);
        else if (vb_is_live(scene, VB_KIND_LIGHT, i))
            vb_export_light(glb, &scene->lights.items[i]);
    }
    for (size_t i = 0; i < scene->cameras.count && !glb->failed; i++) {
        const tie to = all->ties[VB_CARRIES_CAMERA][i];
        if (!is_exported(scene->cameras.items[i].camera.world))
            continue;
        if (to.tree)
            vb_hold_camera(glb, free_holder(glb, to, "camera"), &scene->cameras.items[i]);
        else if (vb_is_live(scene, VB_KIND_CAMERA, i))
            vb_export_camera(glb, &scene->cameras.items[i]);
    }
}

// glTF has Y up.
static void stand_upright(vb_glb *glb) {
    const vb_transform tilt = vb_upright(glb->scene);
    vb_transform back = VB_IDENTITY;
    for (int row = 0; row < 3; row++)
        vb_store3(back.m[row], vb_transform_column(&tilt, row));
    if (!is_same_place(&back, &VB_IDENTITY))
        glb->top = vb_glb_place(glb, VB_NONE, &back);
}

void vb_export_placed(vb_glb *glb) {
    const vb_scene *scene = glb->scene;
    vb_glb_set(glb, glb->root, "scene", json_integer(vb_glb_append(glb, glb->root, "scenes", json_object())));
    stand_upright(glb);
    forest all = {.glb = glb};
    all.trees = vb_glb_own(glb, vb_alloc(scene->placements.count + 1, sizeof *all.trees, glb->error));
    all.of_placement = vb_glb_own(glb, vb_alloc(scene->placements.count + 1, sizeof(vb_tree *), glb->error));
    const size_t counts[] = {[VB_CARRIES_INSTANCE] = scene->instances.count, scene->lights.count, scene->cameras.count};
    for (size_t kind = 0; kind < VB_COUNT_OF(counts); kind++)
        all.ties[kind] = vb_glb_own(glb, vb_alloc(counts[kind], sizeof(tie), glb->error));
    if (glb->failed)
        return;
    add_trees(&all);
    add_things(&all);
    if (!glb->failed)
        vb_export_animations(glb, all.trees, all.count);
}
