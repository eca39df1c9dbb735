#include "options.h"
#include "report.h"

enum { MAX_DEVICES = 64 };

static json_t *describe_device(const vb_device_info *device, uint32_t index) {
    static const char *const kinds[] = {[VB_DEVICE_DISCRETE] = "discrete",
                                        [VB_DEVICE_INTEGRATED] = "integrated",
                                        [VB_DEVICE_OTHER] = "other",
                                        [VB_DEVICE_CPU] = "cpu"};
    json_t *object = json_object();
    vb_cli_json_set(&object, "index", json_integer(index));
    vb_cli_json_set(&object, "name", json_string(device->name));
    vb_cli_json_set(&object, "driver", json_string(device->driver));
    vb_cli_json_set(&object, "kind", json_string(kinds[device->kind]));
    vb_cli_json_set(&object, "usable", json_boolean(!*device->missing));
    if (*device->missing)
        vb_cli_json_set(&object, "missing", json_string(device->missing));
    vb_cli_json_set(&object, "memory_bytes", json_integer((json_int_t)device->memory));
    vb_cli_json_set(&object, "subgroup_size", json_integer(device->subgroup_size));
    vb_cli_json_set(&object, "graphics", json_boolean(device->graphics));
    vb_cli_json_set(&object, "graphics_poor", json_boolean(device->graphics_poor));
    vb_cli_json_set(&object, "visibility", json_boolean(device->visibility));
    return object;
}

static bool print_devices(bool as_json, vb_error *error) {
    vb_device_info devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (!vb_device_list(devices, &count, error))
        return false;
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++)
        vb_cli_json_append(&list, describe_device(&devices[i], i));
    return vb_cli_print_report(json_pack("{so}", "devices", list), as_json, error);
}

static json_t *describe_animations(const vb_scene *scene) {
    json_t *list = json_array();
    vb_animation_info info;
    for (uint32_t i = 0; vb_scene_animation_info(scene, i, &info); i++)
        vb_cli_json_append(&list, json_pack("{si so sf}", "index", (int)i, "name", vb_cli_json_text(info.name),
                                            "seconds", info.duration));
    return list;
}

static const char *const route_names[] = {
    [VB_ROUTE_VISIBILITY] = "visibility", [VB_ROUTE_FORWARD] = "forward", [VB_ROUTE_TRANSPARENT] = "transparent"};

// `found` has an entry for each pair of a material and a reason.
static void count_exception(json_t **found, const vb_draw_info *draw, vb_route route, const char *reason) {
    char key[256];
    snprintf(key, sizeof key, "%u %s", draw->material, reason);
    if (!json_object_get(*found, key))
        vb_cli_json_set(found, key,
                        json_pack("{si so ss ss si}", "material", (int)draw->material, "name",
                                  vb_cli_json_text(draw->material_name), "route", route_names[route], "reason", reason,
                                  "draws", 0));
    json_t *draws = json_object_get(json_object_get(*found, key), "draws");
    json_integer_set(draws, json_integer_value(draws) + 1);
}

static void describe_routes(const vb_scene *scene, json_t **report) {
    vb_stat routes[VB_CLI_COUNT(route_names)];
    for (size_t i = 0; i < VB_CLI_COUNT(routes); i++)
        routes[i] = (vb_stat){route_names[i], 0};
    json_t *found = json_object();
    vb_draw_info info;
    for (uint32_t draw = 0; vb_scene_draw_info(scene, draw, &info); draw++) {
        const char *reason;
        vb_route route = vb_scene_route(scene, draw, &reason);
        routes[route].value++;
        if (route != VB_ROUTE_VISIBILITY)
            count_exception(&found, &info, route, reason);
    }
    json_t *list = found ? json_array() : NULL;
    for (void *item = json_object_iter(found); item; item = json_object_iter_next(found, item))
        vb_cli_json_append(&list, json_incref(json_object_iter_value(item)));
    json_decref(found);
    vb_cli_json_set(report, "draws_by_route", vb_cli_json_figures(routes + 1, VB_CLI_COUNT(routes) - 1));
    vb_cli_json_set(report, "outside_visibility", list);
}

static json_t *describe_scene(const vb_scene *scene) {
    vb_scene_info info = vb_scene_get_info(scene);
    uint32_t flight_frames;
    vb_scene_flight(scene, &flight_frames);
    const vb_stat counts[] = {
        {"triangles", (double)info.triangles},
        {"unique_triangles", (double)info.unique_triangles},
        {"lines", (double)info.lines},
        {"points", (double)info.points},
        {"instances", info.instances},
        {"draws", info.draws},
        {"meshes", info.meshes},
        {"primitives", info.primitives},
        {"materials", info.materials},
        {"images", info.images},
        {"lights", info.lights},
        {"cameras", info.cameras},
        {"flight_frames", flight_frames},
    };
    json_t *report = vb_cli_json_figures(counts, VB_CLI_COUNT(counts));
    vb_cli_json_set(&report, "lower", json_pack("[fff]", info.lower[0], info.lower[1], info.lower[2]));
    vb_cli_json_set(&report, "upper", json_pack("[fff]", info.upper[0], info.upper[1], info.upper[2]));
    vb_cli_json_set(&report, "animations", describe_animations(scene));
    describe_routes(scene, &report);
    return report;
}

static bool run(const vb_options *options, vb_error *error) {
    if (!options->arguments[0])
        return print_devices(options->json, error);
    vb_scene *scene = vb_scene_load(options->arguments[0], &options->load, error);
    if (!scene)
        return false;
    json_t *report = describe_scene(scene);
    vb_scene_destroy(scene);
    return vb_cli_print_report(report, options->json, error);
}

const vb_command vb_info_command = {
    .name = "info",
    .usage = "[SCENE] [options]",
    .summary = "List the Vulkan devices, or count what a scene holds and how it is routed",
    .examples = "  visbuf info\n"
                "  visbuf info model.glb --json\n",
    .bit = VB_CLI_INFO,
    .most_arguments = 1,
    .run = run,
};
