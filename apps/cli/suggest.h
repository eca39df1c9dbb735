// Guessing what a mistyped word was meant to be.
#ifndef VB_CLI_SUGGEST_H
#define VB_CLI_SUGGEST_H

#include <stdbool.h>
#include <stddef.h>

// Set `typed` and zero the rest, then offer each candidate.
typedef struct vb_suggestion {
    const char *typed;
    bool slips_only; // a word that only starts as a candidate does is another word
    size_t distance;
    char text[96]; // "; did you mean WORD?", or empty while nothing is close
} vb_suggestion;

// Leading dashes and case are ignored.
void vb_cli_suggest(vb_suggestion *suggestion, const char *candidate);

#endif
