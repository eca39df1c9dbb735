// Checks the vertices and faces of an OBJ file, and lists its libraries and their materials.
#include "assimp/tidy.h"

#include "import/gltf.h"
#include "source/files.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// What a face's corner can refer to.
enum { POSITION, UV, NORMAL, KIND_COUNT };

typedef struct references {
    size_t defined, highest;
    size_t line; // of the highest
} references;

typedef struct survey {
    references kinds[KIND_COUNT];
    bool *used; // for each position, from 1; one that no file of this size can define counts as 0
    size_t used_count;
    bool has_faces;    // or lines, or points
    bool is_continued; // a line goes on in the next, so not every corner was seen
    vb_bytes group;    // the last g line, among those kept
} survey;

// Assimp would skip a vertex that it cannot read, and so shift every later index. It takes no alpha, so that is cut.
static bool tidy_vertex(vb_bytes *line, vb_bytes numbers) {
    size_t count = 0;
    for (vb_bytes word; (word = vb_take_word(&numbers)).size; count++) {
        if (!vb_word_is_number(word))
            return false;
        if (count == 6)
            line->size = (size_t)(word.data - line->data);
    }
    return count == 3 || count == 4 || count == 6 || count == 7;
}

// A corner is like 1, 1/2, 1//3 or 1/2/3. A negative index counts back from the last one defined.
static bool note_corner(vb_bytes corner, size_t line, survey *seen) {
    references *kinds = seen->kinds;
    const uint8_t *c = corner.data, *end = c + corner.size;
    for (references *kind = kinds; kind < kinds + KIND_COUNT && c < end; kind++) {
        bool backwards = *c == '-';
        c += backwards || *c == '+';
        size_t index = 0;
        for (; c < end && isdigit(*c) && index <= UINT32_MAX; c++)
            index = index * 10 + (*c - '0');
        if (c < end && *c++ != '/')
            return false;
        if ((kind == &kinds[POSITION] && !index) || (backwards && kind->defined && index > kind->defined))
            return false;
        if (!backwards && index > kind->highest)
            *kind = (references){kind->defined, index, line};
        size_t number = backwards ? kind->defined + 1 - index : index;
        if (kind == &kinds[POSITION])
            seen->used[number < seen->used_count ? number : 0] = true;
    }
    return c == end;
}

static bool check_corners(const vb_lines *lines, vb_bytes corners, size_t least, survey *seen, vb_error *error) {
    size_t count = 0;
    for (vb_bytes word; (word = vb_take_word(&corners)).size; count++)
        if (!note_corner(word, lines->number, seen))
            return vb_fail(error, VB_ERROR_FORMAT, "the corner \"%.*s\" is out of range, or is not like 1 or 1/2/3",
                           (int)VB_MIN(word.size, 40), (const char *)word.data);
    seen->has_faces = true;
    // Blender used to write loose edges as faces of two corners.
    return count >= least || lines->end[-1] == '\n' || lines->next < lines->end ||
           vb_fail(error, VB_ERROR_FORMAT, "it is cut short, within a face");
}

// OBJ has no counts and no end mark. But vertices come before their faces, so a file that is cut has some to spare.
static void warn_of_a_cut(const vb_gltf *context, const survey *seen) {
    size_t defined = seen->kinds[POSITION].defined, unused = 0;
    for (size_t number = 1; number <= defined; number++)
        unused += !seen->used[number];
    if (unused && !seen->is_continued)
        vb_log(context->callbacks, VB_LOG_WARNING, "%s: it may be cut short: no face uses %zu of its %zu vertices%s",
               context->path, unused, defined, seen->has_faces ? "" : ", so they are drawn as points");
}

