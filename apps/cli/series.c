#include "series.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double *values_of(vb_series *series, const char *name, vb_error *error) {
    for (uint32_t i = 0; i < series->count; i++)
        if (strncmp(series->items[i].name, name, sizeof series->items[i].name - 1) == 0)
            return series->items[i].values;
    if (series->count == VB_MAX_STATS) {
        vb_cli_set_error(error, "the frames report more than %d figures of one kind", VB_MAX_STATS);
        return NULL;
    }
    snprintf(series->items[series->count].name, sizeof series->items[0].name, "%s", name);
    return series->items[series->count++].values = vb_cli_alloc(series->frame_count, sizeof(double), error);
}

bool vb_cli_series_add(vb_series *series, uint32_t frame, const vb_stat *figures, size_t count, vb_error *error) {
    for (size_t i = 0; i < count; i++) {
        double *values = values_of(series, figures[i].name, error);
        if (!values)
            return false;
        values[frame] = figures[i].value;
    }
    return true;
}

static int ascending(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

void vb_cli_series_sort(vb_series *series) {
    for (uint32_t i = 0; i < series->count; i++)
        qsort(series->items[i].values, series->frame_count, sizeof(double), ascending);
}

void vb_cli_series_free(vb_series *series) {
    while (series->count)
        free(series->items[--series->count].values);
}

// By the nearest rank, so that it is a value that some frame had.
static double percentile(const vb_series *series, uint32_t item, size_t percent) {
    return series->items[item].values[((series->frame_count - 1) * percent + 50) / 100];
}

json_t *vb_cli_series_medians(const vb_series *series) {
    json_t *object = json_object();
    for (uint32_t i = 0; i < series->count; i++)
        vb_cli_json_set(&object, series->items[i].name, vb_cli_json_number(percentile(series, i, 50)));
    return object;
}

json_t *vb_cli_series_spreads(const vb_series *series) {
    json_t *object = json_object();
    for (uint32_t i = 0; i < series->count; i++)
        vb_cli_json_set(&object, series->items[i].name,
                        json_pack("[ff]", percentile(series, i, 10), percentile(series, i, 90)));
    return object;
}

void vb_cli_series_print(const vb_series *series, const char *title, int decimals) {
    printf("\n%-28s %12s %12s %12s\n", title, "median", "10%", "90%");
    for (uint32_t i = 0; i < series->count; i++)
        printf("  %-26s %12.*f %12.*f %12.*f\n", series->items[i].name, decimals, percentile(series, i, 50), decimals,
               percentile(series, i, 10), decimals, percentile(series, i, 90));
}
