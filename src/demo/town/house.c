// Houses: a plastered shell of their own, dressed with shared parts.
#include "demo/town/town.h"

static const double ground_floor = 3.6, storey = 3.0, sill = 0.7;

typedef enum gable { GABLE_AT_SIDE, GABLE_PLAIN, GABLE_STEPPED } gable;

typedef struct house {
    int bays, upper_floors;
    double width, height, pitch;
    gable gable;
    uint32_t plaster, tile, paint, cloth, surround, flowers;
    bool shutters, shop, awnings, balconies, quoins, dormers;
    bool open_left, open_right; // that side wall is on a street
} house;

static house design_house(vb_random *random, int bays) {
    house design = {.bays = bays, .width = bays * BAY};
    design.upper_floors = 1 + (int)vb_random_between(random, 0.7, 3.25);
    design.height = ground_floor + design.upper_floors * storey + vb_random_between(random, 0.35, 1.1);
    if (bays < 4 && vb_random_chance(random, 0.42))
        design.gable = vb_random_chance(random, 0.4) ? GABLE_STEPPED : GABLE_PLAIN;
    design.pitch = vb_random_between(random, 0.52, 0.74) + (design.gable == GABLE_AT_SIDE ? 0 : 0.2);
    design.plaster = vb_random_below(random, PLASTERS);
    design.tile = (uint32_t)vb_random_between(random, 0, TILES - 0.6); // slate, the last, is rare
    design.paint = vb_random_below(random, PAINTS);
    design.cloth = vb_random_below(random, CLOTHS);
    design.surround = vb_random_below(random, SURROUND_STYLES);
    design.flowers = vb_random_below(random, FLOWER_COLORS);
    design.shutters = vb_random_chance(random, 0.75);
    design.shop = vb_random_chance(random, 0.55);
    design.awnings = vb_random_chance(random, 0.7);
    design.balconies = vb_random_chance(random, 0.5);
    design.quoins = !design.shutters || vb_random_chance(random, 0.2);
    design.dormers = design.gable == GABLE_AT_SIDE && vb_random_chance(random, 0.6);
    return design;
}

// ---- Walls. Each has its own frame, at its lower left corner as seen from outside.

static void glaze(vb_town *town, vb_transform window) {
    uint32_t glass = (uint32_t)vb_random_between(&town->builder.random, 0, GLASSES - 0.85); // few rooms are lit
    vb_builder_place(&town->builder, town->parts.sash, window);
    vb_builder_place(&town->builder, town->parts.panes + glass, window);
}

static void add_street_window(vb_town *town, const house *design, vb_transform window, uint32_t surround) {
    vb_builder *builder = &town->builder;
    glaze(town, window);
    vb_builder_place(builder, town->parts.surrounds[surround], window);
    uint32_t pose = vb_random_chance(&builder->random, 0.65) ? 0 : vb_random_below(&builder->random, SHUTTER_POSES);
    if (design->shutters)
        vb_builder_place(builder, town->parts.shutters[pose] + design->paint, window);
}

static void add_upper_bay(vb_town *town, const house *design, vb_transform floor, int level, bool balcony) {
    vb_builder *builder = &town->builder;
    vb_transform window = vb_moved(floor, 0, sill, 0), flowers = window;
    if (balcony) {
        window = vb_stretched(vb_moved(floor, 0, 0.2, 0), 1, 1.3, 1);
        flowers = vb_moved(floor, 0, 1.05, 0.62);
        vb_builder_place(builder, town->parts.balcony, vb_moved(floor, 0, 0.12, 0));
        vb_builder_place(builder, town->parts.railing, vb_moved(floor, 0, 0.12, 0));
    }
    add_street_window(town, design, window, level == 0 ? design->surround : design->surround / 2);
    if (vb_random_chance(&builder->random, balcony ? 0.7 : 0.3))
        vb_builder_place(builder, town->parts.flower_boxes[design->flowers], flowers);
}

static void add_ground_bay(vb_town *town, const house *design, vb_transform ground, bool door) {
    vb_builder *builder = &town->builder;
    const vb_town_parts *parts = &town->parts;
    if (door) {
        vb_builder_place(builder, parts->doorway, ground);
        vb_builder_place(builder, parts->doors + design->paint, ground);
    } else if (design->shop) {
        vb_builder_place(builder, parts->shopfronts + design->paint, ground);
        vb_builder_place(builder, parts->shop_panes, ground);
        if (design->awnings) {
            vb_builder_place(builder, parts->awnings + design->cloth, ground);
            vb_builder_place(builder, parts->awning_stripes, ground);
        }
    } else {
        add_street_window(town, design, vb_moved(ground, 0, 1.15, 0), 0);
    }
}

