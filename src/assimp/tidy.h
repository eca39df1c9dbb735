// Assimp reads a file that is cut short, indented or spaced out without a word, and gets it wrong. These check a file
// first, and put it in the form that Assimp expects.
#ifndef VB_ASSIMP_TIDY_H
#define VB_ASSIMP_TIDY_H

#include "import/gltf.h"

// The file owns its bytes. They may be replaced.
bool vb_tidy_obj(const vb_gltf *context, vb_bytes *file);
bool vb_tidy_ply(const vb_gltf *context, vb_bytes *file);
bool vb_tidy_stl(vb_bytes *file, vb_error *error);
// Keeps only the lines that name material libraries, and gives them a point for a shape.
bool vb_reduce_obj_to_libraries(vb_bytes *file, vb_error *error);
// Adds the name of each material to the object `names`.
bool vb_tidy_mtl(vb_bytes *file, json_t *names, vb_error *error);

// Goes through a file's lines, and moves those that are kept to its front.
typedef struct vb_lines {
    const uint8_t *next, *end;
    uint8_t *kept_end;
    size_t number;  // of the line last read, from 1
    uint8_t ending; // a line feed or, in a file that has none, a carriage return
} vb_lines;

// Drops a byte-order mark. The kept lines may be `room` bytes longer in all than those read.
bool vb_lines_open(vb_lines *lines, vb_bytes *file, size_t room, vb_error *error);
// The file becomes the lines that were kept.
void vb_lines_close(const vb_lines *lines, vb_bytes *file);
// The next line that is not blank, without white space at either end. It is empty at the end.
vb_bytes vb_lines_next(vb_lines *lines);
// `line` takes the place of the one last read.
void vb_lines_keep(vb_lines *lines, vb_bytes line);
vb_bytes vb_text_if_it_fits(const char *text, size_t room, vb_bytes otherwise);

// Takes a word from the front of the line. It is empty if there is none.
vb_bytes vb_take_word(vb_bytes *line);
bool vb_word_is(vb_bytes word, const char *text);
// Whether Assimp reads all of it as a number. It takes a comma for a point.
bool vb_word_is_number(vb_bytes word);
// Whether the line starts with that many.
bool vb_words_are_numbers(vb_bytes line, size_t count);

#endif
