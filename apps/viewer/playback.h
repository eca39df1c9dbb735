// The scene's clock, and the cameras that it carries along.
#ifndef VB_VIEW_PLAYBACK_H
#define VB_VIEW_PLAYBACK_H

#include "cli/options.h"

typedef enum vb_guide { VB_GUIDE_NONE, VB_GUIDE_FLIGHT, VB_GUIDE_CAMERA } vb_guide;

typedef struct vb_playback {
    bool playing;
    double time, posed_time; // seconds; the scene is posed again when they differ
    double rate;
    char animation[256]; // the chosen one's name
    vb_guide guide;      // what the camera follows
    uint32_t camera;     // for VB_GUIDE_CAMERA
} vb_playback;

// A scene with an animation starts playing, unless the options give a time.
vb_playback vb_playback_start(const vb_scene *scene, const vb_options *options);
// `animation` is VB_NONE for all of them.
bool vb_playback_choose(vb_playback *playback, vb_scene *scene, uint32_t animation, vb_error *error);
// Seconds until the flight or the animation repeats; 0 if there is neither.
double vb_playback_period(const vb_playback *playback, const vb_scene *scene);
// The guide's camera at the present time. False if there is no guide.
bool vb_playback_camera(const vb_playback *playback, const vb_scene *scene, vb_camera *camera);

#endif
