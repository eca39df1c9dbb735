// What Assimp does not tell of a COLLADA file, and whether its nodes are safe to give to Assimp.
#ifndef VB_ASSIMP_COLLADA_H
#define VB_ASSIMP_COLLADA_H

#include "convert/conversion.h"

// All zeros is an empty one.
typedef struct vb_collada_outline {
    json_t *names;   // of nodes, by ID
    json_t *optics;  // by a camera's ID: an object of its numbers, by their elements' names
    json_t *cameras; // their IDs, by their nodes'
    bool has_clips, by_sketchup;
    vb_error fault; // of syntax, after which the outline is lost
} vb_collada_outline;

// Free it even if this fails.
bool vb_collada_outline_read(vb_conversion *job, vb_collada_outline *outline);
void vb_collada_outline_free(vb_collada_outline *outline);

// Of the camera on the node with that ID.
vb_camera vb_collada_lens(const vb_collada_outline *outline, const char *node);

#endif
