// Splitting a polygon into triangles.
#ifndef VB_CONVERT_POLYGON_H
#define VB_CONVERT_POLYGON_H

#include "base/maths.h"
#include "base/memory.h"

typedef struct vb_polygon_corner {
    vb_vec3 position;
    uint32_t vertex;
    uint32_t before, after; // for the splitter's use
} vb_polygon_corner;

// Writes three vertices for each of `count` - 2 triangles, which wind as the polygon does. It may be concave, and have
// holes that are joined to its edge. The corners are changed.
bool vb_polygon_split(vb_polygon_corner *corners, uint32_t count, uint32_t *triangles, vb_error *error);

#endif
