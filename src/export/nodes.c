// Instances, lights and cameras: one root node each.
#include "export/document.h"
#include "scene/camera.h"

// Axes whose cosine is below this count as perpendicular. Rotations that were once floats are within it.
static const double shear_tolerance = 1e-6;

static json_t *make_node(vb_glb *glb, const vb_transform *transform) {
    double columns[4][4] = {[3][3] = 1};
    bool only_moves = true;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            columns[column][row] = transform->m[row][column];
            only_moves &= column == 3 || columns[column][row] == (row == column);
        }
    }
    json_t *node = json_object();
    if (only_moves)
        vb_glb_set(glb, node, "translation", vb_glb_doubles(glb, columns[3], 3));
    else
        vb_glb_set(glb, node, "matrix", vb_glb_doubles(glb, (const double *)columns, 16));
    return node;
}

// One-sided Jacobi: turns pairs of `outer`'s axes until all are perpendicular, and undoes each turn in `inner`, so that
// their product stays the same. Returns whether it turned any.
static bool remove_shear(vb_transform *outer, vb_transform *inner) {
    enum { MOST_STEPS = 60 };
    bool turned = false;
    for (int step = 0, settled = 0; settled < 3 && step < MOST_STEPS; step++) {
        int i = step % 3, j = (step + 1) % 3;
        vb_vec3 a = vb_transform_column(outer, i), b = vb_transform_column(outer, j);
        settled++;
        if (fabs(vb_dot(a, b)) <= shear_tolerance * vb_length(a) * vb_length(b))
            continue;
        double angle = atan(2 * vb_dot(a, b) / (vb_dot(a, a) - vb_dot(b, b))) / 2;
        vb_transform turn = VB_IDENTITY, back = VB_IDENTITY;
        turn.m[i][i] = turn.m[j][j] = back.m[i][i] = back.m[j][j] = cos(angle);
        turn.m[j][i] = back.m[i][j] = sin(angle);
        turn.m[i][j] = back.m[j][i] = -sin(angle);
        *outer = vb_transform_multiply(outer, &turn);
        *inner = vb_transform_multiply(&back, inner);
        turned = true;
        settled = 0;
    }
    return turned;
}

static void add_root(vb_glb *glb, json_t *roots, json_t *node) {
    vb_glb_append(glb, roots, "nodes", json_integer(vb_glb_append(glb, glb->root, "nodes", node)));
}

// Each joint is a child that lies where the instance does, and its inverse bind matrix holds the whole pose.
static void add_skin(vb_glb *glb, json_t *node, const vb_pose *pose) {
    float (*columns)[4][4] = vb_glb_own(glb, vb_alloc(pose->joint_count, sizeof *columns, glb->error));
    json_t *skin = json_object();
    for (uint32_t joint = 0; columns && joint < pose->joint_count; joint++) {
        for (int column = 0; column < 4; column++)
            vb_store3(columns[joint][column], vb_transform_column(&pose->joints[joint], column));
        columns[joint][3][3] = 1;
        json_int_t child = vb_glb_append(glb, glb->root, "nodes", json_object());
        vb_glb_append(glb, node, "children", json_integer(child));
        vb_glb_append(glb, skin, "joints", json_integer(child));
    }
    json_int_t view = vb_glb_view(glb, (vb_bytes){(uint8_t *)columns, pose->joint_count * sizeof *columns}, 0);
    json_t *accessor = json_pack("{sIsisIss}", "bufferView", view, "componentType", GL_FLOAT, "count",
                                 (json_int_t)pose->joint_count, "type", "MAT4");
    vb_glb_set(glb, skin, "inverseBindMatrices", json_integer(vb_glb_append(glb, glb->root, "accessors", accessor)));
    vb_glb_set(glb, node, "skin", json_integer(vb_glb_append(glb, glb->root, "skins", skin)));
}

// A glTF node cannot shear, but a rotation inside a scaled node can.
static void add_instance(vb_glb *glb, json_t *roots, const vb_scene_instance *instance, uint32_t mesh) {
    vb_transform outer = instance->transform, inner = VB_IDENTITY;
    bool sheared = remove_shear(&outer, &inner);
    json_t *node = make_node(glb, sheared ? &inner : &outer);
    vb_glb_set_name(glb, node, instance->name);
    if (mesh != VB_NONE)
        vb_glb_set(glb, node, "mesh", json_integer(mesh));
    if (instance->pose && instance->pose->joint_count)
        add_skin(glb, node, instance->pose);
    for (uint32_t i = 0; instance->pose && i < instance->pose->target_count; i++)
        vb_glb_append(glb, node, "weights", json_real(instance->pose->weights[i]));
    if (sheared) {
        json_int_t child = vb_glb_append(glb, glb->root, "nodes", node);
        node = make_node(glb, &outer);
        vb_glb_append(glb, node, "children", json_integer(child));
    }
    add_root(glb, roots, node);
}

