#include "render/stats.h"

static double both(const uint32_t phases[2]) {
    return (double)phases[0] + phases[1];
}

static void count_geometry(vb_stat_list *counts, const Counters *counters) {
    vb_stat_add(counts, "triangles", both(counters->drawn_triangles));
    vb_stat_add(counts, "draws_in_view", counters->queues[QUEUE_PLACEMENTS].count);
    vb_stat_add(counts, "draws_deferred", counters->queues[QUEUE_DEFERRED_DRAWS].count);
    vb_stat_add(counts, "clusters_in_view", counters->slots ? counters->slots - 1 : 0);
    vb_stat_add(counts, "clusters_tested", both(counters->tested_clusters));
    vb_stat_add(counts, "clusters", both(counters->drawn_clusters));
    vb_stat_add(counts, "clusters_second_phase", counters->drawn_clusters[1]);
    vb_stat_add(counts, "clusters_hardware", both(counters->hardware_clusters));
    vb_stat_add(counts, "triangles_second_phase", counters->drawn_triangles[1]);
    vb_stat_add(counts, "triangles_huge", counters->huge_triangles);
    for (int phase = 0; phase < 2; phase++) {
        for (int masked = 0; masked < 2; masked++) {
            for (int size = 0; size < SIZE_CLASSES; size++)
                vb_stat_add(counts, size < SIZE_CLASSES - 1 ? "triangles_small" : "triangles_large",
                            counters->queues[QUEUE_TRIANGLES(phase, masked, size)].count);
        }
    }
}

void vb_stats_count(vb_stat_list *counts, const vb_frame_report *report, const vb_frame *frame) {
    count_geometry(counts, &report->counters);
    for (uint32_t list = 0; frame->plan.lists && list < MAX_LISTS; list++)
        vb_stat_add(counts, "shaded", report->lists.lists[list].count);
}
