#include "playback.h"

#include "cli/camera.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FLIGHT_FRAMES_A_SECOND = 60 };

static void name_animation(vb_playback *playback, const vb_scene *scene, uint32_t animation, const char *otherwise) {
    vb_animation_info info;
    bool named = vb_scene_animation_info(scene, animation, &info) && *info.name;
    snprintf(playback->animation, sizeof playback->animation, "%s", named ? info.name : otherwise);
}

// The viewer removes no camera, so their numbers have no gaps.
static uint32_t camera_number(const vb_scene *scene, const char *name) {
    const char *own;
    for (uint32_t camera = 0; vb_scene_get_camera(scene, camera, &own, NULL, NULL); camera++)
        if (strcmp(own, name) == 0)
            return camera;
    return (uint32_t)strtoul(name, NULL, 10);
}

vb_playback vb_playback_start(const vb_scene *scene, const vb_options *options) {
    vb_scene_info info = vb_scene_get_info(scene);
    vb_playback playback = {.playing = info.animations && !options->time.given,
                            .time = options->time.value,
                            .posed_time = options->time.value,
                            .rate = 1};
    name_animation(&playback, scene, options->animation ? VB_NONE : 0, options->animation ? options->animation : "0");
    if (options->camera.name || (info.cameras && !vb_cli_camera_is_placed(&options->camera))) {
        playback.guide = VB_GUIDE_CAMERA;
        playback.camera = options->camera.name ? camera_number(scene, options->camera.name) : 0;
    }
    return playback;
}

bool vb_playback_choose(vb_playback *playback, vb_scene *scene, uint32_t animation, vb_error *error) {
    char key[16] = "all";
    if (animation != VB_NONE)
        snprintf(key, sizeof key, "%u", animation);
    if (!vb_scene_choose_animation(scene, key, error))
        return false;
    name_animation(playback, scene, animation, key);
    playback->time = 0;
    playback->posed_time = -1;
    return true;
}

double vb_playback_period(const vb_playback *playback, const vb_scene *scene) {
    uint32_t frames;
    vb_scene_flight(scene, &frames);
    double duration = vb_scene_get_info(scene).duration;
    return playback->guide == VB_GUIDE_FLIGHT || duration == 0 ? (double)frames / FLIGHT_FRAMES_A_SECOND : duration;
}

// Between two frames it takes a blend, so that the flight is smooth at any refresh rate.
static vb_camera flight_camera(const vb_camera *flight, uint32_t count, double time) {
    double frame, share = modf(fmod(time * FLIGHT_FRAMES_A_SECOND, count), &frame);
    vb_camera camera = flight[(uint32_t)frame];
    const vb_camera *next = &flight[(uint32_t)fmin(frame + 1, count - 1)];
    for (int i = 0; i < 3; i++) {
        camera.eye[i] += share * (next->eye[i] - camera.eye[i]);
        camera.target[i] += share * (next->target[i] - camera.target[i]);
    }
    return camera;
}

bool vb_playback_camera(const vb_playback *playback, const vb_scene *scene, vb_camera *camera) {
    uint32_t count;
    const vb_camera *flight = vb_scene_flight(scene, &count);
    if (playback->guide == VB_GUIDE_FLIGHT && flight) {
        *camera = flight_camera(flight, count, playback->time);
        return true;
    }
    return playback->guide == VB_GUIDE_CAMERA && vb_scene_get_camera(scene, playback->camera, NULL, camera, NULL);
}
