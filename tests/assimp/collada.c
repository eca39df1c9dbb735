#include "formats/load.h"

#include <sys/stat.h>

#define SOURCE(id, array, count, stride, params)                                                                    \
    "<source id='" id "'>" array "<technique_common><accessor source='#" id "-a' count='" count "' stride='" stride \
    "'>" params "</accessor></technique_common></source>"
#define FLOATS(id, count, numbers) "<float_array id='" id "-a' count='" count "'>" numbers "</float_array>"
#define PARAM(name, type) "<param name='" name "' type='" type "'/>"
#define XYZ PARAM("X", "float") PARAM("Y", "float") PARAM("Z", "float")
#define GEOMETRY(id, numbers)                                                                                   \
    "<geometry id='" id "'><mesh>" SOURCE(id "p", FLOATS(id "p", "9", numbers), "3", "3",                       \
                                          XYZ) "<vertices id='" id "v'><input semantic='POSITION' source='#" id \
                                               "p'/></vertices><triangles count='1' material='m'>"              \
                                               "<input semantic='VERTEX' source='#" id                          \
                                               "v' offset='0'/><p>0 1 2</p></triangles></mesh></geometry>"
#define SAIL "<library_geometries>" GEOMETRY("g", "0 0 0 1 0 0 0 2 3") "</library_geometries>"
#define INSTANCE "<instance_geometry url='#g'/>"

static void write_collada(const char *path, const char *asset, const char *libraries, const char *nodes) {
    buffer file = {0};
    append(&file, "<?xml version='1.0'?><COLLADA version='1.4.1'><asset>%s</asset>" SAIL, asset);
    append(&file, "%s<library_visual_scenes><visual_scene id='s'>", libraries);
    append_bytes(&file, nodes, strlen(nodes));
    append(&file, "</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>");
    write_buffer(path, &file);
}

static vb_scene *load_collada(const char *asset, const char *libraries, const char *nodes) {
    write_collada("a.dae", asset, libraries, nodes);
    return load_under(NULL, "a.dae");
}

static void it_comes_in_metres_with_y_up_and_shares_meshes(void **state) {
    (void)state;
    vb_scene *scene = load_collada("<unit meter='0.5'/><up_axis>Z_UP</up_axis>", "",
                                   "<node id='n1' name='fore sail'>" INSTANCE
                                   "</node><node id='aft'><translate>4 0 0</translate>" INSTANCE "</node>");
    assert_true(vb_scene_get_info(scene).meshes == 1 && !*warnings);
    assert_corner(scene, 1, 2, 2, 1.5, -1);
    assert_string_equal(vb_draw_instance(scene, 0)->name, "fore sail");
    assert_string_equal(vb_draw_instance(scene, 1)->name, "aft");
    vb_scene_destroy(scene);
}

static void textures_are_read_and_listed_only_under_the_root(void **state) {
    (void)state;
    save_texel("my skin.png", 1, 2, 3);
    assert_int_equal(mkdir("inner", 0700), 0);
#define PAINTED(path)                                                                                                  \
    "<library_images><image id='i'><init_from>" path                                                                   \
    "</init_from></image></library_images><library_effects><effect id='e'>"                                            \
    "<profile_COMMON><technique sid='t'><phong><diffuse><texture texture='i' "                                         \
    "texcoord='UV'/></diffuse><shininess><float>30</float>"                                                            \
    "</shininess></phong></technique></profile_COMMON></effect></library_effects><library_materials><material id='m' " \
    "name='paint'>"                                                                                                    \
    "<instance_effect url='#e'/></material></library_materials>",                                                      \
        "<node>" INSTANCE "</node>"
    vb_scene *scene = load_collada("", PAINTED("file:///C:/art/my%20skin.png"));
    assert_texel(scene, &material_of(scene, 0)->textures[VB_TEXTURE_BASE_COLOR], "\1\2\3\377");
    assert_float_equal(material_of(scene, 0)->roughness, 0.5, 1e-6);
    vb_scene_destroy(scene);
    assert_lists("a.dae", "/my skin.png");
    write_collada("inner/a.dae", "", PAINTED("../my%20skin.png"));
    scene = load_under(NULL, "inner/a.dae");
    assert_int_equal(scene->images.count, 0);
    assert_warned("lies outside");
    vb_scene_destroy(scene);
}

