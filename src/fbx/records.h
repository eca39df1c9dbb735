// An FBX file is a tree of records, each with a name and some values. Any function here takes NULL for an empty one.
#ifndef VB_FBX_RECORDS_H
#define VB_FBX_RECORDS_H

#include "convert/conversion.h"
#include "formats/binary.h"
#include "formats/text.h"

typedef enum vb_fbx_kind { VB_FBX_NUMBER, VB_FBX_STRING, VB_FBX_TEXT_ARRAY, VB_FBX_ARRAY, VB_FBX_DEFLATED } vb_fbx_kind;

typedef struct vb_fbx_value {
    vb_fbx_kind kind;
    vb_number_type type; // of a binary array
    int64_t integer;     // a number, if it is whole; or the length of an array
    double number;
    vb_text bytes; // in the file
} vb_fbx_value;

// Its descendants follow it in memory.
typedef struct vb_fbx_record {
    vb_text name;
    size_t span; // itself and its descendants
    size_t value_count;
    const vb_fbx_value *values;
} vb_fbx_record;

// The first record holds the others.
typedef struct vb_fbx_records {
    vb_conversion *job;
    bool is_binary, is_big_endian;
    uint32_t version;
    VB_ARRAY(vb_fbx_record) all;
    VB_ARRAY(vb_fbx_value) values;
} vb_fbx_records;

typedef struct vb_fbx_array {
    double *items; // the caller frees them
    size_t count;
} vb_fbx_array;

#define VB_FBX_EACH_CHILD(child, parent)                                \
    for (const vb_fbx_record *(child) = (parent) ? (parent) + 1 : NULL; \
         (child) && (child) < (parent) + (parent)->span; (child) += (child)->span)

// Set the job, and zero the rest. Free them even if this fails.
bool vb_fbx_parse(vb_fbx_records *records);
void vb_fbx_records_free(vb_fbx_records *records);

static inline bool vb_fbx_same(vb_text a, vb_text b) {
    return a.end - a.at == b.end - b.at && (vb_is_empty(a) || memcmp(a.at, b.at, (size_t)(a.end - a.at)) == 0);
}

static inline bool vb_fbx_is(vb_text text, const char *expected) {
    return vb_fbx_same(text, (vb_text){expected, expected + strlen(expected)});
}

const vb_fbx_record *vb_fbx_child(const vb_fbx_record *parent, const char *name);
// These give the fallback, or an empty string, for a value that is absent or of another kind.
double vb_fbx_number(const vb_fbx_record *record, size_t value, double fallback);
int64_t vb_fbx_integer(const vb_fbx_record *record, size_t value, int64_t fallback);
vb_text vb_fbx_string(const vb_fbx_record *record, size_t value);
// The numbers of the child with that name; none if there is no such child.
bool vb_fbx_read_array(const vb_fbx_records *records, const vb_fbx_record *parent, const char *name,
                       vb_fbx_array *array);

// ---- For binary.c and text.c, which append to the first record

bool vb_fbx_parse_binary(vb_fbx_records *records);
bool vb_fbx_parse_text(vb_fbx_records *records);
bool vb_fbx_check_version(const vb_fbx_records *records);
// A record's values come before its children.
bool vb_fbx_begin_record(vb_fbx_records *records, vb_text name);
bool vb_fbx_add_value(vb_fbx_records *records, vb_fbx_value value);
void vb_fbx_end_record(const vb_fbx_records *records, size_t index);
// Takes a number that ends at a comma or a blank.
bool vb_fbx_take_number(vb_text *text, double *number);

#endif
