// Lights, which shine along their node's -Y, and cameras, which look along its +X.
#include "fbx/fbx.h"

// A node under the model's whose -Z points that way, or at the model's target if it has one.
static uint32_t add_aimed_node(const vb_fbx *file, const vb_fbx_model *model, vb_vec3 direction) {
    const vb_vec3 up = {0, 1, 0};
    const vb_fbx_object *target = vb_fbx_part(model->object, "Model", "LookAtProperty");
    const vb_transform *world = &vb_node_at(file->job, model->node)->world;
    vb_transform local = vb_aim((vb_vec3){0, 0, 0}, direction, up);
    if (target && vb_transform_determinant(world) != 0) {
        vb_vec3 place = vb_transform_column(world, 3);
        vb_vec3 goal = vb_transform_column(&vb_node_at(file->job, file->models.items[target->number].node)->world, 3);
        vb_transform aimed = vb_aim(place, vb_sub(goal, place), up), from_world = vb_transform_invert(world);
        local = vb_transform_multiply(&from_world, &aimed);
    }
    return vb_add_node(file->job, NULL, model->node, &local);
}

// A cone's angles are from side to side, in degrees. An area or a volume shines from its centre.
static bool add_light(const vb_fbx *file, const vb_fbx_model *model, const vb_fbx_object *from) {
    enum { DIRECTIONAL = 1, SPOT = 2 };
    double type = vb_fbx_scalar(from, "LightType", 0);
    if (vb_fbx_scalar(from, "CastLightOnObject", vb_fbx_scalar(from, "CastLight", 1)) == 0)
        return true;
    if (type > SPOT)
        vb_source_warn(file->job->source, "its area and volume lights shine from points");
    vb_lamp lamp = {
        .type = type == DIRECTIONAL ? VB_LIGHT_DIRECTIONAL
                : type == SPOT      ? VB_LIGHT_SPOT
                                    : VB_LIGHT_POINT,
        .decays = file->by_blender || vb_fbx_scalar(from, "DecayType", 0) != 0,
        .inner_angle = (float)(vb_fbx_scalar(from, "InnerAngle", vb_fbx_scalar(from, "HotSpot", 0)) * VB_PI / 360),
        .outer_angle = (float)(vb_fbx_scalar(from, "OuterAngle", vb_fbx_scalar(from, "Cone angle", 45)) * VB_PI / 360)};
    double full = file->by_blender && type == DIRECTIONAL ? 100 * VB_PI : 100; // Blender's sun is in lux
    vb_store3(lamp.color, vb_scale(vb_fbx_vector(from, "Color", 1), vb_fbx_scalar(from, "Intensity", 100) / full));
    uint32_t node = add_aimed_node(file, model, (vb_vec3){0, -1, 0});
    return node != VB_NONE && vb_hang_lamp(file->job, node, &lamp);
}

// Where one side is fixed, the other's property holds the ratio.
static double read_aspect(const vb_fbx_object *from, double film_aspect) {
    enum { FIXED_WIDTH = 3, FIXED_HEIGHT = 4 };
    double width = vb_fbx_scalar(from, "AspectWidth", 0), height = vb_fbx_scalar(from, "AspectHeight", 0);
    double mode = vb_fbx_scalar(from, "AspectRatioMode", 0);
    return width <= 0 || height <= 0 ? film_aspect
           : mode == FIXED_WIDTH     ? 1 / height
           : mode == FIXED_HEIGHT    ? width
                                     : width / height;
}

static vb_camera read_lens(const vb_fbx *file, const vb_fbx_object *from) {
    enum { BOTH_ANGLES, HORIZONTAL_ANGLE, VERTICAL_ANGLE, FOCAL_LENGTH };
    enum { FIT_HORIZONTAL = 2, FIT_FILL = 3, FIT_OVERSCAN = 4 };
    double film_width = vb_fbx_scalar(from, "FilmWidth", 0.816),
           film_height = vb_fbx_scalar(from, "FilmHeight", 0.612); // inches
    double aspect = read_aspect(from, film_width / film_height), fit = vb_fbx_scalar(from, "GateFit", 0);
    bool fits_width = fit == FIT_HORIZONTAL || fit == (aspect > film_width / film_height ? FIT_FILL : FIT_OVERSCAN);
    vb_camera camera = {.near_plane = vb_fbx_scalar(from, "NearPlane", 0),
                        .far_plane = vb_fbx_scalar(from, "FarPlane", 0),
                        .min_aspect = aspect};
    double mode = vb_fbx_scalar(from, "ApertureMode", VERTICAL_ANGLE), angle = vb_fbx_scalar(from, "FieldOfView", 0);
    if (vb_fbx_scalar(from, "CameraProjectionType", 0) != 0) {
        // Blender's zoom is the longer side in metres, and Autodesk's is in thirties of units.
        double unit = vb_length(vb_transform_column(&vb_node_at(file->job, 0)->world, 0));
        double side = vb_fbx_scalar(from, "OrthoZoom", 1) * (file->by_blender ? 1 / unit : 30);
        camera.ortho_height = (file->by_blender ? aspect > 1 : fits_width) ? side / aspect : side;
    } else if (mode == FOCAL_LENGTH) {
        double height = 25.4 * (fits_width ? film_width / aspect : film_height);
        camera.fov = 360 / VB_PI * atan2(height / 2, vb_fbx_scalar(from, "FocalLength", 35));
    } else {
        camera.fov = mode == BOTH_ANGLES        ? vb_fbx_scalar(from, "FieldOfViewY", 0)
                     : mode == HORIZONTAL_ANGLE ? vb_vertical_fov(angle, aspect)
                                                : angle;
    }
    return camera;
}

// The Producer cameras are an editor's own viewports.
static bool add_camera(const vb_fbx *file, const vb_fbx_model *model, const vb_fbx_object *from) {
    vb_text name = model->object->name;
    if (vb_take_letters(&name, "Producer "))
        return true;
    uint32_t node = add_aimed_node(file, model, (vb_vec3){1, 0, 0});
    return node != VB_NONE &&
           vb_hang_camera(file->job, node, vb_node_at(file->job, model->node)->name, read_lens(file, from));
}

bool vb_fbx_add_fixtures(const vb_fbx *file) {
    bool ok = true;
    for (size_t i = 0; ok && i < file->models.count; i++) {
        const vb_fbx_model *model = &file->models.items[i];
        const vb_fbx_object *attribute = model->is_hidden ? NULL : vb_fbx_part(model->object, "NodeAttribute", NULL);
        if (attribute && vb_fbx_is(attribute->subclass, "Light"))
            ok = add_light(file, model, attribute);
        else if (attribute && vb_fbx_is(attribute->subclass, "Camera"))
            ok = add_camera(file, model, attribute);
    }
    return ok;
}