#define SLIDE(id, target, end)                                                                                    \
    "<animation>" SOURCE(id "t", FLOATS(id "t", "2", "0 " end), "2", "1", PARAM("TIME", "float"))                 \
        SOURCE(id "x", FLOATS(id "x", "2", "0 8"), "2", "1",                                                      \
               PARAM("X", "float")) "<sampler id='" id "'><input semantic='INPUT' source='#" id "t'/>"            \
                                    "<input semantic='OUTPUT' source='#" id "x'/></sampler><channel source='#" id \
                                    "' target='" target "/move.X'/></animation>"

static void animations_play_together_and_move_skins(void **state) {
    (void)state;
    vb_scene *scene = load_collada(
        "",
        "<library_animations>" SLIDE("a", "bone", "2")
            SLIDE("b", "cart",
                  "4") "</library_animations>"
                       "<library_controllers><controller id='c'><skin source='#g'>" SOURCE(
                           "j", "<Name_array id='j-a' count='1'>bone</Name_array>", "1", "1",
                           PARAM("JOINT", "name")) SOURCE("i", FLOATS("i", "16", "1 0 0 0 0 1 0 -1 0 0 1 0 0 0 0 1"),
                                                          "1", "16", PARAM("TRANSFORM", "float4x4"))
                           SOURCE("w", FLOATS("w", "1", "1"), "1", "1",
                                  PARAM("WEIGHT",
                                        "float")) "<joints><input semantic='JOINT' source='#j'/><input "
                                                  "semantic='INV_BIND_MATRIX' source='#i'/></joints>"
                                                  "<vertex_weights count='3'><input semantic='JOINT' source='#j' "
                                                  "offset='0'/><input semantic='WEIGHT' source='#w' offset='1'/>"
                                                  "<vcount>0 0 1</vcount><v>0 "
                                                  "0</v></vertex_weights></skin></controller></library_controllers>",
        "<node id='bone'><translate sid='move'>0 1 0</translate></node><node id='body'><instance_controller "
        "url='#c'/></node>"
        "<node id='cart'><translate sid='move'>0 0 0</translate>" INSTANCE "</node>");
    assert_int_equal(vb_scene_get_info(scene).animations, 1);
    set_time(scene, 1);
    assert_corner(scene, 0, 1, 1, 0, 0);
    assert_corner(scene, 0, 2, 4, 2, 3);
    assert_corner(scene, 1, 0, 2, 0, 0);
    vb_scene_destroy(scene);
}

static void cameras_and_lights_follow_their_nodes(void **state) {
    (void)state;
#define CAMERA(id, optics) \
    "<camera id='" id "'><optics><technique_common>" optics "</technique_common></optics></camera>"
    vb_scene *scene =
        load_collada("<unit meter='2'/>",
                     "<library_cameras>" CAMERA("p", "<perspective><yfov>35</yfov><znear>1</znear></perspective>")
                         CAMERA("o", "<orthographic><xmag>6</xmag><aspect_ratio>2</aspect_ratio></"
                                     "orthographic>") "</library_cameras>"
                                                      "<library_lights><light "
                                                      "id='l'><technique_common><directional><color>1 0.5 "
                                                      "0</color></directional></technique_common></light></"
                                                      "library_lights>",
                     "<node>" INSTANCE "</node><node id='eye'><translate>0 0 9</translate><instance_camera "
                     "url='#p'/><instance_light url='#l'/></node>"
                     "<node id='plan'><instance_camera url='#o'/></node>");
    vb_camera eye, plan;
    assert_true(vb_scene_find_camera(scene, "eye", &eye, NULL) && vb_scene_find_camera(scene, "plan", &plan, NULL));
    assert_xyz(eye.eye, 0, 0, 18);
    assert_xyz(((double[]){eye.fov, eye.near_plane, plan.ortho_height}), 35, 2, 12);
    assert_xyz(scene->lights.items[0].direction, 0, 0, -1);
    assert_xyz(scene->lights.items[0].color, 1, 0.5, 0);
    vb_scene_destroy(scene);
}

