#include "scene/model.h"

#include <float.h>
#include <string.h>

// A placement's size changes its lamps, but not the materials that it shares with the others.
double vb_property_scale(const vb_scene *scene, const vb_graph *graph, const vb_property *property) {
    if (property->owner == VB_OF_MATERIAL && graph->model != VB_NONE)
        graph = &scene->models.items[graph->model].graph;
    return property->scale_power ? pow(vb_transform_scale(&graph->root), property->scale_power) : 1;
}

uint32_t vb_property_material(const vb_scene *scene, const vb_graph *graph, const vb_property *property) {
    return graph->model == VB_NONE ? vb_index_of(scene, VB_KIND_MATERIAL, property->index, NULL)
                                   : scene->models.items[graph->model].assets[VB_KIND_MATERIAL].items[property->index];
}

static const vb_property *numbered(const vb_graph *graph, uint32_t number) {
    return number ? &graph->properties.items[number - 1] : NULL;
}

// Writes floats, or a camera's doubles.
static void drive(const vb_scene *scene, const vb_graph *graph, const vb_property *property, void *owner) {
    const vb_property *partner = numbered(graph, property->partner);
    void *field = (char *)owner + property->offset;
    for (uint32_t i = 0; i < VB_MAX(property->width, partner ? partner->width : 0); i++) {
        const double other = partner ? partner->now[i % partner->width] * vb_property_scale(scene, graph, partner) : 1;
        double value = property->bias + property->gain * property->now[i % property->width];
        value = (property->divides ? value / other : value * other) * vb_property_scale(scene, graph, property);
        if (property->owner == VB_OF_CAMERA)
            ((double *)field)[i] = value;
        else
            ((float *)field)[i] = (float)fmin(fmax(value, -FLT_MAX), FLT_MAX);
    }
}

static void drive_all(const vb_scene *scene, const vb_graph *graph, const vb_graph_node *node, vb_property_owner kind,
                      void *owner) {
    for (const vb_property *each = numbered(graph, node->last_property); each; each = numbered(graph, each->previous))
        if (each->owner == kind)
            drive(scene, graph, each, owner);
}

void vb_drive_material(vb_scene *scene, const vb_graph *graph, const vb_property *property) {
    const uint32_t index = vb_property_material(scene, graph, property);
    if (index == VB_NONE)
        return;
    vb_material *material = &scene->materials.items[index];
    const char *field = (const char *)material + property->offset;
    char before[sizeof(float[4])];
    memcpy(before, field, sizeof before);
    drive(scene, graph, property, material);
    vb_material_clamp(material);
    if (memcmp(before, field, sizeof before) != 0)
        vb_journal_record(&scene->journal, VB_CHANGE_MATERIAL, index);
}

void vb_clamp_cone(vb_light *light) {
    const float narrowest = 1e-6f;
    light->outer_angle = fminf(fmaxf(light->outer_angle, narrowest), (float)(VB_PI / 2));
    light->inner_angle = fminf(fmaxf(light->inner_angle, 0), light->outer_angle);
}

void vb_drive_light(const vb_scene *scene, const vb_graph *graph, const vb_graph_node *node, vb_light *light) {
    // Only a property could bring its intensity back, so without one it never goes out.
    const float given = light->intensity;
    light->intensity = NAN;
    drive_all(scene, graph, node, VB_OF_LIGHT, light);
    const bool is_out =
        node->hidden || (light->type != VB_LIGHT_POINT && vb_length(vb_node_forward(&node->world)) == 0);
    light->intensity = isnan(light->intensity) ? given : is_out ? 0 : fmaxf(light->intensity, 0);
    vb_store3(light->color, vb_max3(VB_VEC3(light->color), (vb_vec3){0}));
    light->range = fmaxf(light->range, 0);
    if (light->type == VB_LIGHT_SPOT)
        vb_clamp_cone(light);
}

void vb_drive_camera(const vb_scene *scene, const vb_graph *graph, const vb_graph_node *node, vb_camera *camera) {
    drive_all(scene, graph, node, VB_OF_CAMERA, camera);
    camera->ortho_height = fabs(camera->ortho_height);
    camera->min_aspect = fabs(camera->min_aspect) <= 1e6 ? fabs(camera->min_aspect) : 0;
}

bool vb_node_hides(const vb_graph *graph, const vb_graph_node *node) {
    for (const vb_property *each = numbered(graph, node->last_property); each; each = numbered(graph, each->previous))
        if (each->owner == VB_OF_VISIBILITY)
            return each->now[0] == 0;
    return false;
}
