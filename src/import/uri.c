#include "import/uri.h"

#include "import/json.h"
#include "source/files.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// In place. Line breaks and padding are skipped.
static bool decode_base64(uint8_t *data, size_t *size, vb_error *error) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int8_t digits[256];
    memset(digits, -1, sizeof digits);
    for (int i = 0; i < 64; i++)
        digits[(uint8_t)alphabet[i]] = (int8_t)i;

    size_t written = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; i < *size; i++) {
        if (digits[data[i]] < 0) {
            if (data[i] == '=' || isspace(data[i]))
                continue;
            return vb_fail(error, VB_ERROR_FORMAT, "character %zu of its data URI's content is not base64", i + 1);
        }
        bits = bits << 6 | (uint8_t)digits[data[i]];
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            data[written++] = (uint8_t)(bits >> bit_count);
        }
    }
    *size = written;
    return true;
}

bool vb_uri_is_data(const char *uri) {
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
}

static bool read_data_uri(const char *uri, vb_bytes *bytes, vb_error *error) {
    static const char marker[] = ";base64";
    const char *comma = strchr(uri, ',');
    if (!comma)
        return vb_fail(error, VB_ERROR_FORMAT, "its data URI has no comma, and so no content");
    uint8_t *data = vb_alloc(strlen(comma), 1, error);
    if (!data)
        return false;
    *bytes = (vb_bytes){data, vb_decode_percents(comma + 1, (char *)data)};
    bool is_base64 =
        (size_t)(comma - uri) >= strlen(marker) && !strncasecmp(comma - strlen(marker), marker, strlen(marker));
    return !is_base64 || decode_base64(data, &bytes->size, error);
}

static bool read_file_uri(const vb_gltf *gltf, const char *uri, vb_bytes *bytes) {
    char path[PATH_MAX];
    return vb_find_file(gltf->source, uri, path, gltf->error) &&
           vb_read_found_file(gltf->source, uri, path, bytes, gltf->error);
}

bool vb_uri_read(const vb_gltf *gltf, const json_t *owner, vb_bytes *bytes) {
    *bytes = (vb_bytes){0};
    const char *uri = vb_json_string(gltf, owner, "uri");
    if (!vb_json_require(gltf, owner, "uri"))
        return false;
    if (vb_uri_is_data(uri) ? read_data_uri(uri, bytes, gltf->error) : read_file_uri(gltf, uri, bytes))
        return true;
    vb_bytes_free(bytes);
    return vb_gltf_blame(gltf, owner);
}
