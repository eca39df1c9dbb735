// Depth maps: the scene drawn from a light, with both sides of every triangle.
#ifndef VB_RENDER_LIGHT_MAPS_H
#define VB_RENDER_LIGHT_MAPS_H

#include "render/visibility.h"

// What every part of the light stage prepares from.
typedef struct vb_light_context {
    vb_gpu *gpu;
    const vb_scene *scene;
    const vb_resident *resident;
    const vb_target *camera;
    uint64_t triangles;                        // in the scene's instances
    uint64_t geometry_version, lights_version; // each grows with every change
    uint32_t map_side;                         // of a sun's map, which follows the picture's size
    bool shadows, ambient_occlusion, coarse_reflections;
    bool built_in_environment;
    bool hides_casters; // the sun's maps may leave out what makes no difference
} vb_light_context;

// As a version, for maps that follow a camera.
#define VB_EVERY_FRAME UINT64_MAX

typedef struct vb_maps_desc {
    const char *name, *count_name; // in the statistics: of their passes, and of their triangles
    uint32_t side, capacity;
    uint64_t version; // of what they show: they are drawn when it changes
    bool ignores_wind;
    uint32_t culling; // any of OPTION_OCCLUSION and OPTION_RECEIVERS
} vb_maps_desc;

typedef struct vb_maps {
    vb_maps_desc desc;
    vb_visibility visibility;
    uint64_t drawn_version; // the last that is known to be in the maps, whole
    uint32_t idle_frames;   // since they were stale
    DepthMaps data;
} vb_maps;

// With a capacity of 0, they hold no memory and record nothing.
bool vb_maps_prepare(vb_maps *maps, const vb_light_context *context, vb_maps_desc desc, vb_error *error);
bool vb_maps_are_stale(const vb_maps *maps);
void vb_maps_aim(vb_maps *maps, const vb_camera_frame *views, uint32_t count);
void vb_maps_begin(vb_commands *commands, const vb_maps *maps, uint32_t block, const Frame *others);
// Draws them if they are stale.
void vb_maps_record(vb_commands *commands, const vb_maps *maps, const vb_geometry *geometry, uint32_t block,
                    uint32_t camera_block);
// Copies their counters, and returns the version that this frame draws, or 0.
uint64_t vb_maps_read_back(vb_commands *commands, const vb_maps *maps, const vb_buffer *report, size_t offset);
bool vb_maps_review(vb_maps *maps, uint64_t version, const Counters *counters, vb_stats *stats, vb_error *error);
void vb_maps_free(vb_maps *maps);

// Half of the box's width along a unit axis.
double vb_box_reach(vb_box box, vb_vec3 axis);
// An orthographic view of the whole box along -back, with its eye at the centre and an empty border.
vb_camera_frame vb_view_of_box(vb_box box, vb_vec3 back, uint32_t side);
// Sets a view's axes.
void vb_face_view(vb_camera_frame *view, vb_vec3 back, vb_vec3 roughly_up);

#endif
