// The pixel lists, against the visibility buffer that they were made from.
#include "render/renderer.h"
#include "support/clutter.h"
#include "support/routes.h"

// ---- All that this test knows of the renderer's insides

// One triangle in one pixel.
typedef struct entry {
    uint32_t list, shader; // the shader is that of its list
    uint32_t id, draw, wanted_shader;
    uint32_t x, y, samples;
} entry;

typedef struct lists {
    entry *entries; // list by list
    uint32_t count;
    const uint64_t *buffer; // an ID in each sample's low word
    uint32_t row_pixels;
} lists;

static void record_copy(vb_commands *commands, const void *context) {
    const vb_buffer *to_and_from = context;
    vb_copy_buffer(commands, &to_and_from[0], 0, &to_and_from[1], to_and_from[1].size);
}

static const void *download(vb_gpu *gpu, const vb_buffer *buffer) {
    vb_buffer to_and_from[2] = {[1] = *buffer};
    vb_error error;
    assert_succeeds(vb_host_buffer_fit(gpu, to_and_from, "test", buffer->size, &error), error);
    assert_succeeds(vb_gpu_run(gpu, record_copy, to_and_from, &error), error);
    return to_and_from[0].mapped;
}

static lists read_lists(const vb_renderer *renderer) {
    const vb_frame *frame = &renderer->frame;
    const PixelLists *heads = download(renderer->gpu, &frame->picture.classify.lists);
    const uvec2 *words = download(renderer->gpu, &frame->picture.classify.entries);
    const Slot *slots = download(renderer->gpu, &frame->picture.visibility.cull.slots);
    const Placement *placements = download(renderer->gpu, &frame->picture.visibility.cull.placements);
    size_t capacity = frame->picture.classify.entries.size / sizeof *words;
    lists result = {.entries = scratch(capacity, sizeof(entry)),
                    .buffer = download(renderer->gpu, &frame->picture.visibility.raster.samples),
                    .row_pixels = frame->picture.visibility.target.data.row_pixels};
    for (uint32_t list = 0; list < MAX_LISTS; list++) {
        PixelList head = heads->lists[list];
        assert_true(head.first + head.count <= capacity && result.count + head.count <= capacity);
        assert_true(head.groups[0] * head.groups[1] * head.groups[2] * RESOLVE_GROUP_SIZE >= head.count);
        for (uint32_t i = head.first; i < head.first + head.count; i++) {
            uint32_t id = words[i][0], place = words[i][1];
            uint32_t draw = placements[slots[id >> TRIANGLE_BITS].placement % (1u << PLACEMENT_BITS)].draw;
            const Part *parts = (const Part *)frame->resident.parts.records.bytes.items;
            uint32_t flags = parts[frame->resident.draws.states.items[draw].part].flags;
            result.entries[result.count++] = (entry){list,        list / LIGHT_CLASSES, id,          draw,
                                                     flags >> 24, place >> 4 & 0x3FFF,  place >> 18, place & 15};
        }
    }
    return result;
}

// ---- The oracle

enum { WIDTH = 157, HEIGHT = 83, MOST_DRAWS = 1 << 14 };

static uint32_t samples_showing(const lists *l, uint32_t samples, uint32_t x, uint32_t y, uint32_t id) {
    uint32_t mask = 0;
    for (uint32_t s = 0; s < samples; s++)
        mask |= (uint32_t)((uint32_t)l->buffer[((size_t)y * l->row_pixels + x) * samples + s] == id) << s;
    return mask;
}

