// Each material layer against the specification, in every shading path.
#include "materials/specification.h"
#include "materials/studio.h"

#include "image/image.h"

#include <string.h>

// A picture is a table of patches in the plane z = -1, a pixel each: a material a row, and a normal a column. The
// camera sees 90 degrees, so the view direction changes along a row too.
enum { SIDE = 24 };

static const vb_camera camera = {.target = {0, 0, -1}, .fov = 90};
static const vb_vec3 to_light = {0.6, 0.48, 0.64};
static const uint8_t texel[4] = {200, 120, 230, 170};

typedef struct {
    const char *name;
    vb_material material;
} row;

typedef struct {
    row rows[SIDE];
    uint32_t count;
} table;

static vb_material *add_row(table *t, const char *name, const vb_material *material) {
    t->rows[t->count] = (row){name, *material};
    return &t->rows[t->count++].material;
}

static void set3(float color[3], float red, float green, float blue) {
    memcpy(color, (float[]){red, green, blue}, 3 * sizeof(float));
}

static vb_vec3 patch_center(uint32_t x, uint32_t y) {
    return (vb_vec3){(2 * x + 1.0) / SIDE - 1, 1 - (2 * y + 1.0) / SIDE, -1};
}

// From facing the eye to 84 degrees away, in all directions, so that some are lit from behind. The last two columns
// are in the highlight.
static geometry patch_geometry(uint32_t x, uint32_t y) {
    vb_vec3 v = vb_normalize(vb_scale(patch_center(x, y), -1)), tilt = hemisphere_point((int)x + 2, SIDE + 1);
    vb_vec3 right = vb_normalize(vb_cross((vb_vec3){0, 1, 0}, v)), up = vb_cross(v, right);
    vb_vec3 n = vb_add(vb_scale(v, tilt.z), vb_add(vb_scale(right, tilt.x), vb_scale(up, tilt.y)));
    if (x >= SIDE - 2)
        n = vb_normalize(vb_add(vb_add(v, to_light), vb_scale(up, 0.15 * (SIDE - x))));
    return (geometry){n, v, to_light, vb_normalize(vb_cross(up, n)), n};
}

static void add_patch(vb_scene *scene, uint32_t x, uint32_t y, uint32_t material) {
    geometry g = patch_geometry(x, y);
    float normals[4][3], tangents[4][4];
    for (int i = 0; i < 4; i++) {
        vb_store3(normals[i], g.n);
        vb_store3(tangents[i], g.tangent);
        tangents[i][3] = 1;
    }
    vb_primitive quad = quad_primitive(material);
    quad.normals = normals[0];
    quad.tangents = tangents[0];
    add_instance(scene, add_mesh(scene, quad), placed(patch_center(x, y), 1.0 / SIDE));
}

// Its one image is `texel`, and it has no light.
static vb_scene *scene_of(const table *t) {
    vb_scene *scene = new_scene();
    set_map(scene, NULL, 0, 0);
    add_image(scene, 1, 1, texel);
    for (uint32_t y = 0; y < t->count; y++) {
        uint32_t material = add_material(scene, &t->rows[y].material);
        for (uint32_t x = 0; x < SIDE; x++)
            add_patch(scene, x, y, material);
    }
    return scene;
}

static vb_material *add_layers(vb_material *m, const char *which) {
    if (strstr(which, "specular")) {
        m->ior = 1.8f;
        m->specular = 0.7f;
        set3(m->specular_color, 1, 2, 0.4f);
    }
    if (strstr(which, "clearcoat")) {
        m->clearcoat = 0.9f;
        m->clearcoat_roughness = 0.4f;
    }
    if (strstr(which, "sheen")) {
        set3(m->sheen_color, 0.3f, 0.9f, 0.6f);
        m->sheen_roughness = 0.7f;
    }
    if (strstr(which, "anisotropy")) {
        m->anisotropy = 0.8f;
        m->anisotropy_rotation = 0.5f;
    }
    if (strstr(which, "iridescence")) {
        m->iridescence = 0.9f;
        m->iridescence_ior = 1.7f;
    }
    if (strstr(which, "transmission")) {
        m->diffuse_transmission = 0.6f;
        set3(m->diffuse_transmission_color, 0.2f, 0.9f, 0.5f);
    }
    return m;
}

