// Arrays that stay on the device: outputs that other APIs read there, and poses that they write there.
#ifndef VISBUF_DEVICE_ARRAYS_H
#define VISBUF_DEVICE_ARRAYS_H

#include "render.h"

// ---- Arrays

// Device memory, with a timeline semaphore by which its users take turns. It lasts until its last holder releases it,
// even past its device, unless that was adopted. Any thread may hold and release it.
typedef struct vb_array vb_array;

VB_API vb_array *vb_array_create(vb_device *device, size_t bytes, vb_error *error);
VB_API vb_array *vb_array_hold(vb_array *array);
// The last release waits for every turn to end.
VB_API void vb_array_release(vb_array *array);

// The value that the semaphore reaches when every turn that has been taken is over. A reader waits for it.
VB_API uint64_t vb_array_ready(const vb_array *array);
// Returns a value that the caller must signal, after it has waited for the one before and used the array.
VB_API uint64_t vb_array_take_turn(vb_array *array);

// Each waits until the array is ready, and copies all of it.
VB_API bool vb_array_read(vb_array *array, void *bytes, vb_error *error);
VB_API bool vb_array_write(vb_array *array, const void *bytes, vb_error *error);

// Opaque file descriptors. Importing one consumes it; otherwise the caller closes it.
typedef struct vb_exported_array {
    int memory;               // a dedicated allocation, which the array starts
    int semaphore;            // -1 if the driver exports only memory
    uint64_t allocated_bytes; // the size to import, which may be more than the array's
    uint8_t device_uuid[16];
} vb_exported_array;

// Not for an adopted device, whose host has vb_array_in_vulkan.
VB_API bool vb_array_export(const vb_array *array, vb_exported_array *exported, vb_error *error);

// ---- Poses

typedef enum vb_precision { VB_NO_NUMBERS, VB_FLOATS, VB_DOUBLES } vb_precision;

// Where a vector or a matrix for each instance lies in an array. Steps count numbers, and may be 0 or negative.
typedef struct vb_strided {
    vb_precision type;
    uint64_t offset;  // in bytes, of the first instance's first number
    int32_t steps[3]; // from one instance to the next along each axis, fastest first
    int32_t row_step; // or from one part of a vector to the next
    int32_t column_step;
} vb_strided;

typedef enum vb_rotation_form {
    VB_ROTATION_MATRIX, // any 3 x 3
    VB_ROTATION_IN_4X4, // unless its last row is 0, 0, 0, 1, as a transposed one's is not, it counts as not finite
    VB_ROTATION_XYZW,   // quaternions have any length but zero
    VB_ROTATION_WXYZ,
} vb_rotation_form;

// What has no numbers is the identity.
typedef struct vb_array_poses {
    vb_array *array;
    uint32_t lengths[2]; // of the two fastest axes of the instances; 0 is endless
    vb_strided positions, rotations, scales;
    vb_rotation_form form;
} vb_array_poses;

// For matrices of floats, one after another, each of 3 or 4 rows of 4.
VB_API vb_array_poses vb_matrices_in(vb_array *array, uint32_t rows);

// Poses the instances from the array, as it is once the turns taken so far are over. The scene holds the array and its
// frames read it, so leave it alone until they have finished and the instances have other poses. The instances of an
// earlier call, in the same order, cost only a comparison. A pose that is not finite hides its instance, and is counted
// as "poses_not_finite".
//
// The host does not know where such an instance is until it is moved there, or fetched. Until then its transform and
// the scene's bounds read as NaN, there are no seen bounds, a default camera leaves it out, and exporting fails.
VB_API bool vb_scene_feed_instances(vb_scene *scene, const vb_instance *instances, uint32_t count,
                                    const vb_array_poses *poses, vb_error *error);
// Waits for all such poses, and brings them to the host.
VB_API bool vb_scene_fetch_poses(vb_scene *scene, vb_error *error);

// ---- CUDA. Its driver is loaded when first needed. All of this uses a GPU's primary context and its legacy default
// stream, and only vb_cuda_read waits on the host. A stream is a CUstream or a cudaStream_t.

// CUDA's number for the device. -1 means failure: CUDA cannot share memory with it.
VB_API int vb_cuda_ordinal(vb_device *device, vb_error *error);

// Arrays that CUDA can address; none where the size is 0. Released ones are used again, so they become ready only when
// the work that every stream has now is done. A holder can therefore release one that its queued kernels still read.
VB_API bool vb_cuda_arrays(vb_device *device, const size_t *sizes, uint32_t count, vb_array **arrays, vb_error *error);
// NULL for any other array.
VB_API void *vb_cuda_address(const vb_array *array);
// The stream waits until the array is ready.
VB_API bool vb_cuda_wait(const vb_array *array, void *stream, vb_error *error);

typedef struct vb_cuda_piece {
    const void *address; // on the GPU, or in pageable host memory
    size_t bytes, offset;
} vb_cuda_piece;

// These two copy after the work that every stream has now, and before any that it is given later.
VB_API vb_array *vb_cuda_copy_in(vb_device *device, const vb_cuda_piece *pieces, uint32_t count, vb_error *error);
VB_API bool vb_cuda_copy_out(vb_array *array, void *address, vb_error *error);
// Copies any of that GPU's memory to the host, after the work that every stream has now.
VB_API bool vb_cuda_read(int ordinal, const void *address, size_t size, void *bytes, vb_error *error);

#endif