static void the_default_camera_shows_the_scene(void **state) {
    (void)state;
    static const struct {
        const char *tool;
        double distance, near_plane, far_plane;
        bool is_default;
    } cases[] = {{"Blender", 12, 1, 100, true},
                 {"Blender", 12, 1, 5, false},
                 {"Blender", 12, 20, 100, false},
                 {"Blender", 30, 1, 100, false},
                 {"SketchUp 17", 12, 1, 5, true}};
    for (size_t i = 0; i < VB_COUNT_OF(cases); i++) {
        buffer asset = {0}, cameras = {0}, nodes = {0};
        append(&asset, "<contributor><authoring_tool>%s</authoring_tool></contributor>", cases[i].tool);
        append(&cameras,
               "<library_cameras>" CAMERA("p", "<perspective><yfov>35</yfov><aspect_ratio>2</aspect_ratio>"
                                               "<znear>%g</znear><zfar>%g</zfar></perspective>") "</library_cameras>",
               cases[i].near_plane, cases[i].far_plane);
        append(&nodes,
               "<node>" INSTANCE
               "</node><node id='eye'><translate>0 0 %g</translate><instance_camera url='#p'/></node>",
               cases[i].distance);
        vb_scene *scene = load_collada(asset.items, cameras.items, nodes.items);
        vb_camera chosen = vb_scene_default_camera(scene, 1);
        assert_int_equal(chosen.eye[2] == cases[i].distance, cases[i].is_default);
        assert_true(chosen.far_plane == 0 || chosen.far_plane > cases[i].distance);
        vb_scene_destroy(scene);
        free(asset.items);
        free(cameras.items);
        free(nodes.items);
    }
}

static void polygons_with_holes_are_refused_with_a_remedy(void **state) {
    (void)state;
    write_collada("a.dae", "",
                  "<library_geometries><geometry id='w'><mesh><polygons count='1'><ph><p>0 1 2</p><h>3 4 5</h></ph>"
                  "</polygons></mesh></geometry></library_geometries>",
                  "<node>" INSTANCE "</node>");
    assert_refused("a.dae", VB_ERROR_UNSUPPORTED, "polygons with holes; export it again as triangles");
}

static void a_fault_that_assimp_forgives_is_warned_of(void **state) {
    (void)state;
    vb_scene_destroy(load_collada("<title>R&D</title>", "", "<node>" INSTANCE "</node>"));
    assert_warned("line 1: it is not valid XML");
}

static void deep_nodes_load_and_endless_ones_are_refused(void **state) {
    (void)state;
    buffer nodes = {0};
    for (int i = 0; i < 20000; i++)
        append(&nodes, i < 10000 ? "<node>" : i == 10000 ? INSTANCE "</node>" : "</node>");
    vb_scene_destroy(load_collada("", "", nodes.items));
    write_collada("a.dae", "", "", "<node id='a'>" INSTANCE "<node><instance_node url='#a'/></node></node>");
    assert_refused("a.dae", VB_ERROR_LIMIT, "one holds itself");
    nodes.count = 0;
    for (int i = 0; i < 40; i++)
        append(&nodes, "<node id='n%d'><instance_node url='#n%d'/><instance_node url='#n%d'/></node>", i, i + 1, i + 1);
    write_collada("a.dae", "", "", nodes.items);
    assert_refused("a.dae", VB_ERROR_LIMIT, "nodes");
    free(nodes.items);
    write_text("a.dae", "<COLLADA><asset>");
    assert_refused("a.dae", VB_ERROR_FORMAT, "a.dae: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_comes_in_metres_with_y_up_and_shares_meshes),
        cmocka_unit_test(textures_are_read_and_listed_only_under_the_root),
        cmocka_unit_test(animations_play_together_and_move_skins),
        cmocka_unit_test(cameras_and_lights_follow_their_nodes),
        cmocka_unit_test(the_default_camera_shows_the_scene),
        cmocka_unit_test(polygons_with_holes_are_refused_with_a_remedy),
        cmocka_unit_test(a_fault_that_assimp_forgives_is_warned_of),
        cmocka_unit_test(deep_nodes_load_and_endless_ones_are_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
