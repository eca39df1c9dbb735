// Sorts a pixel's list of layers in place, nearest first.
#ifndef TRANSPARENT_SORT_GLSL
#define TRANSPARENT_SORT_GLSL

#include "render/shared/common.glsl"

#define LAYER(index) WRITABLE(Layer, frame.transparent.layers).at[index]

// Two layers with one ID are parts of a clipped triangle, and show in different samples.
bool is_nearer(Layer a, Layer b) {
    return a.depth != b.depth ? a.depth > b.depth : a.id != b.id ? a.id > b.id : a.samples > b.samples;
}

// Up to `count` layers of a list.
struct LayerRun {
    uint at, count;
};

bool is_spent(LayerRun run) {
    return run.at == 0 || run.count == 0;
}

// Merges each pair of sorted runs of that length. Returns false if one pair was all.
bool merge_runs(inout uint head, uint count) {
    uint tail = 0, pairs = 0;
    LayerRun a = LayerRun(0, 0), b = LayerRun(head, 0);
    do {
        if (is_spent(a) && is_spent(b)) {
            a = LayerRun(b.at, 0);
            do {
                b.at = LAYER(b.at).next;
            } while (++a.count < count && b.at != 0);
            b.count = count;
            pairs++;
        }
        bool from_a = is_spent(b) || !is_spent(a) && is_nearer(LAYER(a.at), LAYER(b.at));
        uint taken = from_a ? a.at : b.at, next = LAYER(taken).next;
        if (from_a)
            a = LayerRun(next, a.count - 1);
        else
            b = LayerRun(next, b.count - 1);
        if (tail != 0)
            LAYER(tail).next = taken;
        head = tail != 0 ? head : taken;
        tail = taken;
    } while (!is_spent(a) || b.at != 0);
    LAYER(tail).next = 0;
    return pairs > 1;
}

// Returns the new head.
uint sort_layers(uint head) {
    uint count = 1;
    bool unsorted = head != 0 && LAYER(head).next != 0;
    if (unsorted) [[dont_unroll]]
        do {
            unsorted = merge_runs(head, count);
            count *= 2;
        } while (unsorted);
    return head;
}

#endif
