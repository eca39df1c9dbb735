// A take is a stack of layers. In each, a curve node drives a property, with a curve for each of its parts.
#ifndef VB_FBX_TAKES_H
#define VB_FBX_TAKES_H

#include "fbx/fbx.h"

typedef struct vb_fbx_layer {
    double weight;                    // in percent
    const vb_fbx_curve *weight_curve; // or NULL
    bool adds;                        // or else it takes the place of those below, as far as its weight says
    bool turns_whole, multiplies_scale;
} vb_fbx_layer;

// A curve node's number is that of its layer, counted through all takes.
typedef struct vb_fbx_take {
    const vb_fbx *file;
    VB_ARRAY(vb_fbx_layer) layers;
    uint32_t first_layer;
    double start, stop, frame; // in seconds
} vb_fbx_take;

typedef struct vb_fbx_drive {
    const vb_fbx_layer *layer;
    const vb_fbx_curve *curves[3]; // or NULL
    double defaults[3];            // NaN where the property keeps what it has
} vb_fbx_drive;

// What drives one property, from the lowest layer up.
typedef VB_ARRAY(vb_fbx_drive) vb_fbx_drives;

// Moves on to the next take. Set the file at first, and zero the rest.
bool vb_fbx_take_read(vb_fbx_take *take, const vb_fbx_object *stack);
bool vb_fbx_find_drives(const vb_fbx_take *take, const vb_fbx_object *object, const char *property,
                        vb_fbx_drives *drives);

// A property's value at a time. One that is a number has it in x.
vb_vec3 vb_fbx_play(const vb_fbx_drives *drives, vb_vec3 rest, bool is_scale, double time);
vb_quaternion vb_fbx_play_rotation(const vb_fbx_drives *drives, vb_vec3 rest, int order, double time);

#endif
