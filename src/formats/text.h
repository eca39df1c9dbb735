// Lines, words and numbers. Nothing here follows the host's locale.
#ifndef VB_FORMATS_TEXT_H
#define VB_FORMATS_TEXT_H

#include "base/file.h"

#include <math.h>
#include <string.h>

// The "take" functions move `at` past what they read.
typedef struct vb_text {
    const char *at, *end;
} vb_text;

// The arguments for "%.*s", in a message.
#define VB_QUOTED(text) (int)((text).end - (text).at < 60 ? (text).end - (text).at : 60), (text).at

// Drops a byte-order mark, and refuses UTF-16.
bool vb_text_open(vb_bytes file, vb_text *text, vb_error *error);
vb_text vb_text_of(const char *string);
// Without blanks at either end.
vb_text vb_trim(vb_text text);
// The same, and without a remark. Only a # that stands alone starts one, since "Material #25" is a common name.
vb_text vb_before_remark(vb_text text);
vb_text vb_unquote(vb_text text);
char *vb_text_copy(vb_text text, vb_error *error);
// Gives back the memory of a file's text that has been read.
void vb_text_discard(const char *from, const char *to);

static inline bool vb_is_blank(char c) {
    return (unsigned char)c <= ' ';
}

static inline bool vb_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool vb_is_empty(vb_text text) {
    return text.at == text.end;
}

// It ends with a line feed, a carriage return or both, which are taken but not returned.
static inline vb_text vb_take_line(vb_text *text) {
    const char *start = text->at, *c = start;
    for (uint64_t word; text->end - c >= 8; c += 8) { // over runs in which no byte is under 14
        memcpy(&word, c, sizeof word);
        if ((word - 0x0E0E0E0E0E0E0E0Eu) & ~word & 0x8080808080808080u)
            break;
    }
    while (c < text->end && *c != '\n' && *c != '\r')
        c++;
    text->at = c + (c < text->end) + (text->end - c >= 2 && c[0] == '\r' && c[1] == '\n');
    return (vb_text){start, c};
}

// Whether anything is left. In OBJ a backslash joins two lines.
static inline bool vb_skip_blanks(vb_text *text) {
    while (text->at < text->end && (vb_is_blank(*text->at) || *text->at == '\\'))
        text->at++;
    return text->at < text->end;
}

// Whether more than a remark is left.
static inline bool vb_has_more(vb_text *line) {
    return vb_skip_blanks(line) && *line->at != '#';
}

// Counts lines, and passes over those with nothing in them.
typedef struct vb_lines {
    vb_text rest;
    size_t number; // of the line last taken, from 1
} vb_lines;

// False at the end.
static inline bool vb_next_line(vb_lines *lines, vb_text *line) {
    while (!vb_is_empty(lines->rest)) {
        lines->number++;
        *line = vb_take_line(&lines->rest);
        if (vb_has_more(line))
            return true;
    }
    return false;
}

// It is empty if there is none.
static inline vb_text vb_take_word(vb_text *text) {
    vb_skip_blanks(text);
    const char *start = text->at;
    while (text->at < text->end && !vb_is_blank(*text->at))
        text->at++;
    return (vb_text){start, text->at};
}

// Case does not matter.
bool vb_word_is(vb_text word, const char *expected);
// Takes them if the text starts so, in any case.
bool vb_take_letters(vb_text *text, const char *letters);
// Whether it is any of several, which are parted by spaces.
bool vb_word_is_among(vb_text word, const char *choices);

// Takes nothing unless the next word is a number. Besides C's, that may be 1,5 or 1.5D0 or Windows' -1.#IND, and a
// comma may follow it.
bool vb_take_number(vb_text *text, double *number);
// Takes as many as there are, up to `most`.
size_t vb_take_numbers(vb_text *text, double *numbers, size_t most);

static inline bool vb_is_index(double number, double count) {
    return number >= 0 && number < count && number == (double)(int64_t)number;
}

#endif
