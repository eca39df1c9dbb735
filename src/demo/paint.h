// Procedural materials. A pattern is painted into colour, normal and roughness maps, which several surfaces may share.
#ifndef VB_DEMO_PAINT_H
#define VB_DEMO_PAINT_H

#include "demo/builder.h"

typedef struct vb_texel {
    vb_vec3 color; // sRGB-encoded
    double height; // in widths of the map
    double roughness;
    double cut; // 1 where the surface is cut away
} vb_texel;

typedef struct vb_pattern {
    vb_texel (*paint)(double u, double v);
    uint32_t side; // in texels
    bool cutout;   // alpha-masked and two-sided; it does not repeat
} vb_pattern;

typedef struct vb_surface {
    const char *name;
    uint32_t pattern;
    uint32_t color; // 0xRRGGBB, multiplying the pattern's
    float texture_size, roughness, metallic;
    float glow; // emits its colour this strongly
    float translucency;
    float sway;
} vb_surface;

// The fields that every surface sets.
#define VB_SURFACE(title, map, rgb, metres, rough) \
    .name = (title), .pattern = (map), .color = (rgb), .texture_size = (metres), .roughness = (rough)

// Surface i becomes material i of the scene, which has no images or materials yet.
void vb_paint_materials(vb_builder *builder, const vb_pattern *patterns, size_t pattern_count,
                        const vb_surface *surfaces, size_t surface_count);

// Patterns that more than one scene uses.
vb_texel vb_paint_grain(double u, double v);
vb_texel vb_paint_wood(double u, double v);
vb_texel vb_paint_ripples(double u, double v);

#endif
