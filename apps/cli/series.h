// Named figures, gathered frame by frame, and their percentiles.
#ifndef VB_CLI_SERIES_H
#define VB_CLI_SERIES_H

#include "report.h"

// Set `frame_count` and zero the rest.
typedef struct vb_series {
    uint32_t frame_count, count;
    struct {
        char name[64];
        double *values; // 0 in a frame that did not report it
    } items[VB_MAX_STATS];
} vb_series;

bool vb_cli_series_add(vb_series *series, uint32_t frame, const vb_stat *figures, size_t count, vb_error *error);
// Call this after the last frame, and before the functions below.
void vb_cli_series_sort(vb_series *series);
void vb_cli_series_free(vb_series *series);

// {name: median} and {name: [10th percentile, 90th percentile]}.
json_t *vb_cli_series_medians(const vb_series *series);
json_t *vb_cli_series_spreads(const vb_series *series);
// The same as a table.
void vb_cli_series_print(const vb_series *series, const char *title, int decimals);

#endif
