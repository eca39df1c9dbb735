// A thread for each draw in each view: culls it, picks its LOD levels, numbers its slots and lists its nodes.
//
// Slots follow the order of draws and clusters, whatever is occluded and whichever thread is first. So the greater ID
// always wins a depth tie, and the same scene always gives the same picture.
#version 460
#include "render/compute.glsl"
#include "render/cull/bounds.glsl"
#include "render/shading/vertex.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 4) coherent buffer CoherentWords {
    uint at[];
};

// With no history, draws that span this share of the picture seed the depth pyramid.
const float OCCLUDER_SHARE = 1.0 / 24;

// Bounds the greatest singular value (Gershgorin), and equals it when there is no shear.
float greatest_scale(mat3 linear) {
    mat3 products = transpose(linear) * linear;
    return sqrt(max3(abs(products[0]) + abs(products[1]) + abs(products[2])));
}

void choose_levels(Primitive primitive, inout Placement placement) {
    placement.begin = 0;
    placement.end = frame.scene.levels.at[primitive.first_level].end_cluster;
    if (!LOD)
        return;
    vec2 allowance = widened(lod_allowance(placement, primitive.bounds.self));
    for (uint i = primitive.level_count; i-- > 0;) {
        LodLevel level = frame.scene.levels.at[primitive.first_level + i];
        if (level.greatest_parent_error < allowance.x) {
            placement.begin = level.end_cluster;
            break;
        }
        if (level.least_error <= allowance.y)
            placement.end = max(placement.end, level.end_cluster);
    }
}

// False if nothing of the draw can be seen.
bool place(uint index, uint view, out Placement placement, out bool deferred) {
    if (index >= frame.scene.draw_count)
        return false;
    Draw draw = frame.scene.draws.at[index];
    if (draw.primitive == NO_PRIMITIVE)
        return false;
    Primitive primitive = frame.scene.primitives.at[draw.primitive];
    if (primitive.level_count == 0)
        return false;

    vec3 origin = origin_of(draw, view);
    placement.clip_from_object = VIEW(view).clip_from_world * mat4(mat4x3(draw.linear[0], draw.linear[1], draw.linear[2], origin));
    bool orthographic = VIEW(view).orthographic != 0;
    placement.eye = vec4(inverse(draw.linear) * -(orthographic ? VIEW(view).forward : origin), !orthographic);
    placement.flags = primitive.flags | (determinant(draw.linear) < 0 ? FLAG_MIRRORED : 0);
    if ((OPTIONS & OPTION_NO_FACE_CULLING) != 0)
        placement.flags |= FLAG_TWO_SIDED;
    ClipBox box;
    Footprint footprint;
    if (!can_be_seen(primitive.bounds, placement, box, footprint))
        return false;

    placement.draw = index;
    placement.view = view;
    placement.material = primitive.material;
    placement.first_attribute = primitive.first_attribute;
    placement.first_cluster = primitive.first_cluster;
    placement.first_node = primitive.first_node;
    placement.lod_scale = VIEW(view).lod_scale * greatest_scale(draw.linear);
    choose_levels(primitive, placement);

    deferred = false;
    if (OCCLUSION && VIEW(view).has_history != 0)
        deferred = was_occluded(view, box);
    else if (OCCLUSION)
        deferred = all(lessThan(pixels_across(footprint), OCCLUDER_SHARE * vec2(frame.target.size)));
    return placement.begin < placement.end;
}

// Sums stop here, so that they cannot wrap.
uint saturated(uint slots) {
    return min(slots, MAX_SLOTS + 1);
}

shared uint subgroup_sums[GROUP_SUBGROUPS];
shared bool is_last_group;

// The sum over the workgroup's earlier threads, and over all of them.
uint exclusive_sum(uint value, out uint total) {
    uint before = subgroupExclusiveAdd(value);
    barrier();
    if (LANE == SUBGROUP_SIZE - 1)
        subgroup_sums[gl_SubgroupID] = saturated(before + value);
    barrier();
    uvec2 sums = uvec2(0);
    for (uint i = LANE; i < GROUP_SUBGROUPS; i += SUBGROUP_SIZE)
        sums += subgroup_sums[i] * uvec2(i < gl_SubgroupID, 1);
    sums = subgroupAdd(sums);
    total = saturated(sums.y);
    return saturated(saturated(before) + sums.x);
}