static void add_trim(vb_town *town, const house *design, vb_transform wall, double length) {
    vb_builder *builder = &town->builder;
    vb_builder_place(builder, town->parts.string_course,
                     vb_stretched(vb_moved(wall, 0, ground_floor, 0), length, 1, 1));
    vb_builder_place(builder, town->parts.drainpipe,
                     vb_stretched(vb_moved(wall, length - 0.1, 0, 0), 1, design->height - 0.4, 1));
    int courses = design->upper_floors + 1;
    double rise = (design->height - 0.5) / courses;
    for (int i = 0; design->quoins && i < courses; i++)
        for (int end = 0; end < 2; end++)
            vb_builder_place(builder, town->parts.quoins,
                             vb_stretched(vb_moved(wall, end ? length - 0.2 : 0.2, i * rise, 0), 1, rise, 1));
}

static void dress_street_wall(vb_town *town, const house *design, vb_transform wall, double length, int bays) {
    int door = (int)vb_random_below(&town->builder.random, (uint32_t)bays);
    for (int bay = 0; bay < bays; bay++) {
        vb_transform ground = vb_moved(wall, (bay + 0.5) * length / bays, 0, 0);
        add_ground_bay(town, design, ground, bay == door);
        bool central = abs(2 * bay + 1 - bays) <= 1;
        for (int level = 0; level < design->upper_floors; level++)
            add_upper_bay(town, design, vb_moved(ground, 0, ground_floor + level * storey, 0), level,
                          design->balconies && central && level < 1 + bays % 2);
        vb_builder_place(
            &town->builder, town->parts.cornice,
            vb_stretched(vb_moved(wall, bay * length / bays, design->height, 0), length / bays / BAY, 1, 1));
    }
    add_trim(town, design, wall, length);
}

static void dress_back_wall(vb_town *town, const house *design, vb_transform wall) {
    for (int bay = 0; bay < design->bays; bay++) {
        for (int level = 0; level < design->upper_floors; level++) {
            vb_transform window = vb_moved(wall, (bay + 0.5) * BAY, ground_floor + level * storey + sill, 0);
            glaze(town, window);
            if (design->shutters && level == design->upper_floors - 1)
                vb_builder_place(&town->builder, town->parts.shutters[bay % 2] + design->paint, window);
        }
    }
}

// Plaster darkens towards the damp ground and under the eaves.
static void draw_wall(vb_builder *builder, const house *design, vb_transform wall, double length) {
    const struct {
        double y, shade;
    } bands[] = {{-0.3, 0.5}, {1.2, 0.86}, {ground_floor, 0.97}, {design->height - 1.5, 1}, {design->height, 0.86}};
    double shift = vb_random_between(&builder->random, 0, 7);
    builder->pen = wall;
    for (size_t band = 0; band < VB_COUNT_OF(bands); band++) {
        builder->tint = vb_grey(bands[band].shade);
        for (int end = 0; end < 2; end++)
            vb_builder_vertex_at(builder, XYZ(end * length, bands[band].y, 0), shift + end * length,
                                 3 * shift - bands[band].y);
    }
    vb_shape_grid(builder, 2, VB_COUNT_OF(bands));
}

// ---- Above the eaves

static void add_attic_window(vb_town *town, vb_transform window) {
    glaze(town, window);
    vb_builder_place(&town->builder, town->parts.surrounds[0], window);
}

// A small house in its own right, sunk into the slope.
static void add_dormer(vb_town *town, const house *design, vb_transform foot) {
    vb_transform dormer = vb_scaled(foot, 0.6);
    town->builder.pen = dormer;
    vb_shape_box(&town->builder, XYZ(-1, 0, -3.8), XYZ(1, 2.1, 0));
    vb_town_roof(town, vb_turned(vb_moved(dormer, 1, 2.1, 0), VB_PI / 2),
                 (vb_roof){.length = 3.8, .span = 2, .rise = 0.7, .verge = 0.04, .tile = design->tile});
    glaze(town, vb_stretched(vb_moved(dormer, 0, 0.5, 0), 1.3, 0.9, 1));
}

