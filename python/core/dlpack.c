// Arrays on the GPU, and DLPack's capsules in both directions.
#include "glue.h"

#include <dlpack/dlpack.h>
#include <stdlib.h>

enum { MAX_AXES = 64, MAX_PIECES = 3 };

static const char LEGACY[] = "dltensor", VERSIONED[] = "dltensor_versioned";

static void release_array(void *array) {
    vb_array_release(array);
}

static PyObject *own_array(vb_array *array, const vb_error *error) {
    return vb_py_own(array, release_array, NULL, error);
}

// A converter for "O&".
static int address_of(PyObject *object, void *pointer) {
    *(void **)pointer = PyLong_AsVoidPtr(object);
    return !PyErr_Occurred();
}

// ---- Lending. A consumer may delete a tensor on any thread, so that needs nothing of Python's.

typedef struct {
    DLManagedTensor legacy;
    DLManagedTensorVersioned versioned;
    vb_array *array;
    int64_t shape[MAX_AXES], strides[MAX_AXES];
} loan;

static void end_loan(loan *lent) {
    if (Py_IsInitialized()) // or else the drivers may be gone
        vb_array_release(lent->array);
    free(lent);
}

static void delete_legacy(DLManagedTensor *tensor) {
    end_loan(tensor->manager_ctx);
}

static void delete_versioned(DLManagedTensorVersioned *tensor) {
    end_loan(tensor->manager_ctx);
}

// A consumer renames the capsule as it takes the tensor.
static void delete_untaken(PyObject *capsule) {
    if (PyCapsule_IsValid(capsule, LEGACY))
        delete_legacy(PyCapsule_GetPointer(capsule, LEGACY));
    else if (PyCapsule_IsValid(capsule, VERSIONED))
        delete_versioned(PyCapsule_GetPointer(capsule, VERSIONED));
}

static PyObject *array_lend(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_array *array;
    PyObject *shape;
    DLTensor tensor = {.device.device_type = kDLCUDA, .dtype.lanes = 1};
    int versioned;
    if (!PyArg_ParseTuple(arguments, "O&O!(bb)ip", vb_py_handle, &array, &PyTuple_Type, &shape, &tensor.dtype.code,
                          &tensor.dtype.bits, &tensor.device.device_id, &versioned))
        return NULL;
    if (PyTuple_Size(shape) > MAX_AXES)
        return PyErr_Format(PyExc_BufferError, "an array may have up to %d axes", MAX_AXES);
    loan *lent = malloc(sizeof *lent);
    if (!lent)
        return PyErr_NoMemory();
    tensor.data = vb_cuda_address(array);
    tensor.ndim = (int32_t)PyTuple_Size(shape);
    tensor.shape = lent->shape;
    tensor.strides = lent->strides;
    for (int64_t axis = tensor.ndim, stride = 1; axis-- > 0; stride *= lent->shape[axis]) {
        lent->shape[axis] = PyLong_AsLongLong(PyTuple_GetItem(shape, axis));
        lent->strides[axis] = stride;
    }
    lent->array = vb_array_hold(array);
    lent->legacy = (DLManagedTensor){tensor, lent, delete_legacy};
    lent->versioned = (DLManagedTensorVersioned){{1, 0}, lent, delete_versioned, 0, tensor};
    PyObject *capsule = versioned ? PyCapsule_New(&lent->versioned, VERSIONED, delete_untaken)
                                  : PyCapsule_New(&lent->legacy, LEGACY, delete_untaken);
    if (!capsule)
        end_loan(lent);
    return capsule;
}

// ---- Borrowing. The capsule is not taken, so the tensor lasts as long as it does.

