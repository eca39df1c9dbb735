#include "findings.h"

static void print_heading(const json_t *findings) {
    const json_t *size = json_object_get(findings, "size");
    vb_cli_put_text(vb_finding_text(findings, "scene"), stdout);
    fputs(" on ", stdout);
    vb_cli_put_text(vb_finding_text(findings, "device"), stdout);
    printf("\n%.0fx%.0f at %.0fx; %.0f rounds of %.0f frames\n", json_number_value(json_array_get(size, 0)),
           json_number_value(json_array_get(size, 1)), vb_finding(findings, NULL, "samples"),
           vb_finding(findings, NULL, "rounds"), vb_finding(findings, NULL, "frames"));
}

static void print_span(const json_t *candidates, vb_span_name span) {
    printf("\n%-14s %10s %10s %10s %10s\n", span.title, "median ms", "10%", "90%", "speed-up");
    double forward = vb_finding(json_array_get(candidates, 0), "median_ms", span.key);
    size_t i;
    const json_t *candidate;
    json_array_foreach(candidates, i, candidate) {
        double median = vb_finding(candidate, "median_ms", span.key);
        printf("  %-12s %10.3f %10.3f %10.3f %9.2fx\n", vb_finding_text(candidate, "name"), median,
               vb_finding_end(candidate, "spread_ms", span.key, 0), vb_finding_end(candidate, "spread_ms", span.key, 1),
               forward / median);
    }
}

static void print_costs(const json_t *candidates) {
    printf("\n%-14s %14s %17s %19s\n", "Cost", "memory, bytes", "triangles/pixel", "invocations/pixel");
    size_t i;
    const json_t *candidate;
    json_array_foreach(candidates, i, candidate) {
        printf("  %-12s %14.0f %17.2f %19.2f\n", vb_finding_text(candidate, "name"),
               vb_finding(candidate, NULL, "total_memory_bytes"),
               vb_finding(candidate, "counts", "triangles_per_pixel"),
               vb_finding(candidate, "counts", "invocations_per_pixel"));
    }
}

static void print_parity(const json_t *candidate) {
    printf("\nParity, %-9s %14s %9s %9s %9s\n", vb_finding_text(candidate, "name"), "past one step", "largest", "RMSE",
           "SSIM");
    const char *name;
    json_t *target;
    json_object_foreach(json_object_get(candidate, "parity"), name, target) {
        printf("  %-15s %14.0f %9.0f %9.3f %9.5f%s\n", name, vb_finding(target, NULL, "pixels_past_one_step"),
               vb_finding(target, NULL, "largest"), vb_finding(target, NULL, "rmse"), vb_finding(target, NULL, "ssim"),
               json_is_true(json_object_get(target, "holds")) ? "" : "  differs");
    }
}

void vb_findings_print(const json_t *findings) {
    const json_t *candidates = json_object_get(findings, "candidates"), *verdict = json_object_get(findings, "verdict");
    print_heading(findings);
    for (size_t i = 0; i < VB_CLI_COUNT(vb_reported_spans); i++)
        print_span(candidates, vb_reported_spans[i]);
    print_costs(candidates);
    for (size_t i = 1; i < json_array_size(candidates); i++)
        print_parity(json_array_get(candidates, i));
    printf("\nVerdict: %s.\n%s\n%s\n", vb_finding_text(verdict, "headline"), vb_finding_text(verdict, "reason"),
           vb_finding_text(findings, "caveat"));
}