static table layer_table(void) {
    vb_material base = matte(0.7f, 0.3f, 0.1f);
    base.roughness = 0.4f;
    base.metallic = 0.2f;
    set3(base.emissive, 0.02f, 0.04f, 0.06f);
    table t = {0};
    add_row(&t, "dielectric", &base)->metallic = 0;
    add_row(&t, "metal", &base)->metallic = 1;
    add_row(&t, "rough", &base)->roughness = 1;
    static const char *const layers[] = {"specular", "clearcoat", "sheen", "anisotropy", "iridescence", "transmission"};
    for (size_t i = 0; i < VB_COUNT_OF(layers); i++)
        add_layers(add_row(&t, layers[i], &base), layers[i]);

    vb_material *glossy = add_row(&t, "specular-glossiness", &base);
    glossy->specular_glossiness = true;
    glossy->metallic = 0;
    set3(glossy->specular_color, 0.2f, 0.5f, 0.3f);
    glossy->textures[VB_TEXTURE_METALLIC_ROUGHNESS].image = 0;

    vb_material *all = add_row(&t, "every layer and texture", &base);
    add_layers(all, "specular clearcoat sheen anisotropy iridescence transmission");
    all->clearcoat_normal_scale = 0.1f;
    for (int slot = 0; slot <= VB_TEXTURE_DIFFUSE_TRANSMISSION_COLOR; slot++)
        all->textures[slot].image = slot == VB_TEXTURE_NORMAL ? VB_NONE : 0;
    return t;
}

// ---- What the specification says that the textures do

static float channel_of(const vb_material *m, vb_texture_slot slot, int channel) {
    return m->textures[slot].image == VB_NONE ? 1 : (float)texel[channel] / 255;
}

static void tint(float color[3], const vb_material *m, vb_texture_slot slot) {
    for (int i = 0; i < 3; i++)
        color[i] *= vb_srgb_to_linear(channel_of(m, slot, i));
}

static vb_material with_textures_applied(const vb_material *source) {
    vb_material m = *source;
    tint(m.base_color, &m, VB_TEXTURE_BASE_COLOR);
    tint(m.emissive, &m, VB_TEXTURE_EMISSIVE);
    tint(m.specular_color, &m, m.specular_glossiness ? VB_TEXTURE_METALLIC_ROUGHNESS : VB_TEXTURE_SPECULAR_COLOR);
    tint(m.sheen_color, &m, VB_TEXTURE_SHEEN_COLOR);
    tint(m.diffuse_transmission_color, &m, VB_TEXTURE_DIFFUSE_TRANSMISSION_COLOR);
    m.metallic *= channel_of(&m, VB_TEXTURE_METALLIC_ROUGHNESS, 2);
    m.roughness = m.specular_glossiness ? 1 - (1 - m.roughness) * channel_of(&m, VB_TEXTURE_METALLIC_ROUGHNESS, 3)
                                        : m.roughness * channel_of(&m, VB_TEXTURE_METALLIC_ROUGHNESS, 1);
    m.specular *= channel_of(&m, VB_TEXTURE_SPECULAR, 3);
    m.clearcoat *= channel_of(&m, VB_TEXTURE_CLEARCOAT, 0);
    m.clearcoat_roughness *= channel_of(&m, VB_TEXTURE_CLEARCOAT_ROUGHNESS, 1);
    m.sheen_roughness *= channel_of(&m, VB_TEXTURE_SHEEN_ROUGHNESS, 3);
    m.anisotropy *= channel_of(&m, VB_TEXTURE_ANISOTROPY, 2);
    m.iridescence *= channel_of(&m, VB_TEXTURE_IRIDESCENCE, 0);
    m.iridescence_thickness[1] = (float)mix(m.iridescence_thickness[0], m.iridescence_thickness[1],
                                            channel_of(&m, VB_TEXTURE_IRIDESCENCE_THICKNESS, 1));
    m.diffuse_transmission *= channel_of(&m, VB_TEXTURE_DIFFUSE_TRANSMISSION, 3);
    return m;
}

static vb_vec3 from_tangent_space(geometry g, vb_vec3 direction) {
    vb_vec3 flat = vb_add(vb_scale(g.tangent, direction.x), vb_scale(vb_cross(g.n, g.tangent), direction.y));
    return vb_normalize(vb_add(flat, vb_scale(g.n, direction.z)));
}

static geometry with_directions_applied(geometry g, const vb_material *m) {
    vb_vec3 mapped = {texel[0] / 127.5 - 1, texel[1] / 127.5 - 1, texel[2] / 127.5 - 1};
    double scale = m->clearcoat_normal_scale;
    if (m->textures[VB_TEXTURE_CLEARCOAT_NORMAL].image != VB_NONE)
        g.coat_n = from_tangent_space(g, (vb_vec3){mapped.x * scale, mapped.y * scale, mapped.z});
    double angle =
        m->anisotropy_rotation + (m->textures[VB_TEXTURE_ANISOTROPY].image != VB_NONE ? atan2(mapped.y, mapped.x) : 0);
    g.tangent = from_tangent_space(g, (vb_vec3){cos(angle), sin(angle), 0});
    return g;
}

