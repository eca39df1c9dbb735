// Mends the shading attributes that real exporters get wrong, with a warning.
#ifndef VB_IMPORT_REPAIR_H
#define VB_IMPORT_REPAIR_H

#include "import/gltf.h"

// The primitive owns its arrays, and has indices and finite positions. Afterwards its normals and tangents have unit
// length or are gone, and everything is finite.
bool vb_repair_attributes(const vb_gltf *gltf, vb_primitive *primitive);

#endif
