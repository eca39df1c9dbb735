// The fields and constants that Python uses, as the compiler sees them. Python makes NumPy types of these, and never
// assumes an offset or a value; fields that are not listed keep their defaults.
#include "glue.h"

typedef struct field {
    const char *structure;
    size_t structure_size;
    const char *name, *format;
    size_t offset, shape[2]; // 0 for an axis that it lacks
} field;

typedef struct constant {
    const char *name;
    unsigned value;
} constant;

#define FORMAT(value) \
    _Generic(value, bool: "?", uint8_t: "u1", uint32_t: "u4", uint64_t: "u8", float: "f4", double: "f8")
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MEMBER(type, name) (((type *)0)->name)
#define FIELD(type, name, element, ...)                                      \
    {                                                                        \
        #type, sizeof(type), #name, FORMAT(element), offsetof(type, name), { \
            __VA_ARGS__                                                      \
        }                                                                    \
    }
#define SCALAR(type, name) FIELD(type, name, MEMBER(type, name), 0)
#define VECTOR(type, name) FIELD(type, name, MEMBER(type, name)[0], COUNT_OF(MEMBER(type, name)))
#define MATRIX(type, name) \
    FIELD(type, name, MEMBER(type, name)[0][0], COUNT_OF(MEMBER(type, name)), COUNT_OF(MEMBER(type, name)[0]))
#define NAMED(name) {#name, name}

// clang-format off
static const field fields[] = {
    VECTOR(vb_camera, eye), VECTOR(vb_camera, target), VECTOR(vb_camera, up), SCALAR(vb_camera, fov),
    SCALAR(vb_camera, ortho_height), SCALAR(vb_camera, near_plane), SCALAR(vb_camera, far_plane),
    VECTOR(vb_camera, shift), SCALAR(vb_camera, pixel_aspect), SCALAR(vb_camera, min_aspect),
    VECTOR(vb_camera, size),

    MATRIX(vb_camera_matrices, intrinsics), MATRIX(vb_camera_matrices, extrinsics),
    MATRIX(vb_camera_matrices, camera_to_world), MATRIX(vb_camera_matrices, projection),
    SCALAR(vb_camera_matrices, near_plane), SCALAR(vb_camera_matrices, far_plane),

    SCALAR(vb_settings, width), SCALAR(vb_settings, height), SCALAR(vb_settings, samples), SCALAR(vb_settings, views),
    SCALAR(vb_settings, outputs), SCALAR(vb_settings, path), SCALAR(vb_settings, lighting), SCALAR(vb_settings, raster),
    SCALAR(vb_settings, occlusion), SCALAR(vb_settings, lod_error), SCALAR(vb_settings, shadows),
    SCALAR(vb_settings, ambient_occlusion), SCALAR(vb_settings, tonemap), SCALAR(vb_settings, exposure),
    SCALAR(vb_settings, background), VECTOR(vb_settings, background_color),
    SCALAR(vb_settings, shading_rate), SCALAR(vb_settings, temporal_rate), SCALAR(vb_settings, taa),
    SCALAR(vb_settings, rate_detail), SCALAR(vb_settings, rate_depth), SCALAR(vb_settings, rate_angle),
    SCALAR(vb_settings, rate_motion), SCALAR(vb_settings, auto_exposure),

    VECTOR(vb_material, base_color), SCALAR(vb_material, metallic), SCALAR(vb_material, roughness),
    VECTOR(vb_material, emissive), SCALAR(vb_material, normal_scale), SCALAR(vb_material, occlusion_strength),
    SCALAR(vb_material, alpha_mode), SCALAR(vb_material, alpha_cutoff), SCALAR(vb_material, two_sided),
    SCALAR(vb_material, unlit), SCALAR(vb_material, ior), SCALAR(vb_material, specular),
    VECTOR(vb_material, specular_color), SCALAR(vb_material, clearcoat), SCALAR(vb_material, clearcoat_roughness),
    VECTOR(vb_material, sheen_color), SCALAR(vb_material, sheen_roughness), SCALAR(vb_material, transmission),
    SCALAR(vb_material, thickness), SCALAR(vb_material, attenuation_distance), VECTOR(vb_material, attenuation_color),

    SCALAR(vb_light, type), VECTOR(vb_light, position), VECTOR(vb_light, direction), VECTOR(vb_light, color),
    SCALAR(vb_light, intensity), SCALAR(vb_light, range), SCALAR(vb_light, inner_angle), SCALAR(vb_light, outer_angle),

    SCALAR(vb_scene_info, images), SCALAR(vb_scene_info, materials), SCALAR(vb_scene_info, meshes),
    SCALAR(vb_scene_info, instances), SCALAR(vb_scene_info, draws), SCALAR(vb_scene_info, lights),
    SCALAR(vb_scene_info, cameras), SCALAR(vb_scene_info, animations), SCALAR(vb_scene_info, triangles),
    SCALAR(vb_scene_info, lines), SCALAR(vb_scene_info, points), VECTOR(vb_scene_info, lower),
    VECTOR(vb_scene_info, upper), SCALAR(vb_scene_info, duration), VECTOR(vb_scene_info, up),
};