static void draw_gable_steps(vb_builder *builder, const house *design, double rise) {
    int steps = design->bays + 2;
    builder->pen = vb_frame_at(XYZ(design->width / 2, design->height, 0));
    for (int step = 0; step < steps; step++) {
        double half = design->width / 2 * (1 - step / (steps - 0.3)), top = 0.5 + (step + 1) * rise / (steps - 0.3);
        double bottom = step ? top - rise / (steps - 0.3) : 0;
        builder->tint = vb_grey(0.92);
        vb_shape_box(builder, XYZ(-half, bottom, -0.4), XYZ(half, top, 0.02));
        builder->tint = XYZ(0.5, 0.3, 0.22);
        for (int side = -1; side <= 1; side += 2)
            vb_shape_box(builder, XYZ(side * (half + 0.07), top, -0.47),
                         XYZ(side * fmax(0, half - design->width / 2 / (steps - 0.3)), top + 0.1, 0.1));
    }
}

static void add_chimneys(vb_town *town, vb_transform eaves, vb_roof roof) {
    vb_builder *builder = &town->builder;
    for (int end = 0; end < 2; end++) {
        double off_ridge = vb_random_between(&builder->random, -0.45, 0.45);
        if (vb_random_chance(&builder->random, 0.25))
            continue;
        vb_transform foot = vb_moved(eaves, end ? roof.length - 0.9 : 0.9, roof.rise * (1 - fabs(off_ridge)),
                                     -roof.span / 2 * (1 + off_ridge));
        vb_builder_place(builder, town->parts.chimney, foot);
        vb_builder_place(builder, town->parts.chimney_pots, foot);
    }
}

static void build_roof(vb_town *town, const house *design) {
    bool at_side = design->gable == GABLE_AT_SIDE;
    vb_roof roof = {.length = at_side ? design->width : HOUSE_DEPTH,
                    .span = at_side ? HOUSE_DEPTH : design->width,
                    .verge = design->gable == GABLE_STEPPED ? -0.02 : 0.2,
                    .tile = design->tile};
    roof.rise = roof.span / 2 * tan(design->pitch);
    vb_transform front = vb_frame_at(XYZ(0, design->height, 0));
    vb_transform eaves = at_side ? front : vb_turned(vb_moved(front, design->width, 0, 0), VB_PI / 2);
    vb_town_roof(town, eaves, roof);
    add_chimneys(town, eaves, roof);
    for (int i = 1; design->dormers && i < design->bays; i++)
        add_dormer(town, design, vb_moved(front, i * BAY, 0.9 * tan(design->pitch), -0.9));
    if (design->gable == GABLE_STEPPED)
        draw_gable_steps(&town->builder, design, roof.rise);
    if (!at_side)
        add_attic_window(town, vb_scaled(vb_moved(front, design->width / 2, 0.45, 0.02), 0.24 * (design->bays + 0.5)));
}

static void build_house(vb_town *town, const house *design) {
    enum { FRONT, RIGHT, BACK, LEFT, WALLS };
    vb_transform wall = VB_IDENTITY;
    for (int side = FRONT; side < WALLS; side++) {
        double length = side == FRONT || side == BACK ? design->width : HOUSE_DEPTH;
        draw_wall(&town->builder, design, wall, length);
        if (side == FRONT)
            dress_street_wall(town, design, wall, length, design->bays);
        else if (side == BACK)
            dress_back_wall(town, design, wall);
        else if (side == LEFT ? design->open_left : design->open_right)
            dress_street_wall(town, design, wall, length, 3);
        wall = vb_turned(vb_moved(wall, length, 0, 0), VB_PI / 2);
    }
    build_roof(town, design);
    vb_builder_landmark(&town->builder, "house", PLASTER + design->plaster);
}

void vb_town_terrace(vb_town *town, vb_transform start, double length, bool free_standing) {
    vb_builder *builder = &town->builder;
    vb_transform site = builder->site;
    int bays = (int)round(length / BAY);
    vb_transform row = vb_scaled(vb_transform_multiply(&site, &start), length / (bays * BAY));
    for (int bay = 0; bay < bays;) {
        int left = bays - bay, taken = left <= 4 ? left : 2 + (int)vb_random_below(&builder->random, left == 5 ? 2 : 3);
        house design = design_house(&builder->random, taken);
        design.open_left = bay == 0;
        design.open_right = free_standing && taken == left;
        builder->site = vb_moved(row, bay * BAY, 0, vb_random_between(&builder->random, -0.25, 0.1));
        build_house(town, &design);
        bay += taken;
    }
    builder->site = site;
}
