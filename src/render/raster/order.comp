// Turns marked slots into the hardware rasteriser's commands: a stable counting sort by stream. The commands follow the
// order of the slots, so the forward path settles a depth tie the same way every time. A workgroup is one subgroup.
#version 460
#include "render/shared/compute.glsl"

const uint STEP = VARIANT;

layout(push_constant) uniform Arguments {
    uint phases; // a bit each
};

shared uint cursors[MAX_STREAMS];

#define GROUP_COUNT(stream, group) \
    WRITABLE(uint, frame.hardware.group_counts).at[(stream) * frame.hardware.group_count + (group)]

uint groups_in_use() {
    return divide_up(min(COUNTERS.slots, frame.cull.slot_capacity), ORDER_GROUP_SLOTS);
}

void sum_stream(uint stream) {
    uint total = 0;
    for (uint first = 0; first < groups_in_use(); first += SUBGROUP_SIZE) {
        uint group = first + LANE, count = group < groups_in_use() ? GROUP_COUNT(stream, group) : 0;
        uint before = total + subgroupExclusiveAdd(count);
        if (group < groups_in_use())
            GROUP_COUNT(stream, group) = before;
        total += subgroupAdd(count);
    }
    if (subgroupElect())
        WRITABLE(uint, frame.hardware.streams).at[stream] = total;
}

uint first_index_of(Slot slot) {
    uint part = frame.scene.draws.at[PLACEMENT(slot.placement & PLACEMENT_MASK).draw].part;
    return 3 * (slot.first_triangle + frame.scene.index_shifts.at[part]);
}

void sort_slots(uint first) {
    uint number = first + LANE, mark = number < frame.cull.slot_capacity ? uint(frame.cull.marks.at[number]) : 0;
    Slot slot;
    if (mark != 0) {
        slot = frame.cull.slots.at[number];
        mark = (phases & ((slot.detail & SLOT_SECOND_PHASE) != 0 ? 2 : 1)) != 0 ? mark : 0;
    }
    for (uvec2 pending = ballot(mark != 0); any_left(pending);) {
        uvec2 rest = pending;
        uint stream = subgroupBroadcast(mark, take_lane(rest)) - 1, at = cursors[stream];
        uvec2 lanes = ballot(mark == stream + 1);
        if (STEP == ORDER_WRITE && mark == stream + 1)
            WRITABLE(DrawCommand, frame.hardware.commands).at[at + lanes_before(lanes)] =
                DrawCommand(3 * byte_of(slot.detail, 1), 1, first_index_of(slot), 0, number);
        subgroup_sync();
        if (subgroupElect())
            cursors[stream] = at + lane_count(lanes);
        subgroup_sync();
        pending &= ~lanes;
    }
}

void sort_group(uint group) {
    for (uint stream = LANE; stream < frame.hardware.stream_count; stream += SUBGROUP_SIZE)
        cursors[stream] =
            STEP == ORDER_WRITE ? frame.hardware.streams.at[MAX_STREAMS + stream] + GROUP_COUNT(stream, group) : 0;
    subgroup_sync();
    for (uint i = 0; i < ORDER_GROUP_SLOTS; i += SUBGROUP_SIZE)
        sort_slots(group * ORDER_GROUP_SLOTS + i);
    for (uint stream = LANE; STEP == ORDER_COUNT && stream < frame.hardware.stream_count; stream += SUBGROUP_SIZE)
        GROUP_COUNT(stream, group) = cursors[stream];
    subgroup_sync();
}

void main() {
    if (STEP == ORDER_SUM)
        sum_stream(gl_WorkGroupID.x);
    else
        for (uint group = gl_WorkGroupID.x; group < groups_in_use(); group += gl_NumWorkGroups.x)
            sort_group(group);
}
