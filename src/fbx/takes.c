#include "fbx/takes.h"

// Version 8 has a new tick, which a header from 1004 on can choose.
static double ticks_per_second(const vb_fbx_records *records) {
    enum { OLD_TICKS = 127 };
    const vb_fbx_record *header = vb_fbx_child(records->all.items, "FBXHeaderExtension");
    const vb_fbx_record *choice = vb_fbx_child(vb_fbx_child(header, "OtherFlags"), "TCDefinition");
    bool is_old = choice && vb_fbx_integer(vb_fbx_child(header, "FBXHeaderVersion"), 0, 0) >= 1004
                      ? vb_fbx_integer(choice, 0, 0) == OLD_TICKS
                      : records->version < 8000;
    return is_old ? 46186158000 : 141120000;
}

bool vb_fbx_read_curves(vb_fbx *file) {
    double ticks = ticks_per_second(&file->records);
    VB_FBX_EACH_OBJECT (object, &file->objects) {
        if (!vb_fbx_is_a(object, "AnimationCurve", NULL))
            continue;
        object->number = (uint32_t)file->curves.count;
        if (!vb_push(&file->curves, file->job->error, (vb_fbx_curve){0}) ||
            !vb_fbx_read_curve(&file->records, object, ticks, &file->curves.items[object->number]))
            return false;
    }
    return true;
}

static const vb_fbx_curve *curve_of(const vb_fbx *file, const vb_fbx_link *link) {
    const vb_fbx_curve *curve =
        vb_fbx_is_a(link->part, "AnimationCurve", NULL) ? &file->curves.items[link->part->number] : NULL;
    return curve && curve->count ? curve : NULL;
}

bool vb_fbx_drive_leaves(const vb_fbx *file, const vb_fbx_object *curve_node, double value) {
    VB_FBX_EACH_LINK (link, curve_node) {
        const vb_fbx_curve *curve = curve_of(file, link);
        if (curve && (curve->varies || fabs(curve->keys->value - value) > 1e-6))
            return true;
    }
    return false;
}

// ---- Reading a take

// By the values of TimeMode. A rate below film's is doubled until it is smooth.
static double frame_rate(const vb_fbx_object *settings) {
    static const double rates[] = {30,         120, 100, 60,   50,         48, 30, 30, 30 / 1.001,
                                   30 / 1.001, 25,  24,  1000, 24 / 1.001, 0,  96, 72, 60 / 1.001};
    double mode = vb_fbx_scalar(settings, "TimeMode", 0);
    size_t count = VB_COUNT_OF(rates);
    double rate = vb_is_index(mode, (double)count) ? rates[(size_t)mode] : 0;
    rate = rate > 0 ? rate : vb_fbx_scalar(settings, "CustomFrameRate", 0);
    return rate >= 1 && rate <= 120 ? rate * ceil(23 / rate) : 30;
}

static bool add_layer(vb_fbx_take *take, const vb_fbx_object *from) {
    enum { ADDS, REPLACES };
    double mode = take->layers.count ? vb_fbx_scalar(from, "BlendMode", ADDS) : REPLACES;
    vb_fbx_layer layer = {.weight = mode == REPLACES ? 100 : vb_fbx_scalar(from, "Weight", 100),
                          .adds = mode == ADDS,
                          .turns_whole = mode != REPLACES && vb_fbx_scalar(from, "RotationAccumulationMode", 0) == 0,
                          .multiplies_scale = mode != REPLACES && vb_fbx_scalar(from, "ScaleAccumulationMode", 0) == 0};
    const vb_fbx_object *fader = mode == REPLACES ? NULL : vb_fbx_part(from, "AnimationCurveNode", "Weight");
    layer.weight_curve = fader && fader->links ? curve_of(take->file, fader->links) : NULL;
    VB_FBX_EACH_LINK (drive, from) {
        if (!vb_fbx_is_a(drive->part, "AnimationCurveNode", NULL) || !vb_is_empty(drive->property))
            continue;
        drive->part->number = take->first_layer + (uint32_t)take->layers.count;
        VB_FBX_EACH_LINK (link, drive->part) {
            const vb_fbx_curve *curve = curve_of(take->file, link);
            take->start = curve ? fmin(take->start, curve->keys->time) : take->start;
            take->stop = curve ? fmax(take->stop, curve->keys[curve->count - 1].time) : take->stop;
        }
    }
    return vb_push(&take->layers, take->file->job->error, layer);
}

