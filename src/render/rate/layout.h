#ifndef VB_RENDER_RATE_LAYOUT_H
#define VB_RENDER_RATE_LAYOUT_H

#include "render/target/layout.h"

// A pixel's role is a byte, and a quad of 2 x 2 pixels has a word of them. A coarse quad is shaded at its first pixel,
// and the others are filled in from there and from the first pixels of the next quads that show the same surface.
#define ROLE_FULL 0u
#define ROLE_REUSED 1u // from last frame
#define ROLE_PRIMARY 2u
#define ROLE_COPY 3u
#define ROLE_MASK 3u
#define JOINS_RIGHT 4u
#define JOINS_BELOW 8u
#define JOINS_DIAGONAL 16u
#define RATED_COARSE 32u // whether or not its surface allowed that

// The work that coarse quads share.
#define COARSE_MATERIAL 1u
#define COARSE_LIGHTING 2u
#define COARSE_REFLECTIONS 4u
#define COARSE_SHADOWS 8u
// The first three also name the terms of a surface's radiance: its emission, the lights' and the environment's.
#define ALL_TERMS (COARSE_MATERIAL | COARSE_LIGHTING | COARSE_REFLECTIONS)

// Pixels take turns to be shaded, by their rank in a square of this many.
#define TEMPORAL_RANKS 64u

// Detail is measured in squares of this many pixels a side.
#define DETAIL_SIDE 8u

// A pixel that showed one triangle, as it was last frame.
SHARED_STRUCT(PixelHistory) {
    uint draw;      // with how open it was to the sun and the sky in byte 3
    uint triangle;  // in the arena, plus 1; 0 if there is nothing to reuse
    uvec2 radiance; // packed, with the frames since it was shaded as its count
};

DECLARE_POINTER(PixelHistory, 16);

#define ROLE_COUNT_SHARDS 8

SHARED_STRUCT(RoleCounts) {
    uint pixels[ROLE_COUNT_SHARDS][32]; // by role; a cache line each
};

DECLARE_POINTER(RoleCounts, 16);

SHARED_STRUCT(RateData) {
    POINTER(uint) roles;
    POINTER(float) details; // last frame's: the error that a coarse rate would have left, in 8-bit steps
    POINTER(uint8_t) user_rates;
    POINTER(PixelHistory) history;
    POINTER(uvec2) coarse_radiance; // for each quad, with deferred lighting
    POINTER(RoleCounts) counts;
    uvec2 user_size; // 0 without a rate image
    uvec2 detail_size;
    float detail_threshold, depth_threshold, crease_threshold, motion_scale;
    uint coarse_work, has_history;
    uint first_rank, rank_count; // the pixels whose turn it is to be shaded
    uint age_limit, padding;     // radiance is reused while it is fewer frames old
};

#endif
