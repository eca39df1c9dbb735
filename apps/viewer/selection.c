#include "selection.h"

#include <visbuf/dataset.h>

#include <math.h>
#include <stdarg.h>

__attribute__((format(printf, 3, 4))) static void state(vb_selection_fact *fact, const char *name, const char *format,
                                                        ...) {
    fact->name = name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fact->text, sizeof fact->text, format, arguments);
    va_end(arguments);
}

static void state_name(vb_selection_fact *fact, const char *kind, const char *name, uint32_t index) {
    if (*name || index == VB_NONE)
        state(fact, kind, "%s", *name ? name : "(default)");
    else
        state(fact, kind, "(unnamed, %u)", index);
}

static void describe(vb_selection *selection, const vb_scene *scene, const vb_hit *hit) {
    const vb_draw_info *draw = &hit->info;
    static const char *const routes[] = {"none", "visibility", "forward", "transparent"};
    const char *reason = "";
    vb_route route = vb_scene_route(scene, hit->draw, &reason);
    const double *point = selection->point;
    vb_selection_fact *fact = selection->facts;
    state_name(fact++, "node", draw->instance_name, draw->instance.index);
    state_name(fact++, "mesh", draw->mesh_name, draw->mesh);
    state_name(fact++, "material", draw->material_name, draw->material);
    state(fact++, "triangle", "%u of primitive %u%s", hit->triangle, draw->primitive, hit->front_face ? "" : ", back");
    state(fact++, "draw", "%u", hit->draw);
    state(fact++, "route", "%s%s%s", routes[route], *reason ? ": " : "", reason);
    state(fact, "at", "%.5g, %.5g, %.5g", point[0], point[1], point[2]);
}

bool vb_selection_read(vb_selection *selection, const vb_stage *stage, const vb_navigation *navigation,
                       const vb_click *pick, vb_error *error) {
    vb_image ids, depths;
    if (!vb_renderer_output(stage->renderer, VB_OUTPUT_IDS, 0, &ids, error) ||
        !vb_renderer_output(stage->renderer, VB_OUTPUT_DEPTH, 0, &depths, error))
        return false;
    double width = ids.width, height = ids.height;
    double x = fmin(fmax(floorf(pick->x), 0), width - 1), y = fmin(fmax(floorf(pick->y), 0), height - 1);
    size_t pixel = (size_t)(y * width + x);
    vb_hit hit;
    if (!vb_pick(stage->scene, &ids, (uint32_t)x, (uint32_t)y, &hit, error))
        return false;
    selection->found = hit.draw != VB_NONE;
    if (!selection->found)
        return true;
    vb_navigation as_drawn = *navigation;
    if (!vb_camera_fit(&as_drawn.camera, ids.width, ids.height, error))
        return false;
    vb_navigation_unproject(&as_drawn, (x + 0.5 - width / 2) / height, (y + 0.5 - height / 2) / height,
                            ((const float *)depths.pixels)[pixel], selection->point);
    describe(selection, stage->scene, &hit);
    return true;
}

void vb_selection_print(const vb_selection *selection, FILE *stream) {
    for (int i = 0; selection->found && i < VB_SELECTION_FACTS; i++) {
        fprintf(stream, "%s%s: ", i ? "; " : "", selection->facts[i].name);
        vb_cli_put_text(selection->facts[i].text, stream);
    }
    fputs(selection->found ? "\n" : "background\n", stream);
}
