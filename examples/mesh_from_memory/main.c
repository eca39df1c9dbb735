// Builds a pyramid from arrays, draws it, moves it, and asks what lies under a pixel each time.
#include <stdio.h>
#include <visbuf/dataset.h>
#include <visbuf/visbuf.h>

enum { WIDTH = 320, HEIGHT = 240 };

static bool add_pyramid(vb_scene *scene, vb_instance *instance, vb_error *error) {
    static const float positions[] = {-1, 0, 1, 1, 0, 1, 1, 0, -1, -1, 0, -1, 0, 1.5f, 0};
    static const uint32_t indices[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 0, 2, 1, 0, 3, 2};

    vb_material clay = vb_material_default();
    clay.base_color[1] = 0.4f;
    clay.base_color[2] = 0.1f;
    clay.metallic = 0;
    vb_primitive faces = {.vertex_count = 5,
                          .triangle_count = 6,
                          .positions = positions,
                          .indices = indices,
                          .material = vb_scene_add_material(scene, &clay, error)};
    if (faces.material == VB_NONE)
        return false;
    uint32_t mesh = vb_scene_add_mesh(scene, &(vb_mesh){.primitives = &faces, .primitive_count = 1}, error);
    return mesh != VB_NONE &&
           vb_scene_add_instance(scene, &(vb_instance_desc){.name = "pyramid", .mesh = mesh}, instance, error);
}

static bool draw_and_pick(vb_renderer *renderer, const vb_scene *scene, const char *path, vb_error *error) {
    const vb_camera camera = {.eye = {2, 2, 5}, .target = {0, 0.5, 0}};
    vb_image color, ids;
    vb_hit hit;
    if (!vb_render(renderer, &camera, 1, error) || !vb_renderer_output(renderer, VB_OUTPUT_COLOR, 0, &color, error) ||
        !vb_image_save(path, &color, error) || !vb_renderer_output(renderer, VB_OUTPUT_IDS, 0, &ids, error) ||
        !vb_pick(scene, &ids, WIDTH / 2, HEIGHT / 2, &hit, error))
        return false;
    if (hit.draw == VB_NONE)
        printf("%s: background in the middle\n", path);
    else
        printf("%s: triangle %u of the %s in the middle\n", path, hit.triangle, hit.info.instance_name);
    return true;
}

int main(void) {
    const vb_settings settings = {
        .width = WIDTH, .height = HEIGHT, .outputs = VB_OUTPUT_BIT(VB_OUTPUT_COLOR) | VB_OUTPUT_BIT(VB_OUTPUT_IDS)};
    const vb_transform aside = {{{1, 0, 0, -2}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    vb_error error;
    vb_instance pyramid;
    vb_scene *scene = vb_scene_create(&error);
    vb_device *device = scene && add_pyramid(scene, &pyramid, &error) ? vb_device_create(NULL, &error) : NULL;
    vb_renderer *renderer = device ? vb_renderer_create(device, scene, &settings, &error) : NULL;

    bool ok = renderer && draw_and_pick(renderer, scene, "before.png", &error) &&
              vb_scene_move_instance(scene, pyramid, &aside, &error) &&
              draw_and_pick(renderer, scene, "after.png", &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);

    vb_renderer_destroy(renderer);
    vb_device_destroy(device);
    vb_scene_destroy(scene);
    return !ok;
}
