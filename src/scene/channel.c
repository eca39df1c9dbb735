// Interpolating key frames, as appendix C of the glTF specification does.
#include "scene/graph.h"

// A value is the sum of these runs of a channel's values, each times its factor.
typedef struct mixture {
    const float *runs[4];
    double factors[4];
    int count;
} mixture;

// The last key at or before the time, or else the first.
static uint32_t find_key(const vb_channel *channel, double time) {
    uint32_t low = 0, high = channel->key_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(channel->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static double dot4(const float *a, const float *b) {
    return vb_dot(VB_VEC3(a), VB_VEC3(b)) + (double)a[3] * b[3];
}

// At a steady rate, the short way round.
static mixture slerp(const float *from, const float *to, double t) {
    double lengths[2] = {fmax(sqrt(dot4(from, from)), 1e-30), fmax(sqrt(dot4(to, to)), 1e-30)};
    double cosine = dot4(from, to) / (lengths[0] * lengths[1]), angle = acos(fmin(fabs(cosine), 1));
    double a = angle > 1e-6 ? sin(angle * (1 - t)) / sin(angle) : 1 - t;
    double b = angle > 1e-6 ? sin(angle * t) / sin(angle) : t;
    return (mixture){{from, to}, {a / lengths[0], (cosine < 0 ? -b : b) / lengths[1]}, 2};
}

static mixture mixture_at(const vb_channel *channel, double time) {
    size_t key = find_key(channel, time), width = channel->width;
    bool spline = channel->interpolation == VB_CUBIC_SPLINE;
    const float *from = channel->values + (spline ? 3 * key + 1 : key) * width;
    if (channel->interpolation == VB_STEP || key + 1 == channel->key_count || time <= channel->times[key])
        return (mixture){{from}, {1}, 1};

    double span = (double)channel->times[key + 1] - channel->times[key], t = (time - channel->times[key]) / span;
    if (spline) {
        double rise = t * t * (3 - 2 * t);
        return (mixture){{from, from + width, from + 2 * width, from + 3 * width},
                         {1 - rise, span * t * (1 - t) * (1 - t), span * t * t * (t - 1), rise},
                         4};
    }
    return channel->path == VB_MOVES_ROTATION ? slerp(from, from + width, t)
                                              : (mixture){{from, from + width}, {1 - t, t}, 2};
}

size_t vb_channel_value_count(const vb_channel *channel) {
    return (size_t)channel->key_count * channel->width * (channel->interpolation == VB_CUBIC_SPLINE ? 3 : 1);
}

// NULL for weights, which are floats.
static double *doubles_of(const vb_channel *channel, vb_graph *graph) {
    if (channel->path == VB_MOVES_PROPERTY)
        return graph->properties.items[channel->first].now;
    vb_node_parts *parts = &graph->nodes.items[channel->node].parts;
    return (double *[]){parts->translation, parts->rotation, parts->scale, NULL}[channel->path];
}

void vb_channel_play(const vb_channel *channel, double time, vb_graph *graph) {
    double *doubles = doubles_of(channel, graph);
    mixture mix = mixture_at(channel, time);
    for (uint32_t i = 0; i < channel->width; i++) {
        double value = 0;
        for (int run = 0; run < mix.count; run++)
            value += mix.factors[run] * mix.runs[run][i];
        if (doubles)
            doubles[i] = value;
        else
            graph->weights.items[graph->nodes.items[channel->node].first_weight + channel->first + i].now =
                (float)value;
    }
}
