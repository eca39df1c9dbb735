// The vertices and faces of one chunk of an OBJ file.
#include "formats/obj.h"

static bool ends_in_backslash(const char *start, const char *end) {
    while (end > start && vb_is_blank(end[-1]))
        end--;
    return end > start && end[-1] == '\\';
}

vb_text vb_obj_take_chunk(vb_text *text, size_t size) {
    vb_text chunk = *text;
    text->at += VB_MIN(size, (size_t)(text->end - text->at));
    while (!vb_is_empty(*text)) {
        vb_text line = vb_trim(vb_take_line(text));
        if (!vb_is_empty(line) && line.end[-1] != '\\')
            break;
    }
    chunk.end = text->at;
    return chunk;
}

// A remark or a name that ends in a backslash is a folder on Windows, and goes on no further.
static bool may_continue(vb_text line) {
    return !memchr(line.at, '#', (size_t)(line.end - line.at)) &&
           !vb_word_is_among(vb_take_word(&line), "o g usemtl mtllib");
}

static bool is_polypaint(vb_text line) {
    return line.end - line.at > 6 && memcmp(line.at, "#MRGB ", 6) == 0;
}

bool vb_obj_next_statement(vb_lines *lines, vb_text *statement) {
    static const char mark[3] = {'\xEF', '\xBB', '\xBF'}; // where files were joined
    while (!vb_is_empty(lines->rest)) {
        lines->number++;
        vb_text line = *statement = vb_take_line(&lines->rest);
        if (line.end - line.at >= 3 && memcmp(line.at, mark, sizeof mark) == 0)
            statement->at += sizeof mark;
        if (!vb_has_more(statement) && !is_polypaint(*statement))
            continue;
        for (bool allowed = ends_in_backslash(line.at, line.end) && may_continue(*statement);
             allowed && ends_in_backslash(line.at, line.end) && !vb_is_empty(lines->rest); lines->number++) {
            line = vb_take_line(&lines->rest);
            statement->end = line.end;
        }
        return true;
    }
    return false;
}

enum { FACE = VB_OBJ_REFERENCES, LINE, POINT, OTHER };

// Takes the keyword, unless that is another. One that runs into its numbers counts, and is then refused: skipping a
// vertex would shift every later index.
static inline int take_keyword(vb_text *statement) {
    const char *c = statement->at;
    int first = *c++ | 0x20, second = first == 'v' && c < statement->end ? *c | 0x20 : 0;
    int kind = second == 't'   ? VB_OBJ_UV
               : second == 'n' ? VB_OBJ_NORMAL
               : first == 'v'  ? VB_OBJ_POSITION
               : first == 'f'  ? FACE
               : first == 'l'  ? LINE
               : first == 'p'  ? POINT
                               : OTHER;
    c += kind == VB_OBJ_UV || kind == VB_OBJ_NORMAL;
    if (kind == OTHER || (c < statement->end && (*c | 0x20) >= 'a' && (*c | 0x20) <= 'z'))
        return OTHER;
    statement->at = c;
    return kind;
}

void vb_obj_count(vb_obj_chunk *chunk) {
    vb_lines lines = {.rest = chunk->text};
    size_t counts[OTHER + 1] = {0};
    for (vb_text statement; vb_obj_next_statement(&lines, &statement);)
        counts[take_keyword(&statement)]++;
    memcpy(chunk->defined, counts, sizeof chunk->defined);
    chunk->lines = lines.number;
}

typedef struct parser {
    vb_obj_chunk chunk; // a copy, as its neighbours in memory are other threads'
    const vb_soup *soup;
    size_t totals[VB_OBJ_REFERENCES];
    const char *file_end;
    vb_error *error;
} parser;

// ---- Vertices

static bool read_position(parser *state, vb_text text, size_t index) {
    double numbers[7];
    size_t count = vb_take_numbers(&text, numbers, VB_COUNT_OF(numbers));
    if (count < 3 || count == 5 || vb_has_more(&text))
        return vb_fail(state->error, VB_ERROR_FORMAT, "a vertex is x y z, and then w or r g b, with numbers like 0.5");
    vb_soup_set_position(state->soup, index, numbers);
    if (count >= 6) {
        float *color = vb_soup_entry(state->soup, VB_COLORS, index);
        vb_store3(color, VB_VEC3(numbers + 3));
        color[3] = 1;
        state->chunk.has_colors = true;
    }
    return true;
}

static bool read_vertex(parser *state, int kind, vb_text text) {
    size_t index = state->chunk.defined[kind]++;
    if (kind == VB_OBJ_POSITION)
        return read_position(state, text, index);
    double numbers[4] = {0};
    size_t count = vb_take_numbers(&text, numbers, VB_COUNT_OF(numbers));
    vb_pool_kind pool = vb_obj_pool((size_t)kind);
    for (size_t i = 0; i < vb_pool_width(pool); i++)
        vb_soup_entry(state->soup, pool, index)[i] = (float)numbers[i];
    return (count >= (kind == VB_OBJ_UV ? 1 : 3) && !vb_has_more(&text)) ||
           vb_fail(state->error, VB_ERROR_FORMAT, "%s, with numbers like 0.5",
                   kind == VB_OBJ_UV ? "a UV is u v" : "a normal is x y z");
}

