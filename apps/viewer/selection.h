// What is under a pixel.
#ifndef VB_VIEW_SELECTION_H
#define VB_VIEW_SELECTION_H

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
    bool found;
    double point[3];
    vb_selection_fact facts[VB_SELECTION_FACTS];
} vb_selection;

// The renderer's last frame has VB_PICK_OUTPUTS in host memory, and was drawn with the navigation's camera.
bool vb_selection_read(vb_selection *selection, const vb_stage *stage, const vb_navigation *navigation,
                       const vb_click *pick, vb_error *error);
// On one line.
void vb_selection_print(const vb_selection *selection, FILE *stream);

#endif
