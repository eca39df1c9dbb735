#include "render/environment/environment.h"

#include <float.h>

// The built-in sun: high, in front and to the left, so that the three sides of a box differ. Its radius is twice the
// real one's, as on a slightly hazy day.
static const vb_vec3 daylight_to_sun = {-0.22, 0.8, 0.56}, daylight_illuminance = {2.2, 2.05, 1.8};
static const float daylight_sun_radius = 0.0093f;

static bool sync_map(vb_environment_stage *environment, vb_gpu *gpu, const vb_environment_map *source, bool wanted,
                     vb_error *error) {
    uint64_t version = wanted && source ? source->version : 0;
    if (environment->version == version)
        return true;
    vb_prefiltered_map_release(&environment->map, gpu);
    environment->version = 0;
    if (version == 0)
        return true;
    vb_panorama_survey(&environment->panorama, &source->image);
    if (!vb_prefilter(&environment->map, gpu, &environment->panorama, error))
        return vb_fail_in(error, "the environment map");
    environment->version = version;
    return true;
}

static float to_finite(double value) {
    return (float)fmin(value, 1e30); // finite even times a half float, since infinity times 0 is NaN
}

static void store_finite(float color[3], vb_vec3 value) {
    vb_store3(color, vb_min3(value, (vb_vec3){FLT_MAX, FLT_MAX, FLT_MAX}));
}

// `to_sun` and `illuminance` are before the scene's rotation and intensity.
static void set_sun(vb_environment_stage *environment, vb_vec3 to_sun, vb_vec3 illuminance, double intensity) {
    vb_vec3 turned = vb_transform_direction(&environment->world_from_map, to_sun);
    double peak = fmax(illuminance.x, fmax(illuminance.y, illuminance.z));
    environment->sun = (vb_light){.type = VB_LIGHT_DIRECTIONAL, .intensity = to_finite(peak * intensity)};
    vb_store3(environment->sun.color, vb_scale(illuminance, 1 / peak));
    vb_store3(environment->sun.direction, vb_scale(vb_normalize(turned), -1));
    vb_store3(environment->data.to_sun, vb_normalize(turned));
    environment->data.has_sun = environment->has_sun = environment->sun.intensity > 0;
}

static void use_map(vb_environment_stage *environment, double intensity) {
    const vb_panorama *panorama = &environment->panorama;
    EnvironmentData *data = &environment->data;
    data->panorama = environment->map.panorama.binding;
    data->reflections = environment->map.reflections.binding;
    data->diffuse = environment->map.diffuse.binding;
    data->last_mirror_level = (float)environment->map.last_mirror_level;
    data->intensity = to_finite(panorama->sky_scale * intensity);
    if (!panorama->sun.found)
        return;
    set_sun(environment, panorama->sun.direction, panorama->sun.illuminance, intensity);
    data->sun_radius = (float)panorama->sun.radius;
    store_finite(data->sun_radiance, vb_scale(panorama->sun_scale, intensity));
}

static const vb_light *brightest_directional_light(const vb_scene *scene) {
    const vb_light *brightest = NULL;
    for (size_t i = 0; i < scene->lights.count; i++) {
        const vb_light *light = &scene->lights.items[i];
        if (light->type == VB_LIGHT_DIRECTIONAL && (!brightest || light->intensity > brightest->intensity))
            brightest = light;
    }
    return brightest;
}

// A scene's own sun takes the place of the built-in one in the sky.
static void use_daylight(vb_environment_stage *environment, const vb_scene *scene) {
    EnvironmentData *data = &environment->data;
    const vb_light *own = brightest_directional_light(scene), *sun = own ? own : &environment->sun;
    if (own)
        vb_store3(data->to_sun, vb_scale(VB_VEC3(own->direction), -1));
    else
        set_sun(environment, daylight_to_sun, daylight_illuminance, scene->environment.intensity);
    data->intensity = scene->environment.intensity;
    data->sun_radius = daylight_sun_radius;
    double disc = VB_PI * daylight_sun_radius * daylight_sun_radius;
    store_finite(data->sun_radiance, vb_scale(VB_VEC3(sun->color), data->intensity > 0 ? sun->intensity / disc : 0));
}

static float stops_for(vb_environment_stage *environment, const vb_callbacks *callbacks, const vb_scene *scene,
                       const vb_settings *settings, bool wanted) {
    if (!wanted || settings->exposure != 0 || settings->auto_exposure == VB_OFF)
        return settings->exposure;
    if (environment->metered_version == scene->journal.version)
        return environment->scene_stops;
    float stops = vb_scene_exposure(scene);
    if (stops != 0 && environment->scene_stops == 0)
        vb_log(callbacks, VB_LOG_WARNING,
               "the scene's lights would burn the picture out, so the exposure is %g; set one to choose your own",
               stops);
    environment->metered_version = scene->journal.version;
    return environment->scene_stops = stops;
}

bool vb_environment_prepare(vb_environment_stage *environment, vb_gpu *gpu, const vb_scene *scene,
                            const vb_settings *settings, bool wanted, vb_error *error) {
    const vb_environment *source = &scene->environment;
    if (!sync_map(environment, gpu, source->map == VB_NONE ? NULL : &scene->maps.items[source->map], wanted, error))
        return false;
    environment->has_sun = false;
    environment->sun = (vb_light){0};
    environment->data =
        (EnvironmentData){.exposure = exp2f(stops_for(environment, &gpu->device->callbacks, scene, settings, wanted))};
    double cosine = cos((double)source->rotation), sine = sin((double)source->rotation);
    vb_transform upright = vb_upright(scene), turn = {{{cosine, 0, sine, 0}, {0, 1, 0, 0}, {-sine, 0, cosine, 0}}};
    environment->world_from_map = vb_transform_multiply(&upright, &turn);
    for (int i = 0; i < 3; i++)
        vb_store3(environment->data.world_from_map[i], vb_transform_column(&environment->world_from_map, i));
    if (environment->version)
        use_map(environment, source->intensity);
    else
        use_daylight(environment, scene);
    return true;
}
