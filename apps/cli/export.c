#include "options.h"
#include "paths.h"

static bool check(const vb_options *options, vb_error *error) {
    return options->output ? vb_cli_check_extension(options->output, ".glb", error)
                           : vb_cli_fail(error, "name the file to write: -o FILE.glb");
}

static bool run(const vb_options *options, vb_error *error) {
    const char *source = options->arguments[0];
    if (!vb_cli_check_writable(options->output, error) || !vb_cli_check_spares_input(options->output, source, error))
        return false;
    vb_scene *scene = vb_scene_load(source, &options->load, error);
    if (!scene)
        return false;
    bool ok = vb_scene_export(scene, options->output, error);
    vb_scene_destroy(scene);
    return ok;
}

const vb_command vb_export_command = {
    .name = "export",
    .usage = "SCENE -o FILE.glb [options]",
    .summary = "Write a scene as binary glTF, so that other renderers can draw it",
    .examples = "  visbuf export demo:town -o town.glb\n"
                "  visbuf export demo:spheres:4 -o spheres.glb\n",
    .bit = VB_CLI_EXPORT,
    .least_arguments = 1,
    .most_arguments = 1,
    .check = check,
    .run = run,
};
