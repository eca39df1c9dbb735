// Binary FBX. A record gives where it ends, and how many values it has in how many bytes. One of zeros ends a list.
#include "fbx/records.h"

typedef struct parser {
    vb_fbx_records *records;
    const char *start;
    size_t word_bytes;
} parser;

static bool refuse(const parser *from, const char *at) {
    return vb_malformed(from->records->job, "it is cut short or damaged, at byte %td", at - from->start);
}

static bool take_bytes(vb_text *rest, uint64_t size, vb_text *bytes) {
    if (size > (uint64_t)(rest->end - rest->at))
        return false;
    *bytes = (vb_text){rest->at, rest->at + size};
    rest->at += size;
    return true;
}

static bool take_word(const parser *from, vb_text *rest, size_t size, uint64_t *word) {
    vb_text bytes;
    bool big = from->records->is_big_endian;
    if (!take_bytes(rest, size, &bytes))
        return false;
    *word = size == 1 ? (uint8_t)*bytes.at : size == 4 ? vb_load32(bytes.at, big) : vb_load64(bytes.at, big);
    return true;
}

// An array has the same letter, in lower case.
static vb_number_type type_of(uint64_t letter) {
    static const struct {
        uint8_t letter;
        vb_number_type type;
    } types[] = {{'L', VB_AS_INT64}, {'D', VB_AS_FLOAT64}, {'I', VB_AS_INT32}, {'F', VB_AS_FLOAT32},
                 {'Y', VB_AS_INT16}, {'B', VB_AS_UINT8},   {'C', VB_AS_UINT8}, {'Z', VB_AS_UINT8}};
    for (size_t i = 0; i < VB_COUNT_OF(types); i++)
        if (types[i].letter == (letter & ~0x20u))
            return types[i].type;
    return VB_NO_NUMBER;
}

static bool take_array(const parser *from, vb_text *rest, vb_fbx_value *value) {
    uint64_t count, encoding, size;
    if (!take_word(from, rest, 4, &count) || !take_word(from, rest, 4, &encoding) || !take_word(from, rest, 4, &size))
        return false;
    value->kind = encoding ? VB_FBX_DEFLATED : VB_FBX_ARRAY;
    value->integer = (int64_t)count;
    return take_bytes(rest, size, &value->bytes);
}

static bool take_value(const parser *from, vb_text *rest, vb_fbx_value *value) {
    uint64_t letter, size;
    if (!take_word(from, rest, 1, &letter))
        return false;
    *value = (vb_fbx_value){VB_FBX_STRING, .type = type_of(letter)};
    if (letter == 'S' || letter == 'R')
        return take_word(from, rest, 4, &size) && take_bytes(rest, size, &value->bytes);
    if (value->type == VB_NO_NUMBER)
        return false;
    if (letter >= 'a')
        return take_array(from, rest, value);
    if (!take_bytes(rest, vb_number_size(value->type), &value->bytes))
        return false;
    bool big = from->records->is_big_endian;
    value->kind = VB_FBX_NUMBER;
    value->number = vb_load_number(value->bytes.at, value->type, big);
    value->integer = value->type == VB_AS_INT64     ? (int64_t)vb_load64(value->bytes.at, big)
                     : fabs(value->number) < 0x1p63 ? (int64_t)value->number
                                                    : 0;
    return true;
}

static bool parse_list(const parser *from, vb_text rest, size_t depth) {
    enum { DEEPEST = 64 };
    vb_fbx_records *records = from->records;
    if (depth > DEEPEST)
        return vb_fail(records->job->error, VB_ERROR_LIMIT, "its records are nested more than %d deep", DEEPEST);
    while (depth == 0 || !vb_is_empty(rest)) {
        const char *at = rest.at;
        uint64_t end, value_count, value_bytes, name_bytes;
        vb_text name, values, children;
        if (!take_word(from, &rest, from->word_bytes, &end) ||
            !take_word(from, &rest, from->word_bytes, &value_count) ||
            !take_word(from, &rest, from->word_bytes, &value_bytes) || !take_word(from, &rest, 1, &name_bytes))
            return refuse(from, at);
        if (!end)
            return true;
        size_t index = records->all.count;
        if (!take_bytes(&rest, name_bytes, &name) || !take_bytes(&rest, value_bytes, &values) ||
            !take_bytes(&rest, end - (uint64_t)(rest.at - from->start), &children))
            return refuse(from, at);
        if (!vb_fbx_begin_record(records, name))
            return false;
        for (vb_fbx_value value; value_count; value_count--)
            if (!(take_value(from, &values, &value) ? vb_fbx_add_value(records, value) : refuse(from, at)))
                return false;
        if (!parse_list(from, children, depth + 1))
            return false;
        vb_fbx_end_record(records, index);
    }
    return true;
}

bool vb_fbx_parse_binary(vb_fbx_records *records) {
    enum { BYTE_ORDER_AT = 22, VERSION_AT = 23, HEADER_BYTES = 27, FIRST_WIDE_VERSION = 7500 };
    vb_bytes file = records->job->file;
    parser from = {.records = records, .start = (const char *)file.data};
    if (file.size < HEADER_BYTES)
        return refuse(&from, from.start + file.size);
    records->is_big_endian = file.data[BYTE_ORDER_AT];
    records->version = vb_load32(from.start + VERSION_AT, records->is_big_endian);
    from.word_bytes = records->version >= FIRST_WIDE_VERSION ? 8 : 4;
    return vb_fbx_check_version(records) &&
           parse_list(&from, (vb_text){from.start + HEADER_BYTES, from.start + file.size}, 0);
}
