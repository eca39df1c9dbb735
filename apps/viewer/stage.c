#include "stage.h"

#include "cli/paths.h"
#include "cli/session.h"

#include <math.h>
#include <string.h>

static float radians(float degrees) {
    return degrees * (float)(M_PI / 180);
}

static bool light(const vb_stage *stage, vb_scene *scene, const vb_image *map, vb_error *error) {
    return vb_scene_set_environment(scene, map->pixels ? map : NULL, stage->intensity, radians(stage->rotation), error);
}

static void set_name(vb_stage *stage, const char *path) {
    const char *slash = strrchr(path, '/');
    snprintf(stage->name, sizeof stage->name, "%s", slash ? slash + 1 : path);
}

bool vb_stage_open(vb_stage *stage, const vb_options *options, vb_error *error) {
    const vb_environment_options *environment = &options->environment;
    *stage = (vb_stage){.intensity = environment->intensity.given ? (float)environment->intensity.value : 1,
                        .rotation = environment->rotation};
    set_name(stage, options->arguments[0]);
    stage->scene = vb_scene_load(options->arguments[0], &options->load, error);
    return stage->scene && vb_cli_load_environment(options, &stage->map, error) &&
           vb_cli_set_up_scene(options, &stage->map, stage->scene, error);
}

void vb_stage_close(vb_stage *stage) {
    vb_renderer_destroy(stage->renderer);
    vb_scene_destroy(stage->scene);
    vb_image_free(&stage->map);
}

bool vb_stage_configure(vb_stage *stage, const vb_settings *settings, vb_error *error) {
    if (!stage->renderer) {
        stage->renderer = vb_renderer_create(stage->device, stage->scene, settings, error);
        if (!stage->renderer)
            return false;
    } else if (!vb_renderer_configure(stage->renderer, settings, error)) {
        vb_renderer_configure(stage->renderer, &stage->settings, NULL); // if this fails too, the next frame says so
        return false;
    }
    memcpy(&stage->settings, settings, sizeof *settings);
    return true;
}

bool vb_stage_adjust_environment(vb_stage *stage, vb_error *error) {
    return vb_scene_adjust_environment(stage->scene, stage->intensity, radians(stage->rotation), error);
}

bool vb_stage_is_map(const char *path) {
    return vb_cli_has_extension(path, ".hdr .exr .png .jpg .jpeg .webp");
}

bool vb_stage_replace_map(vb_stage *stage, const char *path, vb_error *error) {
    vb_image map = {0};
    if (!vb_image_load(path, &map, error) || !light(stage, stage->scene, &map, error)) {
        vb_image_free(&map);
        return false;
    }
    vb_image_free(&stage->map);
    stage->map = map;
    return true;
}

bool vb_stage_replace_scene(vb_stage *stage, const char *path, vb_error *error) {
    vb_scene *scene = vb_scene_load(path, &(vb_load_options){.callbacks = vb_cli_callbacks()}, error);
    vb_renderer *renderer = scene && light(stage, scene, &stage->map, error)
                                ? vb_renderer_create(stage->device, scene, &stage->settings, error)
                                : NULL;
    if (!renderer) {
        vb_scene_destroy(scene);
        return false;
    }
    vb_renderer_destroy(stage->renderer);
    vb_scene_destroy(stage->scene);
    stage->renderer = renderer;
    stage->scene = scene;
    set_name(stage, path);
    return true;
}
