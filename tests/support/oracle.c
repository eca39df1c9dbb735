// A rasteriser snaps corners, so a ray that grazes an edge may go either way. No pixel is excused for that: each must
// show a triangle that it may hit, and none that lies behind one that it surely hits.
#include "support/oracle.h"

#include "scene/scene.h"
#include "support/rays.h"

// In pixels: how far an edge may move. Snapping to 8 bits takes a quarter of it, and clipping some more.
static const double SNAP = 1.0 / 128;
// In pixels: how far rounding may move the point that is interpolated.
static const double ROUNDING = 1e-4;
static const double BARYCENTRIC_ERROR = 2e-5, RELATIVE_DEPTH_ERROR = 1e-5, CODE = 1.0 / 255;

typedef enum verdict { MISSES, MAY_HIT, HITS } verdict;

typedef struct oracle {
    const picture *picture;
    const vb_scene *scene;
    pinhole view;
    vb_vec3 offset;   // of the sample that the outputs show
    double *farthest; // for each pixel: what it shows is no further than this
    // A GPU rounds the filter's weight on each of two axes to 8 bits, so a texel can be off by a whole code before the
    // G-buffer rounds it by half of one. A CPU's weights are floats.
    double filter_error;
    oracle_counts counts;
} oracle;

// Whether `margin` is positive, as far as can be told.
static verdict judge_margin(double margin, double doubt) {
    return margin > doubt ? HITS : margin < -doubt ? MISSES : MAY_HIT;
}

static double distance_doubt(const reading *r) {
    return SNAP * r->slopes[DISTANCE] + RELATIVE_DEPTH_ERROR * fabs(r->values[DISTANCE]);
}

// Snapping can turn such a triangle over.
static bool is_sliver(const reading *r) {
    return !(SNAP * (r->slopes[WEIGHTS] + r->slopes[WEIGHTS + 1] + r->slopes[WEIGHTS + 2]) < 1);
}

static verdict weaker(verdict a, verdict b) {
    return a < b ? a : b;
}

static verdict judge(const oracle *o, const world_triangle *t, uint32_t x, uint32_t y, reading *r) {
    *r = read_geometry(&o->view, t, x + o->offset.x, y + o->offset.y);
    const vb_camera *camera = &o->view.camera;
    verdict v = judge_margin(r->values[DISTANCE] - camera->near_plane, distance_doubt(r));
    if (camera->far_plane > 0)
        v = weaker(v, judge_margin(camera->far_plane - r->values[DISTANCE], distance_doubt(r)));
    for (int i = WEIGHTS; i < WEIGHTS + 3; i++)
        v = weaker(v, judge_margin(r->values[i], SNAP * r->slopes[i]));
    if (r->values[FACING] < 0 && !t->material->two_sided)
        v = weaker(v, is_sliver(r) ? MAY_HIT : MISSES);
    if (v == MISSES || t->material->alpha_mode == VB_ALPHA_OPAQUE)
        return v;
    reading centre = read_surface(&o->view, t, x + 0.5, y + 0.5);
    return weaker(v,
                  judge_margin(centre.values[ALPHA] - t->material->alpha_cutoff, CODE + SNAP * centre.slopes[ALPHA]));
}

// The pixels that may hold the triangle: all of them, if it reaches behind the eye.
static vb_box pixel_box(const pinhole *view, const world_triangle *t) {
    vb_box whole = {{0, 0, 0}, {view->width, view->height, 0}}, box = VB_EMPTY_BOX;
    int behind = 0;
    for (int i = 0; i < 3; i++) {
        vb_vec3 place = project(view, t->corners[i]);
        behind += place.z <= 0;
        box = vb_box_union(box, (vb_box){place, place});
    }
    if (behind)
        return behind < 3 ? whole : (vb_box){0};
    return (vb_box){vb_min3(vb_max3(box.lower, whole.lower), whole.upper), vb_min3(box.upper, whole.upper)};
}

static void cast_at(oracle *o, const world_triangle *t) {
    vb_box box = pixel_box(&o->view, t);
    for (uint32_t y = (uint32_t)box.lower.y; y < box.upper.y; y++) {
        for (uint32_t x = (uint32_t)box.lower.x; x < box.upper.x; x++) {
            reading r;
            double *farthest = &o->farthest[y * o->view.width + x];
            if (judge(o, t, x, y, &r) == HITS)
                *farthest = fmin(*farthest, r.values[DISTANCE] + distance_doubt(&r));
        }
    }
}

// ---- One pixel

static void expect(const char *what, uint32_t x, uint32_t y, double value, double expected, double tolerance) {
    if (value != expected && !(fabs(value - expected) <= tolerance))
        fail_msg("pixel (%u, %u): %s is %.9g, not %.9g within %.3g", x, y, what, value, expected, tolerance);
}

static bool has(const oracle *o, vb_output output) {
    return o->picture->outputs[output].pixels != NULL;
}

static void check_background(const oracle *o, uint32_t x, uint32_t y) {
    expect("the background's triangle", x, y, ids_at(o->picture, x, y)[1], 0, 0);
    if (has(o, VB_OUTPUT_DEPTH))
        expect("the background's depth", x, y, *floats_at(o->picture, VB_OUTPUT_DEPTH, x, y), INFINITY, 0);
    if (has(o, VB_OUTPUT_ALBEDO))
        expect("the background's coverage", x, y, bytes_at(o->picture, VB_OUTPUT_ALBEDO, x, y)[3], 0, 0);
}

