// Assimp reads a file that is cut short, indented or spaced out without a word, and gets it wrong. These check a file
// first, and put it in the form that Assimp expects, in place.
#ifndef VB_ASSIMP_TIDY_H
#define VB_ASSIMP_TIDY_H

#include "base/file.h"

// The file owns its bytes. They can only become fewer.
bool vb_tidy_obj(vb_bytes *file, vb_error *error);
bool vb_tidy_ply(vb_bytes *file, vb_error *error);
bool vb_tidy_stl(vb_bytes *file, vb_error *error);

vb_bytes vb_without_byte_order_mark(vb_bytes text);

// Goes through a file's lines, and moves those that are kept to its front.
typedef struct vb_lines {
    const uint8_t *next, *end;
    uint8_t *kept_end;
    size_t number; // of the line last read, from 1
} vb_lines;

vb_lines vb_lines_of(vb_bytes file);
// The next line that is not blank, without its indent and its line feed. It is empty at the end.
vb_bytes vb_lines_next(vb_lines *lines);
// `line` starts where the one last read does.
void vb_lines_keep(vb_lines *lines, vb_bytes line);
// Takes a word from the front of the line. It is empty if there is none.
vb_bytes vb_take_word(vb_bytes *line);

#endif
