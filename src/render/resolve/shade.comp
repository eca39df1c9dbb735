// Shades each triangle in each pixel once, from its ID. VARIANT is how threads get their work: a RESOLVE_ mode.
#version 460
#include "render/target/screen.glsl"

const bool ONE_MATERIAL_AT_A_TIME = VARIANT == RESOLVE_SCALARIZED;
#include "render/resolve/fragment.glsl"
#include "render/shading/triangle.glsl"

layout(push_constant) uniform Arguments {
    uint list_index;
};

void shade(uint id, Slot slot, uint placement, uvec2 pixel, uint samples) {
    Fragment fragment = interpolate(load_triangle(id, slot, placement), pixel);
    store_shaded(evaluate_material(fragment), fragment, samples);
}

void shade_pixel(uvec2 pixel) {
    uvec4 ids = load_ids(SCREEN_VIEW, pixel);
    uint leaders = leaders_of(ids);
    store_leaders(SCREEN_VIEW, pixel, leaders);
    if (leaders != 0) [[dont_unroll]] do {
        uint id = pick(ids, take_bit(leaders));
        Slot slot = slot_of(id);
        if (is_resolved(id))
            shade(id, slot, placement_of(slot), pixel, samples_showing(ids, id));
    } while (MSAA && leaders != 0);
}

void shade_entry(uvec2 entry) {
    uvec2 pixel = uvec2(entry.y >> 4 & 0x3FFFu, entry.y >> 18);
    Slot slot = slot_of(entry.x);
    // The list is in order of draw, so most subgroups go round once, with the draw's data in scalar registers.
    bool done;
    do {
        uint placement = ONE_MATERIAL_AT_A_TIME ? subgroupBroadcastFirst(placement_of(slot)) : placement_of(slot);
        done = placement == placement_of(slot);
        if (done)
            shade(entry.x, slot, placement, pixel, entry.y & 0xFu);
    } while (!done);
}

void main() {
    if (VARIANT == RESOLVE_SCREEN) {
        if (in_picture(screen_pixel()))
            shade_pixel(screen_pixel());
        return;
    }
    PixelList list = frame.classify.lists.at[0].lists[list_index];
    uint number = gl_WorkGroupID.y * gl_NumWorkGroups.x * GROUP_SIZE + thread_in_dispatch();
    if (number < list.count)
        shade_entry(frame.classify.entries.at[list.first + number]);
}
