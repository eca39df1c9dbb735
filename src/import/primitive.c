#include "import/primitive.h"

#include "import/json.h"
#include "import/rig.h"
#include "scene/check.h"
#include "source/repair.h"

#include <stdio.h>

enum { POSITION, NORMAL, TANGENT, UV_0, UV_1, COLOR, ATTRIBUTE_COUNT };
_Static_assert(ATTRIBUTE_COUNT == (int)VB_TARGET_ARRAYS, "a morph target has an array for each");

static void list_attributes(const vb_primitive_plan *plan, vb_attribute attributes[ATTRIBUTE_COUNT]) {
    attributes[POSITION] = (vb_attribute){.name = "POSITION", .least_width = 3, .width = 3};
    attributes[NORMAL] = (vb_attribute){.name = "NORMAL", .least_width = 3, .width = 3};
    attributes[TANGENT] = (vb_attribute){.name = "TANGENT", .least_width = 4, .width = 4};
    attributes[COLOR] = (vb_attribute){.name = "COLOR_0", .least_width = 3, .width = 4, .is_color = true};
    for (int set = 0; set < 2; set++) {
        vb_attribute *uvs = &attributes[UV_0 + set];
        *uvs = (vb_attribute){.least_width = 2, .width = 2};
        (void)snprintf(uvs->name, sizeof uvs->name, "TEXCOORD_%u", plan->uv_sets[set]);
    }
}

static bool claim_memory(const vb_gltf *gltf, const vb_primitive_plan *plan, uint64_t triangles, uint64_t vertices) {
    const json_t *stored = json_object_get(plan->json, "attributes");
    vb_attribute attributes[ATTRIBUTE_COUNT];
    list_attributes(plan, attributes);
    uint64_t bytes = triangles * sizeof(uint32_t[3]);
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        bytes += json_object_get(stored, attributes[i].name) ? vertices * attributes[i].width * sizeof(float) : 0;
    return vb_gltf_claim_memory(gltf, plan->json, bytes);
}

bool vb_primitive_measure(const vb_gltf *gltf, vb_primitive_plan *plan) {
    const json_t *json = plan->json, *attributes = vb_json_object(gltf, json, "attributes");
    uint64_t mode = vb_json_size(gltf, json, "mode", VB_MODE_TRIANGLES);
    plan->uses_draco = vb_json_extension(gltf, json, "KHR_draco_mesh_compression") != NULL;
    plan->triangle_count = 0;
    if (mode > VB_MODE_TRIANGLE_FAN)
        return vb_gltf_invalid(gltf, json, "\"mode\" has the unknown value %zu", (size_t)mode);
    if (!vb_json_follow(gltf, attributes, "POSITION", gltf->accessors))
        return vb_gltf_ok(gltf);

    vb_accessor positions;
    if (!vb_accessor_open(gltf, attributes, "POSITION", 3, 3, &positions) ||
        (!plan->uses_draco && !vb_accessor_check_stored(gltf, &positions)))
        return false;
    vb_accessor indices = positions;
    if (vb_json_follow(gltf, json, "indices", gltf->accessors))
        vb_accessor_open(gltf, json, "indices", 1, 1, &indices);
    if (!vb_gltf_ok(gltf))
        return false;
    uint64_t triangles = vb_element_count(mode, indices.elements.count);
    if (triangles > VB_MAX_PRIMITIVE_TRIANGLES)
        return vb_gltf_fail(gltf, json, VB_ERROR_LIMIT, "it has %zu triangles, and the limit is %u", (size_t)triangles,
                            VB_MAX_PRIMITIVE_TRIANGLES);
    plan->triangle_count = (uint32_t)triangles;
    return claim_memory(gltf, plan, triangles, VB_MIN(positions.elements.count, 3 * triangles));
}

// Done here, to name the vertex and the accessor as the file has them.
static bool check_positions(const vb_vertex_source *source, const float *positions) {
    const vb_gltf *gltf = source->gltf;
    size_t vertex = vb_first_non_finite(positions, (size_t)source->used.count * 3) / 3;
    return vertex == source->used.count ||
           vb_gltf_invalid(gltf, vb_json_follow(gltf, source->attributes, "POSITION", gltf->accessors),
                           "position %zu is NaN or infinite", source->used.list ? source->used.list[vertex] : vertex);
}

static bool read_vertices(const vb_vertex_source *source, const vb_primitive_plan *plan, vb_primitive *primitive) {
    vb_attribute attributes[ATTRIBUTE_COUNT];
    list_attributes(plan, attributes);
    bool ok = true;
    for (int i = 0; ok && i < ATTRIBUTE_COUNT; i++)
        ok = vb_read_attribute(source, source->attributes, &attributes[i]) &&
             (i != POSITION || check_positions(source, attributes[i].values));
    primitive->positions = attributes[POSITION].values;
    primitive->normals = attributes[NORMAL].values;
    primitive->tangents = attributes[TANGENT].values;
    primitive->uvs[0] = attributes[UV_0].values;
    primitive->uvs[1] = attributes[UV_1].values;
    primitive->colors = attributes[COLOR].values;
    return ok && vb_read_targets(source, attributes, primitive) &&
           (!plan->joint_count || vb_read_influences(source, plan->joint_count, primitive));
}

bool vb_primitive_decode(const vb_gltf *gltf, const vb_primitive_plan *plan, vb_scene_primitive *primitive) {
    vb_vertex_source source;
    vb_primitive *data = &primitive->data;
    bool ok = vb_vertices_open(&source, gltf, plan->json) && vb_read_elements(&source, data);
    if (ok && data->triangle_count > plan->triangle_count) // Draco data can hold more than its accessors say
        ok = claim_memory(gltf, plan, data->triangle_count, data->vertex_count);
    if (ok && data->triangle_count)
        ok = read_vertices(&source, plan, data) && vb_repair_attributes(gltf->source, data, gltf->error) &&
             (vb_primitive_prepare(primitive, gltf->error) || vb_gltf_blame(gltf, plan->json));
    vb_vertices_close(&source);
    return ok;
}