// ---- Tests

static vb_scene *lit_scene_of(const table *t) {
    vb_scene *scene = scene_of(t);
    vb_light light = {.color = {1, 1, 1}, .intensity = 1};
    vb_store3(light.direction, vb_scale(to_light, -1));
    add_light(scene, &light);
    return scene;
}

static void assert_row_is_specified(const picture *p, const row *r, uint32_t y, size_t path) {
    vb_material m = with_textures_applied(&r->material);
    // The G-buffer keeps 8 bits of a colour, and the sheen's albedo is a fit.
    double share = m.sheen_roughness > 0 ? 0.03 : shading_paths[path].lighting == VB_LIGHTING_DEFERRED ? 0.012 : 0.004;
    for (uint32_t x = 0; x < SIDE; x++) {
        geometry g = with_directions_applied(patch_geometry(x, y), &m);
        for (int channel = 0; channel < 3; channel++) {
            double expected = specified_radiance(&m, g, channel), got = floats_at(p, VB_OUTPUT_LINEAR, x, y)[channel];
            if (!is_near(got, expected, share, 1e-4))
                fail_msg("%s, %s path, n.v %.2f, n.l %.2f, channel %d: %g, not %g", r->name, shading_paths[path].name,
                         vb_dot(g.n, g.v), vb_dot(g.n, g.l), channel, got, expected);
        }
    }
}

static void each_layer_follows_the_specification(void **state) {
    (void)state;
    table t = layer_table();
    vb_scene *scene = lit_scene_of(&t);
    for (size_t path = 0; path < VB_COUNT_OF(shading_paths); path++) {
        vb_settings settings = through_path(plain_settings(SIDE, SIDE, OUTPUT(LINEAR)), path);
        picture p = render_once(scene, &settings, &camera);
        for (uint32_t y = 0; y < t.count; y++)
            assert_row_is_specified(&p, &t.rows[y], y, path);
    }
}

// One shader with every feature serves the whole screen, where each list has its own.
static void spare_features_change_nothing(void **state) {
    (void)state;
    table t = layer_table();
    vb_scene *scene = lit_scene_of(&t);
    set_map(scene, NULL, 1, 0);
    vb_settings settings = through_path(plain_settings(SIDE, SIDE, OUTPUT(LINEAR)), 0);
    picture screen = render_once(scene, &settings, &camera);
    settings.resolve = VB_RESOLVE_LISTS;
    picture lists = render_once(scene, &settings, &camera);
    assert_same_picture(&screen, &lists, "lists");
}

static void deferred_lighting_keeps_the_outputs_of_layered_surfaces(void **state) {
    (void)state;
    table t = layer_table();
    vb_scene *scene = lit_scene_of(&t);
    vb_settings settings = through_path(
        plain_settings(SIDE, SIDE,
                       OUTPUT(LINEAR) | OUTPUT(ALBEDO) | OUTPUT(NORMAL) | OUTPUT(MATERIAL) | OUTPUT(EMISSIVE)),
        1);
    picture p = render_once(scene, &settings, &camera);
    for (uint32_t y = 0; y < t.count; y++) {
        vb_material m = with_textures_applied(&t.rows[y].material);
        for (int i = 0; i < 3; i++) {
            // A device may decode sRGB to within half a step.
            assert_near(floats_at(&p, VB_OUTPUT_EMISSIVE, 9, y)[i], m.emissive[i], 0.009);
            assert_true(
                is_near(bytes_at(&p, VB_OUTPUT_ALBEDO, 9, y)[i], 255 * vb_linear_to_srgb(m.base_color[i]), 0, 1));
        }
        assert_true(is_near(bytes_at(&p, VB_OUTPUT_MATERIAL, 9, y)[1], 255 * m.roughness, 0, 1));
        assert_true(is_near(bytes_at(&p, VB_OUTPUT_MATERIAL, 9, y)[2], 255 * m.metallic, 0, 1));
        assert_true(vb_dot(VB_VEC3(floats_at(&p, VB_OUTPUT_NORMAL, 9, y)), patch_geometry(9, y).n) > 0.9999);
    }
}

