// What the user is looking at, and the actions that keys and the panel share. None of it needs a window.
#ifndef VB_VIEW_VIEWER_H
#define VB_VIEW_VIEWER_H

#include "navigation.h"
#include "playback.h"
#include "selection.h"
#include "stage.h"

typedef struct vb_viewer {
    vb_options options; // of the command line, less those that were meant for a scene that has been replaced
    vb_stage stage;
    vb_navigation navigation;
    vb_playback playback;
    vb_selection selection;
    vb_settings settings;             // as the user wants them; the stage has those in force
    vb_derivatives usual_derivatives; // to go back to after the difference view
    bool flying, panel_hidden, continuous;
    bool changed; // the picture is out of date

    // For the next complete picture:
    bool wants_screenshot;
    vb_click pick;

    vb_error notice; // the last thing to tell the user; empty if nothing
    bool alarming;
} vb_viewer;

// Close the viewer's stage even after a failure.
bool vb_viewer_open(vb_viewer *viewer, const vb_options *options, vb_error *error);
// Shows the error in the window and on the terminal. The viewer goes on.
void vb_viewer_complain(vb_viewer *viewer, const vb_error *error);
#define vb_viewer_tell(viewer, ...) \
    (vb_cli_set_error(&(viewer)->notice, __VA_ARGS__), (void)((viewer)->alarming = false))

// Takes a scene or an environment map. False if it had to complain.
bool vb_viewer_drop(vb_viewer *viewer, const char *path);
void vb_viewer_reset_camera(vb_viewer *viewer);
// Call this before each change to the navigation: the camera stops following its guide.
vb_navigation *vb_viewer_steer(vb_viewer *viewer);
void vb_viewer_follow(vb_viewer *viewer, vb_guide guide, uint32_t camera);
// VB_DEBUG_VALIDATE brings the gradients that it needs, and leaving it takes them away.
void vb_viewer_show(vb_viewer *viewer, vb_debug_view view);

// Runs the clock, and brings the scene, the camera and the renderer up to date. Fails only if nothing can be drawn.
bool vb_viewer_update(vb_viewer *viewer, double seconds, vb_error *error);
// Whether the next picture must be read back. If so, answer once it is.
bool vb_viewer_has_request(const vb_viewer *viewer);
void vb_viewer_answer(vb_viewer *viewer);

#endif
