// Skins and morph targets, which files give for a soup's positions, for the vertices of its pieces.
#ifndef VB_CONVERT_RIG_H
#define VB_CONVERT_RIG_H

#include "convert/gather.h"

typedef struct vb_influence {
    uint32_t position, joint;
    float weight;
} vb_influence;

typedef VB_ARRAY(vb_influence) vb_influences;

// Leaves out one that has no weight, and checks the rest.
bool vb_add_influence(vb_conversion *job, vb_influences *list, vb_influence influence, size_t position_count);
// It sorts the list. A vertex that no joint moves gets the joint after the last, which stands for its node.
bool vb_pieces_skin(vb_conversion *job, vb_piece *pieces, size_t count, vb_influences *list, size_t position_count,
                    size_t joint_count);

// Gives each piece that many targets, which move nothing yet.
bool vb_pieces_allocate_targets(vb_conversion *job, vb_piece *pieces, size_t count, size_t target_count);
// The offsets are three floats for each position. Those of the normals may be NULL.
bool vb_pieces_morph(vb_conversion *job, vb_piece *pieces, size_t count, size_t target, const float *offsets,
                     const float *normal_offsets);

#endif