// Without a span of its own, it lasts as long as its keys.
bool vb_fbx_take_read(vb_fbx_take *take, const vb_fbx_object *stack) {
    enum { MOST_FRAMES = 1 << 18 };
    take->first_layer += (uint32_t)take->layers.count;
    take->layers.count = 0;
    take->start = INFINITY;
    take->stop = -INFINITY;
    VB_FBX_EACH_LINK (link, stack)
        if (vb_fbx_is_a(link->part, "AnimationLayer", NULL) && vb_fbx_scalar(link->part, "Mute", 0) == 0 &&
            !add_layer(take, link->part))
            return false;
    double ticks = ticks_per_second(&take->file->records);
    double start = vb_fbx_scalar(stack, "LocalStart", 0) / ticks, stop = vb_fbx_scalar(stack, "LocalStop", 0) / ticks;
    if (take->start <= take->stop && start < stop && stop - start < 1e6) {
        take->start = start;
        take->stop = stop;
    }
    take->frame = fmax(1 / frame_rate(&take->file->objects.settings), (take->stop - take->start) / MOST_FRAMES);
    return true;
}

static vb_fbx_drive read_drive(const vb_fbx_take *take, const vb_fbx_object *node, const char *property) {
    static const char *const parts[] = {"d|X", "d|Y", "d|Z"};
    bool is_number = strcmp(property, "DeformPercent") == 0;
    vb_fbx_drive drive = {.layer = &take->layers.items[node->number - take->first_layer]};
    for (size_t i = 0; i < 3; i++) {
        const char *part = is_number ? "d|DeformPercent" : parts[i];
        drive.defaults[i] = vb_fbx_scalar(node, part, NAN);
        VB_FBX_EACH_LINK (link, node)
            if (!drive.curves[i] && !(is_number && i) && (is_number || vb_fbx_is(link->property, part)))
                drive.curves[i] = curve_of(take->file, link);
    }
    return drive;
}

static int compare_drives(const void *a, const void *b) {
    const vb_fbx_drive *left = a, *right = b;
    return (left->layer > right->layer) - (left->layer < right->layer);
}

bool vb_fbx_find_drives(const vb_fbx_take *take, const vb_fbx_object *object, const char *property,
                        vb_fbx_drives *drives) {
    drives->count = 0;
    VB_FBX_EACH_LINK (link, object)
        if (link->part->number - take->first_layer < take->layers.count && vb_fbx_is(link->property, property) &&
            vb_fbx_is_a(link->part, "AnimationCurveNode", NULL) &&
            !vb_push(drives, take->file->job->error, read_drive(take, link->part, property)))
            return false;
    if (drives->count > 1)
        qsort(drives->items, drives->count, sizeof *drives->items, compare_drives);
    return true;
}

// ---- Playing

static double part_at(const vb_fbx_drive *drive, size_t part, double otherwise, double time) {
    if (drive->curves[part])
        return vb_fbx_curve_at(drive->curves[part], time);
    return isnan(drive->defaults[part]) ? otherwise : drive->defaults[part];
}

static double weight_at(const vb_fbx_layer *layer, double time) {
    return fmin(fmax((layer->weight_curve ? vb_fbx_curve_at(layer->weight_curve, time) : layer->weight) / 100, 0), 1);
}

static double signed_power(double base, double exponent) {
    return exponent == 0 ? 1 : copysign(pow(fabs(base), exponent), base);
}

static vb_vec3 apply_layer(const vb_fbx_drive *drive, vb_vec3 below, bool is_scale, double time) {
    const vb_fbx_layer *layer = drive->layer;
    bool multiplies = is_scale && layer->multiplies_scale;
    double parts[3], weight = weight_at(layer, time), kept = layer->adds ? 1 : 1 - weight;
    vb_store3(parts, below);
    for (size_t i = 0; i < 3; i++) {
        double value = part_at(drive, i, layer->adds ? multiplies : parts[i], time);
        parts[i] =
            multiplies ? signed_power(parts[i], kept) * signed_power(value, weight) : parts[i] * kept + value * weight;
    }
    return VB_VEC3(parts);
}

vb_vec3 vb_fbx_play(const vb_fbx_drives *drives, vb_vec3 rest, bool is_scale, double time) {
    for (size_t i = 0; i < drives->count; i++)
        rest = apply_layer(&drives->items[i], rest, is_scale, time);
    return rest;
}

// A layer mixes either the angles, or the turns that they make.
vb_quaternion vb_fbx_play_rotation(const vb_fbx_drives *drives, vb_vec3 rest, int order, double time) {
    vb_quaternion turn =
        drives->count && !drives->items->layer->turns_whole ? VB_NO_TURN : vb_turn_of_angles(rest, order);
    for (const vb_fbx_drive *drive = drives->items; drive != drives->items + drives->count; drive++) {
        if (!drive->layer->turns_whole) {
            rest = apply_layer(drive, rest, false, time);
            turn = vb_turn_of_angles(rest, order);
            continue;
        }
        vb_vec3 angles = {part_at(drive, 0, 0, time), part_at(drive, 1, 0, time), part_at(drive, 2, 0, time)};
        vb_quaternion own = vb_turn_of_angles(angles, order);
        turn = drive->layer->adds ? vb_turn_after(turn, vb_turn_between(VB_NO_TURN, own, weight_at(drive->layer, time)))
                                  : vb_turn_between(turn, own, weight_at(drive->layer, time));
    }
    return turn;
}
