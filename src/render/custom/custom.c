#include "render/custom/custom.h"

#include "link/link.h"
#include "render/resident/material_layout.h"

#include <visbuf/shader.h>

_Static_assert(VB_MAX_CUSTOM_SHADERS <= 8 * sizeof(vb_shader_set), "a set has a bit for each shader");

typedef struct vb_program {
    const vb_shader *host;
    vb_shader_set shaders;
    vb_shader linked;
    uint64_t version;         // of the scene, when it was linked
    uint64_t last_submission; // that may use it, once it is outdated and so has no `shaders`
    struct vb_program *next;
} vb_program;

// A shader is given every attribute; the driver drops the loads of those that it does not read.
uint32_t vb_custom_features(uint32_t traits, uint32_t number) {
    return FEATURE_TEXTURES | FEATURE_NORMAL_MAP | FEATURE_UV_MAPPING | number << CUSTOM_SHIFT |
           (traits & VB_TRAIT_DERIVATIVES ? FEATURE_QUADS : 0) | (traits & VB_TRAIT_DEPTH ? FEATURE_DEPTH_OFFSET : 0);
}

uint32_t vb_custom_traits(const vb_custom *custom, vb_shader_set shaders) {
    uint32_t traits = 0;
    for (size_t i = 0; shaders; i++, shaders >>= 1)
        traits |= shaders & 1 ? custom->scene->shaders.items[i].traits : 0;
    return traits;
}

static bool add_program(vb_custom *custom, const vb_shader *host, vb_shader_set shaders, vb_error *error) {
    vb_guest guests[VB_MAX_CUSTOM_SHADERS] = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < custom->scene->shaders.count; i++) {
        const vb_scene_shader *shader = &custom->scene->shaders.items[i];
        if (shaders >> i & 1)
            guests[count++] = (vb_guest){{shader->code, shader->word_count}, i + 1};
    }
    vb_spirv code;
    vb_program *program = vb_alloc(1, sizeof *program, error);
    if (!program || !vb_link((vb_spirv){host->code, host->size / sizeof(uint32_t)}, guests, count, &code, error)) {
        free(program);
        return vb_fail_in(error, "cannot link shader %u%s", guests[0].number - 1, count > 1 ? " or a later one" : "");
    }
    *program = (vb_program){host,
                            shaders,
                            {host->name, code.words, code.count * sizeof(uint32_t), .is_linked = true},
                            custom->scene->journal.version,
                            0,
                            custom->programs};
    custom->programs = program;
    return true;
}

const vb_shader *vb_custom_program(vb_commands *commands, vb_custom *custom, const vb_shader *host,
                                   vb_shader_set shaders) {
    for (const vb_program *program = custom->programs; program; program = program->next)
        if (program->host == host && program->shaders == shaders)
            return &program->linked;
    commands->failed = commands->failed || !add_program(custom, host, shaders, commands->error);
    return commands->failed ? host : &custom->programs->linked;
}

static void free_program(vb_program **link) {
    vb_program *program = *link;
    *link = program->next;
    free((void *)program->linked.code);
    free(program);
}

static bool is_outdated(const vb_program *program, const vb_scene *scene) {
    for (size_t i = 0; scene->journal.latest[VB_CHANGE_SHADER] > program->version && i < scene->shaders.count; i++)
        if ((program->shaders >> i & 1) && scene->journal.versions[VB_CHANGE_SHADER].items[i] > program->version)
            return true;
    return false;
}

void vb_custom_follow(vb_custom *custom, vb_gpu *gpu, const vb_scene *scene) {
    custom->scene = scene;
    for (vb_program **link = &custom->programs; *link;) {
        vb_program *program = *link;
        if (is_outdated(program, scene)) {
            program->shaders = 0;
            program->last_submission = gpu->submitted;
        }
        if (program->shaders || program->last_submission > gpu->finished) {
            link = &program->next;
            continue;
        }
        vb_pipelines_forget(&gpu->pipelines, gpu->device, &program->linked);
        free_program(link);
    }
}

void vb_custom_free(vb_custom *custom) {
    while (custom->programs)
        free_program(&custom->programs);
}
