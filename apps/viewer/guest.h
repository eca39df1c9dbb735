// A file that has been dropped into the scene: a model, and its one placement.
#ifndef VB_VIEW_GUEST_H
#define VB_VIEW_GUEST_H

#include "cli/console.h"

// Where a file lands.
typedef struct vb_spot {
    double point[3];
    bool on_surface;    // it stands on the point; otherwise that is its middle
    double view_height; // of what the picture shows at that depth
    double right[3];    // of the picture; of unit length
} vb_spot;

typedef struct vb_guest {
    uint32_t model, placement;
    uint32_t animation;
    double up[3], foot[3]; // in the file: its up, and the middle of its underside
    double position[3];    // of the foot
    double turn, scale;    // degrees about the scene's up
} vb_guest;

// Takes `source`, even on failure. It keeps its own size, unless it would then be a speck or overflow the picture. The
// spot moves on to where a next one has room.
bool vb_guest_add(vb_guest *guest, vb_scene *scene, vb_scene *source, vb_spot *spot, vb_error *error);
// Applies `position`, `turn` and `scale`.
bool vb_guest_move(const vb_guest *guest, vb_scene *scene, vb_error *error);
bool vb_guest_remove(const vb_guest *guest, vb_scene *scene, vb_error *error);

#endif
