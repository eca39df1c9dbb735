#ifndef VB_DATASET_QUEUE_H
#define VB_DATASET_QUEUE_H

#include <visbuf/dataset.h>

// Submits as many frames as can be in flight.
bool vb_frame_queue_fill(vb_frame_queue *queue, vb_error *error);

#endif
