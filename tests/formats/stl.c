#include "formats/load.h"

#define FACET "facet normal 0 0 1\nouter loop\nvertex 2 0 0\nvertex 0 3 0\nvertex 0 0 4\nendloop\nendfacet\n"

static void untidy_text_gives_the_same_triangle(void **state) {
    (void)state;
    static const char *const cases[] = {
        "solid vertex end\n" FACET "endsolid vertex end\n",
        "SOLID\rFACET NORMAL -nan(ind) 0 0\rOUTER LOOP\rVERTEX 2 0 0\rVERTEX 0 3 0\rVERTEX 0 0 .4E1\rEND LOOP\rEND "
        "FACET\rEND SOLID",
        "\xEF\xBB\xBF solid a facet normal 0 0 1 outer loop vertex 2 0 0 vertex 0 3 0 vertex 0 0 4 endloop endfacet "
        "endsolid",
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        vb_scene *scene = load_text("a.stl", cases[i]);
        assert_true(vb_scene_get_info(scene).triangles == 1 && !*warnings);
        assert_xyz(vb_scene_get_info(scene).upper, 2, 3, 4);
        vb_scene_destroy(scene);
    }
    assert_lists("a.stl", "");
}

static void each_solid_is_a_part_and_may_lie_far_away(void **state) {
    (void)state;
    vb_scene *scene = load_text("a.stl", "solid left wing\n" FACET "endsolid\nsolid far\nfacet\nvertex 5400000.01 0 0\n"
                                         "vertex 5400000.02 0 0\nvertex 5400000 1 0\nendfacet\nendsolid far\n");
    assert_string_equal(vb_draw_instance(scene, 0)->name, "left wing");
    assert_string_equal(vb_draw_instance(scene, 1)->name, "far");
    assert_corner(scene, 1, 1, 5400000.02, 0, 0);
    vb_scene_destroy(scene);
}

static buffer two_facets(const char *title, uint32_t count, uint16_t first, uint16_t second) {
    buffer file = {0};
    append(&file, "%-80s", title);
    append_bytes(&file, &count, sizeof count);
    for (int i = 0; i < 2; i++) {
        append_bytes(&file, (float[]){0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 1, (float)i}, sizeof(float[12]));
        append_bytes(&file, i ? &second : &first, sizeof first);
    }
    return file;
}

static void colors_follow_both_conventions(void **state) {
    (void)state;
    static const struct {
        const char *title;
        uint16_t bits[2];
        vb_vec3 colors[2];
    } cases[] = {
        {"solid, as many binary files start", {0x2020, 0}, {{0.6, 0.6, 0.6}, {0.6, 0.6, 0.6}}},
        {"", {0xFC00, 0x001F}, {{1, 0, 0}, {0.6, 0.6, 0.6}}},
        {"", {0x801F, 0x801F}, {{0, 0, 1}, {0, 0, 1}}},
        {"COLOR=\1\377\1\377", {0x001F, 0x801F}, {{1, 0, 0}, {0, 1, 0}}},
        {"COLOR=\1\377\1\377", {0, 0}, {{0, 1, 0}, {0, 1, 0}}},
        {"COLOR=\1\377\1\377,MATERIAL=\1\1\377\377", {0x8000, 0xFFFF}, {{0, 0, 1}, {0, 0, 1}}},
    };
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        buffer file = two_facets(cases[i].title, i ? 2 : 0, cases[i].bits[0], cases[i].bits[1]);
        write_buffer("a.stl", &file);
        vb_scene *scene = load_under(NULL, "a.stl");
        assert_corner(scene, 0, 5, 0, 1, 1);
        for (size_t facet = 0; facet < 2; facet++) {
            const float *color = primitive_of(scene, 0)->colors ? CORNER(scene, 0, colors, 4, 3 * facet)
                                                                : material_of(scene, 0)->base_color;
            assert_near(VB_VEC3(color), cases[i].colors[facet], 1e-3);
        }
        vb_scene_destroy(scene);
    }
}

static void bad_files_are_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"solid\n" FACET, "cut short"},
        {"solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0\n", "line 4: a vertex is"},
        {"solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nendloop\nendfacet\nendsolid\n",
         "line 6: a facet must have three"},
        {"something else", "not binary STL"},
    };
    assert_malformed("bad.stl", cases, VB_COUNT_OF(cases));
    buffer file = two_facets("solid", 2, 0, 0);
    assert_cuts_refused("cut.stl", file.items, file.count);
    free(file.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untidy_text_gives_the_same_triangle),
        cmocka_unit_test(each_solid_is_a_part_and_may_lie_far_away),
        cmocka_unit_test(colors_follow_both_conventions),
        cmocka_unit_test(bad_files_are_explained),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
