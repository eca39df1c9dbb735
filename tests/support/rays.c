#include "support/rays.h"

#include "scene/scene.h"

pinhole make_pinhole(const vb_camera *camera, uint32_t width, uint32_t height) {
    vb_vec3 forward = vb_normalize(vb_sub(VB_VEC3(camera->target), VB_VEC3(camera->eye)));
    vb_vec3 right = vb_normalize(vb_cross(forward, (vb_vec3){0, 1, 0}));
    double fov = camera->fov > 0 ? camera->fov : 45;
    double span = camera->ortho_height > 0 ? camera->ortho_height : 2 * tan(fov * VB_PI / 360);
    return (pinhole){*camera, width, height, right, vb_cross(forward, right), forward, span / height};
}

static double pixel_size_at(const pinhole *view, double distance) {
    return view->pixel_size * (view->camera.ortho_height > 0 ? 1 : distance);
}

static vb_vec3 from_eye(const pinhole *view, vb_vec3 place) {
    vb_vec3 across =
        vb_add(vb_scale(view->right, place.x - view->width / 2.0), vb_scale(view->down, place.y - view->height / 2.0));
    return vb_add(vb_scale(across, pixel_size_at(view, place.z)), vb_scale(view->forward, place.z));
}

vb_vec3 unproject(const pinhole *view, vb_vec3 place) {
    return vb_add(VB_VEC3(view->camera.eye), from_eye(view, place));
}

vb_vec3 project(const pinhole *view, vb_vec3 point) {
    vb_vec3 offset = vb_sub(point, VB_VEC3(view->camera.eye));
    double distance = vb_dot(offset, view->forward), size = pixel_size_at(view, distance);
    return (vb_vec3){view->width / 2.0 + vb_dot(offset, view->right) / size,
                     view->height / 2.0 + vb_dot(offset, view->down) / size, distance};
}

vb_vec3 sample_offset(uint32_t samples, uint32_t index) {
    static const vb_vec3 four[] = {{0.375, 0.125, 0}, {0.875, 0.375, 0}, {0.125, 0.625, 0}, {0.625, 0.875, 0}};
    return samples == 4 ? four[index] : (vb_vec3){0.5, 0.5, 0};
}

bool find_triangle(const vb_scene *scene, uint32_t draw, uint32_t number, world_triangle *triangle) {
    if (draw >= scene->draws.count || scene->draws.items[draw].instance == VB_NONE)
        return false;
    const vb_primitive *primitive = &scene->primitives.items[scene->draws.items[draw].primitive].data;
    if (number >= primitive->triangle_count)
        return false;
    *triangle = (world_triangle){.scene = scene,
                                 .primitive = primitive,
                                 .material = &scene->materials.items[primitive->material],
                                 .transform = &scene->instances.items[scene->draws.items[draw].instance].transform,
                                 .indices = primitive->indices + (size_t)number * 3};
    for (int i = 0; i < 3; i++)
        triangle->corners[i] =
            vb_transform_point(triangle->transform, VB_VEC3(primitive->positions + (size_t)triangle->indices[i] * 3));
    return true;
}

static double handedness(const world_triangle *t) {
    return vb_transform_determinant(t->transform) < 0 ? -1 : 1;
}

// Möller and Trumbore 1997.
static void intersect(const pinhole *view, const world_triangle *t, double x, double y, double *values) {
    vb_vec3 start = from_eye(view, (vb_vec3){x, y, 0}), direction = vb_sub(from_eye(view, (vb_vec3){x, y, 1}), start);
    vb_vec3 u = vb_sub(t->corners[1], t->corners[0]), v = vb_sub(t->corners[2], t->corners[0]);
    vb_vec3 offset = vb_add(start, vb_sub(VB_VEC3(view->camera.eye), t->corners[0]));
    vb_vec3 p = vb_cross(direction, v), q = vb_cross(offset, u);
    double determinant = vb_dot(u, p);
    values[WEIGHTS + 1] = vb_dot(offset, p) / determinant;
    values[WEIGHTS + 2] = vb_dot(direction, q) / determinant;
    values[WEIGHTS] = 1 - values[WEIGHTS + 1] - values[WEIGHTS + 2];
    values[DISTANCE] = vb_dot(v, q) / determinant;
    values[FACING] = determinant > 0 ? handedness(t) : -handedness(t);
}

// ---- Materials, as the glTF specification gives them

static double blend(const world_triangle *t, const double *weights, const float *attribute, size_t stride) {
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += weights[i] * attribute[t->indices[i] * stride];
    return sum;
}

