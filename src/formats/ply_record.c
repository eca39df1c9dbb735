#include "formats/ply_record.h"

// There is one copy of these that reads text, and one that reads bytes.
#define FOR_EACH_ENCODING static inline __attribute__((always_inline))

// `values` may be NULL.
FOR_EACH_ENCODING bool take_values(const vb_ply_record *record, bool is_binary, vb_text *from, vb_number_type type,
                                   size_t count, double *values) {
    if (!is_binary) {
        for (double unused; count; count--)
            if (!vb_take_number(from, values ? values++ : &unused))
                return false;
        return true;
    }
    size_t size = count * vb_number_size(type);
    if (size > (size_t)(from->end - from->at))
        return false;
    if (values)
        vb_load_numbers(from->at, type, record->header->is_big_endian, count, values);
    from->at += size;
    return true;
}

// The error is set only for want of memory.
FOR_EACH_ENCODING bool take_property(vb_ply_record *record, bool is_binary, vb_text *from,
                                     const vb_ply_property *property, vb_error *error) {
    double *values = property->role == VB_PLY_UNUSED ? NULL : &record->values[property->role], length;
    if (property->length_type == VB_NO_NUMBER)
        return take_values(record, is_binary, from, property->type, property->count, values);
    if (!take_values(record, is_binary, from, property->length_type, 1, &length) ||
        !vb_is_index(length, (double)(from->end - from->at) + 1))
        return false;
    size_t count = (size_t)(int64_t)length;
    if (values) {
        vb_ply_list *list = property->role == VB_PLY_CORNERS ? &record->corners : &record->uvs;
        list->count = count;
        if (count > list->capacity && !vb_reserve(list, 0, error))
            return false;
        values = list->items;
    }
    return take_values(record, is_binary, from, property->type, count, values);
}

FOR_EACH_ENCODING bool take_properties(vb_ply_record *record, bool is_binary, vb_text *from,
                                       const vb_ply_element *element, vb_error *error) {
    for (size_t i = 0; i < element->properties.count; i++)
        if (!take_property(record, is_binary, from, &element->properties.items[i], error))
            return false;
    return true;
}

static bool next_line(vb_lines *lines, vb_text *line) {
    while (vb_next_line(lines, line))
        if (*line->at != 'c' || !vb_take_letters(line, "comment"))
            return true;
    return false;
}

static bool refuse_cut(const vb_ply_element *element, size_t number, vb_error *error) {
    return error->status == VB_OK && vb_fail(error, VB_ERROR_FORMAT, "it is cut short, at %s %zu of %zu", element->name,
                                             number + 1, element->count);
}

bool vb_ply_read_text(vb_ply_record *record, const vb_ply_element *element, size_t number, vb_error *error) {
    vb_text line;
    if (!next_line(&record->lines, &line))
        return refuse_cut(element, number, error);
    if (!take_properties(record, false, &line, element, error))
        return error->status == VB_OK &&
               vb_fail(error, VB_ERROR_FORMAT, "line %zu: a %s needs more numbers, like 0.5, than it has",
                       record->lines.number, element->name);
    record->had_spare_numbers |= vb_has_more(&line);
    return true;
}

bool vb_ply_read_bytes(vb_ply_record *record, const vb_ply_element *element, size_t number, vb_error *error) {
    vb_text rest = record->lines.rest;
    bool ok = take_properties(record, true, &rest, element, error);
    record->lines.rest.at = rest.at;
    return ok || refuse_cut(element, number, error);
}
