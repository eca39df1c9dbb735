// Most changes to bytes only break the syntax. These get past the parser, to the code that reads the values.
#include "fuzz/fuzz.h"

#include "base/memory.h"

#include <jansson.h>

typedef struct place {
    json_t *parent, *value;
    const char *key; // NULL in an array
    size_t index;
} place;

typedef VB_ARRAY(place) place_list;

static void list_places(json_t *parent, place_list *places) {
    size_t first = places->count;
    for (size_t i = 0; i < json_array_size(parent); i++)
        assert_true(vb_push(places, NULL, (place){parent, json_array_get(parent, i), NULL, i}));
    for (void *member = json_object_iter(parent); member; member = json_object_iter_next(parent, member))
        assert_true(
            vb_push(places, NULL, (place){parent, json_object_iter_value(member), json_object_iter_key(member), 0}));
    for (size_t i = first, end = places->count; i < end; i++)
        list_places(places->items[i].value, places);
}

static size_t pick(uint64_t *seed, size_t count) {
    return (size_t)random_between(seed, 0, (double)count);
}

static json_t *other_number(double number, uint64_t *seed) {
    static const double edges[] = {0,     1,      2,          3,          4,    -1,    0.5,   255,  256,   5120,
                                   5121,  5122,   5123,       5125,       5126, 65535, 65536, 1e-7, 1e-20, 1e-38,
                                   1e-45, 1e-300, 2147483648, 4294967295, 1e10, 1e19,  3e38,  1e39, 1e300, -1e300};
    const double near[] = {number + 1, number - 1, number + 4, number - 4, number * 2, number / 2, -number};
    return json_real(pick(seed, 2) ? edges[pick(seed, VB_COUNT_OF(edges))] : near[pick(seed, VB_COUNT_OF(near))]);
}

static void change(const place_list *places, uint64_t *seed) {
    place at = places->items[pick(seed, places->count)], other = places->items[pick(seed, places->count)];
    size_t choice = pick(seed, 8);
    if (choice == 0) {
        (void)(at.key ? json_object_del(at.parent, at.key) : json_array_remove(at.parent, at.index));
    } else if (choice == 1 && !at.key) {
        (void)json_array_append_new(at.parent, json_deep_copy(at.value));
    } else if (choice <= 3 && at.key && other.key) {
        (void)json_object_set_new(at.parent, other.key, json_deep_copy(other.value));
    } else {
        json_t *value =
            json_is_number(at.value) ? other_number(json_number_value(at.value), seed) : json_deep_copy(other.value);
        (void)(at.key ? json_object_set_new(at.parent, at.key, value) : json_array_set_new(at.parent, at.index, value));
    }
}

size_t mutate_json(uint8_t *text, size_t size, size_t room, uint64_t seed) {
    json_t *root = json_loadb((const char *)text, size, 0, NULL);
    place_list places = {0};
    list_places(root, &places);
    if (places.count)
        change(&places, &seed);
    size = places.count && json_dumpb(root, NULL, 0, JSON_COMPACT) <= room
               ? json_dumpb(root, (char *)text, room, JSON_COMPACT)
               : 0;
    free(places.items);
    json_decref(root);
    return size;
}
