#include "import/json.h"

#include <float.h>
#include <string.h>

static const json_t *member(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

// Every number is parsed as a real, so that 1.0 can be an index.
static const json_t *typed_member(const vb_gltf *gltf, const json_t *object, const char *key, json_type type) {
    static const char *const kinds[] = {[JSON_OBJECT] = "an object",
                                        [JSON_ARRAY] = "an array",
                                        [JSON_STRING] = "a string",
                                        [JSON_REAL] = "a number",
                                        [JSON_TRUE] = "true or false"};
    const json_t *value = member(object, key);
    if (!value || json_typeof(value) == type || (type == JSON_TRUE && json_is_false(value)))
        return value;
    vb_gltf_set_error(gltf, object, VB_ERROR_FORMAT, "\"%s\" must be %s", key, kinds[type]);
    return NULL;
}

const json_t *vb_json_object(const vb_gltf *gltf, const json_t *object, const char *key) {
    return typed_member(gltf, object, key, JSON_OBJECT);
}

const json_t *vb_json_array(const vb_gltf *gltf, const json_t *object, const char *key) {
    return typed_member(gltf, object, key, JSON_ARRAY);
}

const json_t *vb_json_objects(const vb_gltf *gltf, const json_t *object, const char *key) {
    const json_t *array = vb_json_array(gltf, object, key);
    bool ok = json_array_size(array) <= VB_MAX_SCENE_ITEMS ||
              vb_gltf_fail(gltf, array, VB_ERROR_LIMIT, "the limit is %d items", VB_MAX_SCENE_ITEMS);
    for (size_t i = 0; ok && i < json_array_size(array); i++)
        ok = json_is_object(json_array_get(array, i)) || vb_gltf_invalid(gltf, array, "item %zu must be an object", i);
    return ok ? array : NULL;
}

const json_t *vb_json_extension(const vb_gltf *gltf, const json_t *object, const char *name) {
    return vb_json_object(gltf, vb_json_object(gltf, object, "extensions"), name);
}

const char *vb_json_string(const vb_gltf *gltf, const json_t *object, const char *key) {
    return json_string_value(typed_member(gltf, object, key, JSON_STRING));
}

const char *vb_json_name(const json_t *object) {
    const char *name = json_string_value(member(object, "name"));
    return name && *name ? name : NULL;
}

bool vb_json_bool(const vb_gltf *gltf, const json_t *object, const char *key, bool fallback) {
    const json_t *value = typed_member(gltf, object, key, JSON_TRUE);
    return value ? json_is_true(value) : fallback;
}

double vb_json_number(const vb_gltf *gltf, const json_t *object, const char *key, double fallback) {
    const json_t *value = typed_member(gltf, object, key, JSON_REAL);
    return value ? json_real_value(value) : fallback;
}

static bool is_whole_below(double number, double end) {
    return number >= 0 && number < end && number == floor(number);
}

uint64_t vb_json_size(const vb_gltf *gltf, const json_t *object, const char *key, uint64_t fallback) {
    const json_t *value = typed_member(gltf, object, key, JSON_REAL);
    if (!value)
        return fallback;
    double number = json_real_value(value);
    if (is_whole_below(number, 0x1p40))
        return (uint64_t)number;
    vb_gltf_set_error(gltf, object, VB_ERROR_FORMAT, "\"%s\" is %.15g; it must be a whole number from 0 to 2^40", key,
                      number);
    return fallback;
}

size_t vb_json_choice(const vb_gltf *gltf, const json_t *object, const char *key, const char *const *choices) {
    const char *text = vb_json_string(gltf, object, key);
    if (!text)
        return 0;
    for (size_t i = 0; choices[i]; i++)
        if (strcmp(text, choices[i]) == 0)
            return i;
    vb_gltf_set_error(gltf, object, VB_ERROR_FORMAT, "\"%s\" has the unknown value \"%s\"", key, text);
    return 0;
}

bool vb_json_doubles(const vb_gltf *gltf, const json_t *object, const char *key, double *values, size_t count) {
    const json_t *value = typed_member(gltf, object, key, count == 1 ? JSON_REAL : JSON_ARRAY);
    if (!value)
        return false;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = count == 1 ? value : json_array_get(value, i);
        if (!json_is_real(item) || json_array_size(value) > count)
            return vb_gltf_invalid(gltf, object, "\"%s\" must be %zu numbers", key, count);
        values[i] = json_real_value(item);
    }
    return true;
}

bool vb_json_floats(const vb_gltf *gltf, const json_t *object, const char *key, float *values, size_t count) {
    double numbers[4];
    bool given = vb_json_doubles(gltf, object, key, numbers, count);
    for (size_t i = 0; given && i < count; i++)
        values[i] = (float)fmin(fmax(numbers[i], -FLT_MAX), FLT_MAX);
    return given;
}

uint32_t vb_json_index(const vb_gltf *gltf, const json_t *object, const char *key, const json_t *list) {
    const json_t *value = typed_member(gltf, object, key, JSON_REAL);
    if (!value)
        return VB_NONE;
    if (is_whole_below(json_real_value(value), (double)json_array_size(list)))
        return (uint32_t)json_real_value(value);
    vb_gltf_set_error(gltf, object, VB_ERROR_FORMAT, "\"%s\" is %.15g, which is out of range: the file has %zu", key,
                      json_real_value(value), json_array_size(list));
    return VB_NONE;
}

uint32_t vb_json_index_at(const vb_gltf *gltf, const json_t *array, size_t item, const json_t *list) {
    const json_t *value = json_array_get(array, item);
    if (json_is_real(value) && is_whole_below(json_real_value(value), (double)json_array_size(list)))
        return (uint32_t)json_real_value(value);
    vb_gltf_set_error(gltf, array, VB_ERROR_FORMAT, "item %zu is out of range: it must be an index below %zu", item,
                      json_array_size(list));
    return VB_NONE;
}

const json_t *vb_json_follow(const vb_gltf *gltf, const json_t *object, const char *key, const json_t *list) {
    return json_array_get(list, vb_json_index(gltf, object, key, list));
}

bool vb_json_require(const vb_gltf *gltf, const json_t *object, const char *key) {
    return member(object, key) ? vb_gltf_ok(gltf) : vb_gltf_invalid(gltf, object, "\"%s\" is missing", key);
}
