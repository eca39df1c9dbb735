#ifndef VB_RENDER_CLASSIFY_LAYOUT_H
#define VB_RENDER_CLASSIFY_LAYOUT_H

#include "render/resident/layout.h"

// One shader's part of the entries, behind the arguments of its dispatch.
SHARED_STRUCT(PixelList) {
    uint groups[3];
    uint count, first;
};

SHARED_STRUCT(PixelLists) {
    PixelList lists[MAX_SHADERS];
    uint finished_groups;
};

#define RESOLVE_GROUP_SIZE 64

DECLARE_POINTER(PixelLists, 4);

SHARED_STRUCT(ClassifyData) {
    POINTER(PixelLists) lists;
    POINTER(uint) cursors; // for each placement: its count of entries, then where its next one goes
    // An entry is one triangle in one pixel: the ID; then x and y in 14 bits each, above a mask of the samples.
    POINTER(uvec2) entries;
};

#endif
