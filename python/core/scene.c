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
    if (!PyArg_ParseTuple(arguments, "yO&z", &source, vb_py_path, &options.root, &options.variant))
        return NULL;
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

static PyObject *add_image(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    vb_image image;
    vb_error error;
    if (!PyArg_ParseTuple(arguments, "O&O&", vb_py_handle, &scene, vb_py_image, &image))
        return NULL;
    return vb_py_index(vb_scene_add_image(scene, &image, &error), &error);
}

static PyObject *default_material(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    vb_material material = vb_material_default();
    return PyByteArray_FromStringAndSize((const char *)&material, sizeof material);
}

static PyObject *add_material(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    vb_span factors, images;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "O&O&O&z", vb_py_handle, &scene, vb_py_span, &factors, vb_py_span, &images, &name))
        return NULL;
    vb_material material = *(const vb_material *)factors.data;
    material.name = name;
    for (size_t slot = 0; slot < VB_TEXTURE_SLOT_COUNT; slot++)
        material.textures[slot].image = ((const uint32_t *)images.data)[slot];
    vb_error error;
    return vb_py_index(vb_scene_add_material(scene, &material, &error), &error);
}

static PyObject *add_mesh(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    vb_span positions, normals, uvs, colors, indices;
    vb_primitive primitive = {0};
    vb_mesh mesh = {.primitives = &primitive, .primitive_count = 1};
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&O&O&IIIIz", vb_py_handle, &scene, vb_py_span, &positions, vb_py_span,
                          &normals, vb_py_span, &uvs, vb_py_span, &colors, vb_py_span, &indices,
                          &primitive.vertex_count, &primitive.triangle_count, &primitive.topology, &primitive.material,
                          &mesh.name))
        return NULL;
    primitive.positions = positions.data;
    primitive.normals = normals.data;
    primitive.uvs[0] = uvs.data;
    primitive.colors = colors.data;
    primitive.indices = indices.data;
    vb_error error;
    uint32_t index;
    VB_PY_UNLOCKED(index = vb_scene_add_mesh(scene, &mesh, &error));
    return vb_py_index(index, &error);
}

static PyObject *add_instance(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    vb_span transform;
    vb_instance_desc desc = {0};
    if (!PyArg_ParseTuple(arguments, "O&IO&zI", vb_py_handle, &scene, &desc.mesh, vb_py_span, &transform, &desc.name,
                          &desc.label))
        return NULL;
    desc.transform = transform.data;
    vb_error error;
    vb_instance instance;
    return vb_scene_add_instance(scene, &desc, &instance, &error)
               ? Py_BuildValue("II", instance.index, instance.generation)
               : vb_py_raise(&error);
}

static PyObject *move_instance(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    vb_instance instance;
    vb_span transform;
    vb_error error;
    if (!PyArg_ParseTuple(arguments, "O&(II)O&", vb_py_handle, &scene, &instance.index, &instance.generation,
                          vb_py_span, &transform))
        return NULL;
    return vb_py_done(vb_scene_move_instance(scene, instance, transform.data, &error), &error);
}

static PyObject *remove_instance(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    vb_instance instance;
    vb_error error;
    if (!PyArg_ParseTuple(arguments, "O&(II)", vb_py_handle, &scene, &instance.index, &instance.generation))
        return NULL;
    return vb_py_done(vb_scene_remove_instance(scene, instance, &error), &error);
}

static PyObject *add_light(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    vb_span light;
    vb_error error;
    if (!PyArg_ParseTuple(arguments, "O&O&", vb_py_handle, &scene, vb_py_span, &light))
        return NULL;
    return vb_py_index(vb_scene_add_light(scene, light.data, &error), &error);
}

// The map is the file, or else the image, which has no pixels for the built-in daylight.
static PyObject *set_environment(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    const char *path;
    vb_image map;
    float intensity, rotation;
    if (!PyArg_ParseTuple(arguments, "O&O&O&ff", vb_py_handle, &scene, vb_py_path, &path, vb_py_image, &map, &intensity,
                          &rotation))
        return NULL;
    vb_error error;
    bool ok;
    VB_PY_UNLOCKED(ok = (!path || vb_image_load(path, &map, &error)) &&
                        vb_scene_set_environment(scene, map.pixels ? &map : NULL, intensity, rotation, &error));
    if (path)
        vb_image_free(&map);
    return vb_py_done(ok, &error);
}

static PyObject *set_up(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    double up[3];
    vb_error error;
    if (!PyArg_ParseTuple(arguments, "O&(ddd)", vb_py_handle, &scene, &up[0], &up[1], &up[2]))
        return NULL;
    return vb_py_done(vb_scene_set_up(scene, up, &error), &error);
}

static PyObject *scene_exposure(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    return PyArg_ParseTuple(arguments, "O&", vb_py_handle, &scene) ? PyFloat_FromDouble(vb_scene_exposure(scene))
                                                                   : NULL;
}

static PyObject *set_time(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    double seconds;
    vb_error error;
    if (!PyArg_ParseTuple(arguments, "O&d", vb_py_handle, &scene, &seconds))
        return NULL;
    return vb_py_done(vb_scene_set_time(scene, seconds, &error), &error);
}

static PyObject *choose_animation(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    const char *name;
    vb_error error;
    if (!PyArg_ParseTuple(arguments, "O&s", vb_py_handle, &scene, &name))
        return NULL;
    return vb_py_done(vb_scene_choose_animation(scene, name, &error), &error);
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

static PyObject *label_pixels(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    vb_image ids;
    vb_span labels;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", vb_py_handle, &scene, vb_py_image, &ids, vb_py_span, &labels))
        return NULL;
    vb_error error;
    bool ok;
    VB_PY_UNLOCKED(ok = vb_label_pixels(scene, &ids, labels.data, &error));
    return vb_py_done(ok, &error);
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
    VB_PY_FUNCTION(scene_create),     VB_PY_FUNCTION(scene_load),
    VB_PY_FUNCTION(scene_info),       VB_PY_FUNCTION(add_image),
    VB_PY_FUNCTION(default_material), VB_PY_FUNCTION(add_material),
    VB_PY_FUNCTION(add_mesh),         VB_PY_FUNCTION(add_instance),
    VB_PY_FUNCTION(move_instance),    VB_PY_FUNCTION(remove_instance),
    VB_PY_FUNCTION(add_light),        VB_PY_FUNCTION(set_environment),
    VB_PY_FUNCTION(set_time),         VB_PY_FUNCTION(choose_animation),
    VB_PY_FUNCTION(set_labels),       VB_PY_FUNCTION(label_pixels),
    VB_PY_FUNCTION(draw_info),        VB_PY_FUNCTION(set_up),
    VB_PY_FUNCTION(scene_exposure),   {0},
};
