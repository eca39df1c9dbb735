// The scene's copy on the device, kept up with the scene at a cost that follows what changed.
#ifndef VB_RENDER_RESIDENT_RESIDENT_H
#define VB_RENDER_RESIDENT_RESIDENT_H

#include "render/custom/custom.h"
#include "render/target/target.h"
#include "scene/scene.h"

// ---- textures.c

typedef struct vb_texture_binding {
    vb_sampler sampler;
    uint32_t index;
} vb_texture_binding;

// An image as one way of filtering its mips, and the samplers that it is bound with.
typedef struct vb_resident_image {
    uint32_t source;
    bool srgb;
    float alpha_cutoff;
    vb_gpu_image image;
    uint32_t next; // another of the same source, or VB_NONE
    VB_ARRAY(vb_texture_binding) bindings;
} vb_resident_image;

typedef struct vb_textures {
    VB_ARRAY(vb_resident_image) images;
    VB_ARRAY(uint32_t) first_of_source;
    size_t uploaded;
} vb_textures;

// Whether it is filtered anisotropically, which would blur a texture that asks for nearest filtering.
bool vb_sampler_is_smooth(vb_sampler sampler);
// The binding of one of a material's textures, or 0 on failure. Its texels arrive with vb_textures_upload.
uint32_t vb_textures_bind(vb_textures *textures, vb_gpu *gpu, const vb_scene *scene, const vb_material *material,
                          vb_texture_slot slot, vb_error *error);
bool vb_textures_upload(vb_textures *textures, vb_gpu *gpu, const vb_scene *scene, vb_error *error);
void vb_textures_free(vb_textures *textures);

// ---- materials.c

typedef struct vb_material_table {
    vb_textures textures;
    vb_custom custom;
    VB_ARRAY(Material) records;
    VB_ARRAY(UvTransform) transforms;
    size_t uploaded;
    vb_buffer record_buffer, transform_buffer;
} vb_material_table;

bool vb_material_table_sync(vb_material_table *materials, vb_gpu *gpu, const vb_scene *scene, vb_error *error);
void vb_material_table_free(vb_material_table *materials);
bool vb_material_is_masked(const vb_material *material);
bool vb_material_is_two_sided(const vb_material *material);
// The UV set whose tangents the material needs, or VB_NONE.
uint32_t vb_material_tangent_set(const vb_material *material);

// ---- geometry.c

typedef enum vb_arena {
    VB_ARENA_PRIMITIVES,
    VB_ARENA_LEVELS,
    VB_ARENA_NODE_BOUNDS,
    VB_ARENA_CLUSTER_BOUNDS,
    VB_ARENA_CLUSTERS,
    VB_ARENA_VERTICES,
    VB_ARENA_TRIANGLES,
    VB_ARENA_ATTRIBUTES,
    VB_ARENA_SOURCE_TRIANGLES,
    VB_ARENA_INDICES,
    VB_ARENA_RIGS,
    VB_ARENA_COUNT
} vb_arena;

// What the arenas hold beyond the source triangles' clusters.
#define VB_GEOMETRY_LOD 1u
#define VB_GEOMETRY_SOURCE_TRIANGLES 2u
#define VB_GEOMETRY_INDICES 4u
#define VB_GEOMETRY_TRIANGLE_INDICES 8u // indices that tell triangles apart

typedef struct vb_resident_primitive {
    uint32_t flags, cluster_count;
    uint64_t corner_count; // its clusters' vertices, as the rasterisers count them
    Rig rig;
} vb_resident_primitive;

typedef struct vb_geometry {
    uint32_t contents; // VB_GEOMETRY_ bits
    vb_buffer arenas[VB_ARENA_COUNT];
    size_t used[VB_ARENA_COUNT]; // items
    VB_ARRAY(vb_resident_primitive) primitives;
    uint32_t shader_count, shader_features[MAX_SHADERS];
    uint32_t all_features, masked_features; // of all primitives together, and of the masked ones
    uint32_t transparent_features;
    uint32_t all_flags;
    uint32_t deformed_stride; // the most words of attributes that deforming a vertex has to write
    bool any_deformed_mask;
    bool any_masked;
    uint32_t any_mask_texture;
    vb_custom *custom; // the material table's
} vb_geometry;

