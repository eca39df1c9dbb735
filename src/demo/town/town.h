// An old town on a bend of a river.
//
// The river is an arc about a point far to the north (-Z), and the blocks stand in rings on both banks. A position on
// the plan is (along, across): metres east of the main street along a ring, and metres south of the river's middle.
// A part that hangs on a wall has X along the wall, and faces +Z.
#ifndef VB_DEMO_TOWN_TOWN_H
#define VB_DEMO_TOWN_TOWN_H

#include "demo/shapes.h"

enum { PLASTERS = 16, TILES = 8, PAINTS = 9, CLOTHS = 5, GLASSES = 3, FOLIAGES = 4, COBBLES = 2 };

// The first material of each family.
enum {
    PLASTER = 0,
    TILE = PLASTER + PLASTERS,
    PAINT = TILE + TILES,
    CLOTH = PAINT + PAINTS,
    GLASS = CLOTH + CLOTHS,
    FOLIAGE = GLASS + GLASSES,
    COBBLE = FOLIAGE + FOLIAGES
};

// The materials that stand alone.
enum {
    CANVAS = COBBLE + COBBLES,
    LIMESTONE,
    ASHLAR,
    RUBBLE,
    BRICK,
    FLAGSTONE,
    WHITE_PAINT,
    IRON,
    COPPER,
    GOLD,
    TIMBER,
    LANTERN,
    WATER,
    FLOWERS,
    LAWN,
    FIELDS,
    HAZE,
    TOWN_MATERIALS
};

enum { SURROUND_STYLES = 3, SHUTTER_POSES = 3, FLOWER_COLORS = 4, TOWN_LIGHTS = 256 };

// Sizes in metres.
#define BAY 2.6    // of a facade: one window
#define PATCH 2.4  // a square of cobbles
#define STREET 7.2 // three patches
#define BLOCK_PITCH (22 * PATCH)
#define KERB 0.14        // the pavement's height
#define RIVER_EDGE 15.0  // from the river's middle to the quay wall
#define QUAY_STREET 23.4 // and to the middle of the street along it
#define WATER_LEVEL (-4.4)

// Mesh numbers. One that comes in several materials is the first of a run, in the materials' order.
typedef struct vb_town_parts {
    uint32_t surrounds[SURROUND_STYLES], sash, panes, shutters[SHUTTER_POSES], flower_boxes[FLOWER_COLORS];
    uint32_t balcony, railing, doorway, doors, shopfronts, shop_panes, awnings, awning_stripes;
    uint32_t cornice, string_course, quoins, drainpipe;
    uint32_t tiles, ridges, chimney, chimney_pots;
    uint32_t cobbles, kerb, balustrade, lamp_post, lantern, bench, parasols, table, boats;
    uint32_t trunk, crowns, far_crowns, cypress;
    uint32_t tower, tower_trim, tower_spire, tower_clocks, tower_gilding;
} vb_town_parts;

typedef struct vb_town {
    vb_builder builder;
    vb_town_parts parts;
    int size;                          // blocks on a side
    double bend_radius;                // of the river's middle
    VB_ARRAY(vb_transform) lamp_sites; // more than there are lamps
} vb_town;

// ---- The plan

// Rings count from 0 on the south bank and from -1 on the north; columns from 0 east of the main street and from -1
// west of it. Both run from vb_town_first to just before vb_town_end. The square is the block at (-1, -1).
static inline int vb_town_first(const vb_town *town) {
    return -(town->size + 1) / 2;
}

static inline int vb_town_end(const vb_town *town) {
    return town->size / 2;
}

// On the ground, with X along the ring and Z across it.
static inline vb_transform vb_town_frame(const vb_town *town, double along, double across) {
    double radius = town->bend_radius + across;
    return vb_moved(vb_turned(vb_frame_at(XYZ(0, 0, -town->bend_radius)), along / radius), 0, 0, radius);
}

static inline vb_vec3 vb_town_point(const vb_town *town, double along, double height, double across) {
    vb_transform frame = vb_town_frame(town, along, across);
    return vb_transform_point(&frame, XYZ(0, height, 0));
}

// ---- Materials and parts, made once

void vb_town_paint(vb_town *town);
void vb_town_model_facade_parts(vb_town *town);
void vb_town_model_roof_parts(vb_town *town);
void vb_town_model_street_parts(vb_town *town);
void vb_town_model_plants(vb_town *town);
void vb_town_model_tower(vb_town *town);

// ---- Pieces, relative to the builder's site

// A gabled roof over x from 0 to `length` and z from 0 to -`span`, with its ridge along X.
typedef struct vb_roof {
    double length, span, rise;
    double verge; // how far it overhangs the gables
    uint32_t tile;
} vb_roof;

// Places the tiles, and draws the gables and the deck into the current mesh.
void vb_town_roof(vb_town *town, vb_transform eaves, vb_roof roof);
void vb_town_tree(vb_town *town, vb_transform ground, double scale);
void vb_town_cafe_table(vb_town *town, vb_transform ground, uint32_t cloth);
void vb_town_tower(vb_town *town, vb_transform ground);
void vb_town_lamp_site(vb_town *town, vb_transform ground);
// Cobbles a rectangle of columns x rows patches, from the frame's origin towards +X and +Z.
void vb_town_pave(vb_town *town, vb_transform corner, int columns, int rows);

// ---- Districts

#define HOUSE_DEPTH 9.6

// Houses that face +Z, from the frame's origin along X. The first has windows on its left; so has the last on its
// right, if the row is `free_standing`.
void vb_town_terrace(vb_town *town, vb_transform start, double length, bool free_standing);
void vb_town_church(vb_town *town, vb_transform door);
void vb_town_build_blocks(vb_town *town);
void vb_town_build_square(vb_town *town);
void vb_town_build_river(vb_town *town);
void vb_town_build_country(vb_town *town);
void vb_town_build_lamps(vb_town *town);

#endif