// Cameras and lights look along their node's -Z.
static json_t *make_aimed_node(vb_glb *glb, vb_vec3 eye, vb_vec3 right, vb_vec3 back) {
    vb_vec3 up = vb_cross(back, right);
    return make_node(
        glb, &(vb_transform){
                 {{right.x, up.x, back.x, eye.x}, {right.y, up.y, back.y, eye.y}, {right.z, up.z, back.z, eye.z}}});
}

static json_t *make_light(vb_glb *glb, const vb_light *source) {
    static const char *const types[] = {
        [VB_LIGHT_DIRECTIONAL] = "directional", [VB_LIGHT_POINT] = "point", [VB_LIGHT_SPOT] = "spot"};
    // glTF's colours end at 1, and its inner cone must be narrower than the outer.
    double peak = fmaxf(fmaxf(1, source->color[0]), fmaxf(source->color[1], source->color[2]));
    double outer = fmin(source->outer_angle, VB_PI / 2);
    double inner = fminf(source->inner_angle, nextafterf(source->outer_angle, 0));
    json_t *light = json_pack("{sss[fff]sf}", "type", types[source->type], "color", source->color[0] / peak,
                              source->color[1] / peak, source->color[2] / peak, "intensity", source->intensity * peak);
    if (source->range > 0 && source->type != VB_LIGHT_DIRECTIONAL)
        vb_glb_set(glb, light, "range", json_real(source->range));
    if (source->type == VB_LIGHT_SPOT)
        vb_glb_set(glb, light, "spot", json_pack("{sfsf}", "innerConeAngle", inner, "outerConeAngle", outer));
    return light;
}

static void add_light(vb_glb *glb, json_t *roots, const vb_light *light) {
    static const char extension[] = "KHR_lights_punctual";
    vb_vec3 back = light->type == VB_LIGHT_POINT ? (vb_vec3){0, 0, 1} : vb_scale(VB_VEC3(light->direction), -1);
    vb_vec3 right = vb_normalize(vb_cross(fabs(back.y) < 0.9 ? (vb_vec3){0, 1, 0} : (vb_vec3){1, 0, 0}, back));
    json_t *node = make_aimed_node(glb, VB_VEC3(light->position), right, back);
    json_int_t index =
        vb_glb_append(glb, vb_glb_extension(glb, glb->root, extension), "lights", make_light(glb, light));
    vb_glb_set(glb, vb_glb_extension(glb, node, extension), "light", json_integer(index));
    add_root(glb, roots, node);
}

static void add_camera(vb_glb *glb, json_t *roots, const vb_scene_camera *source) {
    vb_camera_frame frame;
    glb->failed = glb->failed || !vb_camera_resolve(&source->camera, glb->scene, &frame, glb->error);
    if (glb->failed)
        return;
    const double aspect = source->camera.min_aspect;
    const char *type = frame.ortho_height > 0 ? "orthographic" : "perspective";
    json_t *lens = frame.ortho_height > 0
                       ? json_pack("{sfsf}", "xmag", (aspect > 0 ? aspect : 1) * frame.ortho_height / 2, "ymag",
                                   frame.ortho_height / 2)
                       : json_pack("{sf}", "yfov", 2 * atan(frame.tan_half_fov));
    if (aspect > 0 && frame.ortho_height == 0)
        vb_glb_set(glb, lens, "aspectRatio", json_real(aspect));
    vb_glb_set(glb, lens, "znear", json_real(frame.near_plane));
    if (isfinite(frame.far_plane))
        vb_glb_set(glb, lens, "zfar", json_real(frame.far_plane));
    json_t *camera = json_pack("{ss}", "type", type), *node = make_aimed_node(glb, frame.eye, frame.right, frame.back);
    vb_glb_set(glb, camera, type, lens);
    vb_glb_set_name(glb, camera, source->name);
    vb_glb_set_name(glb, node, source->name);
    vb_glb_set(glb, node, "camera", json_integer(vb_glb_append(glb, glb->root, "cameras", camera)));
    add_root(glb, roots, node);
}

void vb_export_nodes(vb_glb *glb, const uint32_t *mesh_numbers) {
    const vb_scene *scene = glb->scene;
    json_t *roots = json_object();
    for (size_t i = 0; i < scene->instances.count && !glb->failed; i++) {
        const vb_scene_instance *instance = &scene->instances.items[i];
        if (instance->mesh != VB_NONE)
            add_instance(glb, roots, instance, mesh_numbers[instance->mesh]);
    }
    for (size_t i = 0; i < scene->lights.count; i++)
        add_light(glb, roots, &scene->lights.items[i]);
    for (size_t i = 0; i < scene->cameras.count; i++)
        add_camera(glb, roots, &scene->cameras.items[i]);
    vb_glb_set(glb, glb->root, "scene", json_integer(vb_glb_append(glb, glb->root, "scenes", roots)));
}
