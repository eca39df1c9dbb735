// What a thread of the resolve shades: its pixel's triangles, or an entry of a list.
#ifndef RESOLVE_TASKS_GLSL
#define RESOLVE_TASKS_GLSL

#include "render/resolve/results.glsl"
#include "render/shading/triangle.glsl"
#include "render/target/screen.glsl"

layout(push_constant) uniform Arguments {
    uint list_index;
};

const bool ON_SCREEN = VARIANT == RESOLVE_SCREEN;
const bool MAY_IDLE = ON_SCREEN && FORWARD_ROUTE; // a task's ID can be 0

// One triangle in one pixel.
struct Task {
    uint id;
    uvec2 pixel;
    uint samples;
};

struct Tasks {
    uvec4 ids; // on the screen
    uint leaders;
    uvec2 entry; // in a list
};

// False if the thread has none.
bool find_tasks(out Tasks tasks) {
    if (ON_SCREEN) {
        if (!in_picture(screen_pixel()))
            return false;
        tasks.ids = load_ids(SCREEN_VIEW, screen_pixel());
        tasks.leaders = leaders_of(tasks.ids);
        store_leaders(SCREEN_VIEW, screen_pixel(), tasks.leaders);
        return tasks.leaders != 0;
    }
    PixelList list = frame.classify.lists.at[0].lists[list_index];
    uint number = gl_WorkGroupID.y * gl_NumWorkGroups.x * GROUP_SIZE + thread_in_dispatch();
    if (number >= list.count)
        return false;
    tasks.entry = frame.classify.entries.at[list.first + number];
    return true;
}

Task take_task(inout Tasks tasks, out bool more) {
    more = false;
    if (!ON_SCREEN)
        return Task(tasks.entry.x, uvec2(tasks.entry.y >> 4 & 0x3FFFu, tasks.entry.y >> 18), tasks.entry.y & 0xFu);
    uint id = pick(tasks.ids, take_bit(tasks.leaders));
    more = MSAA && tasks.leaders != 0;
    return Task(is_resolved(id) ? id : 0, screen_pixel(), samples_showing(tasks.ids, id));
}

#endif