// Every sample that shows a triangle is in exactly one entry, with the pixel's other samples of that triangle.
static void check_samples(const lists *l, const picture *p, uint32_t samples) {
    uint8_t *listed = scratch(WIDTH, HEIGHT);
    for (const entry *e = l->entries; e < l->entries + l->count; e++) {
        assert_true(e->x < WIDTH && e->y < HEIGHT && e->id != 0 && e->samples != 0);
        assert_int_equal(e->samples, samples_showing(l, samples, e->x, e->y, e->id));
        assert_int_equal(listed[e->y * WIDTH + e->x] & e->samples, 0);
        listed[e->y * WIDTH + e->x] |= e->samples;
        if (e->samples & 1)
            assert_int_equal(e->draw, ids_at(p, e->x, e->y)[0]);
    }
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
        assert_int_equal(listed[i] ^ samples_showing(l, samples, i % WIDTH, i / WIDTH, 0), (1u << samples) - 1);
}

// Each entry is in a list of its own shader, where each draw's entries are together. Returns how many draws there are.
static uint32_t check_order(const lists *l) {
    uint32_t *last_list = scratch(MOST_DRAWS, sizeof *last_list), draws = 0; // plus 1
    for (const entry *e = l->entries; e < l->entries + l->count; e++) {
        assert_int_equal(e->shader, e->wanted_shader);
        if (e > l->entries && e[-1].list == e->list && e[-1].draw == e->draw)
            continue;
        assert_int_not_equal(last_list[e->draw], e->list + 1);
        draws += last_list[e->draw] == 0;
        last_list[e->draw] = e->list + 1;
    }
    return draws;
}

static uint32_t check_lists(vb_renderer *renderer, uint32_t samples, const vb_camera *camera) {
    picture p = render(renderer, camera);
    lists l = read_lists(renderer);
    check_samples(&l, &p, samples);
    assert_int_equal(counted(renderer, "shaded"), l.count);
    return check_order(&l);
}

static void every_sample_is_listed_once_in_its_own_bin(void **state) {
    uint64_t seed = 50;
    vb_scene *scene = new_scene();
    vb_settings settings = route_settings(state, WIDTH, HEIGHT, OUTPUT(COLOR) | OUTPUT(IDS));
    settings.resolve = VB_RESOLVE_LISTS;
    vb_renderer *renderer = new_renderer(scene, &settings);
    vb_camera camera = {.eye = {0, 0, 9}, .ortho_height = HEIGHT};
    assert_int_equal(check_lists(renderer, settings.samples, &camera), 0);

    vb_material textured = vb_material_default();
    textured.unlit = true;
    textured.textures[VB_TEXTURE_BASE_COLOR] =
        random_texture(scene, &seed, (uint8_t[4]){0}, (uint8_t[]){255, 255, 255, 255});
    uint32_t quads[] = {add_mesh(scene, quad_primitive(add_unlit(scene, 1, 0, 0))),
                        add_mesh(scene, quad_primitive(add_material(scene, &textured))),
                        add_mesh(scene, quad_primitive(VB_NONE))};
    vb_instance backdrop = add_instance(scene, quads[2], placed((vb_vec3){0, 0, -1}, WIDTH));
    assert_int_equal(check_lists(renderer, settings.samples, &camera), 1);

    // Shaders that alternate from pixel to pixel, and then some at random.
    remove_instance(scene, backdrop);
    for (int i = 0; i < 90 * 60; i++) {
        int x = i % 90, y = i / 90;
        add_instance(scene, quads[(x + y) % 3], placed((vb_vec3){x - 79.2, y - 41.9, 0}, 0.5));
    }
    for (int i = 0; i < 900; i++) {
        vb_vec3 at = random_point(&seed, 1);
        add_instance(scene, quads[i % 3], random_transform(&seed, (vb_vec3){80 * at.x, 42 * at.y, at.z}, 2));
    }
    assert_true(check_lists(renderer, settings.samples, &camera) > 4000);

    camera.target[2] = 20;
    assert_int_equal(check_lists(renderer, settings.samples, &camera), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        on_compute(every_sample_is_listed_once_in_its_own_bin, 1),
        on_compute(every_sample_is_listed_once_in_its_own_bin, 4),
    };
    return run_gpu_tests(tests);
}
