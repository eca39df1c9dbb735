#ifndef VB_RENDER_POST_LAYOUT_H
#define VB_RENDER_POST_LAYOUT_H

#include "render/target/layout.h"

// Each of these groups is in the order of its enum in the public API.
#define OUTPUT_COLOR 0
#define OUTPUT_LINEAR 1
#define OUTPUT_DEPTH 2
#define OUTPUT_IDS 3
#define OUTPUT_BARYCENTRICS 4
#define OUTPUT_NORMAL 5
#define OUTPUT_ALBEDO 6
#define OUTPUT_MATERIAL 7
#define OUTPUT_EMISSIVE 8
#define OUTPUT_VELOCITY 9
#define OUTPUT_LABELS 10
#define OUTPUT_KINDS 11

#define TONEMAP_NEUTRAL 0
#define TONEMAP_ACES 1

#define BACKGROUND_ENVIRONMENT 0
#define BACKGROUND_TRANSPARENT 1
#define BACKGROUND_COLOR 2

SHARED_STRUCT(PostData) {
    POINTER(uint) outputs[OUTPUT_KINDS]; // views one after another, in rows
    POINTER(uint) labels;                // by draw
    vec3 background_color;               // linear
    uint background;
    uint tonemap, signed_ids;
};

#endif
