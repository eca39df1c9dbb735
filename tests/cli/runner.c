#include "cli/runner.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 64 };

static void read_text(const char *path, char *text, size_t size) {
    int file = open(path, O_RDONLY);
    ssize_t length = file < 0 ? -1 : read(file, text, size - 1);
    assert_true(length >= 0 && close(file) == 0);
    text[length > 0 ? length : 0] = '\0';
}

static int spawn(char **words) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "stdout", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    int status;
    assert_int_equal(posix_spawn(&child, VISBUF_PROGRAM, &actions, NULL, words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

const program_output *run_visbuf(int status, const char *format, ...) {
    char line[1024], split[sizeof line], *words[MAX_WORDS + 1] = {"visbuf"}, *rest = NULL;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    memcpy(split, line, sizeof split);
    for (int i = 1; i < MAX_WORDS; i++)
        words[i] = strtok_r(i == 1 ? split : NULL, " ", &rest);

    static program_output output;
    int actual = spawn(words);
    read_text("stdout", output.out, sizeof output.out);
    read_text("stderr", output.err, sizeof output.err);
    // A sanitizer's exit status is the same as that of a failure.
    if (actual != status || strstr(output.err, "Sanitizer") || strstr(output.err, "runtime error"))
        fail_msg("visbuf %s\nended with %d, and %d was expected:\n%s", line, actual, status, output.err);
    return &output;
}

void assert_fails(int status, const char *words, const char *arguments) {
    const program_output *output = run_visbuf(status, "%s", arguments);
    if (!strstr(output->err, words) || *output->out)
        fail_msg("visbuf %s\nshould say only \"%s\", and says:\n%s%s", arguments, words, output->out, output->err);
}

json_t *parse_report(const program_output *output) {
    json_t *report = json_loads(output->out, JSON_REJECT_DUPLICATES, NULL);
    if (!json_is_object(report))
        fail_msg("not a JSON object:\n%s", output->out);
    return report;
}

double report_number(const json_t *report, const char *path) {
    size_t length = strcspn(path, ".");
    const json_t *value = json_object_getn(report, path, length);
    if (path[length])
        value = json_object_get(value, path + length + 1);
    if (!json_is_number(value))
        fail_msg("the report has no number %s", path);
    return json_number_value(value);
}

bool same_files(const char *first, const char *second) {
    int a = open(first, O_RDONLY), b = open(second, O_RDONLY);
    if (a < 0 || b < 0) {
        fail_msg("%s or %s is missing", first, second);
        abort();
    }
    bool same = true;
    for (ssize_t size = 1; same && size > 0;) {
        char one[4096], other[sizeof one];
        size = read(a, one, sizeof one);
        same = size >= 0 && read(b, other, sizeof other) == size && memcmp(one, other, (size_t)size) == 0;
    }
    close(a);
    close(b);
    return same;
}

static void add_square(vb_scene *scene, const float color[4], const vb_transform *transform) {
    static const float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    vb_error error;
    vb_material material = vb_material_default();
    memcpy(material.base_color, color, sizeof material.base_color);
    material.metallic = 0;
    material.roughness = 0.6f;
    vb_primitive primitive = {.vertex_count = 4,
                              .triangle_count = 2,
                              .positions = positions,
                              .indices = indices,
                              .material = vb_scene_add_material(scene, &material, &error)};
    uint32_t mesh = vb_scene_add_mesh(scene, &(vb_mesh){.primitives = &primitive, .primitive_count = 1}, &error);
    vb_instance_desc instance = {.mesh = mesh, .transform = transform};
    assert_succeeds(vb_scene_add_instance(scene, &instance, NULL, &error), error);
}

void write_scene(void) {
    vb_error error;
    vb_scene *scene = vb_scene_create(&error);
    assert_succeeds(scene, error);
    add_square(scene, (float[]){1, 0, 0, 1}, NULL);
    add_square(scene, (float[]){0, 0, 1, 1}, &(vb_transform){{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, -2}}});
    assert_succeeds(vb_scene_add_camera(scene, "front", &(vb_camera){.eye = {0, 0, 5}}, &error) != VB_NONE, error);
    assert_succeeds(vb_scene_add_camera(scene, "side", &(vb_camera){.eye = {4, 0, 3}}, &error) != VB_NONE, error);
    assert_succeeds(vb_scene_export(scene, "scene.glb", &error), error);
    vb_scene_destroy(scene);
}
