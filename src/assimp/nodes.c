#include "assimp/convert.h"

#include <string.h>

typedef struct placed_node {
    const struct aiNode *node;
    vb_transform parent;
} placed_node;

// The last node whose list of meshes began with a given one, and what that list became.
typedef struct converted_list {
    const struct aiNode *node;
    uint32_t mesh;
} converted_list;

typedef struct walk {
    const vb_parsed *source;
    const uint32_t *materials;
    vb_scene *scene;
    converted_list *lists;
    VB_ARRAY(placed_node) stack;
} walk;

static vb_transform transform_of(const struct aiMatrix4x4 *m) {
    return (vb_transform){{{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

static bool same_meshes(const struct aiNode *a, const struct aiNode *b) {
    return a->mNumMeshes == b->mNumMeshes && memcmp(a->mMeshes, b->mMeshes, a->mNumMeshes * sizeof *a->mMeshes) == 0;
}

static bool add_instance(const walk *state, const struct aiNode *node, const vb_transform *world) {
    converted_list *list = &state->lists[node->mMeshes[0]];
    if (!list->node || !same_meshes(list->node, node))
        *list = (converted_list){node, vb_convert_meshes(state->source, node, state->materials, state->scene)};
    // Assimp makes up the root's name.
    vb_instance_desc desc = {.name = node->mParent ? node->mName.data : NULL, .mesh = list->mesh, .transform = world};
    return list->mesh != VB_NONE && vb_scene_add_instance(state->scene, &desc, NULL, state->source->context.error);
}

static bool visit(walk *state, placed_node placed) {
    const struct aiNode *node = placed.node;
    vb_error *error = state->source->context.error;
    vb_transform local = transform_of(&node->mTransformation), world = vb_transform_multiply(&placed.parent, &local);
    if (node->mNumMeshes && !add_instance(state, node, &world))
        return node->mParent && vb_fail_in(error, "\"%.200s\"", node->mName.data);
    for (uint32_t i = node->mNumChildren; i-- > 0;)
        if (!vb_push(&state->stack, error, (placed_node){node->mChildren[i], world}))
            return false;
    return true;
}

// Only FBX names its unit, in centimetres. Some versions of Assimp scale the root by that, as they turn it to Y up.
static double root_scale(const struct aiScene *parsed) {
    const struct aiMetadata *facts = parsed->mMetaData;
    for (uint32_t i = 0; parsed->mRootNode && facts && i < facts->mNumProperties; i++) {
        const struct aiMetadataEntry *fact = &facts->mValues[i];
        if (strcmp(facts->mKeys[i].data, "UnitScaleFactor") != 0 ||
            (fact->mType != AI_FLOAT && fact->mType != AI_DOUBLE))
            continue;
        double centimetres = fact->mType == AI_FLOAT ? *(const float *)fact->mData : *(const double *)fact->mData;
        vb_transform root = transform_of(&parsed->mRootNode->mTransformation);
        return centimetres > 0 ? centimetres / 100 / vb_length(vb_transform_column(&root, 0)) : 1;
    }
    return 1;
}

bool vb_convert_nodes(const vb_parsed *source, const uint32_t *materials, vb_scene *scene) {
    vb_error *error = source->context.error;
    walk state = {.source = source, .materials = materials, .scene = scene};
    state.lists = vb_alloc(source->parsed->mNumMeshes, sizeof *state.lists, error);
    double unit = root_scale(source->parsed);
    placed_node root = {source->parsed->mRootNode, {{{unit, 0, 0, 0}, {0, unit, 0, 0}, {0, 0, unit, 0}}}};
    bool ok = state.lists && (!root.node || visit(&state, root));
    while (ok && state.stack.count)
        ok = visit(&state, state.stack.items[--state.stack.count]);
    free(state.stack.items);
    free(state.lists);
    return ok;
}
