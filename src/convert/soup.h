// Faces as files list them: polygons, lines and points, whose corners each choose their own attributes.
#ifndef VB_CONVERT_SOUP_H
#define VB_CONVERT_SOUP_H

#include "convert/conversion.h"

typedef enum vb_pool_kind {
    VB_POSITIONS,
    VB_NORMALS,
    VB_UVS, // with V up
    VB_SECOND_UVS,
    VB_COLORS, // the fourth value is 1, or 0 for a vertex that has no colour
    VB_POOL_COUNT
} vb_pool_kind;

static inline size_t vb_pool_width(vb_pool_kind kind) {
    return kind == VB_COLORS ? 4 : kind >= VB_UVS ? 2 : 3;
}

// One attribute. Unless it has indices or is by corner, it has an entry for each position.
typedef struct vb_pool {
    VB_ARRAY(float) values;
    VB_ARRAY(uint32_t) indices; // for each corner, an entry or VB_NONE
    bool by_corner;
} vb_pool;

// A corner is the index of a position. A face's last has these bits too. A face of two is a line, and of one a point.
#define VB_ENDS_FACE 0x80000000u
#define VB_HAS_TWIN 0x40000000u
#define VB_POSITION_BITS 0x3FFFFFFFu

// All zeros is an empty one.
typedef struct vb_soup {
    vb_pool pools[VB_POOL_COUNT];
    VB_ARRAY(float) residues; // what the positions' floats lack of the file's numbers; empty if those are floats
    VB_ARRAY(uint32_t) corners;
    bool is_cloud;
    // For gathering: the newest vertex that was made of each position, counted from 1 through all primitives.
    uint32_t *newest_vertices, vertices_made;
} vb_soup;

// Faces that follow one another and have one look.
typedef struct vb_run {
    size_t first_corner, end_corner;
    uint32_t look;
} vb_run;

typedef VB_ARRAY(vb_run) vb_runs;

static inline size_t vb_soup_count(const vb_soup *soup, vb_pool_kind kind) {
    return soup->pools[kind].values.count / vb_pool_width(kind);
}

static inline float *vb_soup_entry(const vb_soup *soup, vb_pool_kind kind, size_t index) {
    return soup->pools[kind].values.items + index * vb_pool_width(kind);
}

// The corner's entry in that pool, or NULL.
static inline const float *vb_soup_attribute(const vb_soup *soup, vb_pool_kind kind, size_t corner) {
    const vb_pool *pool = &soup->pools[kind];
    size_t index = pool->indices.items ? (corner < pool->indices.count ? pool->indices.items[corner] : VB_NONE)
                   : pool->by_corner   ? corner
                                       : soup->corners.items[corner] & VB_POSITION_BITS;
    return index * vb_pool_width(kind) < pool->values.count ? vb_soup_entry(soup, kind, index) : NULL;
}

static inline void vb_soup_set_position(const vb_soup *soup, size_t index, const double position[3]) {
    float *rounded = vb_soup_entry(soup, VB_POSITIONS, index);
    for (size_t axis = 0; axis < 3; axis++) {
        rounded[axis] = (float)position[axis];
        if (soup->residues.items)
            soup->residues.items[3 * index + axis] = (float)(position[axis] - rounded[axis]);
    }
}

static inline vb_vec3 vb_soup_position(const vb_soup *soup, size_t index) {
    vb_vec3 rounded = VB_VEC3(vb_soup_entry(soup, VB_POSITIONS, index));
    return soup->residues.items ? vb_add(rounded, VB_VEC3(soup->residues.items + 3 * index)) : rounded;
}

static inline size_t vb_face_size(const uint32_t *corners) {
    size_t size = 1;
    while (!(corners[size - 1] & VB_ENDS_FACE))
        size++;
    return size;
}

// ---- soup.c

// Gives an empty pool that many entries of zeros, whose memory costs nothing until it is written.
bool vb_soup_allocate(vb_soup *soup, vb_pool_kind kind, size_t count, const vb_conversion *job);
// The same for positions that need residues.
bool vb_soup_allocate_precise(vb_soup *soup, size_t count, const vb_conversion *job);
// And for corners, as room to append them to.
bool vb_soup_allocate_corners(vb_soup *soup, size_t count, const vb_conversion *job);
// For a file that gives no count.
bool vb_soup_push_position(vb_soup *soup, const double position[3], vb_error *error);
// Appends an entry for the newest corners. Earlier ones that were given none have none.
bool vb_soup_set_last_corners(vb_soup *soup, vb_pool_kind kind, size_t count, const float *values, vb_error *error);
void vb_soup_drop(vb_soup *soup, vb_pool_kind kind);
void vb_soup_free(vb_soup *soup);

// Turns the colours from sRGB to linear. They run to 1, 255 or 65,535: the least that holds them, from `least_full` on.
bool vb_soup_decode_colors(vb_soup *soup, float least_full, vb_error *error);
bool vb_soup_is_finite(const vb_soup *soup, size_t position);
// Makes each position a point, in a soup that has no faces.
bool vb_soup_make_cloud(vb_soup *soup, const vb_conversion *job);
bool vb_soup_count_unused(const vb_soup *soup, size_t *count, vb_error *error);

// Takes the corners since the last run into that one if it has this look, or else into a new one, and marks the look.
// It may be VB_NONE, for faces that will not be gathered.
bool vb_runs_extend(vb_runs *runs, size_t end_corner, uint32_t look, vb_conversion *job);

// ---- twins.c

// Marks each polygon that another, in any of the soups, repeats the other way round. Those show only their fronts.
bool vb_soups_mark_twins(vb_soup *soups, size_t count, vb_error *error);

#endif
