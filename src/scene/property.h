// Values of materials, lights and cameras, and the visibility of nodes, that a file's animations drive.
#ifndef VB_SCENE_PROPERTY_H
#define VB_SCENE_PROPERTY_H

#include <visbuf/scene.h>

typedef struct vb_graph vb_graph;
typedef struct vb_graph_node vb_graph_node;

// All but a material's belong to a node, and apply to what it carries.
typedef enum vb_property_owner { VB_OF_MATERIAL, VB_OF_LIGHT, VB_OF_CAMERA, VB_OF_VISIBILITY } vb_property_owner;

// A property has the value that its file gives it. Its field gets `bias + gain * value`, times the partner's value or
// over it, and times a power of the scale at which the file is placed.
typedef struct vb_property {
    vb_property_owner owner;
    uint32_t index;         // of its node; or its material's number in the scene that the file was loaded as
    uint32_t offset, width; // of the field, in a vb_material, vb_light or vb_camera
    double bias, gain;
    int scale_power;
    bool divides;
    uint32_t partner, previous; // counted from 1, or 0 for none. The latter is the owner's property before this one
    char *pointer;              // in glTF, from its owner
    double rest[4], now[4];
} vb_property;

// What the property's values are multiplied by, for the size that its graph has in the scene.
double vb_property_scale(const vb_scene *scene, const vb_graph *graph, const vb_property *property);
// The index of its material in the scene, or VB_NONE if that has been removed.
uint32_t vb_property_material(const vb_scene *scene, const vb_graph *graph, const vb_property *property);

// Each writes present values into their fields, and brings those within range. A camera may be left unusable.
void vb_drive_material(vb_scene *scene, const vb_graph *graph, const vb_property *property);
void vb_drive_light(const vb_scene *scene, const vb_graph *graph, const vb_graph_node *node, vb_light *light);
void vb_drive_camera(const vb_scene *scene, const vb_graph *graph, const vb_graph_node *node, vb_camera *camera);
// Whether the node's own visibility is off.
bool vb_node_hides(const vb_graph *graph, const vb_graph_node *node);

// Exporters round a spot's angles past their bounds, and splines overshoot them.
void vb_clamp_cone(vb_light *light);

#endif
