#ifndef VB_RENDER_FORWARD_LAYOUT_H
#define VB_RENDER_FORWARD_LAYOUT_H

#include "render/target/layout.h"

// Colour attachments by location. Words are split in halves, since 32-bit integers need not be multisampled.
#define ATTACHMENT_RADIANCE 0
#define ATTACHMENT_ID 1
#define ATTACHMENT_GBUFFER 2 // and the next three: a GBufferTexel, two words in each
#define COLOR_ATTACHMENTS 6

// The attachments' bindings.
SHARED_STRUCT(ForwardData) {
    uint colors[COLOR_ATTACHMENTS];
    uint depth;
    float brightest; // that the radiance attachment holds
};

#endif