// Assimp would drop all of a mesh's UVs or normals for one bad index. Some files refer to them and have none at all.
static bool check_references(const references *kinds, vb_error *error) {
    static const char *const names[KIND_COUNT] = {"vertices", "UVs", "normals"};
    for (size_t i = 0; i < KIND_COUNT; i++)
        if (kinds[i].highest > kinds[i].defined && (kinds[i].defined || i == POSITION))
            return vb_fail(error, VB_ERROR_FORMAT, "line %zu: index %zu is out of range for %zu %s", kinds[i].line,
                           kinds[i].highest, kinds[i].defined, names[i]);
    return true;
}

static bool starts_fraction(const uint8_t *c) {
    return *c == '.' && c[-1] <= ' ';
}

static size_t count_fractions(vb_bytes file) {
    size_t count = 0;
    for (size_t i = 1; i < file.size; i++)
        count += starts_fraction(file.data + i);
    return count;
}

// Assimp does not take .5 for a number, so that becomes 0.5.
static void keep_numbers(vb_lines *lines, vb_bytes line) {
    for (size_t i = 1; i < line.size; i++) {
        if (starts_fraction(line.data + i)) {
            memmove(lines->kept_end, line.data, i);
            lines->kept_end += i;
            *lines->kept_end++ = '0';
            line = (vb_bytes){line.data + i, line.size - i};
            i = 0;
        }
    }
    vb_lines_keep(lines, line);
}

static const char library_keyword[] = "mtllib ", library_extension[] = ".mtl";

// The last letter is tried first, since this is asked of every byte.
static bool follows_library(const uint8_t *start, const uint8_t *c) {
    size_t length = strlen(library_extension);
    return *c <= ' ' && (size_t)(c - start) > length && (c[-1] | 0x20) == 'l' &&
           !strncasecmp((const char *)c - length, library_extension, length);
}

static size_t room_for_libraries(vb_bytes file) {
    size_t count = 0;
    for (size_t i = 0; i < file.size; i++)
        count += follows_library(file.data, file.data + i);
    return count * strlen(library_keyword);
}

// A line may name several, and Assimp takes them for one name with spaces. Each gets a line of its own.
static void keep_libraries(vb_lines *lines, vb_bytes line) {
    for (size_t i = 0; i < line.size; i++) {
        if (follows_library(line.data, line.data + i)) {
            vb_lines_keep(lines, (vb_bytes){line.data, i});
            line = (vb_bytes){line.data + i + 1, line.size - i - 1};
            if (vb_bytes_start_with(vb_take_word(&(vb_bytes){line.data, line.size}), "#"))
                return;
            memcpy(lines->kept_end, library_keyword, strlen(library_keyword));
            lines->kept_end += strlen(library_keyword);
            i = 0;
        }
    }
    vb_lines_keep(lines, line);
}

// Assimp seeks each object's name among all before it, and gives the faces of a repeated one to its neighbour. So an
// object becomes a group, and a g line that only repeats the last is left out, lest it start one more.
static void keep_part(vb_lines *lines, vb_bytes line, survey *seen) {
    uint8_t *kept = lines->kept_end;
    vb_bytes rest = {line.data + 1, line.size - 1};
    if (*line.data == 'o') {
        vb_take_word(&rest);
        vb_lines_keep(lines, (vb_bytes){line.data, line.size - rest.size});
        *kept = 'g';
    } else if (line.size != seen->group.size || memcmp(line.data, seen->group.data, line.size) != 0) {
        vb_lines_keep(lines, line);
        seen->group = (vb_bytes){kept, line.size};
    }
}