// A material that absorbs nothing cannot be seen in uniform light.
static void white_materials_vanish_in_a_furnace(void **state) {
    (void)state;
    table t = {0};
    vb_material white = matte(1, 1, 1);
    for (int roughness = 0; roughness <= 4; roughness++)
        for (int metallic = 0; metallic <= 2; metallic++) {
            white.roughness = (float)roughness / 4;
            white.metallic = (float)metallic / 2;
            add_row(&t, "plain", &white);
        }
    white.roughness = white.metallic = 0.4f;
    add_layers(add_row(&t, "clearcoat", &white), "clearcoat");
    add_layers(add_row(&t, "anisotropy", &white), "anisotropy");
    add_row(&t, "index of refraction", &white)->ior = 2.4f;
    set3(add_layers(add_row(&t, "sheen", &white), "sheen")->sheen_color, 1, 1, 1);
    add_row(&t, "diffuse transmission", &white)->diffuse_transmission = 0.5f;
    vb_scene *scene = scene_of(&t);
    set_white_map(scene);

    for (size_t path = 0; path < VB_COUNT_OF(shading_paths); path++) {
        vb_settings settings = through_path(plain_settings(SIDE, SIDE, OUTPUT(LINEAR)), path);
        picture p = render_once(scene, &settings, &camera);
        for (uint32_t i = 0; i < t.count * SIDE * 3; i++) {
            uint32_t y = i / 3 / SIDE;
            double got = floats_at(&p, VB_OUTPUT_LINEAR, i / 3 % SIDE, y)[i % 3];
            if (!is_near(got, 1, 0.004, 0))
                fail_msg("%s in row %u, %s path: %g", t.rows[y].name, y, shading_paths[path].name, got);
        }
    }
}

// Over a black body, whose dielectric has next to no multiple scattering, this is the lobes' own albedo.
static void uniform_light_gives_the_integral_of_each_lobe(void **state) {
    (void)state;
    table t = {0};
    vb_material black = matte(0, 0, 0);
    for (int i = 0; i < 3; i++)
        add_row(&t, "dielectric", &black)->roughness = 0.4f + 0.3f * (float)i;
    add_layers(add_row(&t, "sheen", &black), "sheen");
    vb_scene *scene = scene_of(&t);
    set_white_map(scene);
    vb_settings settings = through_path(plain_settings(SIDE, SIDE, OUTPUT(LINEAR)), 0);
    picture p = render_once(scene, &settings, &camera);

    const int count = 4000;
    for (uint32_t y = 0; y < t.count; y++)
        for (uint32_t x = 0; x < SIDE; x += 3) {
            const vb_material *m = &t.rows[y].material;
            geometry g = patch_geometry(x, y);
            double expected = 0, got = floats_at(&p, VB_OUTPUT_LINEAR, x, y)[1];
            for (int i = 0; i < count; i++) {
                g.l = from_tangent_space(g, hemisphere_point(i, count));
                expected += metallic_roughness_bsdf(m, g, 1) * 2 * VB_PI / count;
            }
            if (m->sheen_roughness > 0)
                expected =
                    mix(expected, 1, m->sheen_color[1] * sheen_albedo(vb_dot(g.n, g.v), square(m->sheen_roughness)));
            if (!is_near(got, expected, 0.08, 0.006))
                fail_msg("%s in row %u, n.v %.2f: %g, not %g", t.rows[y].name, y, vb_dot(g.n, g.v), got, expected);
        }
}

static void an_occlusion_texture_dims_the_environment_by_its_strength(void **state) {
    (void)state;
    table t = {0};
    vb_material white = matte(1, 1, 1);
    white.textures[VB_TEXTURE_OCCLUSION].image = 0;
    add_row(&t, "half", &white)->occlusion_strength = 0.5f;
    vb_scene *scene = scene_of(&t);
    set_white_map(scene);
    vb_settings settings = through_path(plain_settings(SIDE, SIDE, OUTPUT(LINEAR)), 0);
    picture p = render_once(scene, &settings, &camera);
    assert_true(is_near(floats_at(&p, VB_OUTPUT_LINEAR, 9, 0)[0], mix(1, texel[0] / 255.0, 0.5), 0.004, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gpu_test(each_layer_follows_the_specification),
        gpu_test(spare_features_change_nothing),
        gpu_test(deferred_lighting_keeps_the_outputs_of_layered_surfaces),
        gpu_test(white_materials_vanish_in_a_furnace),
        gpu_test(uniform_light_gives_the_integral_of_each_lobe),
        gpu_test(an_occlusion_texture_dims_the_environment_by_its_strength),
    };
    return run_gpu_tests(tests);
}