static const constant constants[] = {
    NAMED(VB_NONE), NAMED(VB_FRONT_FACE), NAMED(VB_AUTO), NAMED(VB_ON), NAMED(VB_OFF), NAMED(VB_UINT8),
    NAMED(VB_FLOAT32), NAMED(VB_UINT32), NAMED(VB_TRIANGLES), NAMED(VB_LINES), NAMED(VB_POINTS),
    NAMED(VB_ERROR_ARGUMENT), NAMED(VB_ERROR_IO), NAMED(VB_ERROR_MEMORY),
    NAMED(VB_LOG_INFO), NAMED(VB_LOG_WARNING), NAMED(VB_LOG_ERROR),
    NAMED(VB_OUTPUT_COLOR), NAMED(VB_OUTPUT_LINEAR), NAMED(VB_OUTPUT_DEPTH), NAMED(VB_OUTPUT_IDS),
    NAMED(VB_OUTPUT_BARYCENTRICS), NAMED(VB_OUTPUT_NORMAL), NAMED(VB_OUTPUT_ALBEDO), NAMED(VB_OUTPUT_MATERIAL),
    NAMED(VB_OUTPUT_EMISSIVE), NAMED(VB_OUTPUT_VELOCITY),
    NAMED(VB_PATH_VISIBILITY), NAMED(VB_PATH_FORWARD),
    NAMED(VB_LIGHTING_FUSED), NAMED(VB_LIGHTING_DEFERRED),
    NAMED(VB_RASTER_AUTO), NAMED(VB_RASTER_COMPUTE), NAMED(VB_RASTER_HARDWARE), NAMED(VB_RASTER_HYBRID),
    NAMED(VB_SHADING_RATE_FULL), NAMED(VB_SHADING_RATE_ADAPTIVE),
    NAMED(VB_TONEMAP_NEUTRAL), NAMED(VB_TONEMAP_ACES), NAMED(VB_TONEMAP_NONE),
    NAMED(VB_BACKGROUND_ENVIRONMENT), NAMED(VB_BACKGROUND_TRANSPARENT), NAMED(VB_BACKGROUND_COLOR),
    NAMED(VB_ALPHA_OPAQUE), NAMED(VB_ALPHA_MASK), NAMED(VB_ALPHA_BLEND), NAMED(VB_ALPHA_DITHER),
    NAMED(VB_TEXTURE_BASE_COLOR), NAMED(VB_TEXTURE_METALLIC_ROUGHNESS), NAMED(VB_TEXTURE_NORMAL),
    NAMED(VB_TEXTURE_OCCLUSION), NAMED(VB_TEXTURE_EMISSIVE), NAMED(VB_TEXTURE_SLOT_COUNT),
    NAMED(VB_LIGHT_DIRECTIONAL), NAMED(VB_LIGHT_POINT), NAMED(VB_LIGHT_SPOT),
    NAMED(VB_POSE_OPENGL), NAMED(VB_POSE_OPENCV),
};
// clang-format on

static PyObject *describe_field(size_t i) {
    const field *f = &fields[i];
    return Py_BuildValue("snssn(nn)", f->structure, f->structure_size, f->name, f->format, f->offset, f->shape[0],
                         f->shape[1]);
}

static PyObject *describe_constant(size_t i) {
    return Py_BuildValue("sI", constants[i].name, constants[i].value);
}

static bool add_list(PyObject *module, const char *name, size_t count, PyObject *(*describe)(size_t)) {
    PyObject *list = PyList_New((Py_ssize_t)count);
    bool ok = list != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        PyObject *item = describe(i);
        ok = item && PyList_SetItem(list, (Py_ssize_t)i, item) == 0;
    }
    ok = ok && PyModule_AddObjectRef(module, name, list) == 0;
    Py_XDECREF(list);
    return ok;
}

bool vb_py_add_layouts(PyObject *module) {
    return add_list(module, "FIELDS", COUNT_OF(fields), describe_field) &&
           add_list(module, "CONSTANTS", COUNT_OF(constants), describe_constant);
}