// Each goes by way of bytes, where it wraps: CuPy divides a negative stride in bytes as if it had no sign.
static PyObject *tuple_of(const int64_t *numbers, int32_t count, uint64_t unit) {
    PyObject *tuple = numbers || !count ? PyTuple_New(count) : Py_NewRef(Py_None);
    for (int32_t i = 0; tuple && numbers && i < count; i++) {
        PyObject *number = PyLong_FromLongLong((int64_t)((uint64_t)numbers[i] * unit) / (int64_t)unit);
        if (!number || PyTuple_SetItem(tuple, i, number) != 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

// (address, (code, bits, lanes), shape, strides or None, writeable)
static PyObject *describe_tensor(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule;
    if (!PyArg_ParseTuple(arguments, "O", &capsule))
        return NULL;
    const DLManagedTensorVersioned *versioned =
        PyCapsule_IsValid(capsule, VERSIONED) ? PyCapsule_GetPointer(capsule, VERSIONED) : NULL;
    if (versioned ? versioned->version.major != DLPACK_MAJOR_VERSION : !PyCapsule_IsValid(capsule, LEGACY))
        return PyErr_Format(PyExc_BufferError, "__dlpack__ did not give a tensor of DLPack 0 or 1");
    const DLTensor *tensor =
        versioned ? &versioned->dl_tensor : &((DLManagedTensor *)PyCapsule_GetPointer(capsule, LEGACY))->dl_tensor;
    bool writeable =
        !versioned || !(versioned->flags & (DLPACK_FLAG_BITMASK_READ_ONLY | DLPACK_FLAG_BITMASK_IS_COPIED));
    return Py_BuildValue("K(iii)NNN", (unsigned long long)(uintptr_t)tensor->data + tensor->byte_offset,
                         tensor->dtype.code, tensor->dtype.bits, tensor->dtype.lanes,
                         tuple_of(tensor->shape, tensor->ndim, 1),
                         tuple_of(tensor->strides, tensor->ndim, tensor->dtype.bits < 8 ? 1 : tensor->dtype.bits / 8),
                         PyBool_FromLong(writeable));
}

// ---- CUDA

static PyObject *cuda_ordinal(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_device *device;
    if (!PyArg_ParseTuple(arguments, "O&", vb_py_handle, &device))
        return NULL;
    vb_error error;
    int ordinal;
    VB_PY_UNLOCKED(ordinal = vb_cuda_ordinal(device, &error));
    return vb_py_index((uint32_t)ordinal, &error);
}

// A handle or None for each output, from its size.
static PyObject *cuda_arrays(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_device *device;
    PyObject *given;
    if (!PyArg_ParseTuple(arguments, "O&O!", vb_py_handle, &device, &PyTuple_Type, &given))
        return NULL;
    size_t sizes[VB_OUTPUT_COUNT] = {0};
    for (Py_ssize_t i = 0; i < VB_OUTPUT_COUNT && i < PyTuple_Size(given); i++)
        if ((sizes[i] = PyLong_AsSize_t(PyTuple_GetItem(given, i))) == SIZE_MAX && PyErr_Occurred())
            return NULL;
    vb_error error;
    vb_array *arrays[VB_OUTPUT_COUNT];
    bool ok;
    VB_PY_UNLOCKED(ok = vb_cuda_arrays(device, sizes, VB_OUTPUT_COUNT, arrays, &error));
    if (!ok)
        return vb_py_raise(&error);
    PyObject *handles = PyTuple_New(VB_OUTPUT_COUNT);
    for (Py_ssize_t i = 0; i < VB_OUTPUT_COUNT; i++) {
        PyObject *handle = arrays[i] ? own_array(arrays[i], &error) : Py_NewRef(Py_None);
        if (handle && handles) {
            PyTuple_SetItem(handles, i, handle);
        } else {
            Py_XDECREF(handle);
            Py_CLEAR(handles);
        }
    }
    return handles;
}

static PyObject *cuda_wait(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_array *array;
    void *stream;
    if (!PyArg_ParseTuple(arguments, "O&O&", vb_py_handle, &array, address_of, &stream))
        return NULL;
    vb_error error;
    bool ok;
    VB_PY_UNLOCKED(ok = vb_cuda_wait(array, stream, &error));
    return vb_py_done(ok, &error);
}

// From a tuple of (address, bytes, offset).
static PyObject *cuda_copy_in(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_device *device;
    PyObject *given;
    if (!PyArg_ParseTuple(arguments, "O&O!", vb_py_handle, &device, &PyTuple_Type, &given))
        return NULL;
    vb_cuda_piece pieces[MAX_PIECES];
    uint32_t count = 0;
    for (; count < MAX_PIECES && count < PyTuple_Size(given); count++)
        if (!PyArg_ParseTuple(PyTuple_GetItem(given, count), "O&nn", address_of, &pieces[count].address,
                              &pieces[count].bytes, &pieces[count].offset))
            return NULL;
    vb_error error;
    vb_array *array;
    VB_PY_UNLOCKED(array = vb_cuda_copy_in(device, pieces, count, &error));
    return own_array(array, &error);
}

static PyObject *cuda_copy_out(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_array *array;
    void *address;
    if (!PyArg_ParseTuple(arguments, "O&O&", vb_py_handle, &array, address_of, &address))
        return NULL;
    vb_error error;
    bool ok;
    VB_PY_UNLOCKED(ok = vb_cuda_copy_out(array, address, &error));
    return vb_py_done(ok, &error);
}

static PyObject *cuda_read(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int ordinal;
    void *address;
    vb_span room;
    if (!PyArg_ParseTuple(arguments, "iO&O&", &ordinal, address_of, &address, vb_py_span, &room))
        return NULL;
    vb_error error;
    bool ok;
    VB_PY_UNLOCKED(ok = vb_cuda_read(ordinal, address, room.size, room.data, &error));
    return vb_py_done(ok, &error);
}

// ---- Poses

// A converter for "O&", from (type, offset, three steps, row step, column step).
static int strided_of(PyObject *object, void *strided) {
    vb_strided *field = strided;
    return PyArg_ParseTuple(object, "IKiiiii", &field->type, &field->offset, &field->steps[0], &field->steps[1],
                            &field->steps[2], &field->row_step, &field->column_step);
}

static PyObject *feed_instances(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    vb_span instances;
    vb_array_poses poses;
    if (!PyArg_ParseTuple(arguments, "O&O&O&(II)(O&O&O&)I", vb_py_handle, &scene, vb_py_span, &instances, vb_py_handle,
                          &poses.array, &poses.lengths[0], &poses.lengths[1], strided_of, &poses.positions, strided_of,
                          &poses.rotations, strided_of, &poses.scales, &poses.form))
        return NULL;
    vb_error error;
    uint32_t count = (uint32_t)(instances.size / sizeof(vb_instance));
    bool ok;
    VB_PY_UNLOCKED(ok = vb_scene_feed_instances(scene, instances.data, count, &poses, &error));
    return vb_py_done(ok, &error);
}

static PyObject *fetch_poses(PyObject *Py_UNUSED(module), PyObject *arguments) {
    vb_scene *scene;
    if (!PyArg_ParseTuple(arguments, "O&", vb_py_handle, &scene))
        return NULL;
    vb_error error;
    bool ok;
    VB_PY_UNLOCKED(ok = vb_scene_fetch_poses(scene, &error));
    return vb_py_done(ok, &error);
}

PyMethodDef vb_py_dlpack_functions[] = {
    VB_PY_FUNCTION(array_lend),
    VB_PY_FUNCTION(describe_tensor),
    VB_PY_FUNCTION(cuda_ordinal),
    VB_PY_FUNCTION(cuda_arrays),
    VB_PY_FUNCTION(cuda_wait),
    VB_PY_FUNCTION(cuda_copy_in),
    VB_PY_FUNCTION(cuda_copy_out),
    VB_PY_FUNCTION(cuda_read),
    VB_PY_FUNCTION(feed_instances),
    VB_PY_FUNCTION(fetch_poses),
    {0},
};
