// Checks that a PLY file holds what its header says.
#include "assimp/tidy.h"

#include "base/memory.h"
#include "import/gltf.h"
#include "source/files.h"

#include <ctype.h>
#include <string.h>

typedef struct property {
    size_t bytes, length_bytes; // the latter is 0 unless it is a list
} property;

typedef struct element {
    char name[32];
    uint64_t count;
    size_t first_property, property_count;
    bool has_list, has_corners;
    unsigned axes; // a bit for each of the properties x, y and z
} element;

typedef struct header {
    bool binary, big_endian;
    VB_ARRAY(element) elements;
    VB_ARRAY(property) properties;
} header;

// 0 if the word is not a type.
static size_t bytes_of_type(vb_bytes word) {
    static const char *const types[][6] = {{"char", "uchar", "int8", "uint8"},
                                           {"short", "ushort", "int16", "uint16"},
                                           {"int", "uint", "int32", "uint32", "float", "float32"},
                                           {"double", "float64", "double64"}};
    for (size_t row = 0; row < VB_COUNT_OF(types); row++)
        for (size_t i = 0; i < VB_COUNT_OF(*types) && types[row][i]; i++)
            if (vb_word_is(word, types[row][i]))
                return (size_t)1 << row;
    return 0;
}

static bool read_count(vb_bytes word, uint64_t *count) {
    *count = 0;
    for (size_t i = 0; i < word.size; i++) {
        if (!isdigit(word.data[i]) || *count > UINT32_MAX)
            return false;
        *count = *count * 10 + (word.data[i] - '0');
    }
    return word.size > 0;
}

static void note_property(element *kind, vb_bytes name, bool list) {
    kind->property_count++;
    kind->has_list |= list;
    kind->has_corners |= list && (vb_word_is(name, "vertex_indices") || vb_word_is(name, "vertex_index"));
    kind->axes |= vb_word_is(name, "x") | vb_word_is(name, "y") << 1 | vb_word_is(name, "z") << 2;
}

// `line` is what follows the keyword.
static bool read_declaration(header *parts, vb_bytes keyword, vb_bytes line, vb_error *error) {
    vb_bytes first = vb_take_word(&line);
    if (vb_word_is(keyword, "format")) {
        parts->big_endian = vb_word_is(first, "binary_big_endian");
        parts->binary = parts->big_endian || vb_word_is(first, "binary_little_endian");
    } else if (vb_bytes_start_with(keyword, "element")) {
        element entry = {.first_property = parts->properties.count};
        memcpy(entry.name, first.data, VB_MIN(first.size, sizeof entry.name - 1));
        return read_count(vb_take_word(&line), &entry.count)
                   ? vb_push(&parts->elements, error, entry)
                   : vb_fail(error, VB_ERROR_FORMAT, "an element is a name and a count, parted by plain spaces");
    } else if (vb_bytes_start_with(keyword, "property")) {
        bool list = vb_word_is(first, "list");
        property entry = {.length_bytes = list ? bytes_of_type(vb_take_word(&line)) : 0};
        entry.bytes = bytes_of_type(list ? vb_take_word(&line) : first);
        vb_bytes name = vb_take_word(&line);
        if (!parts->elements.count || !entry.bytes || (list && !entry.length_bytes) || !name.size)
            return vb_fail(error, VB_ERROR_FORMAT,
                           "a property is one of PLY's types and a name, parted by plain spaces");
        note_property(&parts->elements.items[parts->elements.count - 1], name, list);
        return vb_push(&parts->properties, error, entry);
    }
    return true;
}

static bool read_header(vb_lines *lines, header *parts, vb_error *error) {
    for (vb_bytes line; (line = vb_lines_next(lines)).size;) {
        vb_bytes rest = line, keyword = vb_take_word(&rest);
        bool last = vb_word_is(keyword, "end_header");
        if (!read_declaration(parts, keyword, rest, error))
            return vb_fail_in(error, "line %zu", lines->number);
        vb_lines_keep(lines, line);
        if (last)
            return true;
    }
    return vb_fail(error, VB_ERROR_FORMAT, "it has no end_header, so it is not PLY or is cut short");
}

static bool line_is_whole(const header *parts, const element *kind, vb_bytes line) {
    for (size_t i = 0; i < kind->property_count; i++) {
        uint64_t words = 1;
        if (parts->properties.items[kind->first_property + i].length_bytes && !read_count(vb_take_word(&line), &words))
            return false;
        for (; words; words--)
            if (!vb_word_is_number(vb_take_word(&line)))
                return false;
    }
    return true;
}

