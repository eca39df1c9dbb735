// Meshes. Each array gets its own accessor and buffer view.
#include "export/document.h"

enum { GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126, GL_ARRAY_BUFFER = 34962, GL_ELEMENT_ARRAY_BUFFER = 34963 };

// A scene takes values that glTF forbids. These move one vertex's attribute to the nearest that it allows.
typedef void repair(float *values);

static void repair_direction(float *values) {
    double length = vb_length(VB_VEC3(values));
    if (fabs(length - 1) > 1e-4)
        vb_store3(values, length > 0 ? vb_normalize(VB_VEC3(values)) : ((vb_vec3){0, 0, 1}));
}

static void repair_tangent(float *values) {
    repair_direction(values);
    values[3] = values[3] < 0 ? -1 : 1;
}

static void repair_color(float *values) {
    for (int i = 0; i < 4; i++)
        values[i] = VB_MIN(VB_MAX(values[i], 0), 1);
}

typedef struct attribute {
    const char *name, *type;
    size_t width;
    const float *values;
    repair *repair;
} attribute;

static json_t *make_accessor(vb_glb *glb, vb_bytes bytes, size_t count, const char *type, bool indices) {
    json_int_t view = vb_glb_view(glb, bytes, indices ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER);
    return json_pack("{sIsisIss}", "bufferView", view, "componentType", indices ? GL_UNSIGNED_INT : GL_FLOAT, "count",
                     (json_int_t)count, "type", type);
}

static json_t *make_attribute_accessor(vb_glb *glb, const attribute *source, size_t count) {
    size_t stride = source->width * sizeof(float);
    vb_bytes bytes = {(const uint8_t *)source->values, count * stride};
    if (source->repair && !glb->failed) {
        float *copy = vb_glb_own(glb, vb_copy(source->values, count, stride, glb->error));
        for (size_t vertex = 0; copy && vertex < count; vertex++)
            source->repair(copy + vertex * source->width);
        bytes.data = (const uint8_t *)copy;
    }
    return make_accessor(glb, bytes, count, source->type, false);
}

static void set_bounds(vb_glb *glb, json_t *accessor, vb_box bounds) {
    double lower[3], upper[3];
    vb_store3(lower, bounds.lower);
    vb_store3(upper, bounds.upper);
    vb_glb_set(glb, accessor, "min", vb_glb_doubles(glb, lower, 3));
    vb_glb_set(glb, accessor, "max", vb_glb_doubles(glb, upper, 3));
}

static json_t *make_primitive(vb_glb *glb, const vb_scene_primitive *source) {
    const vb_primitive *data = &source->data;
    const attribute attributes[] = {
        {"POSITION", "VEC3", 3, data->positions, NULL},
        {"NORMAL", "VEC3", 3, data->normals, repair_direction},
        {"TANGENT", "VEC4", 4, data->tangents, repair_tangent},
        {"TEXCOORD_0", "VEC2", 2, data->uvs[0] ? data->uvs[0] : data->uvs[1], NULL}, // glTF numbers sets from 0
        {"TEXCOORD_1", "VEC2", 2, data->uvs[1], NULL},
        {"COLOR_0", "VEC4", 4, data->colors, repair_color},
    };
    json_t *primitive = json_pack("{sI}", "material", (json_int_t)data->material);
    for (size_t i = 0; i < VB_COUNT_OF(attributes); i++) {
        if (!attributes[i].values)
            continue;
        json_t *accessor = make_attribute_accessor(glb, &attributes[i], data->vertex_count);
        if (i == 0)
            set_bounds(glb, accessor, source->bounds);
        vb_glb_set(glb, vb_glb_child(glb, primitive, "attributes"), attributes[i].name,
                   json_integer(vb_glb_append(glb, glb->root, "accessors", accessor)));
    }
    size_t corners = (size_t)data->triangle_count * 3;
    json_t *indices = make_accessor(glb, (vb_bytes){(const uint8_t *)data->indices, corners * sizeof(uint32_t)},
                                    corners, "SCALAR", true);
    vb_glb_set(glb, primitive, "indices", json_integer(vb_glb_append(glb, glb->root, "accessors", indices)));
    return primitive;
}

void vb_export_meshes(vb_glb *glb, uint32_t *mesh_numbers) {
    const vb_scene *scene = glb->scene;
    for (size_t i = 0; i < scene->meshes.count && !glb->failed; i++) {
        const vb_scene_mesh *source = &scene->meshes.items[i];
        mesh_numbers[i] = VB_NONE;
        if (!source->primitive_count)
            continue;
        json_t *mesh = json_object();
        vb_glb_set_name(glb, mesh, source->name);
        for (uint32_t j = 0; j < source->primitive_count; j++)
            vb_glb_append(glb, mesh, "primitives",
                          make_primitive(glb, &scene->primitives.items[source->first_primitive + j]));
        mesh_numbers[i] = (uint32_t)vb_glb_append(glb, glb->root, "meshes", mesh);
    }
}