static double decode_srgb(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double encode_srgb(double value) {
    return value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

static size_t repeated(double texel, uint32_t size) {
    return (size_t)fmax(0, fmin(texel - size * floor(texel / size), size - 1));
}

static double sample(const world_triangle *t, const double *weights, vb_texture_slot slot, size_t channel) {
    const vb_texture *texture = &t->material->textures[slot];
    if (texture->image == VB_NONE)
        return 1;
    const vb_image *image = &t->scene->images.items[texture->image];
    const float *uvs = t->primitive->uvs[texture->uv_set];
    double x = blend(t, weights, uvs, 2) * image->width - 0.5, y = blend(t, weights, uvs + 1, 2) * image->height - 0.5;
    bool srgb = channel < 3 && (slot == VB_TEXTURE_BASE_COLOR || slot == VB_TEXTURE_EMISSIVE);
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        double column = floor(x) + (i & 1), row = floor(y) + (i >> 1);
        size_t at = repeated(row, image->height) * image->width + repeated(column, image->width);
        double texel = ((const uint8_t *)image->pixels)[at * 4 + channel] / 255.0;
        sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) * (srgb ? decode_srgb(texel) : texel);
    }
    return sum;
}

// Whatever the transform, a normal stays square to the two directions that it was square to.
static vb_vec3 transform_normal(const vb_transform *transform, vb_vec3 normal) {
    vb_vec3 u = vb_cross(normal, (vb_vec3){0.31, 0.47, 0.83}), v = vb_cross(normal, u);
    vb_vec3 turned = vb_cross(vb_transform_direction(transform, u), vb_transform_direction(transform, v));
    return vb_transform_determinant(transform) < 0 ? vb_scale(turned, -1) : turned;
}

static vb_vec3 blend_directions(const world_triangle *t, const double *weights, const float *attribute, size_t stride,
                                vb_vec3 (*transform)(const vb_transform *, vb_vec3)) {
    vb_vec3 sum = {0};
    for (int i = 0; i < 3; i++) {
        vb_vec3 direction = transform(t->transform, VB_VEC3(attribute + t->indices[i] * stride));
        sum = vb_add(sum, vb_scale(vb_normalize(direction), weights[i]));
    }
    return vb_normalize(sum);
}

static vb_vec3 front_normal(const world_triangle *t, const double *weights) {
    const vb_primitive *primitive = t->primitive;
    vb_vec3 face = vb_cross(vb_sub(t->corners[1], t->corners[0]), vb_sub(t->corners[2], t->corners[0]));
    vb_vec3 normal = primitive->normals ? blend_directions(t, weights, primitive->normals, 3, transform_normal)
                                        : vb_normalize(vb_scale(face, handedness(t)));
    if (t->material->textures[VB_TEXTURE_NORMAL].image == VB_NONE)
        return normal;

    vb_vec3 tangent = blend_directions(t, weights, primitive->tangents, 4, vb_transform_direction);
    tangent = vb_normalize(vb_sub(tangent, vb_scale(normal, vb_dot(normal, tangent))));
    double sign = primitive->tangents[(size_t)t->indices[0] * 4 + 3] * handedness(t);
    vb_vec3 axes[] = {tangent, vb_scale(vb_cross(normal, tangent), sign), normal}, bumped = {0};
    for (size_t i = 0; i < 3; i++)
        bumped = vb_add(bumped, vb_scale(axes[i], 2 * sample(t, weights, VB_TEXTURE_NORMAL, i) - 1));
    return vb_normalize(bumped);
}

static void shade(const pinhole *view, const world_triangle *t, double x, double y, double *values) {
    intersect(view, t, x, y, values);
    const double *weights = values + WEIGHTS;
    const vb_material *material = t->material;
    for (size_t i = 0; i < 4; i++) {
        double color = t->primitive->colors ? fmax(0, fmin(blend(t, weights, t->primitive->colors + i, 4), 1)) : 1;
        color *= material->base_color[i] * sample(t, weights, VB_TEXTURE_BASE_COLOR, i);
        values[ALBEDO + i] = i < 3 ? encode_srgb(color) : color;
    }
    for (size_t i = 0; i < 3; i++)
        values[EMISSIVE + i] = material->emissive[i] * sample(t, weights, VB_TEXTURE_EMISSIVE, i);
    vb_store_doubles(values + NORMAL, front_normal(t, weights));
    values[OCCLUSION] = sample(t, weights, VB_TEXTURE_OCCLUSION, 0);
    values[METALLIC] = material->metallic * sample(t, weights, VB_TEXTURE_METALLIC_ROUGHNESS, 2);
}

// ---- Readings

static reading read_with(void (*measure)(const pinhole *, const world_triangle *, double, double, double *),
                         const pinhole *view, const world_triangle *t, double x, double y) {
    const double step = 1.0 / 256;
    reading r = {0};
    double right[QUANTITIES] = {0}, below[QUANTITIES] = {0};
    measure(view, t, x, y, r.values);
    measure(view, t, x + step, y, right);
    measure(view, t, x, y + step, below);
    for (int i = 0; i < QUANTITIES; i++)
        r.slopes[i] = (fabs(right[i] - r.values[i]) + fabs(below[i] - r.values[i])) / step;
    return r;
}

reading read_geometry(const pinhole *view, const world_triangle *triangle, double x, double y) {
    return read_with(intersect, view, triangle, x, y);
}

reading read_surface(const pinhole *view, const world_triangle *triangle, double x, double y) {
    return read_with(shade, view, triangle, x, y);
}
