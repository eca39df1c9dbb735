// Geomview's Object File Format.
#include "convert/gather.h"
#include "formats/formats.h"
#include "formats/text.h"

typedef struct off {
    vb_conversion *job;
    vb_lines lines;
    vb_soup soup;
    bool has_uvs, has_colors, has_normals, has_w;
    size_t vertex_count, face_count;
} off;

// The keyword is optional. ModelNet's runs into the counts.
static bool read_keyword(off *file, vb_text *line) {
    vb_text rest = *line;
    bool uvs = vb_take_letters(&rest, "ST"), colors = vb_take_letters(&rest, "C"),
         normals = vb_take_letters(&rest, "N");
    colors |= vb_take_letters(&rest, "C");
    bool w = vb_take_letters(&rest, "4"), any_dimension = vb_take_letters(&rest, "n");
    if (!vb_take_letters(&rest, "OFF"))
        return true;
    *line = rest;
    *file = (off){file->job, file->lines, .has_uvs = uvs, .has_colors = colors, .has_normals = normals, .has_w = w};
    return !(any_dimension || vb_word_is(vb_take_word(&rest), "BINARY")) ||
           vb_fail(file->job->error, VB_ERROR_UNSUPPORTED, "visbuf reads OFF only as text, and in three dimensions");
}

static bool read_header(off *file) {
    vb_text line = {0};
    double counts[3];
    if (vb_next_line(&file->lines, &line) && !read_keyword(file, &line))
        return false;
    if ((!vb_has_more(&line) && !vb_next_line(&file->lines, &line)) || vb_take_numbers(&line, counts, 3) < 2 ||
        vb_has_more(&line) || !vb_is_index(counts[0], 0x1p62) || !vb_is_index(counts[1], 0x1p62))
        return vb_malformed(file->job, "it does not start with OFF and its counts of vertices, faces and edges");
    file->vertex_count = (size_t)counts[0];
    file->face_count = (size_t)counts[1];
    return file->vertex_count + file->face_count <= (size_t)(file->lines.rest.end - file->lines.rest.at) ||
           vb_malformed(file->job, "it is cut short: it counts %zu vertices and %zu faces", file->vertex_count,
                        file->face_count);
}

static void store(const vb_soup *soup, vb_pool_kind kind, size_t index, const double *numbers) {
    float *entry = vb_soup_entry(soup, kind, index);
    for (size_t i = 0; i < vb_pool_width(kind); i++)
        entry[i] = i < 3 ? (float)numbers[i] : 1;
}

// Some writers give colours without saying so in the keyword.
static bool read_vertex(off *file, vb_text line, size_t index) {
    double numbers[13];
    size_t normal_at = 3 + file->has_w, color_at = normal_at + 3 * (size_t)file->has_normals;
    size_t count = vb_take_numbers(&line, numbers, VB_COUNT_OF(numbers)), least = color_at + 2 * (size_t)file->has_uvs;
    if (count < least || vb_has_more(&line))
        return vb_malformed(file->job, "a vertex needs %zu numbers like 0.5", least);
    for (int axis = 0; file->has_w && axis < 3; axis++)
        numbers[axis] /= numbers[3];
    vb_soup_set_position(&file->soup, index, numbers);
    if (file->has_normals)
        store(&file->soup, VB_NORMALS, index, numbers + normal_at);
    if (file->has_uvs)
        store(&file->soup, VB_UVS, index, numbers + count - 2);
    if (count >= least + 3)
        store(&file->soup, VB_COLORS, index, numbers + color_at);
    file->has_colors |= count >= least + 3;
    return true;
}

// Its corners may run over several lines. After them, one number is an entry of a colour map that the file does not
// hold.
static bool read_face(off *file, vb_text line) {
    vb_soup *soup = &file->soup;
    double size, index, color[4];
    if (!vb_take_number(&line, &size) || !vb_is_index(size, (double)(file->lines.rest.end - line.at) + 1))
        return vb_malformed(file->job, "a face is a count, and then that many indices");
    if (!vb_reserve(&soup->corners, (size_t)size, file->job->error))
        return false;
    for (size_t left = (size_t)size; left--;) {
        if (!(vb_has_more(&line) || vb_next_line(&file->lines, &line)) || !vb_take_number(&line, &index))
            return vb_malformed(file->job, "a face is a count, and then that many indices");
        if (!vb_is_index(index, (double)file->vertex_count))
            return vb_malformed(file->job, "index %.15g is out of range for %zu vertices", index, file->vertex_count);
        soup->corners.items[soup->corners.count++] = (uint32_t)index | (left ? 0 : VB_ENDS_FACE);
    }
    return vb_take_numbers(&line, color, VB_COUNT_OF(color)) < 3 || file->has_colors ||
           vb_soup_set_last_corners(soup, VB_COLORS, (size_t)size,
                                    (float[]){(float)color[0], (float)color[1], (float)color[2], 1}, file->job->error);
}

static bool read_body(off *file) {
    vb_text line;
    for (size_t i = 0; i < file->vertex_count + file->face_count; i++) {
        if (!vb_next_line(&file->lines, &line))
            return vb_malformed(file->job, "it is cut short, after %zu of its %zu vertices and faces", i,
                                file->vertex_count + file->face_count);
        if (!(i < file->vertex_count ? read_vertex(file, line, i) : read_face(file, line)))
            return vb_fail_in(file->job->error, "line %zu", file->lines.number);
        if (i + 1 == file->vertex_count && !file->has_colors)
            vb_soup_drop(&file->soup, VB_COLORS);
    }
    if (vb_next_line(&file->lines, &line))
        vb_source_warn(file->job->source, "what it has past its counts, from line %zu, is left out",
                       file->lines.number);
    return true;
}

bool vb_read_off(vb_conversion *job) {
    if (!job->scene)
        return true;
    off file = {.job = job};
    vb_soup *soup = &file.soup;
    bool ok = vb_text_open(job->file, &file.lines.rest, job->error) && read_header(&file) &&
              vb_soup_allocate_precise(soup, file.vertex_count, job) &&
              vb_soup_allocate(soup, VB_COLORS, file.vertex_count, job) &&
              vb_soup_allocate(soup, VB_NORMALS, file.has_normals ? file.vertex_count : 0, job) &&
              vb_soup_allocate(soup, VB_UVS, file.has_uvs ? file.vertex_count : 0, job) && read_body(&file);
    vb_bytes_free(&job->file);
    ok =
        ok && (soup->corners.count || vb_soup_make_cloud(soup, job)) && vb_soup_decode_colors(soup, 1, job->error) &&
        vb_place_runs(job, soup, &(vb_run){0, soup->corners.count, VB_PLAIN_LOOK}, soup->corners.count > 0, NULL, NULL);
    vb_soup_free(soup);
    return ok;
}
