// Street lamps. The districts offer sites, and those nearest the main bridge get the town's lights.
#include "demo/town/town.h"

void vb_town_lamp_site(vb_town *town, vb_transform ground) {
    vb_builder *builder = &town->builder;
    vb_transform world = vb_transform_multiply(&builder->site, &ground);
    builder->failed = builder->failed || !vb_push(&town->lamp_sites, builder->error, world);
}

// Mirrored sites are equally far, and qsort is not stable, so the distance is taken from a point off the axes.
static int compare_distances(const void *first, const void *second) {
    const vb_vec3 center = {-3.1, 0, -7.3};
    double a = vb_length(vb_sub(vb_transform_column(first, 3), center));
    double b = vb_length(vb_sub(vb_transform_column(second, 3), center));
    return (a > b) - (a < b);
}

void vb_town_build_lamps(vb_town *town) {
    vb_builder *builder = &town->builder;
    if (builder->failed)
        return;
    qsort(town->lamp_sites.items, town->lamp_sites.count, sizeof(vb_transform), compare_distances);
    for (size_t i = 0; i < VB_MIN(town->lamp_sites.count, TOWN_LIGHTS); i++) {
        const vb_transform *site = &town->lamp_sites.items[i];
        vb_light light = {.type = VB_LIGHT_POINT, .color = {1, 0.66f, 0.34f}, .intensity = 5, .range = 10};
        vb_store3(light.position, vb_transform_point(site, XYZ(0, 3.7, 0)));
        vb_builder_place(builder, town->parts.lamp_post, *site);
        vb_builder_place(builder, town->parts.lantern, *site);
        vb_builder_light(builder, &light);
    }
}
