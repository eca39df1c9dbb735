// An engine draws the ground, has visbuf draw a scene sunk into it, and then floods both with water of its own.
// Usage: embedding SCENE PICTURE.png [--validate]
#include "planes.h"

#include <visbuf/visbuf.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 480, HEIGHT = 270 };

static vb_error error;

static void require(bool ok) {
    if (!ok) {
        (void)fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

// At that share of the scene's height.
static plane level(const vb_scene *scene, double height, float red, float green, float blue, float alpha) {
    vb_scene_info info = vb_scene_get_info(scene);
    plane square = {.half_side = (float)(info.upper[0] - info.lower[0]), .color = {red, green, blue, alpha}};
    for (int axis = 0; axis < 3; axis++)
        square.center[axis] =
            (float)(info.lower[axis] + (info.upper[axis] - info.lower[axis]) * (axis == 1 ? height : 0.5));
    return square;
}

static void draw(engine *e, vb_renderer *renderer, const vb_scene *scene, const engine_image *color,
                 const engine_image *depth) {
    planes pass = planes_create(e);
    vb_camera camera = vb_scene_default_camera(scene, (double)WIDTH / HEIGHT);
    plane ground = level(scene, 0.15, 0.6f, 0.5f, 0.3f, 1), water = level(scene, 0.4, 0.1f, 0.4f, 0.7f, 0.5f);
    require(vb_renderer_clip_from_world(renderer, &camera, ground.clip_from_world, &error));
    require(vb_renderer_clip_from_world(renderer, &camera, water.clip_from_world, &error));

    vb_vulkan_frame frame = {.commands = engine_begin(e, false),
                             .more_commands = engine_begin,
                             .user = e,
                             .outputs[VB_OUTPUT_COLOR] = color->view,
                             .host_depth = {depth->view, VK_IMAGE_LAYOUT_GENERAL}, // the ground hides the scene
                             .depth_attachment = depth->handle};                   // and the scene hides the water
    vb_vulkan_batches batches;
    planes_draw(&pass, frame.commands, color, depth, &ground, true);
    require(vb_renderer_record(renderer, &camera, 1, &frame, &batches, &error));
    planes_draw(&pass, batches.items[batches.count - 1].commands, color, depth, &water, false);
    engine_submit(e, &batches, VK_NULL_HANDLE);

    engine_wait(e);
    require(vb_renderer_finished(renderer, &error));
    planes_destroy(e, &pass);
}

int main(int argc, char **argv) {
    bool validate = argc == 4 && strcmp(argv[3], "--validate") == 0;
    if (argc != 3 + validate) {
        (void)fputs("usage: embedding SCENE PICTURE.png [--validate]\n", stderr);
        return EXIT_FAILURE;
    }
    engine e;
    engine_open(&e, validate);
    engine_image color = engine_create_image(&e, VK_FORMAT_R8G8B8A8_UNORM, WIDTH, HEIGHT,
                                             VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT);
    engine_image depth = engine_create_image(&e, VK_FORMAT_D32_SFLOAT, WIDTH, HEIGHT,
                                             VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);

    vb_vulkan_device_desc handles = {e.instance, e.physical, e.device, .queue = e.queues[0],
                                     .second_queue = e.queues[1]};
    vb_settings settings = {WIDTH, HEIGHT, .keep_on_device = true, .background = VB_BACKGROUND_TRANSPARENT};
    vb_device *device = vb_device_adopt(&handles, &error);
    vb_scene *scene = device ? vb_scene_load(argv[1], NULL, &error) : NULL;
    vb_renderer *renderer = scene ? vb_renderer_create(device, scene, &settings, &error) : NULL;
    require(renderer);

    // An engine would just go on to its next frame, which has room for what this one lacked.
    do
        draw(&e, renderer, scene, &color, &depth);
    while (vb_renderer_stats(renderer)->incomplete);

    static uint8_t pixels[HEIGHT][WIDTH][4];
    engine_read(&e, &color, pixels, sizeof pixels);
    require(vb_image_save(argv[2], &(vb_image){WIDTH, HEIGHT, 4, VB_UINT8, pixels}, &error));

    vb_renderer_destroy(renderer);
    vb_scene_destroy(scene);
    vb_device_destroy(device);
    engine_destroy_image(&e, &color);
    engine_destroy_image(&e, &depth);
    engine_close(&e);
    return e.validation_messages ? EXIT_FAILURE : EXIT_SUCCESS;
}
