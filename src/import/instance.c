// A node's instance, or its many through EXT_mesh_gpu_instancing.
#include "import/json.h"
#include "import/placement.h"

static const json_t *instancing_attributes(const vb_gltf *gltf, const vb_node *node) {
    return vb_json_object(gltf, vb_json_extension(gltf, node->json, "EXT_mesh_gpu_instancing"), "attributes");
}

// Every attribute has the same count, an application's own included.
uint32_t vb_instance_count(const vb_gltf *gltf, const vb_node *node) {
    json_t *attributes = (json_t *)instancing_attributes(gltf, node);
    const char *first = json_object_iter_key(json_object_iter(attributes));
    vb_accessor accessor;
    return first && vb_accessor_open(gltf, attributes, first, 0, 16, &accessor) ? accessor.elements.count : 1;
}

// NULL without an error if the attribute is absent.
static float *read_part(const vb_gltf *gltf, const json_t *attributes, const char *name, uint32_t width,
                        uint32_t count) {
    vb_accessor accessor;
    if (!vb_json_follow(gltf, attributes, name, gltf->accessors) ||
        !vb_accessor_open(gltf, attributes, name, width, width, &accessor))
        return NULL;
    if (accessor.elements.count == count)
        return vb_accessor_floats(gltf, &accessor, (vb_selection){.count = count}, width);
    vb_gltf_set_error(gltf, attributes, VB_ERROR_FORMAT, "%s has %u elements, but the first attribute has %u", name,
                      accessor.elements.count, count);
    return NULL;
}

static vb_transform instance_transform(const float *translations, const float *rotations, const float *scales,
                                       size_t i) {
    double rotation[4] = {0, 0, 0, 1};
    for (size_t c = 0; rotations && c < 4; c++)
        rotation[c] = rotations[i * 4 + c];
    return vb_transform_from_parts(translations ? VB_VEC3(translations + i * 3) : (vb_vec3){0, 0, 0}, rotation,
                                   scales ? VB_VEC3(scales + i * 3) : (vb_vec3){1, 1, 1});
}

static bool add_many(const vb_gltf *gltf, const vb_node *node, const json_t *attributes, vb_instance_desc desc,
                     vb_scene *scene) {
    uint32_t count = vb_instance_count(gltf, node);
    float *translations = read_part(gltf, attributes, "TRANSLATION", 3, count);
    float *rotations = read_part(gltf, attributes, "ROTATION", 4, count);
    float *scales = read_part(gltf, attributes, "SCALE", 3, count);
    const vb_transform *parent = desc.transform;
    vb_transform world;
    desc.transform = &world;
    for (uint32_t i = 0; i < count && vb_gltf_ok(gltf); i++) {
        vb_transform local = instance_transform(translations, rotations, scales, i);
        world = vb_transform_multiply(parent, &local);
        if (!vb_scene_add_instance(scene, &desc, NULL, gltf->error)) {
            vb_error_prefix(gltf->error, "instance %u", i);
            vb_gltf_set_place(gltf, node->json);
        }
    }
    free(translations);
    free(rotations);
    free(scales);
    return vb_gltf_ok(gltf);
}

static bool add_node(const vb_gltf *gltf, const vb_node *node, const vb_mesh_plan *mesh, vb_scene *scene) {
    vb_instance_desc desc = {.name = vb_json_name(node->json),
                             .mesh = node->scene_mesh,
                             .transform = mesh->skin ? &mesh->skin->placement : &node->world};
    const json_t *attributes = instancing_attributes(gltf, node);
    if (attributes)
        return add_many(gltf, node, attributes, desc, scene);
    return vb_scene_add_instance(scene, &desc, NULL, gltf->error) || vb_gltf_blame(gltf, node->json);
}

bool vb_instances_add(const vb_gltf *gltf, const vb_hierarchy *hierarchy, const vb_meshes *meshes, vb_scene *scene) {
    for (uint32_t i = 0; i < hierarchy->count; i++) {
        const vb_node *node = &hierarchy->nodes[hierarchy->order[i]];
        if (node->scene_mesh != VB_NONE && !add_node(gltf, node, &meshes->meshes.items[node->scene_mesh], scene))
            return false;
    }
    return true;
}