// ---- Faces

// Zero if there is none.
static inline int64_t take_index(vb_text *text) {
    const char *c = text->at;
    bool backwards = c < text->end && *c == '-';
    c += backwards || (c < text->end && *c == '+');
    int64_t index = 0;
    for (; c < text->end && vb_is_digit(*c) && index <= UINT32_MAX; c++)
        index = index * 10 + (*c - '0');
    text->at = c;
    return backwards ? -index : index;
}

static bool refuse_corner(const parser *state, vb_text corner) {
    corner = vb_take_word(&corner);
    return vb_fail(state->error, VB_ERROR_FORMAT, "the corner \"%.*s\" is out of range, or is not like 1 or 1/2/3",
                   VB_QUOTED(corner));
}

// A corner is like 1, 1/2, 1//3 or 1/2/3. A negative index counts back from the last one defined. Some files refer to
// UVs or normals and have none at all.
static inline bool take_corner(const parser *state, vb_text *text, uint32_t corner[VB_OBJ_REFERENCES]) {
    static const char *const names[] = {"vertices", "UVs", "normals"};
    const vb_text whole = *text;
    for (size_t i = 0; i < VB_OBJ_REFERENCES; i++) {
        bool given = i == VB_OBJ_POSITION || (text->at < text->end && *text->at == '/' && text->at++);
        int64_t index = given ? take_index(text) : 0;
        int64_t entry = index < 0 ? (int64_t)state->chunk.defined[i] + index : index - 1;
        corner[i] = (uint32_t)entry;
        if ((uint64_t)entry < state->totals[i] || (i != VB_OBJ_POSITION && (!index || !state->totals[i])))
            continue;
        return index <= 0 ? refuse_corner(state, whole)
                          : vb_fail(state->error, VB_ERROR_FORMAT, "index %zu is out of range for %zu %s",
                                    (size_t)index, state->totals[i], names[i]);
    }
    return vb_is_empty(*text) || vb_is_blank(*text->at) || *text->at == '#' || *text->at == '\\' ||
           refuse_corner(state, whole);
}

static inline void append(parser *state, const uint32_t corner[VB_OBJ_REFERENCES]) {
    for (size_t i = 0; i < VB_OBJ_REFERENCES; i++)
        if (state->totals[i])
            state->chunk.indices[i].items[state->chunk.indices[i].count++] = corner[i];
}

static inline void end_face(parser *state) {
    state->chunk.indices[VB_OBJ_POSITION].items[state->chunk.indices[VB_OBJ_POSITION].count - 1] |= VB_ENDS_FACE;
}

static bool read_element(parser *state, int kind, vb_text text) {
    size_t most = (size_t)(text.end - text.at) + 1, count = 0; // a line's corners come twice, and have two bytes each
    for (size_t i = 0; i < VB_OBJ_REFERENCES; i++)
        if (state->totals[i] && state->chunk.indices[i].count + most > state->chunk.indices[i].capacity &&
            !vb_reserve(&state->chunk.indices[i], most, state->error))
            return false;
    for (uint32_t corner[VB_OBJ_REFERENCES] = {0}; vb_has_more(&text); count++) {
        if (kind == LINE && count >= 2)
            append(state, corner);
        if (!take_corner(state, &text, corner))
            return false;
        append(state, corner);
        if (kind == POINT || (kind == LINE && count))
            end_face(state);
    }
    if (count)
        end_face(state);
    // Blender used to write loose edges as faces of two corners.
    return kind != FACE || count >= 3 || text.end != state->file_end ||
           vb_fail(state->error, VB_ERROR_FORMAT, "it is cut short, within a face");
}

static bool note_event(parser *state, vb_text statement) {
    vb_text rest = statement;
    if (vb_word_is(vb_take_word(&rest), "s")) // it can come before every face, and says nothing that is used
        return true;
    vb_obj_event event = {state->chunk.indices[VB_OBJ_POSITION].count, NULL};
    if (!vb_reserve(&state->chunk.events, 1, state->error) ||
        !(event.statement = vb_text_copy(statement, state->error)))
        return false;
    state->chunk.events.items[state->chunk.events.count++] = event;
    return true;
}

bool vb_obj_parse(vb_obj_chunk *chunk, const vb_soup *soup, const char *file_end, vb_error *error) {
    parser state = {*chunk, soup, .file_end = file_end, .error = error};
    for (size_t i = 0; i < VB_OBJ_REFERENCES; i++)
        state.totals[i] = vb_soup_count(soup, vb_obj_pool(i));
    vb_lines lines = {chunk->text, chunk->lines};
    bool ok = true;
    for (vb_text statement; ok && vb_obj_next_statement(&lines, &statement);) {
        int kind = take_keyword(&statement);
        ok = kind == OTHER              ? note_event(&state, statement)
             : kind < VB_OBJ_REFERENCES ? read_vertex(&state, kind, statement)
                                        : read_element(&state, kind, statement);
    }
    *chunk = state.chunk;
    return ok || vb_fail_in(error, "line %zu", lines.number);
}
