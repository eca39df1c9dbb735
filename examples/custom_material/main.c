// Draws three spheres: with a packed shader, with one that runs in quads, and with that and a vertex offset.
//
//     custom_material OUTPUT.png stripes.spv contours.spv ripples.spv
#include <visbuf/visbuf.h>

#include <math.h>
#include <stdio.h>

enum { RINGS = 64, SEGMENTS = 64, VERTICES = (RINGS + 1) * SEGMENTS, TRIANGLES = 2 * RINGS * SEGMENTS };

static uint32_t add_sphere(vb_scene *scene, uint32_t material, vb_error *error) {
    static float positions[VERTICES][3];
    static uint32_t indices[TRIANGLES / 2][6];
    for (uint32_t i = 0; i < VERTICES; i++) {
        uint32_t ring = i / SEGMENTS, next = ring * SEGMENTS + (i + 1) % SEGMENTS;
        float down = 3.14159265f * (float)ring / RINGS, around = 6.2831853f * (float)(i % SEGMENTS) / SEGMENTS;
        positions[i][0] = sinf(down) * cosf(around);
        positions[i][1] = cosf(down);
        positions[i][2] = sinf(down) * sinf(around);
        const uint32_t corners[] = {i, next, i + SEGMENTS, next, next + SEGMENTS, i + SEGMENTS};
        for (int corner = 0; corner < 6 && ring < RINGS; corner++)
            indices[i][corner] = corners[corner];
    }
    vb_primitive sphere = {.vertex_count = VERTICES,
                           .triangle_count = TRIANGLES,
                           .positions = positions[0],
                           .normals = positions[0],
                           .indices = indices[0],
                           .material = material};
    return vb_scene_add_mesh(scene, &(vb_mesh){.primitives = &sphere, .primitive_count = 1}, error);
}

static bool add_sample(vb_scene *scene, uint32_t shader, uint32_t offset_shader, double x, vb_error *error) {
    vb_material material = vb_material_default();
    material.base_color[0] = 0.2f;
    material.base_color[1] = 0.45f;
    material.metallic = 0;
    material.roughness = 0.6f;
    material.shader = shader;
    material.offset_shader = offset_shader;
    material.parameters[0] = 4;
    material.parameters[1] = 1.5f;
    material.parameters[2] = material.offset_reach = 0.05f;
    uint32_t index = vb_scene_add_material(scene, &material, error);
    uint32_t mesh = index != VB_NONE ? add_sphere(scene, index, error) : VB_NONE;
    vb_transform transform = {{{1, 0, 0, x}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    return mesh != VB_NONE &&
           vb_scene_add_instance(scene, &(vb_instance_desc){.mesh = mesh, .transform = &transform}, NULL, error);
}

static bool draw(const vb_scene *scene, const char *path, vb_error *error) {
    vb_settings settings = {.width = 640, .height = 360};
    vb_camera camera = {.eye = {0, 2, 7}, .fov = 33};
    vb_device *device = vb_device_create(NULL, error);
    vb_renderer *renderer = device ? vb_renderer_create(device, scene, &settings, error) : NULL;
    vb_image image;
    bool ok = renderer && vb_render(renderer, &camera, 1, error) &&
              vb_renderer_output(renderer, VB_OUTPUT_COLOR, 0, &image, error) && vb_image_save(path, &image, error);
    vb_renderer_destroy(renderer);
    vb_device_destroy(device);
    return ok;
}

int main(int argc, char **argv) {
    if (argc != 5) {
        (void)fputs("usage: custom_material OUTPUT.png SHADER.spv ...\n", stderr);
        return 2;
    }
    vb_error error;
    vb_scene *scene = vb_scene_create(&error);
    bool ok = scene;
    uint32_t shaders[3];
    for (int i = 0; i < 3 && ok; i++) {
        shaders[i] = vb_scene_load_shader(scene, argv[2 + i], &error);
        ok = shaders[i] != VB_NONE;
    }
    ok = ok && add_sample(scene, shaders[0], VB_NONE, -2.2, &error) &&
         add_sample(scene, shaders[1], VB_NONE, 0, &error) && add_sample(scene, shaders[1], shaders[2], 2.2, &error) &&
         draw(scene, argv[1], &error);
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.message);
    vb_scene_destroy(scene);
    return !ok;
}
