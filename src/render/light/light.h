// The lights that fall on the scene, and what keeps them from a surface.
#ifndef VB_RENDER_LIGHT_LIGHT_H
#define VB_RENDER_LIGHT_LIGHT_H

#include "render/environment/environment.h"
#include "render/light/ambient/ambient.h"
#include "render/light/local/local.h"
#include "render/light/sun/sun.h"

enum { VB_SUN_MAPS, VB_LOCAL_MAPS, VB_SKY_MAPS, VB_MAP_KINDS };

typedef struct vb_light_stage {
    uint32_t classes; // a bit for each light class that a pixel can have
    LightData data;

    // What was last read from the scene and the environment.
    uint64_t geometry_version, lights_version, light_changes, triangles;
    size_t light_count;
    vb_light environment_sun;

    vb_local_lights local;
    vb_sun sun;
    vb_ambient ambient;
    vb_maps maps[VB_MAP_KINDS];
    VB_ARRAY(LightView) views;
    vb_buffer view_buffer;
} vb_light_stage;

typedef struct vb_light_inputs {
    const vb_scene *scene;
    const vb_settings *settings;
    const vb_resident *resident;
    const vb_target *camera;
    const vb_environment_stage *environment;
    bool wanted; // false if nothing is lit
} vb_light_inputs;

// What a frame leaves in host memory.
typedef struct vb_light_report {
    uint64_t versions[VB_MAP_KINDS]; // 0 for maps that it did not draw
    Counters counters[VB_MAP_KINDS];
} vb_light_report;

bool vb_light_prepare(vb_light_stage *light, vb_gpu *gpu, const vb_light_inputs *inputs, vb_error *error);
// After the camera's target is aimed.
void vb_light_aim(vb_light_stage *light, const vb_scene *scene, const vb_target *camera);
// Writes this frame's data, and VB_MAP_KINDS blocks of uniforms from `first_block` on. A barrier comes next.
void vb_light_begin(vb_commands *commands, const vb_light_stage *light, uint32_t first_block, const Frame *others);
// These go between the camera's depth and shading, with the camera's uniforms in use before and after. The first draws
// the maps that are kept from frame to frame, if they are stale. The other two need nothing of each other.
void vb_light_record_kept_maps(vb_commands *commands, const vb_light_stage *light, const vb_geometry *geometry,
                               uint32_t camera_block, uint32_t first_block);
void vb_light_record_sun(vb_commands *commands, const vb_light_stage *light, const vb_target *camera,
                         const vb_geometry *geometry, uint32_t camera_block, uint32_t first_block);
void vb_light_record_ambient_and_local(vb_commands *commands, const vb_light_stage *light, const vb_target *camera);
// All three, with the last two side by side.
void vb_light_record(vb_commands *commands, const vb_light_stage *light, const vb_target *camera,
                     const vb_geometry *geometry, uint32_t camera_block, uint32_t first_block);
void vb_light_read_back(vb_commands *commands, const vb_light_stage *light, const vb_buffer *report, size_t offset);
bool vb_light_review(vb_light_stage *light, const vb_light_report *report, vb_stats *stats, vb_error *error);
void vb_light_free(vb_light_stage *light);

#endif
