#include "support/clutter.h"

vb_vec3 random_point(uint64_t *seed, double reach) {
    double point[3];
    for (int i = 0; i < 3; i++)
        point[i] = random_between(seed, -reach, reach);
    return VB_VEC3(point);
}

vb_transform random_transform(uint64_t *seed, vb_vec3 center, double size) {
    vb_vec3 axis = vb_normalize(random_point(seed, 1));
    vb_vec3 scale = vb_add(random_point(seed, size / 2), (vb_vec3){size, size, size});
    scale.x *= random_between(seed, -1, 1) < 0 ? -1 : 1;
    double half_angle = random_between(seed, 0, VB_PI), rotation[4] = {[3] = cos(half_angle)};
    vb_store3(rotation, vb_scale(axis, sin(half_angle)));
    return vb_transform_compose(center, rotation, scale);
}

vb_camera looking(vb_vec3 eye, vb_vec3 target, double fov, double near_plane) {
    vb_camera camera = {.fov = fov, .near_plane = near_plane};
    vb_store3(camera.eye, eye);
    vb_store3(camera.target, target);
    return camera;
}

static vb_material unlit(float red, float green, float blue) {
    vb_material material = matte(red, green, blue);
    material.unlit = true;
    return material;
}

uint32_t add_unlit(vb_scene *scene, float red, float green, float blue) {
    vb_material material = unlit(red, green, blue);
    return add_material(scene, &material);
}

vb_texture random_texture(vb_scene *scene, uint64_t *seed, const uint8_t low[4], const uint8_t high[4]) {
    enum { SIDE = 4 };
    uint8_t texels[SIDE * SIDE * 4];
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = (uint8_t)random_between(seed, low[i % 4], high[i % 4] + 1);
    return (vb_texture){.image = add_image(scene, SIDE, SIDE, texels), .sampler.mip = VB_MIP_NONE, .scale = {1, 1}};
}

vb_primitive rock_primitive(uint64_t *seed, uint32_t rings, double roughness, uint32_t material) {
    vb_primitive rock = sphere_primitive(rings, material);
    float (*positions)[3] = scratch(rock.vertex_count, sizeof *positions);
    uint32_t stride = 2 * rings + 1;
    for (uint32_t v = 0; v < rock.vertex_count; v++) {
        uint32_t ring = v / stride, column = v % stride;
        bool repeats = column > 0 && (ring == 0 || ring == rings || column == stride - 1);
        vb_vec3 moved = vb_scale(VB_VEC3(rock.positions + (size_t)v * 3), 1 + random_between(seed, -1, 1) * roughness);
        vb_store3(positions[v], repeats ? VB_VEC3(positions[v - column]) : moved);
    }
    rock.positions = *positions;
    rock.normals = rock.uvs[0] = NULL;
    return rock;
}

vb_primitive inside_out(vb_primitive primitive) {
    uint32_t *indices = scratch(primitive.triangle_count, 3 * sizeof *indices), count = 3 * primitive.triangle_count;
    for (uint32_t i = 0; i < count; i++)
        indices[i] = primitive.indices[count - 1 - i];
    primitive.indices = indices;
    return primitive;
}

vb_vec3 point_inside(const vb_primitive *rock, uint64_t *seed) {
    const uint32_t *corners = rock->indices + 3 * (size_t)random_between(seed, 0, rock->triangle_count);
    vb_vec3 sum = {0};
    double total = 0;
    for (int i = 0; i < 3; i++) {
        double weight = random_between(seed, 0.01, 1);
        sum = vb_add(sum, vb_scale(VB_VEC3(rock->positions + (size_t)corners[i] * 3), weight));
        total += weight;
    }
    return vb_scale(sum, (1 - pow(10, random_between(seed, -3, 0))) / total);
}

vb_primitive soup_primitive(uint64_t *seed, uint32_t count, double spread, double size, uint32_t material) {
    float (*corners)[3][3] = scratch(count, sizeof *corners);
    for (uint32_t t = 0; t < count; t++) {
        vb_vec3 center = random_point(seed, spread);
        for (int i = 0; i < 3; i++)
            vb_store3(corners[t][i], vb_add(center, random_point(seed, size)));
    }
    return (vb_primitive){
        .vertex_count = 3 * count, .triangle_count = count, .positions = **corners, .material = material};
}

static void add_walls(vb_scene *scene, vb_vec3 center, uint32_t wall, uint32_t poster) {
    for (int i = 0; i < 4; i++) {
        vb_vec3 out = {sin(i * VB_PI / 2), 0, cos(i * VB_PI / 2)}, right = {out.z, 0, -out.x}, up = {0, 1, 0};
        vb_vec3 middle = vb_add(center, vb_add(vb_scale(out, 5), vb_scale(right, 1.5)));
        // One poster comes before its wall in the order of draws, and one after.
        add_instance(scene, poster, spanning(vb_add(middle, right), vb_scale(right, 0.1), vb_scale(up, 0.1)));
        add_instance(scene, wall, spanning(middle, vb_scale(right, 2.5), vb_scale(up, 3)));
        add_instance(scene, poster, spanning(vb_sub(middle, right), vb_scale(right, 0.1), vb_scale(up, 0.1)));
    }
}

void add_clutter(vb_scene *scene, uint64_t seed, vb_vec3 center, uint32_t count) {
    vb_material leaf = unlit(0.2f, 0.9f, 0.2f), card = unlit(0.9f, 0.8f, 0.1f);
    leaf.two_sided = card.two_sided = true;
    leaf.alpha_mode = VB_ALPHA_MASK;
    leaf.textures[VB_TEXTURE_BASE_COLOR] =
        random_texture(scene, &seed, (uint8_t[]){128, 128, 128, 40}, (uint8_t[]){255, 255, 255, 255});
    uint32_t leaves = add_material(scene, &leaf), cards = add_material(scene, &card);
    uint32_t red = add_unlit(scene, 0.8f, 0.1f, 0.1f), blue = add_unlit(scene, 0.1f, 0.2f, 0.8f);

    vb_primitive shapes[] = {rock_primitive(&seed, 3, 0.3, red), sphere_primitive(12, red), quad_primitive(leaves),
                             sphere_primitive(5, leaves), quad_primitive(cards)};
    uint32_t meshes[VB_COUNT_OF(shapes)], twins[VB_COUNT_OF(shapes)];
    for (size_t i = 0; i < VB_COUNT_OF(shapes); i++) {
        meshes[i] = add_mesh(scene, shapes[i]);
        shapes[i].material = blue;
        twins[i] = add_mesh(scene, shapes[i]);
    }
    add_walls(scene, center, meshes[4], twins[4]);
    for (uint32_t i = 0; i < count; i++) {
        vb_vec3 position = vb_add(center, random_point(&seed, 4));
        vb_transform transform = random_transform(&seed, position, 2 / cbrt(count));
        add_instance(scene, meshes[i % VB_COUNT_OF(shapes)], transform);
        if (i % 7 == 0)
            add_instance(scene, twins[i % VB_COUNT_OF(shapes)], transform);
    }
}

vb_camera around_clutter(double degrees, double distance) {
    double angle = degrees * VB_PI / 180;
    return looking(vb_scale((vb_vec3){sin(angle), 0.15, cos(angle)}, distance), (vb_vec3){0}, 55, 0.05);
}
