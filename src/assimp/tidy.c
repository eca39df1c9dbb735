#include "assimp/tidy.h"

#include "import/uri.h"

#include <string.h>

vb_bytes vb_without_byte_order_mark(vb_bytes text) {
    static const char mark[] = "\xEF\xBB\xBF";
    size_t length = vb_bytes_start_with(text, mark) ? strlen(mark) : 0;
    return (vb_bytes){text.data + length, text.size - length};
}

vb_lines vb_lines_of(vb_bytes file) {
    return (vb_lines){
        .next = vb_without_byte_order_mark(file).data, .end = file.data + file.size, .kept_end = (uint8_t *)file.data};
}

vb_bytes vb_lines_next(vb_lines *lines) {
    while (lines->next < lines->end && *lines->next <= ' ')
        lines->number += *lines->next++ == '\n';
    const uint8_t *start = lines->next, *feed = memchr(start, '\n', (size_t)(lines->end - start));
    lines->next = feed ? feed + 1 : lines->end;
    lines->number++;
    return (vb_bytes){start, (size_t)((feed ? feed : lines->end) - start)};
}

void vb_lines_keep(vb_lines *lines, vb_bytes line) {
    if (lines->kept_end != line.data)
        memmove(lines->kept_end, line.data, line.size);
    lines->kept_end += line.size;
    if (lines->kept_end < lines->next)
        *lines->kept_end++ = '\n';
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

// Assimp would skip a vertex that it cannot read, and so shift every later index. It takes no alpha, so that is cut.
static bool tidy_vertex(vb_bytes *line, vb_bytes numbers) {
    size_t count = 0;
    for (vb_bytes word; (word = vb_take_word(&numbers)).size; count++) {
        if (word.data[word.size - 1] == '\\') // it goes on in the next line
            return true;
        if (!strchr("+-0123456789nNiI", *word.data))
            return false;
        if (count == 6)
            line->size = (size_t)(word.data - line->data);
    }
    return count == 3 || count == 4 || count == 6 || count == 7;
}

bool vb_tidy_obj(vb_bytes *file, vb_error *error) {
    vb_lines lines = vb_lines_of(*file);
    for (vb_bytes line; (line = vb_lines_next(&lines)).size;) {
        const uint8_t *remark =
            strchr("vflp", *line.data) ? memchr(line.data, '#', line.size) : NULL; // a name may have a #
        line.size = remark ? (size_t)(remark - line.data) : line.size;
        vb_bytes rest = line, keyword = vb_take_word(&rest);
        if (keyword.size == 1 && *keyword.data == 'v' && !tidy_vertex(&line, rest))
            return vb_fail(error, VB_ERROR_FORMAT,
                           "line %zu: a vertex is x y z, and then w or r g b, with numbers like 0.5", lines.number);
        vb_lines_keep(&lines, line);
    }
    file->size = (size_t)(lines.kept_end - file->data);
    return true;
}

bool vb_tidy_stl(vb_bytes *file, vb_error *error) {
    enum { TITLE_BYTES = 80, HEADER_BYTES = 84, FACET_BYTES = 50 };
    if (file->size < HEADER_BYTES || !memchr(file->data + TITLE_BYTES, 0, VB_MIN(file->size - TITLE_BYTES, 200)))
        return true; // text
    uint32_t count;
    memcpy(&count, file->data + TITLE_BYTES, sizeof count);
    size_t held = (file->size - HEADER_BYTES) / FACET_BYTES;
    if (held != count)
        return vb_fail(error, VB_ERROR_FORMAT, "its header counts %u triangles, and it holds %zu", count, held);
    file->size = HEADER_BYTES + held * FACET_BYTES; // some writers pad
    return true;
}
