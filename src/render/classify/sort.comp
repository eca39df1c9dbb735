// Counts each placement's entries, or, once they are allocated, writes them: VARIANT is 0 or 1. A thread takes four
// consecutive samples, which are one pixel or a row of a block, and a workgroup a row of blocks.
#version 460
#include "render/compute.glsl"
#include "render/target/samples.glsl"

const bool WRITE = VARIANT == 1;
// A subgroup pools this many placements into one atomic each. Samples of any others, which are then few a placement,
// go alone: so no picture costs more than this many rounds.
const uint POOLED = 6;
const uint NONE = ~0u;

// The pixel of a thread's sample, as its entry holds it.
uvec2 first_pixel(uint thread) {
    const uint BLOCK_THREADS = BLOCK_SIDE * BLOCK_SIDE * SAMPLES / 4;
    uint within = thread % BLOCK_THREADS * 4 / SAMPLES;
    return uvec2(thread / BLOCK_THREADS, gl_WorkGroupID.y) * BLOCK_SIDE + uvec2(within % BLOCK_SIDE, within / BLOCK_SIDE);
}

// Gives each entry the next place in its key's part of the list. A key is a slot's placement word.
uvec4 take_places(uvec4 keys) {
    uvec4 pending = keys, ranks = uvec4(0), pools = uvec4(NONE);
    uint pool_key = NONE, pool_size = 0; // lane i looks after pool i
    for (uint pool = 0; pool < min(POOLED, SUBGROUP_SIZE); pool++) {
        uint own = min(min(pending.x, pending.y), min(pending.z, pending.w));
        uvec2 lanes = ballot(own != NONE);
        if (!any_left(lanes))
            break;
        uint key = subgroupBroadcast(own, take_lane(lanes));
        bvec4 same = equal(pending, uvec4(key));
        uvec4 ones = uvec4(same), before = uvec4(0, ones.x, ones.x + ones.y, ones.x + ones.y + ones.z);
        uint count = before.w + ones.w, size;
        if (WRITE) {
            uint through = subgroupInclusiveAdd(count);
            size = subgroupBroadcast(through, SUBGROUP_SIZE - 1);
            ranks = mix(ranks, through - count + before, same);
            pools = mix(pools, uvec4(pool), same);
        } else {
            size = subgroupAdd(count);
        }
        pending = mix(pending, uvec4(NONE), same);
        if (LANE == pool) {
            pool_key = key;
            pool_size = size;
        }
    }

    uint pool_start = 0;
    if (pool_key != NONE)
        pool_start = atomicAdd(WRITABLE(uint, frame.classify.cursors).at[pool_key & PLACEMENT_MASK], pool_size);
    [[unroll]] for (uint i = 0; i < 4; i++)
        if (pending[i] != NONE)
            ranks[i] = atomicAdd(WRITABLE(uint, frame.classify.cursors).at[pending[i] & PLACEMENT_MASK], 1);
    [[unroll]] for (uint i = 0; i < 4 && WRITE; i++) {
        uint start = subgroupShuffle(pool_start, pools[i] % SUBGROUP_SIZE);
        ranks[i] += pools[i] != NONE ? start : 0;
    }
    return ranks;
}

void main() {
    uvec2 pixel = first_pixel(thread_in_dispatch());
    uint index = pixel_index(gl_WorkGroupID.z, pixel);
    bool exists = pixel.x < frame.target.blocks_wide * BLOCK_SIDE;
    uvec4 ids = uvec4(0), keys = uvec4(NONE);
    if (exists) {
        POINTER(uvec4) pairs = POINTER(uvec4)(frame.raster.samples);
        ids = uvec4(pairs.at[index * SAMPLES / 2].xz, pairs.at[index * SAMPLES / 2 + 1].xz);
    }
    uint leaders = MSAA ? leaders_of(ids) : mask_of(notEqual(ids, uvec4(0)));
    [[unroll]] for (uint i = 0; i < 4; i++)
        if ((leaders & 1u << i) != 0)
            keys[i] = frame.cull.slots.at[ids[i] >> TRIANGLE_BITS].placement;

    uvec4 places = take_places(keys);
    if (!WRITE || !exists)
        return;
    if (MSAA)
        WRITABLE(uint8_t, frame.resolve.leaders).at[index] = uint8_t(leaders);
    else // four pixels' bytes at once
        WRITABLE(uint, frame.resolve.leaders).at[index / 4] = leaders * 0x204081u & 0x1010101u;
    [[unroll]] for (uint i = 0; i < 4; i++) {
        if (keys[i] != NONE) {
            uint at = frame.classify.lists.at[0].lists[byte_of(keys[i], 3)].first + places[i];
            uint samples = MSAA ? samples_showing(ids, ids[i]) : 1, x = MSAA ? pixel.x : pixel.x + i;
            WRITABLE(uvec2, frame.classify.entries).at[at] = uvec2(ids[i], pixel.y << 18 | x << 4 | samples);
        }
    }
}
