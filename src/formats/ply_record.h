// Reading one vertex, face or other element of a PLY file, from text or from bytes.
#ifndef VB_FORMATS_PLY_RECORD_H
#define VB_FORMATS_PLY_RECORD_H

#include "formats/ply.h"

typedef VB_ARRAY(double) vb_ply_list;

// Set the first two, and zero the rest. Free its lists' items.
typedef struct vb_ply_record {
    const vb_ply_header *header;
    vb_lines lines; // what is still to be read, even if that is binary
    double values[VB_PLY_UNUSED];
    vb_ply_list corners, uvs;
    bool had_spare_numbers;
} vb_ply_record;

// `number` counts the element's records, for messages.
bool vb_ply_read_text(vb_ply_record *record, const vb_ply_element *element, size_t number, vb_error *error);
bool vb_ply_read_bytes(vb_ply_record *record, const vb_ply_element *element, size_t number, vb_error *error);

static inline bool vb_ply_read_record(vb_ply_record *record, const vb_ply_element *element, size_t number,
                                      vb_error *error) {
    return record->header->is_binary ? vb_ply_read_bytes(record, element, number, error)
                                     : vb_ply_read_text(record, element, number, error);
}

#endif
