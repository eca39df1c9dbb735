// Draws a scene file to a picture: file_to_png model.glb model.png
#include <stdio.h>
#include <visbuf/visbuf.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: file_to_png SCENE IMAGE\n", stderr);
        return 2;
    }
    const vb_settings settings = {.width = 640, .height = 480};
    vb_error error;
    vb_scene *scene = vb_scene_load(argv[1], NULL, &error);
    vb_device *device = scene ? vb_device_create(NULL, &error) : NULL;
    vb_renderer *renderer = device ? vb_renderer_create(device, scene, &settings, &error) : NULL;

    vb_camera camera = vb_scene_default_camera(scene, (double)settings.width / settings.height);
    vb_image image;
    bool ok = renderer && vb_render(renderer, &camera, 1, &error) &&
              vb_renderer_output(renderer, VB_OUTPUT_COLOR, 0, &image, &error) &&
              vb_image_save(argv[2], &image, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);

    vb_renderer_destroy(renderer);
    vb_device_destroy(device);
    vb_scene_destroy(scene);
    return !ok;
}
