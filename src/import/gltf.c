// Errors that name their place in the JSON, warnings, and the memory budget.
#include "import/gltf.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { PATH_SIZE = 256 };

// Puts ".key" before the path, or "[index]" if there is no key.
static bool prepend_step(char path[PATH_SIZE], const char *key, size_t index) {
    char longer[2 * PATH_SIZE];
    if (key)
        (void)snprintf(longer, sizeof longer, ".%.64s%s", key, path);
    else
        (void)snprintf(longer, sizeof longer, "[%zu]%s", index, path);
    (void)snprintf(path, PATH_SIZE, "%.*s", PATH_SIZE - 1, longer);
    return true;
}

// Searching after a failure spares every read from keeping track of where it is. The parser bounds the depth.
static bool find_path(json_t *from, const json_t *place, char path[PATH_SIZE]) {
    if (from == place)
        return true;
    for (size_t i = 0; i < json_array_size(from); i++)
        if (find_path(json_array_get(from, i), place, path))
            return prepend_step(path, NULL, i);
    for (void *member = json_object_iter(from); member; member = json_object_iter_next(from, member))
        if (find_path(json_object_iter_value(member), place, path))
            return prepend_step(path, json_object_iter_key(member), 0);
    return false;
}

void vb_gltf_set_place(const vb_gltf *gltf, const json_t *place) {
    char path[PATH_SIZE] = "";
    if (place && find_path(gltf->json, place, path) && *path)
        vb_error_prefix(gltf->error, "%s", path + 1);
    if (gltf->error->status == VB_ERROR_ARGUMENT) // the argument came from the file
        gltf->error->status = VB_ERROR_FORMAT;
}

void vb_gltf_set_error(const vb_gltf *gltf, const json_t *place, vb_status status, const char *format, ...) {
    if (!vb_gltf_ok(gltf))
        return;
    char cause[sizeof gltf->error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    vb_error_set(gltf->error, status, "%s", cause);
    vb_gltf_set_place(gltf, place);
}

void vb_gltf_warn(const vb_gltf *gltf, vb_gltf_warning warning) {
    static const char *const messages[] = {
        [VB_WARN_CHANNEL_TARGETS] = "animation channels are left out whose target does not exist or cannot be animated",
        [VB_WARN_CHANNEL_KEYS] =
            "animation channels whose keys are out of order, not finite or wrongly counted are left out",
        [VB_WARN_UV_SETS] = "a material uses more than two UV sets; the textures on the others are left out",
    };
    vb_source_warn(gltf->source, "%s", messages[warning]);
}

bool vb_gltf_claim_memory(const vb_gltf *gltf, const json_t *place, uint64_t bytes) {
    vb_error refusal;
    return vb_source_claim(gltf->source, bytes, &refusal) ||
           vb_gltf_fail(gltf, place, refusal.status, "%s", refusal.message);
}
