#include "scene/check.h"

#include <visbuf/model.h>

uint32_t vb_scene_add_model(vb_scene *scene, const char *source, const vb_load_options *options, vb_error *error) {
    vb_scene *loaded = vb_check_given(scene, "scene", error) ? vb_scene_load(source, options, error) : NULL;
    return loaded ? vb_scene_adopt_model(scene, loaded, error) : VB_NONE;
}
