// Calls on a whole scene.
#include "glue.h"

static void destroy_scene(void *scene) {
    vb_scene_destroy(scene);
}

static PyObject *scene_create(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    vb_error error;
    return vb_py_own(vb_scene_create(&error), destroy_scene, NULL, &error);
}

static PyObject *scene_load(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *source;
    vb_load_options options = {.callbacks = vb_py_callbacks()};
    int normalize;
    if (!PyArg_ParseTuple(arguments, "yO&zp", &source, vb_py_path, &options.root, &options.variant, &normalize))
        return NULL;
    options.normalize = normalize;
    vb_error error;
    vb_scene *scene;
    VB_PY_UNLOCKED(scene = vb_scene_load(source, &options, &error));
    return vb_py_own(scene, destroy_scene, NULL, &error);
}

static PyObject *scene_info(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    if (!PyArg_ParseTuple(arguments, "O&", vb_py_handle, &scene))
        return NULL;
    vb_scene_info info = vb_scene_get_info(scene);
    return PyBytes_FromStringAndSize((const char *)&info, sizeof info);
}

static PyObject *scene_export(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    const char *path;
    if (!PyArg_ParseTuple(arguments, "O&y", vb_py_handle, &scene, &path))
        return NULL;
    vb_error error;
    bool ok;
    VB_PY_UNLOCKED(ok = vb_scene_export(scene, path, &error));
    return vb_py_done(ok, &error);
}

static PyObject *adopt_model(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene, *source;
    PyObject *handle;
    if (!PyArg_ParseTuple(arguments, "O&O", vb_py_handle, &scene, &handle) || !(source = vb_py_take(handle)))
        return NULL;
    vb_error error;
    return vb_py_index(vb_scene_adopt_model(scene, source, &error), &error);
}

static PyObject *seen_bounds(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    vb_span corners;
    if (!PyArg_ParseTuple(arguments, "O&O&", vb_py_handle, &scene, vb_py_span, &corners))
        return NULL;
    return PyBool_FromLong(vb_scene_seen_bounds(scene, corners.data, (double *)corners.data + 3));
}

static PyObject *scene_flight(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    if (!PyArg_ParseTuple(arguments, "O&", vb_py_handle, &scene))
        return NULL;
    uint32_t count;
    const vb_camera *flight = vb_scene_flight(scene, &count);
    return PyByteArray_FromStringAndSize((const char *)flight, (Py_ssize_t)(count * sizeof *flight));
}

static PyObject *set_wind(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    vb_span wind;
    vb_error error;
    if (!PyArg_ParseTuple(arguments, "O&O&", vb_py_handle, &scene, vb_py_span, &wind))
        return NULL;
    return vb_py_done(vb_scene_set_wind(scene, wind.data, &error), &error);
}

static PyObject *set_up(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    double up[3];
    vb_error error;
    if (!PyArg_ParseTuple(arguments, "O&(ddd)", vb_py_handle, &scene, &up[0], &up[1], &up[2]))
        return NULL;
    return vb_py_done(vb_scene_set_up(scene, up, &error), &error);
}

static PyObject *world_exposure(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    uint32_t world;
    return PyArg_ParseTuple(arguments, "O&I", vb_py_handle, &scene, &world)
               ? PyFloat_FromDouble(vb_world_exposure(scene, world))
               : NULL;
}

// These two take a placement, or VB_NONE for the scene itself.
static PyObject *set_time(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    uint32_t placement;
    double seconds;
    vb_error error;
    if (!PyArg_ParseTuple(arguments, "O&Id", vb_py_handle, &scene, &placement, &seconds))
        return NULL;
    return vb_py_done(placement == VB_NONE ? vb_scene_set_time(scene, seconds, &error)
                                           : vb_placement_set_time(scene, placement, seconds, &error),
                      &error);
}

static PyObject *choose_animation(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    uint32_t placement;
    const char *name;
    vb_error error;
    if (!PyArg_ParseTuple(arguments, "O&Is", vb_py_handle, &scene, &placement, &name))
        return NULL;
    return vb_py_done(placement == VB_NONE ? vb_scene_choose_animation(scene, name, &error)
                                           : vb_placement_choose_animation(scene, placement, name, &error),
                      &error);
}

// `pairs` is a tuple of (name, label). `matches` receives a count for each.
static PyObject *set_labels(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    PyObject *pairs;
    vb_span matches;
    if (!PyArg_ParseTuple(arguments, "O&O!O&", vb_py_handle, &scene, &PyTuple_Type, &pairs, vb_py_span, &matches))
        return NULL;
    uint32_t count = (uint32_t)PyTuple_Size(pairs), read = 0;
    vb_label *labels = PyMem_Calloc(count, sizeof *labels);
    if (!labels)
        return PyErr_NoMemory();
    while (read < count &&
           PyArg_ParseTuple(PyTuple_GetItem(pairs, read), "sI", &labels[read].name, &labels[read].label))
        read++;
    vb_error error;
    PyObject *result = read == count ? vb_py_done(vb_scene_set_labels(scene, labels, count, &error), &error) : NULL;
    for (uint32_t i = 0; i < count; i++)
        ((uint32_t *)matches.data)[i] = labels[i].matches;
    PyMem_Free(labels);
    return result;
}

static PyObject *draw_info(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    uint32_t draw;
    vb_draw_info info;
    if (!PyArg_ParseTuple(arguments, "O&I", vb_py_handle, &scene, &draw))
        return NULL;
    if (!vb_scene_draw_info(scene, draw, &info))
        return Py_NewRef(Py_None);
    return Py_BuildValue("(II)NNINI", info.instance.index, info.instance.generation, vb_py_text(info.instance_name),
                         vb_py_text(info.mesh_name), info.primitive, vb_py_text(info.material_name), info.label);
}

PyMethodDef vb_py_scene_functions[] = {
    VB_PY_FUNCTION(scene_create),   VB_PY_FUNCTION(scene_load),  VB_PY_FUNCTION(scene_info),
    VB_PY_FUNCTION(scene_export),   VB_PY_FUNCTION(adopt_model), VB_PY_FUNCTION(seen_bounds),
    VB_PY_FUNCTION(scene_flight),   VB_PY_FUNCTION(set_wind),    VB_PY_FUNCTION(set_up),
    VB_PY_FUNCTION(world_exposure), VB_PY_FUNCTION(set_time),    VB_PY_FUNCTION(choose_animation),
    VB_PY_FUNCTION(set_labels),     VB_PY_FUNCTION(draw_info),   {0},
};