static bool tidy_line(vb_lines *lines, vb_bytes line, survey *seen, vb_error *error) {
    size_t whole_size = line.size;
    const uint8_t *remark =
        strchr("vflp", *line.data) ? memchr(line.data, '#', line.size) : NULL; // a name may have a #
    line.size = remark ? (size_t)(remark - line.data) : line.size;
    vb_bytes rest = line, keyword = vb_take_word(&rest);
    bool whole = line.data[line.size - 1] != '\\'; // or else it goes on in the next line
    bool is_position = vb_word_is(keyword, "v"), is_uv = vb_word_is(keyword, "vt");
    bool is_normal = vb_word_is(keyword, "vn");
    if (whole && is_position && !tidy_vertex(&line, rest))
        return vb_fail(error, VB_ERROR_FORMAT, "a vertex is x y z, and then w or r g b, with numbers like 0.5");
    bool is_face = vb_word_is(keyword, "f"),
         has_corners = is_face || vb_word_is(keyword, "l") || vb_word_is(keyword, "p");
    seen->is_continued |= !whole;
    if (whole && has_corners && !check_corners(lines, rest, is_face ? 3 : 1, seen, error))
        return false;
    if (whole && is_normal && !vb_words_are_numbers(rest, 3)) // such as Windows' -1.#IND; a zero one is made anew
        line = vb_text_if_it_fits("vn 0 0 0", whole_size, line);
    if (is_position || is_uv || is_normal) {
        seen->kinds[is_position ? POSITION : is_uv ? UV : NORMAL].defined++;
        keep_numbers(lines, line);
    } else if (rest.size && (vb_word_is(keyword, "o") || vb_word_is(keyword, "g"))) {
        keep_part(lines, line, seen);
    } else if (vb_word_is(keyword, "mtllib")) {
        keep_libraries(lines, line);
    } else {
        vb_lines_keep(lines, line);
    }
    return true;
}

static bool tidy_lines(vb_bytes *file, survey *seen, vb_error *error) {
    vb_lines lines;
    if (!vb_lines_open(&lines, file, count_fractions(*file) + room_for_libraries(*file), error))
        return false;
    for (vb_bytes line; (line = vb_lines_next(&lines)).size;)
        if (!tidy_line(&lines, line, seen, error))
            return vb_fail_in(error, "line %zu", lines.number);
    vb_lines_close(&lines, file);
    return true;
}

bool vb_tidy_obj(const vb_gltf *context, vb_bytes *file) {
    vb_error *error = context->error;
    // One zero may end a name, but a run of them is what an unfinished download leaves.
    static const uint8_t zeros[8];
    const uint8_t *run = memmem(file->data, file->size, zeros, sizeof zeros);
    if (run)
        return vb_fail(error, VB_ERROR_FORMAT, "it has zeros from byte %td, so it is damaged or is not text",
                       run - file->data);
    survey seen = {.used_count = file->size / strlen("v \\") + 2};
    seen.used = vb_alloc(seen.used_count, sizeof *seen.used, error);
    bool ok = seen.used && tidy_lines(file, &seen, error) && check_references(seen.kinds, error);
    if (ok)
        warn_of_a_cut(context, &seen);
    free(seen.used);
    return ok;
}

bool vb_reduce_obj_to_libraries(vb_bytes *file, vb_error *error) {
    static const char shape[] = "o point\nv 0 0 0\np 1";
    vb_lines lines;
    if (!vb_lines_open(&lines, file, sizeof shape + room_for_libraries(*file), error))
        return false;
    for (vb_bytes line; (line = vb_lines_next(&lines)).size;)
        if (vb_bytes_start_with(line, "mtllib"))
            keep_libraries(&lines, line);
    vb_lines_keep(&lines, (vb_bytes){(const uint8_t *)shape, strlen(shape)});
    vb_lines_close(&lines, file);
    return true;
}

bool vb_tidy_mtl(vb_bytes *file, json_t *names, vb_error *error) {
    vb_lines lines;
    if (!vb_lines_open(&lines, file, 0, error))
        return false;
    for (vb_bytes line; (line = vb_lines_next(&lines)).size;) {
        vb_bytes rest = line, keyword = vb_take_word(&rest);
        const uint8_t *name = vb_take_word(&rest).data;
        if (vb_word_is(keyword, "newmtl") &&
            json_object_setn_new_nocheck(names, (const char *)name, (size_t)(line.data + line.size - name),
                                         json_true()))
            return vb_fail(error, VB_ERROR_MEMORY, "out of memory");
        vb_lines_keep(&lines, line);
    }
    vb_lines_close(&lines, file);
    return true;
}