// A change of contents cooks and uploads everything again.
bool vb_geometry_sync(vb_geometry *geometry, vb_gpu *gpu, const vb_scene *scene, const vb_material_table *materials,
                      uint32_t contents, vb_error *error);

// ---- draws.c

typedef struct vb_draw_state {
    vb_instance owner;
    uint32_t update; // where it last was in `updates`
} vb_draw_state;

typedef struct vb_draws {
    vb_buffer current, previous, update_buffer;
    VB_ARRAY(DrawUpdate) updates; // for the next frame to apply
    VB_ARRAY(vb_draw_state) states;
    uint64_t version;  // in the scene's journal
    bool any_mirrored; // ever, or so nearly flat that a shader could find it so
} vb_draws;

bool vb_draws_sync(vb_draws *draws, vb_gpu *gpu, const vb_scene *scene, bool keep_previous, vb_error *error);

// ---- mirror.c

// A buffer with a copy in host memory. The pages that were edited go to the device with the next frame.
typedef struct vb_mirror {
    VB_ARRAY(uint8_t) bytes;
    VB_ARRAY(bool) edited;
    vb_buffer buffer;
} vb_mirror;

// Grows the copy with zeros, if need be. The pointer lasts until the next edit.
void *vb_mirror_edit(vb_mirror *mirror, size_t offset, size_t size, vb_error *error);
// Sizes the buffer, after the edits.
bool vb_mirror_fit(vb_mirror *mirror, vb_gpu *gpu, const char *name, vb_error *error);
void vb_mirror_stage(vb_commands *commands, const vb_mirror *mirror);
void vb_mirror_submitted(vb_mirror *mirror);
void vb_mirror_free(vb_mirror *mirror);

// ---- motion.c

// An instance's place among the poses' floats.
typedef struct vb_pose_state {
    uint32_t generation, posed_frame;
    uint64_t version;
    uint32_t first, capacity;
} vb_pose_state;

enum { VB_MIRROR_DRAW_POSES, VB_MIRROR_POSES, VB_MIRROR_PREVIOUS_POSES, VB_MIRROR_SWAYS, VB_MIRROR_COUNT };

typedef struct vb_motion {
    vb_mirror mirrors[VB_MIRROR_COUNT];
    VB_ARRAY(vb_pose_state) states; // by instance
    bool has_every_pose, has_moment;
    Moment now, before;
    uint32_t moment_frame;
} vb_motion;

// Follows poses, wind and time, once the geometry and the draws are up to date. `frame` is the next one's number.
bool vb_motion_sync(vb_motion *motion, vb_gpu *gpu, const vb_scene *scene, const vb_geometry *geometry,
                    const vb_draws *draws, uint32_t frame, vb_error *error);

// ---- resident.c

typedef struct vb_resident {
    vb_material_table materials;
    vb_geometry geometry;
    vb_draws draws;
    vb_motion motion;
    // The most that one view can draw, by the hardware's streams and in all.
    uint64_t stream_clusters[MAX_STREAMS], clusters, masked_clusters;
    uint64_t forward_stream_clusters[MAX_STREAMS], transparent_clusters; // among those, by their materials
    uint64_t deformed_vertices, quad_vertices; // room for those with FLAG_DEFORMED, and for points and lines
    uint32_t options;                          // the OPTION_ bits that every target needs for this scene
    uint64_t most_clusters;                    // that `clusters` has ever been
    uint64_t casters_version;                  // grows whenever anything that casts a shadow changes
    bool counts_are_stale;
    SceneData data;
} vb_resident;

// Uploads new meshes and materials, waiting for that, and gathers changed draws for vb_resident_update.
bool vb_resident_sync(vb_resident *resident, vb_gpu *gpu, const vb_scene *scene, uint32_t geometry_contents,
                      bool keep_previous, vb_error *error);
// Stages the changed draws. After a barrier, vb_resident_update applies them.
void vb_resident_stage(vb_commands *commands, const vb_resident *resident);
void vb_resident_update(vb_commands *commands, const vb_resident *resident, const vb_target *target);
// The frame that applies the changes has been submitted.
void vb_resident_submitted(vb_resident *resident);
void vb_resident_free(vb_resident *resident);

#endif
