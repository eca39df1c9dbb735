#include "import/mesh.h"

#include "import/json.h"
#include "import/placement.h"
#include "scene/check.h"

typedef struct mesh_planner {
    const vb_gltf *gltf;
    const vb_hierarchy *hierarchy;
    vb_materials *materials;
    vb_meshes *plan;
    uint64_t draws;
} mesh_planner;

static bool plan_primitive(mesh_planner *planner, const json_t *json, vb_pose pose) {
    const vb_gltf *gltf = planner->gltf;
    vb_primitive_plan primitive = {.json = json,
                                   .pose = pose,
                                   .material = vb_primitive_material(gltf, planner->materials, json),
                                   .uv_sets = {0, 1}};
    if (!vb_primitive_measure(gltf, &primitive))
        return false;
    if (!primitive.triangle_count)
        return true;
    if (primitive.material != VB_NONE) {
        const vb_material_plan *material = vb_material_use(gltf, planner->materials, primitive.material);
        if (!material)
            return false;
        primitive.uv_sets[0] = material->uv_sets[0];
        primitive.uv_sets[1] = material->uv_sets[1];
    }
    return vb_push(&planner->plan->primitives, gltf->error, primitive);
}

static bool plan_mesh(mesh_planner *planner, const json_t *json, vb_pose pose) {
    const vb_gltf *gltf = planner->gltf;
    vb_meshes *plan = planner->plan;
    const json_t *primitives = vb_json_objects(gltf, json, "primitives");
    if (!pose.weights)
        pose.weights = vb_json_array(gltf, json, "weights");
    vb_mesh_plan mesh = {.json = json, .skin = pose.skin, .first_primitive = (uint32_t)plan->primitives.count};
    for (size_t i = 0; i < json_array_size(primitives); i++)
        if (!plan_primitive(planner, json_array_get(primitives, i), pose))
            return false;
    mesh.primitive_count = (uint32_t)plan->primitives.count - mesh.first_primitive;
    return vb_gltf_ok(gltf) && vb_push(&plan->meshes, gltf->error, mesh);
}

static bool read_pose(const mesh_planner *planner, const vb_node *node, vb_pose *pose) {
    const vb_gltf *gltf = planner->gltf;
    *pose = (vb_pose){.weights = vb_json_array(gltf, node->json, "weights"), .node = node};
    uint32_t index = vb_json_index(gltf, node->json, "skin", gltf->skins);
    if (index == VB_NONE || !vb_gltf_ok(gltf))
        return vb_gltf_ok(gltf);
    vb_skin *skin = &planner->plan->skins[index];
    pose->skin = skin;
    return skin->joints || vb_skin_read(gltf, json_array_get(gltf->skins, index), planner->hierarchy, skin);
}

// Refuses too many before anything is decoded. An instance with no draws still takes room, so it counts as one.
static bool count_draws(mesh_planner *planner, const vb_node *node) {
    const vb_gltf *gltf = planner->gltf;
    uint64_t primitives = planner->plan->meshes.items[node->scene_mesh].primitive_count;
    planner->draws += vb_instance_count(gltf, node) * VB_MAX(primitives, 1);
    return vb_gltf_ok(gltf) &&
           (vb_check_count(planner->draws, "draws", gltf->error) || vb_gltf_blame(gltf, node->json));
}

// `*shared` is the scene mesh for the nodes that use this mesh with no pose of their own, or VB_NONE so far.
static bool plan_node(mesh_planner *planner, vb_node *node, const json_t *mesh, uint32_t *shared) {
    vb_pose pose;
    if (!read_pose(planner, node, &pose))
        return false;
    bool posed = pose.weights || pose.skin;
    node->scene_mesh = *shared;
    if (posed || *shared == VB_NONE) {
        node->scene_mesh = (uint32_t)planner->plan->meshes.count;
        if (!plan_mesh(planner, mesh, pose))
            return false;
    }
    if (!posed)
        *shared = node->scene_mesh;
    return count_draws(planner, node);
}

bool vb_meshes_plan(const vb_gltf *gltf, vb_hierarchy *hierarchy, vb_materials *materials, vb_meshes *meshes) {
    mesh_planner planner = {gltf, hierarchy, materials, meshes, 0};
    meshes->skins = vb_alloc(json_array_size(gltf->skins), sizeof *meshes->skins, gltf->error);
    size_t count;
    vb_node_use *uses = vb_find_uses(gltf, hierarchy, "mesh", gltf->meshes, &count);
    bool ok = meshes->skins && uses && vb_gltf_ok(gltf);
    uint32_t shared = VB_NONE;
    for (size_t i = 0; ok && i < count; i++) {
        if (i > 0 && uses[i].target != uses[i - 1].target)
            shared = VB_NONE;
        if (uses[i].node->visible)
            ok = plan_node(&planner, uses[i].node, json_array_get(gltf->meshes, uses[i].target), &shared);
    }
    free(uses);
    meshes->decoded = ok ? vb_alloc(meshes->primitives.count, sizeof *meshes->decoded, gltf->error) : NULL;
    return meshes->decoded != NULL;
}

static bool add_mesh(const vb_gltf *gltf, vb_meshes *meshes, const vb_mesh_plan *mesh, const vb_materials *materials,
                     vb_scene *scene) {
    vb_scene_primitive *primitives = meshes->decoded + mesh->first_primitive;
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        vb_scene_primitive primitive = primitives[i];
        if (!primitive.data.triangle_count)
            continue;
        uint32_t material = meshes->primitives.items[mesh->first_primitive + i].material;
        primitive.data.material = material == VB_NONE ? VB_NONE : materials->materials[material]->scene_index;
        primitives[i] = primitives[count]; // a swap, so that each array keeps one owner
        primitives[count++] = primitive;
    }
    return vb_scene_adopt_prepared_mesh(scene, vb_json_name(mesh->json), primitives, count, gltf->error) != VB_NONE ||
           vb_gltf_blame(gltf, mesh->json);
}

bool vb_meshes_add(const vb_gltf *gltf, vb_meshes *meshes, const vb_materials *materials, vb_scene *scene) {
    for (size_t i = 0; i < meshes->meshes.count; i++)
        if (!add_mesh(gltf, meshes, &meshes->meshes.items[i], materials, scene))
            return false;
    return true;
}

void vb_meshes_free(const vb_gltf *gltf, vb_meshes *meshes) {
    for (size_t i = 0; meshes->decoded && i < meshes->primitives.count; i++)
        vb_primitive_free(&meshes->decoded[i].data);
    for (size_t i = 0; meshes->skins && i < json_array_size(gltf->skins); i++)
        free(meshes->skins[i].joints);
    free(meshes->meshes.items);
    free(meshes->primitives.items);
    free(meshes->decoded);
    free(meshes->skins);
}
