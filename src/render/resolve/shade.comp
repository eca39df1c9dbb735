// Shades each triangle in each pixel once, from its ID. VARIANT is how threads get their work: a RESOLVE_ mode.
#version 460
#include "render/shared/screen.glsl"

const bool ONE_MATERIAL_AT_A_TIME = false;
#include "render/resolve/fragment.glsl"
#include "render/resolve/tasks.glsl"

// One loop serves every mode, since each call of the material function is another copy of it.
void main() {
    Tasks tasks;
    if (!find_tasks(tasks))
        return;
    bool more;
    [[dont_unroll]] do {
        Task task = take_task(tasks, more);
        if (!MAY_IDLE || task.id != 0) {
            Fragment fragment = interpolate(load_triangle(task.id), task.pixel);
            Surface surface = evaluate_material(fragment);
            if (!IN_QUADS || task.samples != 0)
                store_shaded(surface, fragment, task.samples);
        }
    } while (more);
}
