// The viewer with an ordinary device in place of its window, open on scene.glb.
#ifndef VB_TESTS_VIEWER_SESSION_H
#define VB_TESTS_VIEWER_SESSION_H

#include "cli/runner.h"

#include "viewer/viewer.h"

enum { SIDE = 64 };

extern vb_viewer viewer;
extern vb_error error;

int open_viewer(void **state);
int close_viewer(void **state);
#define VIEWER_TEST(name) cmocka_unit_test_setup_teardown(name, open_viewer, close_viewer)

// One turn of the window's loop.
void step(double seconds);
void finish_loading(void);
// On the middle of the picture. False if the viewer complains.
bool drop(const char *path);
// Whether it found a surface.
bool click(float x, float y, bool focus);
// In a new picture.
const uint8_t *color_at(size_t x, size_t y);

#endif
