// Calls on arrays of things. The first array says how many there are, and the others have as many entries.
#include "glue.h"

#define FUNCTION(name) static PyObject *name(PyObject *Py_UNUSED(module), PyObject *arguments)
#define COUNT(span, type) ((uint32_t)((span).size / sizeof(type)))

// (scene, things, first, second), of which the last two may be left out, and `...` names those that it passes on
#define ON_EACH(name, type, ...)                                                                                     \
    FUNCTION(name) {                                                                                                 \
        vb_scene *scene;                                                                                             \
        vb_span things, first = {0}, second = {0};                                                                   \
        if (!PyArg_ParseTuple(arguments, "O&O&|O&O&", vb_py_handle, &scene, vb_py_span, &things, vb_py_span, &first, \
                              vb_py_span, &second))                                                                  \
            return NULL;                                                                                             \
        vb_error error;                                                                                              \
        return vb_py_done(vb_scene_##name(scene, things.data, COUNT(things, type), __VA_ARGS__), &error);            \
    }

// clang-format off
ON_EACH(get_styles, vb_instance, first.data, &error)
ON_EACH(set_instances, vb_instance, first.data, second.data, &error)
ON_EACH(remove_instances, vb_instance, &error)
ON_EACH(add_lights, uint32_t, first.data, second.data, &error)
ON_EACH(get_lights, uint32_t, first.data, second.data, &error)
ON_EACH(set_lights, uint32_t, first.data, second.data, &error)
ON_EACH(set_cameras, uint32_t, first.data, &error)
// clang-format on

// ---- Poses

// From (address, doubles, stride), with a stride of 0 for an item that repeats.
static int read_numbers(PyObject *object, void *out) {
    unsigned long long address, stride;
    int doubles;
    if (!PyArg_ParseTuple(object, "KpK", &address, &doubles, &stride))
        return 0;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the caller keeps the array alive
    *(vb_numbers *)out = (vb_numbers){(const void *)(uintptr_t)address, doubles, !stride, stride};
    return 1;
}

static int read_poses(PyObject *object, void *out) {
    vb_poses *poses = out;
    return PyArg_ParseTuple(object, "O&O&O&O&O&O&", read_numbers, &poses->matrices_3x4, read_numbers,
                            &poses->matrices_4x4, read_numbers, &poses->positions, read_numbers, &poses->quaternions,
                            read_numbers, &poses->rotations, read_numbers, &poses->scales);
}

// (how many are newly lost, the first of those)
static PyObject *describe_losses(bool ok, const vb_losses *losses, const vb_error *error) {
    return ok ? Py_BuildValue("II", losses->fresh_count, losses->first_fresh) : vb_py_raise(error);
}

FUNCTION(add_instances) {
    vb_scene *scene;
    vb_span instances, meshes, worlds, labels;
    vb_poses poses;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&O&O&", vb_py_handle, &scene, vb_py_span, &instances, read_poses, &poses,
                          vb_py_span, &meshes, vb_py_span, &worlds, vb_py_span, &labels))
        return NULL;
    vb_instances_desc desc = {COUNT(instances, vb_instance), meshes.data, poses, worlds.data, labels.data};
    vb_losses losses;
    vb_error error;
    return describe_losses(vb_scene_add_instances(scene, &desc, instances.data, &losses, &error), &losses, &error);
}

// With a count of joints, it poses those.
FUNCTION(move_instances) {
    vb_scene *scene;
    vb_span instances;
    vb_poses poses;
    uint32_t joint_count = VB_NONE;
    if (!PyArg_ParseTuple(arguments, "O&O&O&|I", vb_py_handle, &scene, vb_py_span, &instances, read_poses, &poses,
                          &joint_count))
        return NULL;
    uint32_t count = COUNT(instances, vb_instance);
    vb_losses losses;
    vb_error error;
    bool ok;
    VB_PY_UNLOCKED(
        ok = joint_count == VB_NONE
                 ? vb_scene_move_instances(scene, instances.data, count, &poses, &losses, &error)
                 : vb_scene_pose_instances(scene, instances.data, count, &poses, joint_count, &losses, &error));
    return describe_losses(ok, &losses, &error);
}

// ---- Environments

// From a file, or else from the image.
FUNCTION(add_environment_map) {
    vb_scene *scene;
    const char *path;
    vb_image map;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", vb_py_handle, &scene, vb_py_path, &path, vb_py_image, &map))
        return NULL;
    vb_error error;
    uint32_t number;
    VB_PY_UNLOCKED(number = !path || vb_image_load(path, &map, &error)
                                ? vb_scene_add_environment_map(scene, &map, &error)
                                : VB_NONE);
    if (path)
        vb_image_free(&map);
    return vb_py_index(number, &error);
}

// Returns whether there was such a map.
FUNCTION(release_environment_map) {
    vb_scene *scene;
    uint32_t map;
    if (!PyArg_ParseTuple(arguments, "O&I", vb_py_handle, &scene, &map))
        return NULL;
    return PyBool_FromLong(vb_scene_release_environment_map(scene, map, NULL));
}

FUNCTION(get_environments) {
    vb_scene *scene;
    vb_span worlds, records;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", vb_py_handle, &scene, vb_py_span, &worlds, vb_py_span, &records))
        return NULL;
    vb_error error;
    bool ok = true;
    for (uint32_t i = 0; ok && i < COUNT(worlds, uint32_t); i++)
        ok = vb_scene_get_environment(scene, ((uint32_t *)worlds.data)[i], (vb_environment *)records.data + i, &error);
    return vb_py_done(ok, &error);
}

// clang-format off
ON_EACH(set_environments, uint32_t, first.data, &error)

PyMethodDef vb_py_array_functions[] = {
    VB_PY_FUNCTION(get_styles), VB_PY_FUNCTION(set_instances), VB_PY_FUNCTION(remove_instances),
    VB_PY_FUNCTION(add_lights), VB_PY_FUNCTION(get_lights), VB_PY_FUNCTION(set_lights), VB_PY_FUNCTION(set_cameras),
    VB_PY_FUNCTION(add_instances), VB_PY_FUNCTION(move_instances), VB_PY_FUNCTION(add_environment_map),
    VB_PY_FUNCTION(release_environment_map), VB_PY_FUNCTION(get_environments), VB_PY_FUNCTION(set_environments), {0},
};
// clang-format on
