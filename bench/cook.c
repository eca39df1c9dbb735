// Cooks each scene named on the command line, without and with LOD, and prints the speed and the memory it takes.
#include "cook/cook.h"
#include "base/jobs.h"
#include "scene/scene.h"

#include <stdio.h>
#include <time.h>

enum { LEAST_RUNS = 3, MOST_RUNS = 50 };

typedef struct {
    double triangles, clusters, cluster_triangles, vertices, gpu_bytes;
    double cpu_seconds, wall_seconds; // of the quickest run
} figures;

static void count(const vb_cooked *cooked, figures *sum) {
    sum->clusters += cooked->cluster_count;
    sum->cluster_triangles += cooked->triangle_count;
    sum->vertices += cooked->vertex_count;
    size_t words = cooked->triangle_count + (size_t)cooked->attribute_count * cooked->attribute_stride;
    sum->gpu_bytes +=
        (double)(cooked->cluster_count * (sizeof(Cluster) + sizeof(Bounds)) + cooked->node_count * sizeof(Bounds) +
                 cooked->vertex_count * sizeof(ClusterVertex) + words * sizeof(uint32_t));
}

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool measure(const vb_cook_input *inputs, size_t input_count, bool lod, figures *result, vb_error *error) {
    vb_cooked *cooked = vb_alloc(input_count, sizeof *cooked, error);
    *result = (figures){.cpu_seconds = INFINITY, .wall_seconds = INFINITY};
    bool ok = cooked != NULL;
    double end = cpu_seconds() + 0.5;
    for (int run = 0; ok && run < MOST_RUNS && (run < LEAST_RUNS || cpu_seconds() < end); run++) {
        double cpu_start = cpu_seconds(), wall_start = vb_seconds();
        ok = vb_cook(inputs, input_count, &(vb_cook_options){.lod = lod}, cooked, error);
        result->cpu_seconds = fmin(result->cpu_seconds, cpu_seconds() - cpu_start);
        result->wall_seconds = fmin(result->wall_seconds, vb_seconds() - wall_start);
        for (size_t i = 0; ok && i < input_count; i++) {
            if (run == 0) {
                result->triangles += inputs[i].primitive->triangle_count;
                count(&cooked[i], result);
            }
            vb_cooked_free(&cooked[i]);
        }
    }
    free(cooked);
    return ok;
}

static bool report(const char *name, const vb_scene *scene, vb_error *error) {
    vb_cook_input *inputs = vb_alloc(scene->primitives.count, sizeof *inputs, error);
    bool ok = inputs != NULL;
    for (size_t i = 0; ok && i < scene->primitives.count; i++) {
        const vb_primitive *primitive = &scene->primitives.items[i].data;
        const vb_texture *map = &scene->materials.items[primitive->material].textures[VB_TEXTURE_NORMAL];
        inputs[i] = (vb_cook_input){primitive, map->image == VB_NONE ? VB_NONE : map->uv_set};
    }
    for (int lod = 0; ok && lod < 2; lod++) {
        figures found;
        ok = measure(inputs, scene->primitives.count, lod, &found, error);
        if (ok)
            printf("%9.0f  %3s  %10.2f  %7.2f  %9.1f  %11.1f  %12.2f  %s\n", found.triangles, lod ? "on" : "off",
                   found.triangles / found.cpu_seconds / 1e6, found.triangles / found.wall_seconds / 1e6,
                   found.gpu_bytes / found.triangles, found.cluster_triangles / found.clusters,
                   found.vertices / found.cluster_triangles, name);
    }
    free(inputs);
    return ok;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        (void)fputs("usage: bench_cook SCENE...\n", stderr);
        return 2;
    }
    puts("triangles  LOD  M/s/thread  M/s all  bytes/tri  tri/cluster  vertices/tri  scene");
    for (int i = 1; i < argc; i++) {
        vb_error error;
        vb_scene *scene = vb_scene_load(argv[i], NULL, &error);
        bool ok = scene && report(argv[i], scene, &error);
        vb_scene_destroy(scene);
        if (!ok) {
            (void)fprintf(stderr, "bench_cook: %s\n", error.message);
            return 1;
        }
    }
    return 0;
}
