// The street plan: rings of blocks, each four terraces around a garden.
#include "demo/town/town.h"

static const double pavement = 1.6, kerb_from_middle = 2.7;

// The middle of the street on the ring's north side.
static double ring_north(int ring) {
    return ring * BLOCK_PITCH + (ring < 0 ? -QUAY_STREET : QUAY_STREET);
}

// The frame of the street west of a column, at the ring's middle. Only the main street and those by the square line up.
static vb_transform cross_street(const vb_town *town, int column, int ring) {
    bool regular = column == 0 || (ring == -1 && column == -1);
    double along = column * BLOCK_PITCH + (regular ? 0 : 15 * (vb_hash(column, ring, 7) - 0.5));
    return vb_town_frame(town, along, ring_north(ring) + BLOCK_PITCH / 2);
}

// South-west, south-east, north-east and north-west, `inset` from the middles of the streets.
static void block_corners(const vb_town *town, int column, int ring, double inset, vb_vec3 corners[4]) {
    vb_transform west = cross_street(town, column, ring), east = cross_street(town, column + 1, ring);
    double half = BLOCK_PITCH / 2 - inset, bulge = 0.35; // a straight side lies north of the ring's arc
    corners[0] = vb_transform_point(&west, XYZ(inset, 0, half + bulge));
    corners[1] = vb_transform_point(&east, XYZ(-inset, 0, half + bulge));
    corners[2] = vb_transform_point(&east, XYZ(-inset, 0, -half + bulge));
    corners[3] = vb_transform_point(&west, XYZ(inset, 0, -half + bulge));
}

// At a corner, with X along the side that starts there and Z towards the street.
static vb_transform side_frame(const vb_vec3 corners[4], int side, double *length) {
    vb_vec3 step = vb_sub(corners[(side + 1) % 4], corners[side]);
    *length = vb_length(step);
    return vb_turned(vb_frame_at(corners[side]), atan2(-step.z, step.x));
}

static void lay_slab(vb_builder *builder, const vb_vec3 corners[4], double height, uint32_t material) {
    builder->pen = vb_frame_at(XYZ(0, height, 0));
    vb_shape_polygon(builder, corners, 4);
    vb_builder_landmark(builder, "ground", material);
}

static void build_pavement(vb_town *town, int column, int ring) {
    enum { KERB_LENGTHS = 6 };
    vb_vec3 corners[4];
    block_corners(town, column, ring, kerb_from_middle, corners);
    lay_slab(&town->builder, corners, KERB, FLAGSTONE);
    for (int side = 0; side < 4; side++) {
        double length;
        vb_transform edge = side_frame(corners, side, &length);
        for (int i = 0; i < KERB_LENGTHS; i++)
            vb_builder_place(
                &town->builder, town->parts.kerb,
                vb_stretched(vb_moved(edge, i * length / KERB_LENGTHS, 0, 0), length / KERB_LENGTHS, 1, 1));
        vb_town_lamp_site(town, vb_moved(edge, 0.3 * length, KERB, -0.25));
    }
}

static void build_garden(vb_town *town, int column, int ring) {
    vb_builder *builder = &town->builder;
    vb_vec3 corners[4];
    block_corners(town, column, ring, kerb_from_middle + pavement + HOUSE_DEPTH + 1.5, corners);
    lay_slab(builder, corners, KERB + 0.06, LAWN);
    vb_vec3 middle = vb_mix3(corners[0], corners[2], 0.5);
    // A sparse lattice of parishes, each with a tower.
    if ((column + 2 * ring) % 7 == 0 && abs(column) + abs(ring) > 2)
        vb_town_tower(town, vb_scaled(vb_turned(vb_frame_at(middle), 0.2 * column), 0.62));
    for (int corner = 0; corner < 4; corner++) {
        vb_transform ground = vb_frame_at(vb_mix3(middle, corners[corner], 0.55));
        if (vb_random_chance(&builder->random, 0.55))
            vb_town_tree(town, ground, 1.65);
        else if (vb_random_chance(&builder->random, 0.4))
            vb_builder_place(builder, town->parts.cypress, vb_scaled(ground, 1.6));
    }
}

// Each terrace starts at a corner, and ends against the back of the next one's first house.
static void build_block(vb_town *town, int column, int ring) {
    vb_vec3 corners[4];
    block_corners(town, column, ring, kerb_from_middle + pavement, corners);
    for (int side = 0; side < 4; side++) {
        double length;
        vb_transform start = vb_moved(side_frame(corners, side, &length), 0, KERB, 0);
        vb_town_terrace(town, start, length - HOUSE_DEPTH + 0.2, false);
    }
    build_pavement(town, column, ring);
    build_garden(town, column, ring);
}

static void pave_ring_street(vb_town *town, double across) {
    int patches = (int)round(BLOCK_PITCH / PATCH);
    for (int i = vb_town_first(town) * patches - 4; i < vb_town_end(town) * patches + 4; i++)
        vb_town_pave(town, vb_moved(vb_town_frame(town, (i + 0.5) * PATCH, across), -PATCH / 2, 0, -STREET / 2), 1, 3);
}

void vb_town_build_blocks(vb_town *town) {
    int first = vb_town_first(town), end = vb_town_end(town);
    pave_ring_street(town, QUAY_STREET);
    for (int ring = first; ring < end; ring++) {
        pave_ring_street(town, ring_north(ring) + BLOCK_PITCH);
        for (int column = first; column <= end; column++) {
            vb_transform corner =
                vb_moved(cross_street(town, column, ring), -STREET / 2, 0, (STREET - BLOCK_PITCH) / 2);
            vb_town_pave(town, corner, 3, (int)round((BLOCK_PITCH - STREET) / PATCH));
            if (column < end && (column != -1 || ring != -1))
                build_block(town, column, ring);
        }
    }
    pave_ring_street(town, ring_north(first));
}
