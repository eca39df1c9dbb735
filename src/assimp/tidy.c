#include "assimp/tidy.h"

#include "base/memory.h"
#include "import/gltf.h"
#include "source/files.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

bool vb_lines_open(vb_lines *lines, vb_bytes *file, size_t room, vb_error *error) {
    static const char mark[] = "\xEF\xBB\xBF";
    size_t skipped = vb_bytes_start_with(*file, mark) ? strlen(mark) : 0, size = file->size - skipped;
    room++; // for a last line feed, without which Assimp reads on into an earlier line
    uint8_t *data = vb_alloc(room + size, 1, error);
    if (!data)
        return false;
    memcpy(data + room, file->data + skipped, size);
    vb_bytes_free(file);
    *file = (vb_bytes){data, room + size};
    *lines = (vb_lines){.next = data + room, .end = data + room + size, .kept_end = data};
    lines->ending = memchr(lines->next, '\n', size) ? '\n' : '\r';
    return true;
}

void vb_lines_close(const vb_lines *lines, vb_bytes *file) {
    file->size = (size_t)(lines->kept_end - file->data);
}

vb_bytes vb_lines_next(vb_lines *lines) {
    while (lines->next < lines->end && *lines->next <= ' ')
        lines->number += *lines->next++ == lines->ending;
    if (lines->next >= lines->end)
        return (vb_bytes){lines->end, 0};
    const uint8_t *start = lines->next, *feed = memchr(start, lines->ending, (size_t)(lines->end - start));
    const uint8_t *stop = feed ? feed : lines->end;
    lines->next = feed ? feed + 1 : lines->end;
    lines->number++;
    while (stop > start && stop[-1] <= ' ')
        stop--;
    return (vb_bytes){start, (size_t)(stop - start)};
}

void vb_lines_keep(vb_lines *lines, vb_bytes line) {
    memmove(lines->kept_end, line.data, line.size);
    lines->kept_end += line.size;
    *lines->kept_end++ = '\n';
}

vb_bytes vb_text_if_it_fits(const char *text, size_t room, vb_bytes otherwise) {
    return strlen(text) <= room ? (vb_bytes){(const uint8_t *)text, strlen(text)} : otherwise;
}

vb_bytes vb_take_word(vb_bytes *line) {
    const uint8_t *start = line->data, *end = start + line->size;
    while (start < end && *start <= ' ')
        start++;
    const uint8_t *stop = start;
    while (stop < end && *stop > ' ')
        stop++;
    *line = (vb_bytes){stop, (size_t)(end - stop)};
    return (vb_bytes){start, (size_t)(stop - start)};
}

bool vb_word_is(vb_bytes word, const char *text) {
    return word.size == strlen(text) && vb_bytes_start_with(word, text);
}

static const uint8_t *after_one_of(const uint8_t *c, const uint8_t *end, const char pair[2]) {
    return c + (c < end && (*c == (uint8_t)pair[0] || *c == (uint8_t)pair[1]));
}

static const uint8_t *after_digits(const uint8_t *c, const uint8_t *end) {
    while (c < end && isdigit(*c))
        c++;
    return c;
}

// strtod would follow the host's locale.
bool vb_word_is_number(vb_bytes word) {
    const uint8_t *end = word.data + word.size, *start = after_one_of(word.data, end, "+-");
    if (end - start >= 3 && !isdigit(*start) &&
        (!strncasecmp((const char *)start, "nan", 3) || !strncasecmp((const char *)start, "inf", 3)))
        return true;
    const uint8_t *point = after_digits(start, end), *fraction = after_one_of(point, end, ".,");
    const uint8_t *c = after_digits(fraction, end), *exponent = after_one_of(c, end, "eE");
    bool has_digits = point > start || c > fraction;
    if (exponent > c)
        c = after_digits(after_one_of(exponent, end, "+-"), end);
    return has_digits && after_one_of(c, end, ",,") == end;
}

bool vb_words_are_numbers(vb_bytes line, size_t count) {
    while (count && vb_word_is_number(vb_take_word(&line)))
        count--;
    return count == 0;
}

// ---- STL

// Assimp would drop a fourth corner, and take a missing one from the next facet.
static bool count_corners(vb_bytes words, size_t *corners) {
    for (vb_bytes word; (word = vb_take_word(&words)).size;) {
        bool closes = vb_bytes_start_with(word, "end");
        if (closes && *corners != 0 && *corners != 3)
            return false;
        *corners = closes ? 0 : *corners + vb_word_is(word, "vertex");
    }
    return true;
}

static bool tidy_text_stl(vb_bytes *file, vb_error *error) {
    vb_lines lines;
    if (!vb_lines_open(&lines, file, 0, error))
        return false;
    bool begun = false, ended = false;
    size_t corners = 0;
    for (vb_bytes line; (line = vb_lines_next(&lines)).size; begun = true) {
        vb_bytes rest = line, keyword = vb_take_word(&rest);
        // Fortran programs write in capitals. A name keeps its case.
        size_t lowered = !begun || vb_word_is(keyword, "solid") ? keyword.size : line.size;
        for (uint8_t *c = (uint8_t *)line.data; c < line.data + lowered; c++)
            *c = (uint8_t)tolower(*c);
        if (!begun && !vb_bytes_start_with(keyword, "solid"))
            return vb_fail(error, VB_ERROR_FORMAT, "it is not binary STL, nor text that starts with \"solid\"");
        if (vb_word_is(keyword, "vertex") && !vb_words_are_numbers(rest, 3))
            return vb_fail(error, VB_ERROR_FORMAT, "line %zu: a vertex is x y z, with numbers like 0.5", lines.number);
        bool has_name = vb_bytes_start_with(keyword, "solid") || vb_bytes_start_with(keyword, "endsolid");
        if (!count_corners(has_name ? keyword : line, &corners))
            return vb_fail(error, VB_ERROR_FORMAT, "line %zu: a facet must have three vertices", lines.number);
        for (vb_bytes words = line, word; (word = vb_take_word(&words)).size;)
            ended = vb_bytes_start_with(word, "endsolid") || vb_word_is(word, "end") ||
                    (ended && !vb_word_is(word, "facet"));
        // The normals are not used, and those of degenerate faces are often NaN in a spelling that Assimp refuses.
        if (vb_word_is(keyword, "facet") && vb_word_is(vb_take_word(&rest), "normal") &&
            (memchr(rest.data, '#', rest.size) || memchr(rest.data, '(', rest.size)))
            line = vb_text_if_it_fits("facet normal 0 0 0", line.size, line);
        vb_lines_keep(&lines, line);
    }
    vb_lines_close(&lines, file);
    return ended || vb_fail(error, VB_ERROR_FORMAT, "it has no endsolid, so it is cut short");
}

bool vb_tidy_stl(vb_bytes *file, vb_error *error) {
    enum { TITLE_BYTES = 80, HEADER_BYTES = 84, FACET_BYTES = 50 };
    if (file->size < HEADER_BYTES || !memchr(file->data + TITLE_BYTES, 0, VB_MIN(file->size - TITLE_BYTES, 200)))
        return tidy_text_stl(file, error);
    uint32_t count;
    memcpy(&count, file->data + TITLE_BYTES, sizeof count);
    size_t held = (file->size - HEADER_BYTES) / FACET_BYTES;
    if (held != count)
        return vb_fail(error, VB_ERROR_FORMAT, "its header counts %u triangles, and it holds %zu", count, held);
    file->size = HEADER_BYTES + held * FACET_BYTES; // some writers pad
    return true;
}
