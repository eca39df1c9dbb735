// A material as these formats describe one, with a file for each map, and the glTF materials that it becomes.
#ifndef VB_CONVERT_LOOKS_H
#define VB_CONVERT_LOOKS_H

#include "base/file.h"

#include <visbuf/scene.h>

struct vb_conversion;

// Matte grey, for faces that name no material.
enum { VB_PLAIN_LOOK };

typedef enum vb_map_kind {
    VB_MAP_COLOR,
    VB_MAP_OPACITY,
    VB_MAP_NORMAL,
    VB_MAP_BUMP, // heights, or normals under the wrong name
    VB_MAP_EMISSIVE,
    VB_MAP_ROUGHNESS,
    VB_MAP_METALLIC,
    VB_MAP_OCCLUSION,
    VB_MAP_COUNT
} vb_map_kind;

typedef struct vb_map {
    char *name, *folder; // as for vb_find_named_file; NULL if there is no such map
    vb_bytes embedded;   // its file, if the model holds that; the reader keeps it until vb_looks_open
    vb_texture texture;  // but for the image
    uint32_t image;      // among the conversion's, once the looks are open
} vb_map;

// How a primitive uses a look. Each combination that occurs is a material.
enum { VB_WITH_COLORS = 1, VB_ONE_SIDED = 2, VB_LOOK_USES = 4 };

typedef struct vb_look {
    vb_material material; // with no textures; it owns its name
    vb_map maps[VB_MAP_COUNT];
    bool tinted;   // vertex colours multiply its colour or texture; otherwise a texture hides them, and they its colour
    bool is_solid; // whatever the alpha of its colour map
    bool used;
    uint32_t in_scene[VB_LOOK_USES];
} vb_look;

// Appends a plain look, which stays where it is until the next. The name may be NULL.
vb_look *vb_look_add(struct vb_conversion *job, const char *name);
// The map starts with no transform, and repeats.
vb_map *vb_look_set_map(vb_look *look, vb_map_kind kind, const char *folder, const char *name, vb_error *error);
// Scales, turns counter-clockwise by radians, then shifts UVs that have V up.
void vb_map_transform(vb_map *map, const float scale[2], float rotation, const float offset[2]);
// Has the map use a set of a mesh's UVs. `sets` holds the two that the look's maps use so far, or VB_NONE.
void vb_map_choose_uvs(struct vb_conversion *job, vb_map *map, uint32_t set, uint32_t sets[2]);
// From Phong's exponent.
void vb_look_set_shininess(vb_look *look, float exponent);
void vb_look_set_opacity(vb_look *look, float opacity);

// Decodes the maps of the looks that are used, on all cores. It comes before what follows.
bool vb_looks_open(struct vb_conversion *job);
bool vb_look_shows_colors(const struct vb_conversion *job, uint32_t look);
// The scene's material, which is added on first use.
uint32_t vb_look_material(struct vb_conversion *job, uint32_t look, unsigned use);
void vb_looks_free(struct vb_conversion *job);

#endif
