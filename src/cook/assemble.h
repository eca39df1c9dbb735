// Lays a draft out as the arrays of a vb_cooked.
#ifndef VB_COOK_ASSEMBLE_H
#define VB_COOK_ASSEMBLE_H

#include "cook/cook.h"
#include "cook/source.h"

// Reorders the draft's clusters within each level. On failure nothing is left to free in `cooked`.
bool vb_assemble(vb_draft *draft, vb_cooked *cooked, vb_error *error);

// The bytes that the arrays take, by the counts.
uint64_t vb_cooked_size(const vb_cooked *cooked);
// Points the arrays at that many bytes.
void vb_cooked_place(vb_cooked *cooked, void *bytes);

#endif
