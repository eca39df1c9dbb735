#include "formats/ply_record.h"

// `values` may be NULL.
static inline bool take_values(const vb_ply_header *header, vb_text *from, vb_number_type type, size_t count,
                               double *values) {
    if (!header->is_binary) {
        for (double unused; count; count--)
            if (!vb_take_number(from, values ? values++ : &unused))
                return false;
        return true;
    }
    size_t size = vb_number_size(type);
    if (count * size > (size_t)(from->end - from->at))
        return false;
    for (size_t i = 0; values && i < count; i++)
        values[i] = vb_load_number(from->at + i * size, type, header->is_big_endian);
    from->at += count * size;
    return true;
}

// The error is set only for want of memory.
static inline bool take_list(vb_ply_record *record, vb_text *from, const vb_ply_property *property, vb_error *error) {
    double length;
    if (!take_values(record->header, from, property->length_type, 1, &length) ||
        !vb_is_index(length, (double)(from->end - from->at) + 1))
        return false;
    size_t count = (size_t)(int64_t)length;
    if (property->role == VB_PLY_UNUSED)
        return take_values(record->header, from, property->type, count, NULL);
    vb_ply_list *list = property->role == VB_PLY_CORNERS ? &record->corners : &record->uvs;
    list->count = count;
    return (count <= list->capacity || vb_reserve(list, 0, error)) &&
           take_values(record->header, from, property->type, count, list->items);
}

static inline bool take_properties(vb_ply_record *record, const vb_ply_element *element, vb_text *from,
                                   vb_error *error) {
    const vb_ply_property *property = element->properties.items, *end = property + element->properties.count;
    for (; property < end; property++)
        if (!(property->length_type == VB_NO_NUMBER
                  ? take_values(record->header, from, property->type, 1, &record->values[property->role])
                  : take_list(record, from, property, error)))
            return false;
    return true;
}

static bool next_line(vb_lines *lines, vb_text *line) {
    while (vb_next_line(lines, line))
        if (*line->at != 'c' || !vb_take_letters(line, "comment"))
            return true;
    return false;
}

bool vb_ply_read_record(vb_ply_record *record, const vb_ply_element *element, size_t number, vb_error *error) {
    bool is_binary = record->header->is_binary;
    vb_text from = record->lines.rest;
    bool found = is_binary || next_line(&record->lines, &from);
    if (found && take_properties(record, element, &from, error)) {
        if (is_binary)
            record->lines.rest.at = from.at;
        else
            record->had_spare_numbers |= vb_has_more(&from);
        return true;
    }
    if (error->status != VB_OK)
        return false;
    return is_binary || !found
               ? vb_fail(error, VB_ERROR_FORMAT, "it is cut short, at %s %zu of %zu", element->name, number + 1,
                         element->count)
               : vb_fail(error, VB_ERROR_FORMAT, "line %zu: a %s needs more numbers, like 0.5, than it has",
                         record->lines.number, element->name);
}
