// Meshes. Each array gets its own accessor and buffer view.
#include "export/document.h"

#include <stdio.h>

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
    const char *name;
    size_t width;
    const float *values;
    repair *repair;
} attribute;

static json_t *make_attribute_accessor(vb_glb *glb, const attribute *source, size_t count) {
    size_t stride = source->width * sizeof(float);
    vb_bytes bytes = {(const uint8_t *)source->values, count * stride};
    if (source->repair && !glb->failed) {
        float *copy = vb_glb_own(glb, vb_copy(source->values, count, stride, glb->error));
        for (size_t vertex = 0; copy && vertex < count; vertex++)
            source->repair(copy + vertex * source->width);
        bytes.data = (const uint8_t *)copy;
    }
    return vb_glb_accessor(glb, bytes, count, GL_FLOAT, source->width, GL_ARRAY_BUFFER);
}

static void set_bounds(vb_glb *glb, json_t *accessor, vb_box bounds) {
    double lower[3], upper[3];
    vb_store3(lower, bounds.lower);
    vb_store3(upper, bounds.upper);
    vb_glb_set(glb, accessor, "min", vb_glb_doubles(glb, lower, 3));
    vb_glb_set(glb, accessor, "max", vb_glb_doubles(glb, upper, 3));
}

// In sets of four.
static void add_influences(vb_glb *glb, json_t *attributes, const vb_primitive *data) {
    size_t count = data->vertex_count, width = data->influence_count;
    for (size_t first = 0; first < width && !glb->failed; first += 4) {
        uint16_t *joints = vb_glb_own(glb, vb_alloc(count, sizeof(uint16_t[4]), glb->error));
        float *weights = vb_glb_own(glb, vb_alloc(count, sizeof(float[4]), glb->error));
        for (size_t i = 0; joints && weights && i < 4 * count; i++) {
            size_t from = i / 4 * width + first + i % 4;
            if (first + i % 4 < width && data->weights[from] > 0) {
                joints[i] = data->joints[from];
                weights[i] = data->weights[from];
            }
        }
        char name[32];
        json_t *accessor = vb_glb_accessor(glb, (vb_bytes){(uint8_t *)joints, count * sizeof(uint16_t[4])}, count,
                                           GL_UNSIGNED_SHORT, 4, GL_ARRAY_BUFFER);
        (void)snprintf(name, sizeof name, "JOINTS_%zu", first / 4);
        vb_glb_set_accessor(glb, attributes, name, accessor);
        (void)snprintf(name, sizeof name, "WEIGHTS_%zu", first / 4);
        vb_glb_set_accessor(glb, attributes, name,
                            make_attribute_accessor(glb, &(attribute){name, 4, weights, NULL}, count));
    }
}

// glTF wants as many in each of a mesh's primitives, and none empty, so every one has positions, if only zeros.
static json_t *make_target(vb_glb *glb, const vb_scene_primitive *source, uint32_t index, const attribute *attributes) {
    const vb_primitive *data = &source->data;
    vb_morph_target target = index < data->target_count ? data->targets[index] : (vb_morph_target){0};
    vb_box bounds = target.positions ? source->target_bounds[index] : (vb_box){0};
    if (!target.positions)
        target.positions = vb_glb_own(glb, vb_alloc(data->vertex_count, sizeof(float[3]), glb->error));
    json_t *json = json_object();
    for (int i = 0; i < VB_TARGET_ARRAYS; i++) {
        attribute offsets = {attributes[i].name, vb_target_width(i), vb_target_array(&target, i), NULL};
        if (!offsets.values || !attributes[i].values)
            continue;
        json_t *accessor = make_attribute_accessor(glb, &offsets, data->vertex_count);
        if (i == 0)
            set_bounds(glb, accessor, bounds);
        vb_glb_set_accessor(glb, json, offsets.name, accessor);
    }
    return json;
}