static void check_geometry(oracle *o, const reading *r, verdict v, uint32_t x, uint32_t y) {
    bool front = ids_at(o->picture, x, y)[1] & VB_FRONT_FACE;
    expect("the front-face bit", x, y, front, r->values[FACING] > 0, 0);
    if (has(o, VB_OUTPUT_DEPTH))
        expect("depth", x, y, *floats_at(o->picture, VB_OUTPUT_DEPTH, x, y), r->values[DISTANCE],
               RELATIVE_DEPTH_ERROR * r->values[DISTANCE] + (v == HITS ? ROUNDING : SNAP) * r->slopes[DISTANCE]);
    if (!has(o, VB_OUTPUT_BARYCENTRICS))
        return;
    double slope = fmax(r->slopes[WEIGHTS], fmax(r->slopes[WEIGHTS + 1], r->slopes[WEIGHTS + 2]));
    o->counts.well_shaped += ROUNDING * slope <= BARYCENTRIC_ERROR;
    for (int i = 0; i < 3; i++)
        expect("a barycentric", x, y, floats_at(o->picture, VB_OUTPUT_BARYCENTRICS, x, y)[i], r->values[WEIGHTS + i],
               fmax(BARYCENTRIC_ERROR, ROUNDING * slope));
}

// Filter weights and G-buffer channels have 8 bits, and the forward path interpolates between snapped corners.
static void check_surface(const oracle *o, const world_triangle *t, double facing, uint32_t x, uint32_t y) {
    const picture *p = o->picture;
    reading r = read_surface(&o->view, t, x + 0.5, y + 0.5);
    for (int i = 0; i < 3; i++) {
        expect("albedo", x, y, CODE * bytes_at(p, VB_OUTPUT_ALBEDO, x, y)[i], r.values[ALBEDO + i],
               CODE + o->filter_error + SNAP * r.slopes[ALBEDO + i]);
        expect("emission", x, y, floats_at(p, VB_OUTPUT_EMISSIVE, x, y)[i], r.values[EMISSIVE + i],
               CODE + o->filter_error + SNAP * r.slopes[EMISSIVE + i]);
        expect("the normal", x, y, floats_at(p, VB_OUTPUT_NORMAL, x, y)[i], facing * r.values[NORMAL + i],
               3 * CODE + SNAP * (r.slopes[NORMAL] + r.slopes[NORMAL + 1] + r.slopes[NORMAL + 2]));
    }
    const uint8_t *material = bytes_at(p, VB_OUTPUT_MATERIAL, x, y);
    expect("occlusion", x, y, CODE * material[0], r.values[OCCLUSION], 2 * CODE + SNAP * r.slopes[OCCLUSION]);
    expect("metallic", x, y, CODE * material[2], r.values[METALLIC], 2 * CODE + SNAP * r.slopes[METALLIC]);
    expect("coverage", x, y, bytes_at(p, VB_OUTPUT_ALBEDO, x, y)[3], 255, 0);
}

static void check_pixel(oracle *o, uint32_t x, uint32_t y) {
    const uint32_t *ids = ids_at(o->picture, x, y);
    uint32_t number = ids[1] & ~VB_FRONT_FACE;
    double farthest = o->farthest[y * o->view.width + x];
    if (ids[0] == VB_NONE) {
        if (isfinite(farthest))
            fail_msg("pixel (%u, %u) is background, but there is a triangle at %g", x, y, farthest);
        o->counts.background++;
        check_background(o, x, y);
        return;
    }
    world_triangle t;
    reading r = {0};
    verdict v = find_triangle(o->scene, ids[0], number, &t) ? judge(o, &t, x, y, &r) : MISSES;
    if (v == MISSES || r.values[DISTANCE] - distance_doubt(&r) > farthest) {
        fail_msg("pixel (%u, %u) shows triangle %u of draw %u, at (%g, %g, %g) and %g away, but %s; the nearest is %g",
                 x, y, number, ids[0], r.values[0], r.values[1], r.values[2], r.values[DISTANCE],
                 v == MISSES ? "the ray misses it" : "it is hidden", farthest);
        return;
    }
    o->counts.front += r.values[FACING] > 0;
    o->counts.back += r.values[FACING] < 0;
    o->counts.borderline += v == MAY_HIT;
    if (is_sliver(&r))
        return;
    check_geometry(o, &r, v, x, y);
    if (has(o, VB_OUTPUT_ALBEDO))
        check_surface(o, &t, r.values[FACING], x, y);
}

oracle_counts assert_matches_oracle(const picture *p, const vb_scene *scene, const vb_camera *camera,
                                    uint32_t samples) {
    assert_true(camera->near_plane > 0);
    uint32_t pixels = p->width * p->height;
    oracle o = {.picture = p,
                .scene = scene,
                .filter_error =
                    vb_device_get_info(test_device())->kind == VB_DEVICE_CPU ? 0 : CODE, // half a step on each axis
                .view = make_pinhole(camera, p->width, p->height),
                .offset = sample_offset(samples, 0),
                .farthest = scratch(pixels, sizeof(double))};
    for (uint32_t i = 0; i < pixels; i++)
        o.farthest[i] = INFINITY;
    world_triangle t;
    for (uint32_t draw = 0; draw < scene->draws.count; draw++)
        for (uint32_t number = 0; find_triangle(scene, draw, number, &t); number++)
            cast_at(&o, &t);
    for (uint32_t i = 0; i < pixels; i++)
        check_pixel(&o, i % p->width, i / p->width);
    return o.counts;
}