// Steps over one binary element. False if the file ends first.
static bool skip_element(const header *parts, const element *kind, vb_bytes *rest) {
    for (size_t i = 0; i < kind->property_count; i++) {
        property entry = parts->properties.items[kind->first_property + i];
        if (rest->size < entry.length_bytes)
            return false;
        uint64_t length = entry.length_bytes ? 0 : 1;
        for (size_t byte = 0; byte < entry.length_bytes; byte++)
            length = length << 8 | rest->data[parts->big_endian ? byte : entry.length_bytes - 1 - byte];
        uint64_t bytes = entry.length_bytes + length * entry.bytes;
        if (length > UINT32_MAX || bytes > rest->size)
            return false;
        *rest = (vb_bytes){rest->data + bytes, rest->size - bytes};
    }
    return true;
}

static bool check_elements(vb_lines *lines, const header *parts, const element *kind, vb_bytes *binary,
                           vb_error *error) {
    if (kind->count && !kind->property_count)
        return vb_fail(error, VB_ERROR_FORMAT, "the element %s has no properties", kind->name);
    for (uint64_t i = 0; i < kind->count; i++) {
        vb_bytes line = parts->binary ? (vb_bytes){0} : vb_lines_next(lines);
        if (parts->binary ? !skip_element(parts, kind, binary) : !line.size)
            return vb_fail(error, VB_ERROR_FORMAT, "it is cut short, at %s %zu of %zu", kind->name, (size_t)i + 1,
                           (size_t)kind->count);
        if (!line.size)
            continue;
        if (!line_is_whole(parts, kind, line))
            return vb_fail(error, VB_ERROR_FORMAT, "line %zu: a %s needs more numbers, like 0.5, than it has",
                           lines->number, kind->name);
        vb_lines_keep(lines, line);
    }
    return true;
}

// Assimp passes over a name that it does not know, and gives what is left.
static bool check_names(const vb_gltf *context, const header *parts) {
    const element *unread = NULL;
    bool has_faces = false;
    for (size_t i = 0; i < parts->elements.count; i++) {
        const element *kind = &parts->elements.items[i];
        if (!kind->count)
            continue;
        bool is_vertex = strcmp(kind->name, "vertex") == 0, is_strip = strcmp(kind->name, "tristrips") == 0;
        bool is_face = is_strip || strcmp(kind->name, "face") == 0;
        if (is_vertex && (kind->axes & 3) != 3)
            return vb_fail(context->error, VB_ERROR_FORMAT, "its vertices have no properties named x and y");
        if (is_face && !kind->has_corners)
            return vb_fail(context->error, VB_ERROR_FORMAT,
                           "its faces have no list named vertex_indices; give their list of corners that name");
        if (is_strip && kind->count > 1)
            return vb_fail(context->error, VB_ERROR_UNSUPPORTED,
                           "it has more than one list of triangle strips; save it with plain faces");
        has_faces |= is_face;
        if (!is_vertex && (kind->has_list || strcmp(kind->name, "edge") == 0))
            unread = kind;
    }
    if (unread && !has_faces)
        vb_log(context->callbacks, VB_LOG_WARNING,
               "%s: it has no element named face, and \"%s\" is left out, so it is drawn as points", context->path,
               unread->name);
    return true;
}

bool vb_tidy_ply(const vb_gltf *context, vb_bytes *file) {
    vb_error *error = context->error;
    vb_lines lines;
    if (!vb_lines_open(&lines, file, 0, error))
        return false;
    header parts = {0};
    bool ok = read_header(&lines, &parts, error);
    vb_bytes body = {lines.next, (size_t)(lines.end - lines.next)}, unread = body;
    for (size_t i = 0; ok && i < parts.elements.count; i++)
        ok = check_elements(&lines, &parts, &parts.elements.items[i], &unread, error);
    if (ok && parts.binary && body.size)
        vb_lines_keep(&lines, body);
    else if (ok && vb_words_are_numbers(vb_lines_next(&lines), 3))
        ok = vb_fail(error, VB_ERROR_FORMAT, "line %zu: it has more elements than its header counts", lines.number);
    ok = ok && check_names(context, &parts);
    vb_lines_close(&lines, file);
    free(parts.elements.items);
    free(parts.properties.items);
    return ok;
}
