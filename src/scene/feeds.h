// Instances whose poses are on a device. A feed is the instances of one call, and the array that it gave them.
#ifndef VB_SCENE_FEEDS_H
#define VB_SCENE_FEEDS_H

#include "base/memory.h"

#include <visbuf/device_arrays.h>

// All zeros while the entry is free.
typedef struct vb_feed {
    vb_instance *instances; // as they were given
    uint32_t count, members;
    bool is_whole; // no instance has left it
    vb_array_poses poses;
    uint64_t ready; // the array's turn that has them
} vb_feed;

typedef struct vb_feed_place {
    uint32_t feed, item;
} vb_feed_place;

typedef struct vb_feeds {
    VB_ARRAY(vb_feed) all;
    VB_ARRAY(vb_feed_place) places;    // by instance, for those that are fed
    uint32_t members;                  // of all feeds. The host's boxes lack these instances
    uint64_t version, members_version; // the first also changes with the poses
    void (*release)(vb_array *array);  // which a scene knows no more of
} vb_feeds;

// Takes over a hold on the array, unless it fails. The instances' transforms become NaN.
bool vb_feeds_set(vb_scene *scene, const vb_instance *instances, uint32_t count, const vb_array_poses *poses,
                  uint64_t ready, vb_error *error);
// Comes before the instance is moved by the host, or removed. It need not be fed.
void vb_feeds_leave(vb_scene *scene, uint32_t instance);
// False for an item whose instance has left, or was named again later in the call.
bool vb_feed_has(const vb_scene *scene, uint32_t feed, uint32_t item);
// Fails if any pose is on a device.
bool vb_check_poses_are_known(const vb_scene *scene, vb_error *error);
void vb_feeds_free(vb_feeds *feeds);

#endif
