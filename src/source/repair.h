// Mends the shading attributes that real exporters get wrong, with a warning.
#ifndef VB_SOURCE_REPAIR_H
#define VB_SOURCE_REPAIR_H

#include "source/source.h"

#include <visbuf/scene.h>

// The primitive owns its arrays, and has indices and finite positions. Afterwards its normals and tangents have unit
// length or are gone, and everything is finite.
bool vb_repair_attributes(vb_source *source, vb_primitive *primitive, vb_error *error);

#endif