static json_t *make_primitive(vb_glb *glb, const vb_scene_primitive *source, uint32_t target_count) {
    const vb_primitive *data = &source->data;
    const attribute attributes[] = {
        {"POSITION", 3, data->positions, NULL},
        {"NORMAL", 3, data->normals, repair_direction},
        {"TANGENT", 4, data->tangents, repair_tangent},
        {"TEXCOORD_0", 2, data->uvs[0] ? data->uvs[0] : data->uvs[1], NULL}, // glTF numbers sets from 0
        {"TEXCOORD_1", 2, data->uvs[1], NULL},
        {"COLOR_0", 4, data->colors, repair_color},
    };
    json_t *primitive = json_pack("{sI}", "material", (json_int_t)glb->materials[data->material]);
    for (size_t i = 0; i < VB_COUNT_OF(attributes); i++) {
        if (!attributes[i].values)
            continue;
        json_t *accessor = make_attribute_accessor(glb, &attributes[i], data->vertex_count);
        if (i == 0)
            set_bounds(glb, accessor, source->bounds);
        vb_glb_set_accessor(glb, vb_glb_child(glb, primitive, "attributes"), attributes[i].name, accessor);
    }
    add_influences(glb, vb_glb_child(glb, primitive, "attributes"), data);
    for (uint32_t i = 0; i < target_count; i++)
        vb_glb_append(glb, primitive, "targets", make_target(glb, source, i, attributes));
    if (data->topology != VB_TRIANGLES)
        vb_glb_set(glb, primitive, "mode", json_integer(data->topology == VB_LINES ? GL_LINES : GL_POINTS));
    size_t corners = vb_index_count(data);
    json_t *indices = vb_glb_accessor(glb, (vb_bytes){(const uint8_t *)data->indices, corners * sizeof(uint32_t)},
                                      corners, GL_UNSIGNED_INT, 1, GL_ELEMENT_ARRAY_BUFFER);
    vb_glb_set_accessor(glb, primitive, "indices", indices);
    return primitive;
}

void vb_export_meshes(vb_glb *glb) {
    const vb_scene *scene = glb->scene;
    for (size_t i = 0; i < scene->meshes.count && !glb->failed; i++) {
        const vb_scene_mesh *source = &scene->meshes.items[i];
        glb->meshes[i] = VB_NONE;
        if (!vb_is_live(scene, VB_KIND_MESH, i) || !source->primitive_count)
            continue;
        json_t *mesh = json_object();
        vb_glb_set_name(glb, mesh, source->name);
        const vb_scene_primitive *primitives = &scene->primitives.items[source->first_primitive];
        uint32_t target_count = 0;
        for (uint32_t j = 0; j < source->primitive_count; j++)
            target_count = VB_MAX(target_count, primitives[j].data.target_count);
        for (uint32_t j = 0; j < source->primitive_count; j++)
            vb_glb_append(glb, mesh, "primitives", make_primitive(glb, &primitives[j], target_count));
        glb->meshes[i] = (uint32_t)vb_glb_append(glb, glb->root, "meshes", mesh);
    }
}

uint32_t vb_export_styled_mesh(vb_glb *glb, const vb_scene_instance *instance) {
    const vb_instance_style *style = &instance->style;
    const float *tint = style->color;
    const uint32_t plain = glb->meshes[instance->mesh];
    if (plain == VB_NONE || (style->material == VB_NONE && vb_is_white(tint)))
        return plain;
    char key[128];
    (void)snprintf(key, sizeof key, "mesh %u %u %a %a %a %a", plain, style->material, tint[0], tint[1], tint[2],
                   tint[3]);
    if (!json_object_get(glb->styled, key)) {
        const vb_scene_mesh *source = &glb->scene->meshes.items[instance->mesh];
        json_t *mesh = json_deep_copy(vb_glb_item(glb->root, "meshes", plain));
        for (uint32_t i = 0; i < source->primitive_count; i++) {
            const uint32_t own = glb->scene->primitives.items[source->first_primitive + i].data.material;
            const uint32_t material =
                vb_export_tinted_material(glb, style->material == VB_NONE ? own : style->material, tint);
            vb_glb_set(glb, vb_glb_item(mesh, "primitives", i), "material", json_integer(material));
        }
        vb_glb_set(glb, glb->styled, key, json_integer(vb_glb_append(glb, glb->root, "meshes", mesh)));
    }
    return (uint32_t)json_integer_value(json_object_get(glb->styled, key));
}
