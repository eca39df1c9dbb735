// Shades each triangle in each pixel once, from its ID. VARIANT is how threads get their work: a RESOLVE_ mode.
#version 460
#include "render/target/screen.glsl"

#include "render/custom/quads.glsl"

const bool SCALARIZED = VARIANT == RESOLVE_SCALARIZED, ONE_MATERIAL_AT_A_TIME = !IN_QUADS && SCALARIZED;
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
        Slot slot = slot_of(task.id);
        // A list is in order of draw, so most subgroups go round once, with the draw's data in scalar registers.
        uint placement = ONE_MATERIAL_AT_A_TIME ? subgroupBroadcastFirst(placement_of(slot)) : placement_of(slot);
        bool waits = placement != placement_of(slot), idles = MAY_IDLE && task.id == 0;
        more = more || waits;
        if (!waits && !idles) {
            Fragment fragment = interpolate(load_triangle(task.id, slot, placement), task.pixel);
            Surface surface = evaluate_material(fragment);
            if (!IN_QUADS || task.samples != 0)
                store_shaded(surface, fragment, task.samples);
        }
    } while (more);
}
