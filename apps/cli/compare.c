#include "options.h"
#include "paths.h"
#include "report.h"

static bool check(const vb_options *options, vb_error *error) {
    return !options->output || vb_cli_check_extension(options->output, ".png .jpg .jpeg", error);
}

static bool print_difference(const vb_difference *difference, bool as_json, vb_error *error) {
    const vb_stat figures[] = {
        {"pixels", (double)difference->pixels},
        {"pixels_past_one_step", (double)difference->pixels_past_one_step},
        {"largest", difference->largest},
        {"rmse", difference->rmse},
        {"psnr", difference->psnr},
        {"ssim", difference->ssim},
    };
    return vb_cli_print_report(vb_cli_json_figures(figures, VB_CLI_COUNT(figures)), as_json, error);
}

static bool run(const vb_options *options, vb_error *error) {
    const char *first = options->arguments[0], *second = options->arguments[1], *output = options->output;
    if (output && !(vb_cli_check_writable(output, error) && vb_cli_check_spares_input(output, first, error) &&
                    vb_cli_check_spares_input(output, second, error)))
        return false;
    vb_image a = {0}, b = {0}, picture = {0};
    vb_difference difference;
    bool ok = vb_image_load(first, &a, error) && vb_image_load(second, &b, error) &&
              vb_image_compare(&a, &b, &difference, output ? &picture : NULL, error) &&
              (!output || vb_image_save(output, &picture, error)) &&
              print_difference(&difference, options->json, error);
    vb_image_free(&picture);
    vb_image_free(&b);
    vb_image_free(&a);
    return ok;
}

const vb_command vb_compare_command = {
    .name = "compare",
    .usage = "IMAGE IMAGE [options]",
    .summary = "Measure how two images differ, in 8-bit steps",
    .examples = "  visbuf compare visibility.png forward.png\n"
                "  visbuf compare a.exr b.exr --diff where.png --json\n",
    .bit = VB_CLI_COMPARE,
    .least_arguments = 2,
    .most_arguments = 2,
    .check = check,
    .run = run,
};