// Each workgroup leaves its count of slots, and the last to finish turns the counts into offsets.
void number_groups(uint group, uint slot_count) {
    CoherentWords group_slots = CoherentWords(frame.cull.group_slots);
    uint group_count = gl_NumWorkGroups.x * gl_NumWorkGroups.y;
    if (thread_in_group() == 0) {
        group_slots.at[group] = slot_count;
        memoryBarrierBuffer();
        is_last_group = atomicAdd(WRITABLE_COUNTERS.finished_groups, 1) == group_count - 1;
        memoryBarrierBuffer();
    }
    barrier();
    if (!is_last_group)
        return;
    uint share = divide_up(group_count, GROUP_SIZE), begin = thread_in_group() * share;
    uint end = min(begin + share, group_count), own = 0, total;
    for (uint i = begin; i < end; i++)
        own = saturated(own + group_slots.at[i]);
    uint next = 1 + exclusive_sum(own, total); // slot 0 is the background
    for (uint i = begin; i < end; i++) {
        uint count = group_slots.at[i];
        group_slots.at[i] = next;
        next = saturated(next + count);
    }
    if (thread_in_group() == 0)
        WRITABLE_COUNTERS.slots = 1 + total;
}

void list_node(uint phase, uint at, uvec2 candidate) {
    if (at < frame.cull.slot_capacity)
        WRITABLE(uvec2, frame.cull.candidates).at[phase * frame.cull.slot_capacity + at] = candidate;
}

// A lane lists its draw's first node, and the whole subgroup lists any others.
void list_nodes(uint phase, uint placement, uint first_node, uint count) {
    uint at = reserve(QUEUE_CANDIDATES(phase), subgroupAdd(count)) + subgroupExclusiveAdd(count);
    if (count != 0)
        list_node(phase, at, uvec2(placement | (count == 1 && phase == 0 ? CANDIDATE_PASSED : 0), first_node));
    for (uvec2 lanes = ballot(count > 1 && at < frame.cull.slot_capacity); any_left(lanes);) {
        uvec4 run = subgroupShuffle(uvec4(placement, first_node, count, at), take_lane(lanes));
        for (uint i = 1 + LANE; i < run.z; i += SUBGROUP_SIZE)
            list_node(phase, run.w + i, uvec2(run.x, run.y + i));
    }
}

void main() {
    Placement placement;
    bool deferred;
    bool placed = place(thread_in_dispatch(), gl_WorkGroupID.y, placement, deferred);
    uint group_slot_count;
    placement.slot_group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    placement.slot_offset =
        exclusive_sum(placed ? saturated(placement.end - placement.begin) : 0, group_slot_count) - placement.begin;

    uvec2 lanes = ballot(placed);
    if (any_left(lanes)) {
        uint index, deferred_count = lane_count(ballot(placed && deferred));
        if (subgroupElect()) {
            index = atomicAdd(WRITABLE_COUNTERS.placements, lane_count(lanes));
            if (deferred_count != 0)
                atomicAdd(WRITABLE_COUNTERS.deferred_draws, deferred_count);
        }
        index = subgroupBroadcastFirst(index) + lanes_before(lanes);

        uint first_node = placement.begin / NODE_CLUSTERS, node_count = 0;
        if (placed && index < frame.cull.placement_capacity) {
            WRITABLE(Placement, frame.cull.placements).at[index] = placement;
            node_count = divide_up(placement.end, NODE_CLUSTERS) - first_node;
        }
        list_nodes(0, index, first_node, deferred ? 0 : node_count);
        if (OCCLUSION)
            list_nodes(1, index, first_node, deferred ? node_count : 0);
    }
    number_groups(placement.slot_group, group_slot_count);
}
