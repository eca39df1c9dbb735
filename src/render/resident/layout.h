// The scene as shaders see it.
#ifndef VB_RENDER_RESIDENT_LAYOUT_H
#define VB_RENDER_RESIDENT_LAYOUT_H

#include "cook/layout.h"
#include "render/resident/material_layout.h"
#include "render/target/layout.h"

// A shader is a set of material features.
#define MAX_SHADERS 32

// A primitive's flags: its ATTRIBUTE_ bits in byte 0 and their stride in byte 1, then these, then its shader in byte 3.
#define FLAG_LINES 0x40u
#define FLAG_POINTS 0x80u
#define FLAG_POINTS_OR_LINES (FLAG_LINES | FLAG_POINTS)
#define FLAG_MASKED 0x10000u
#define FLAG_TWO_SIDED 0x20000u
#define FLAG_FORWARD 0x80000u // takes the forward route
#define FLAG_BLENDED 0x100000u
#define FLAG_TRANSMISSIVE 0x200000u
#define FLAG_TRANSPARENT (FLAG_BLENDED | FLAG_TRANSMISSIVE)
#define FLAG_DEFORMED 0x400000u // more than wind moves its vertices
#define FLAG_SWAYS 0x800000u
#define FLAG_MIRRORED 0x40000u // placements only

SHARED_STRUCT(Primitive) {
    Bounds bounds;
    uint first_cluster, first_node, first_level, level_count;
    uint first_attribute, material, flags;
    uint source_clusters; // those of level 0
};

#define NO_PRIMITIVE 0xFFFFFFFFu
#define DRAW_GOES_FORWARD 0x80000000u // on its primitive

SHARED_STRUCT(Draw) {
    mat3 linear;
    vec3 position_high; // with position_low, the translation in twice a float's precision
    vec3 position_low;
    uint primitive; // in `previous_draws`, the frame in which the draw moved from here
};

#define DRAW_IS_NEW 0x80000000u

SHARED_STRUCT(DrawUpdate) {
    Draw draw;
    uint index; // with DRAW_IS_NEW unless the same instance had it before
};

// For a draw whose primitive has ATTRIBUTE_SOURCE.
SHARED_STRUCT(DrawPose) {
    vec3 center;      // a box that holds every posed vertex
    uint first_joint; // counts floats. A joint is the three rows of its matrix.
    vec3 extent;
    uint first_weight;
    vec3 offset_center; // a box that holds what the morph targets add to any vertex
    uint posed_frame;   // the only frame in which `previous_poses` has its joints and weights
    vec3 offset_extent;
    uint padding;
    Rig rig;
};

// All that depends on the scene's time alone.
SHARED_STRUCT(Moment) {
    vec3 wind_direction;
    float wind_strength;
    vec3 wind_phases; // in turns
    float seconds;
};

DECLARE_POINTER(DrawPose, 16);
DECLARE_POINTER(Primitive, 16);
DECLARE_POINTER(Draw, 16);
DECLARE_POINTER(DrawUpdate, 4);
DECLARE_POINTER(Bounds, 16);
DECLARE_POINTER(Cluster, 16);
DECLARE_POINTER(ClusterVertex, 16);
DECLARE_POINTER(LodLevel, 4);

SHARED_STRUCT(SceneData) {
    POINTER(Primitive) primitives;
    POINTER(LodLevel) levels;
    POINTER(Bounds) node_bounds;
    POINTER(Bounds) cluster_bounds;
    POINTER(Cluster) clusters; // their offsets count from the start of the arenas
    POINTER(ClusterVertex) vertices;
    POINTER(uint) triangles;
    POINTER(uint) attributes;
    POINTER(uint) source_triangles;
    POINTER(Material) materials;
    POINTER(UvTransform) uv_transforms;
    POINTER(Draw) draws;
    POINTER(Draw) previous_draws;
    POINTER(DrawUpdate) updates;
    POINTER(uint) rig_words;
    POINTER(DrawPose) draw_poses;
    POINTER(float) poses;
    POINTER(float) previous_poses;
    POINTER(float) sways; // by material
    Moment now, before;
    uint moment_frame, padding; // the only frame that `before` is for
    uint draw_count, update_count;
    uint frame_number;
    uint any_mask_texture; // a binding, if any masked material has a texture for its alpha
};

#endif
