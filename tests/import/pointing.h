// Files that use KHR_animation_pointer.
#ifndef VB_TESTS_IMPORT_POINTING_H
#define VB_TESTS_IMPORT_POINTING_H

#include "import/document.h"

#define LIGHT_POINTER "/extensions/KHR_lights_punctual/lights/0/"
#define VISIBLE "/extensions/KHR_node_visibility/visible"

// Adds a channel to the first animation, with keys at 0 and 2 seconds.
static inline void add_pointer(document *doc, const char *pointer, const char *interpolation, int output) {
    const size_t index =
        json_array_size(json_object_get(json_array_get(json_object_get(doc->json, "animations"), 0), "channels"));
    const int input = add_floats(doc, (const float[]){0, 2}, 2, "SCALAR");
    char place[64];
    (void)snprintf(place, sizeof place, "animations/0/samplers/%zu", index);
    set(doc, place, "{'input': %d, 'output': %d, 'interpolation': '%s'}", input, output, interpolation);
    (void)snprintf(place, sizeof place, "animations/0/channels/%zu", index);
    set(doc, place,
        "{'sampler': %zu, 'target': {'path': 'pointer', 'extensions': {'KHR_animation_pointer': {'pointer': '%s'}}}}",
        index, pointer);
}

static inline void point_floats(document *doc, const char *pointer, const float *keys, size_t count) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    add_pointer(doc, pointer, "LINEAR", add_floats(doc, keys, 2, types[count / 2 - 1]));
}

// The values of both keys.
#define point(doc, pointer, ...) \
    point_floats(doc, pointer, (const float[]){__VA_ARGS__}, VB_COUNT_OF(((const float[]){__VA_ARGS__})))

static inline void blink(document *doc, const char *pointer, uint8_t first, uint8_t second) {
    add_pointer(doc, pointer, "STEP",
                add_accessor(doc, (const uint8_t[]){first, second, 0, 0}, 2, "SCALAR", VB_COMPONENT_UINT8));
}

static inline void animate_material(document *doc) {
    set(doc, PRIMITIVE "material", "0");
    set(doc, PRIMITIVE "attributes/TEXCOORD_0", "%d", add_floats(doc, (const float[6]){0}, 3, "VEC2"));
    set(doc, "materials/0", "{'alphaMode': 'MASK', 'emissiveFactor': [1, 0.5, 0], 'normalTexture': {'index': %d}}",
        add_texture(doc, 1));
    point(doc, "/materials/0/pbrMetallicRoughness/baseColorFactor", 0, 0, 1, 1, 1, 0, 0, 0);
    point(doc, "/materials/0/pbrMetallicRoughness/roughnessFactor", 0, 1);
    point(doc, "/materials/0/alphaCutoff", 0, 0.5f);
    point(doc, "/materials/0/normalTexture/scale", 2, 4);
    point(doc, "/materials/0/normalTexture/extensions/KHR_texture_transform/offset", 0, 0, 2, 4);
    point(doc, "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", 2, 10);
    point(doc, "/materials/0/extensions/KHR_materials_sheen/sheenColorFactor", 0, 0, 0, 1, 0.5f, 0);
}

// Two nodes hold one spot light, and each has a camera.
static inline void animate_lights_and_cameras(document *doc) {
    set(doc, "extensions/KHR_lights_punctual/lights",
        "[{'type': 'spot', 'intensity': 7, 'range': 3, 'spot': {'innerConeAngle': 0.5}}]");
    set(doc, "cameras",
        "[{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1, 'aspectRatio': 1}},"
        " {'type': 'orthographic', 'orthographic': {'xmag': 6, 'ymag': 1, 'znear': 1, 'zfar': 9}}]");
    set(doc, "nodes/1", "{'camera': 0, 'extensions': {'KHR_lights_punctual': {'light': 0}}}");
    set(doc, "nodes/2", "{'camera': 1, 'translation': [1, 2, 3], 'extensions': {'KHR_lights_punctual': {'light': 0}}}");
    set(doc, "scenes/0/nodes", "[0, 1, 2]");
    point(doc, LIGHT_POINTER "color", 1, 0, 0, 0, 0, 1);
    point(doc, LIGHT_POINTER "intensity", 0, 20);
    point(doc, LIGHT_POINTER "range", 2, 6);
    point(doc, LIGHT_POINTER "spot/outerConeAngle", 0.25f, 1.25f);
    point(doc, "/cameras/0/perspective/yfov", 1, 2);
    point(doc, "/cameras/0/perspective/znear", 1, 3);
    point(doc, "/cameras/1/orthographic/ymag", 1, 5);
}

// Node 1 is hidden at rest and until the end, with the mesh and the light of its child.
static inline void animate_visibility(document *doc) {
    set(doc, "extensions/KHR_lights_punctual/lights", "[{'type': 'point', 'intensity': 7}]");
    set(doc, "nodes/1", "{'children': [2], 'extensions': {'KHR_node_visibility': {'visible': false}}}");
    set(doc, "nodes/2", "{'mesh': 0, 'translation': [5, 0, 0], 'extensions': {'KHR_lights_punctual': {'light': 0}}}");
    set(doc, "scenes/0/nodes", "[0, 1]");
    blink(doc, "/nodes/1" VISIBLE, 0, 1);
}

static inline void animate_one_weight(document *doc) {
    const int up = add_floats(doc, (const float[9]){[4] = 1}, 3, "VEC3"),
              out = add_floats(doc, (const float[9]){[5] = 1}, 3, "VEC3");
    set(doc, PRIMITIVE "targets", "[{'POSITION': %d}, {'POSITION': %d}]", up, out);
    set(doc, "meshes/0/weights", "[7, 7]");
    point(doc, "/nodes/0/weights/1", 0, 4);
    point(doc, "/nodes/0/translation", 0, 0, 0, 2, 0, 0);
}

#endif
