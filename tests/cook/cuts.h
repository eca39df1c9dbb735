// The triangles that the LOD rule picks, and measures of them that share no code with the cook.
#ifndef VB_TESTS_COOK_CUTS_H
#define VB_TESTS_COOK_CUTS_H

#include "cook/invariants.h"

typedef struct triangle {
    vb_vec3 corners[3];
} triangle;

// Release its items with free().
typedef VB_ARRAY(triangle) soup;

// What is drawn for this eye, by the rule in layout.h, in floats.
soup cut_for_eye(const vb_cooked *cooked, vb_vec3 eye, float tolerance);
// What is drawn when the same error is allowed everywhere. With 0, the source.
soup cut_at_error(const vb_cooked *cooked, float error);

// Whether every edge is run along as often in one direction as in the other.
bool is_watertight(const soup *surface);
double area_of(const soup *surface);

// Checks that the cut at each level's error is within that error of the source, both ways. Returns the mean ratio of
// distance to error, which is 1 if no error is inflated.
double check_errors(const vb_cooked *cooked);

#endif
