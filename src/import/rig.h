// A primitive's skin and morph targets. The caller frees what these put in the primitive, even if they fail.
#ifndef VB_IMPORT_RIG_H
#define VB_IMPORT_RIG_H

#include "import/vertices.h"

// A vertex that no joint moves gets the joint after the skin's last, which stands for its node.
bool vb_read_influences(const vb_vertex_source *source, uint32_t joint_count, vb_primitive *primitive);
// The attributes are the primitive's own, in the order of a target's arrays.
bool vb_read_targets(const vb_vertex_source *source, const vb_attribute attributes[VB_TARGET_ARRAYS],
                     vb_primitive *primitive);

#endif
