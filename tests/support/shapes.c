// Small scenes for the tests that render.
#include "support/gpu.h"

uint32_t add_image(vb_scene *scene, uint32_t width, uint32_t height, const void *rgba) {
    vb_error error;
    uint32_t index = vb_scene_add_image(scene, &(vb_image){width, height, 4, VB_UINT8, (void *)rgba}, &error);
    assert_succeeds(index != VB_NONE, error);
    return index;
}

uint32_t add_material(vb_scene *scene, const vb_material *material) {
    vb_error error;
    uint32_t index = vb_scene_add_material(scene, material, &error);
    assert_succeeds(index != VB_NONE, error);
    return index;
}

vb_material matte(float red, float green, float blue) {
    vb_material material = vb_material_default();
    vb_store3(material.base_color, ((vb_vec3){red, green, blue}));
    material.metallic = 0;
    material.roughness = 1;
    return material;
}

void add_light(vb_scene *scene, const vb_light *light) {
    vb_error error;
    assert_succeeds(vb_scene_add_light(scene, light, &error) != VB_NONE, error);
}

vb_primitive quad_primitive(uint32_t material) {
    static const float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    static const float normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
    static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    return (vb_primitive){.vertex_count = 4,
                          .triangle_count = 2,
                          .positions = positions,
                          .normals = normals,
                          .uvs = {uvs},
                          .indices = indices,
                          .material = material};
}

// The seam and the poles repeat their positions exactly.
static vb_vec3 sphere_point(uint32_t ring, uint32_t column, uint32_t rings) {
    if (ring == 0 || ring == rings)
        return (vb_vec3){0, ring ? -1 : 1, 0};
    double colatitude = VB_PI * ring / rings, longitude = VB_PI * (column % (2 * rings)) / rings;
    return (vb_vec3){sin(colatitude) * sin(longitude), cos(colatitude), sin(colatitude) * cos(longitude)};
}

vb_primitive sphere_primitive(uint32_t rings, uint32_t material) {
    uint32_t columns = 2 * rings, stride = columns + 1, vertex_count = (rings + 1) * stride, triangle_count = 0;
    float (*positions)[3] = scratch(vertex_count, sizeof *positions), (*uvs)[2] = scratch(vertex_count, sizeof *uvs);
    uint32_t (*triangles)[3] = scratch(vertex_count, 2 * sizeof *triangles);
    for (uint32_t v = 0; v < vertex_count; v++) {
        uint32_t ring = v / stride, column = v % stride;
        vb_store3(positions[v], sphere_point(ring, column, rings));
        uvs[v][0] = (float)column / (float)columns;
        uvs[v][1] = (float)ring / (float)rings;
        if (ring == rings || column == columns)
            continue;
        if (ring > 0)
            memcpy(triangles[triangle_count++], (uint32_t[]){v, v + stride, v + 1}, sizeof *triangles);
        if (ring < rings - 1)
            memcpy(triangles[triangle_count++], (uint32_t[]){v + 1, v + stride, v + stride + 1}, sizeof *triangles);
    }
    return (vb_primitive){.vertex_count = vertex_count,
                          .triangle_count = triangle_count,
                          .positions = *positions,
                          .normals = *positions,
                          .uvs = {*uvs},
                          .indices = *triangles,
                          .material = material};
}

uint32_t add_mesh(vb_scene *scene, vb_primitive primitive) {
    vb_error error;
    uint32_t index = vb_scene_add_mesh(scene, &(vb_mesh){.primitives = &primitive, .primitive_count = 1}, &error);
    assert_succeeds(index != VB_NONE, error);
    return index;
}

vb_instance add_instance(vb_scene *scene, uint32_t mesh, vb_transform transform) {
    vb_instance instance;
    vb_instance_desc desc = {.mesh = mesh, .transform = &transform};
    vb_error error;
    assert_succeeds(vb_scene_add_instance(scene, &desc, &instance, &error), error);
    return instance;
}

void move_instance(vb_scene *scene, vb_instance instance, vb_transform transform) {
    vb_error error;
    assert_succeeds(vb_scene_move_instance(scene, instance, &transform, &error), error);
}

void remove_instance(vb_scene *scene, vb_instance instance) {
    vb_error error;
    assert_succeeds(vb_scene_remove_instance(scene, instance, &error), error);
}

vb_transform spanning(vb_vec3 center, vb_vec3 right, vb_vec3 up) {
    vb_vec3 normal = vb_normalize(vb_cross(right, up));
    return (vb_transform){{{right.x, up.x, normal.x, center.x},
                           {right.y, up.y, normal.y, center.y},
                           {right.z, up.z, normal.z, center.z}}};
}

vb_transform placed(vb_vec3 center, double scale) {
    return (vb_transform){{{scale, 0, 0, center.x}, {0, scale, 0, center.y}, {0, 0, scale, center.z}}};
}

vb_instance add_quad(vb_scene *scene, vb_vec3 center, vb_vec3 right, vb_vec3 up, uint32_t material) {
    return add_instance(scene, add_mesh(scene, quad_primitive(material)), spanning(center, right, up));
}

vb_instance add_sphere(vb_scene *scene, vb_vec3 center, double radius, uint32_t material) {
    return add_instance(scene, add_mesh(scene, sphere_primitive(32, material)), placed(center, radius));
}
