// Poses that are read from arrays on the device.
#ifndef VB_RENDER_FEED_LAYOUT_H
#define VB_RENDER_FEED_LAYOUT_H

#include "base/shared.h"

// Each of these groups is in the order of its enum in the public API.
#define NO_NUMBERS 0
#define NUMBERS_DOUBLES 2

#define ROTATION_MATRIX 0
#define ROTATION_IN_4X4 1
#define ROTATION_WXYZ 3

// As vb_strided. Steps wrap, so they can be negative.
SHARED_STRUCT(Strided) {
    POINTER(uint) words; // the lowest of all its numbers
    uint steps[3], row_step, column_step;
    uint first_and_type; // the first number's place from there, above two bits of type
};

#define AFFINE_TOLERANCE 1e-4f // in the last row of a 4 x 4 matrix

#define FEED_IS_FIRST_DRAW 0x80000000u

SHARED_STRUCT(FeedEntry) {
    uint draw; // with FEED_IS_FIRST_DRAW once for each instance
    uint item;
};

DECLARE_POINTER(FeedEntry, 8);

SHARED_STRUCT(FeedArguments) {
    Strided positions, rotations, scales;
    POINTER(FeedEntry) entries;
    POINTER(uint) lost; // counts the instances whose poses are not finite
    uint entry_count, form;
    uint lengths[2];
};

#endif
