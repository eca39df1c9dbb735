// An animation curve: one number through time.
#ifndef VB_FBX_CURVES_H
#define VB_FBX_CURVES_H

#include "fbx/objects.h"

// It describes the span up to the next key.
typedef struct vb_fbx_key {
    double time, value; // the former in seconds
    uint32_t flags;
    double slopes[2], reaches[2]; // of a cubic's handles at both ends; the latter in shares of the span
} vb_fbx_key;

// How a curve goes on past one end.
typedef struct vb_fbx_sequel {
    char kind; // Constant, Repeat, Mirror, Keep the slope, or repeat and Add up
    double rounds;
} vb_fbx_sequel;

typedef struct vb_fbx_curve {
    vb_fbx_key *keys; // in order of time
    size_t count;
    vb_fbx_sequel before, after;
    bool varies;
} vb_fbx_curve;

// One that is not sound gets a warning, and no keys. The caller frees those, even if this fails.
bool vb_fbx_read_curve(const vb_fbx_records *records, const vb_fbx_object *object, double ticks_per_second,
                       vb_fbx_curve *curve);
// It has keys.
double vb_fbx_curve_at(const vb_fbx_curve *curve, double time);
// Whether the value is held, and jumps at one end of the span.
bool vb_fbx_key_steps(const vb_fbx_key *key);

#endif
