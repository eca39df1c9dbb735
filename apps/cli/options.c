// These tables drive parsing, help and suggestions. An option that sets a field needs only its line here.
#include "values.h"

const vb_command *const vb_commands[] = {
    &vb_render_command, &vb_bench_command, &vb_compare_command, &vb_info_command, &vb_export_command, NULL,
};

enum {
    RENDER = VB_CLI_RENDER,
    BENCH = VB_CLI_BENCH,
    DRAW = RENDER | BENCH,
    LOAD = DRAW | VB_CLI_INFO | VB_CLI_EXPORT,
    REPORT = DRAW | VB_CLI_INFO | VB_CLI_COMPARE,
};

#define HEADING(text) {.help = (text)}
#define SETS(field, kind) .parse = vb_cli_parse_##kind, .offset = offsetof(vb_options, field)
#define SETS_WITHIN(field, kind, low, high) SETS(field, kind), .least = (low), .most = (high)

// A choice lists its words in the order of its enum.
const vb_option vb_option_table[] = {
    HEADING("Output"),
    {"--output", "IMAGE", "(-o) .png, .jpg or .npy; or .exr, which is linear and not tone-mapped", RENDER,
     SETS(output, text)},
    {"--output", "FILE.glb", "(-o) the file to write", VB_CLI_EXPORT, SETS(output, text)},
    {"--aov", "NAME=FILE",
     "also save another output, as .npy, .exr or .png; repeats. NAME is one of\n" VB_CLI_AOV_NAMES, RENDER,
     SETS(aovs, aov)},
    {"--diff", "IMAGE", "save a picture of where they differ", VB_CLI_COMPARE, SETS(output, text)},
    {"--stats", NULL, "print the frame's times, counts and memory", RENDER, SETS(stats, flag)},
    {"--json", NULL, "print the figures as JSON", REPORT, SETS(json, flag)},

    HEADING("Run"),
    {"--frames", "N", "how many to time [default: the whole flight, or 200]", BENCH,
     SETS_WITHIN(frames, count, 1, 1e6)},
    {"--views", "N", "draw N views a frame, looking around, and read them back", BENCH,
     SETS_WITHIN(views, count, 1, 2048)},
    {"--moving", "FRACTION", "move this share of the instances each frame", BENCH, SETS_WITHIN(moving, double, 0, 1)},

    HEADING("Camera"),
    {"--eye", "X,Y,Z", "where the camera is; alone, it looks at the scene's centre", DRAW, SETS(camera.eye, point)},
    {"--target", "X,Y,Z", "what it looks at", DRAW, SETS(camera.target, point)},
    {"--up", "X,Y,Z", "which way is up [default: 0,1,0]", DRAW, SETS(camera.up, point)},
    {"--fov", "DEGREES", "the vertical field of view [default: 45]", DRAW,
     SETS_WITHIN(camera.fov, double, VB_CLI_LEAST_FOV, VB_CLI_MOST_FOV)},
    {"--ortho", "HEIGHT", "an orthographic camera that sees this much from top to bottom", DRAW,
     SETS(camera.ortho_height, positive)},
    {"--near", "DISTANCE", "the near plane [default: small against the scene]", DRAW,
     SETS(camera.near_plane, positive)},
    {"--far", "DISTANCE", "the far plane [default: none]", DRAW, SETS(camera.far_plane, positive)},
    {"--camera", "NAME|INDEX", "one of the scene's cameras", DRAW, SETS(camera.name, text)},
    {"--frame", "N", "a camera of a generated scene's flight, from 0", DRAW,
     SETS_WITHIN(camera.frame, count, 0, INT32_MAX)},

    HEADING("Many views"),
    {"--cameras", "FILE.json", "draw each camera in this list; output names take %04d", RENDER,
     SETS(camera.file, text)},
    {"--shard", "I/N", "draw every Nth view, starting at view I, from 0", RENDER, SETS(shard, shard)},
    {"--skip-existing", NULL, "leave out views whose files are all there", RENDER, SETS(skip_existing, flag)},

    HEADING("Picture"),
    {"--size", "WxH", "in pixels [default: 1280x720]", DRAW, SETS(settings, size)},
    {"--samples", "1|4", "samples a pixel [default: 4]", DRAW, SETS(settings.samples, listed_count)},
    {"--background", "env|transparent|#RRGGBB", "what shows behind the scene [default: env]", DRAW,
     SETS(settings, background)},
    {"--tonemap", "neutral|aces|none", "the tone curve [default: neutral]", DRAW, SETS(settings.tonemap, choice)},
    {"--exposure", "EV", "in stops [default: 0]", DRAW, SETS_WITHIN(settings.exposure, float, -64, 64)},
    {"--lod-error", "PIXELS", "simplify meshes by up to this much; 0 is exact", DRAW,
     SETS_WITHIN(settings.lod_error, float, 0, 1000)},
    {"--debug", "none|material|triangle|cluster|draw|instance|lod|raster|normals|quads|validate",
     "show this in place of the lit colour", DRAW, SETS(settings.debug, choice)},

    HEADING("Light"),
    {"--env", "FILE", "an equirectangular .hdr or .exr map [default: built-in daylight]", DRAW,
     SETS(environment.file, text)},
    {"--env-intensity", "FACTOR", "multiplies the environment's light [default: 1]", DRAW,
     SETS_WITHIN(environment.intensity, optional, 0, 1e9)},
    {"--env-rotation", "DEGREES", "turns the environment counter-clockwise about Y [default: 0]", DRAW,
     SETS_WITHIN(environment.rotation, float, -360, 360)},
    {"--shadows", "auto|on|off", "shadows from the sun and the lights [default: on]", DRAW,
     SETS(settings.shadows, choice)},
    {"--ambient-occlusion", "auto|on|off", "let the scene hide the environment from itself [default: on]", DRAW,
     SETS(settings.ambient_occlusion, choice)},

    HEADING("Technique (the first choice is the default)"),
    {"--path", "visibility|forward", "shade from a visibility buffer, or while rasterising", DRAW,
     SETS(settings.path, choice)},
    {"--lighting", "fused|deferred", "light each sample at once, or from a G-buffer", DRAW,
     SETS(settings.lighting, choice)},
    {"--raster", "auto|compute|hardware|hybrid", "what fills the visibility buffer", DRAW,
     SETS(settings.raster, choice)},
    {"--resolve", "auto|screen|lists|scalarized", "how samples reach their shaders", DRAW,
     SETS(settings.resolve, choice)},
    {"--derivatives", "pixel|quad", "quad gives both paths the same texture gradients", DRAW,
     SETS(settings.derivatives, choice)},
    {"--occlusion", "auto|on|off", "occlusion culling, which never changes the picture", DRAW,
     SETS(settings.occlusion, choice)},
    {"--async", "auto|0|1|2|3", "how much runs on a second queue, which never changes the picture", DRAW,
     SETS(settings.async, choice)},
    {"--forward-below-lod", "N", "shade a draw forward while it uses a LOD level below N [default: 0]", DRAW,
     SETS_WITHIN(settings.forward_below_lod, count, 0, 255)},

    HEADING("Scene"),
    {"--root", "FOLDER", "the scene may read files under this [default: its own folder]", LOAD, SETS(load.root, text)},
    {"--variant", "NAME", "one of the scene's material variants", LOAD, SETS(load.variant, text)},
    {"--time", "SECONDS", "poses the animation, and drives the wind [default: the rest pose]", DRAW,
     SETS_WITHIN(time, optional, 0, 1e9)},
    {"--animation", "NAME|INDEX|all", "which animation plays [default: the first]", DRAW, SETS(animation, text)},

    HEADING("Device"),
    {"--device", "NAME|INDEX", "part of a name, or an index from `visbuf info` [default: the best one]", DRAW,
     SETS(device.name, text)},
    {"--cache", "FOLDER|off", "for cooked meshes and pipelines\n[default: $VISBUF_CACHE, or the user's cache]", DRAW,
     SETS(device.cache_folder, cache)},
    {"--validate", NULL, "run Vulkan's validation layer, and fail if it finds a fault", DRAW,
     SETS(device.validate, flag)},
    {0},
};
