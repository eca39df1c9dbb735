// What is under a pixel, and what the user has chosen.
#ifndef VB_VIEW_SELECTION_H
#define VB_VIEW_SELECTION_H

#include "branch.h"
#include "navigation.h"
#include "stage.h"

enum { VB_PICK_OUTPUTS = VB_OUTPUT_BIT(VB_OUTPUT_IDS) | VB_OUTPUT_BIT(VB_OUTPUT_DEPTH) };

typedef struct vb_click {
    bool wanted, focus;
    float x, y; // pixels
} vb_click;

typedef struct vb_selection_fact {
    const char *name;
    char text[256];
} vb_selection_fact;

enum { VB_SELECTION_FACTS = 7 };

typedef struct vb_selection {
    uint32_t row;      // of the tree, or VB_NONE
    vb_draw_set draws; // under that row
    uint32_t material; // the one to edit, or VB_NONE
    bool to_reveal;    // the tree has yet to scroll to it

    bool found; // a click found a surface, which the rest describes
    double point[3];
    vb_selection_fact facts[VB_SELECTION_FACTS];
} vb_selection;

// VB_NONE chooses nothing, and frees what it holds.
bool vb_selection_choose(vb_selection *selection, const vb_stage *stage, uint32_t row, vb_error *error);

// For these two, the renderer's last frame has VB_PICK_OUTPUTS in host memory, and was drawn with the navigation's
// camera. Over the background, the spot is as deep as the pivot.
bool vb_selection_look(const vb_stage *stage, const vb_navigation *navigation, const vb_click *click, vb_hit *hit,
                       vb_spot *spot, vb_error *error);
bool vb_selection_read(vb_selection *selection, const vb_stage *stage, const vb_navigation *navigation,
                       const vb_click *pick, vb_error *error);
// On one line.
void vb_selection_print(const vb_selection *selection, FILE *stream);

#endif
