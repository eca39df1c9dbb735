// Opening files on another thread, one after another.
#ifndef VB_VIEW_LOADING_H
#define VB_VIEW_LOADING_H

#include "stage.h"
#include "task.h"

typedef enum vb_purpose { VB_OPEN_FIRST, VB_OPEN_INSTEAD, VB_OPEN_GUEST, VB_OPEN_MAP } vb_purpose;

typedef enum vb_loading_phase {
    VB_LOADING_IDLE,
    VB_LOADING_READING,   // the stage goes on as usual
    VB_LOADING_PREPARING, // the other thread makes a new stage's renderer, and has the device to itself
} vb_loading_phase;

typedef struct vb_request {
    char *path;
    vb_purpose purpose;
} vb_request;

typedef struct vb_loading {
    vb_request current, *waiting; // the one in hand or last finished, and those to come
    size_t waiting_count;
    vb_loading_phase phase;
    vb_task task;
    vb_stage *stage;
    vb_stage next;             // what has been read: a whole stage, or just its scene or its map
    const vb_options *options; // for VB_OPEN_FIRST
    vb_settings settings;      // for a new stage's renderer
    vb_spot spot;              // for the next guest
} vb_loading;

// Starts on the scene that the options name. Their callbacks then lead progress here. None of the three may move
// in memory. Close it even after a failure, and before the stage.
bool vb_loading_open(vb_loading *loading, vb_stage *stage, vb_options *options, vb_error *error);
// Waits for the other thread.
void vb_loading_close(vb_loading *loading);

// An image is taken as an environment map, whatever the purpose.
bool vb_loading_request(vb_loading *loading, const char *path, vb_purpose purpose, vb_error *error);

typedef enum vb_loading_news { VB_LOADING_NO_NEWS, VB_LOADING_OPENED, VB_LOADING_FAILED } vb_loading_news;

// Takes the next step, if it can without waiting. Any news is of the current request.
vb_loading_news vb_loading_advance(vb_loading *loading, const vb_settings *settings, vb_error *error);

#endif
