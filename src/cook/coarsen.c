#include "cook/coarsen.h"

#include "base/maths.h"
#include "cook/simplify.h"
#include "cook/thinning.h"

#include <float.h>
#include <string.h>

// A whole mesh this small is cheap to measure every coarser level against, which is tighter than adding up the steps.
enum { REFERENCE_TRIANGLES = 512 };

typedef struct {
    vb_level level;
    const vb_group *group;
    const vb_group *reference; // the group itself, or a finer level of the same surface
    vb_simplified simplified;
    vb_measured_surface measured; // over the reference's points
    LodBound bound;
    double thinning;
} step;

static uint32_t reference_point(const step *work, uint32_t point) {
    if (work->reference == work->group)
        return point;
    uint32_t found = 0;
    while (work->reference->primitive_points[found] != work->group->primitive_points[point])
        found++;
    return found;
}

// Also moves the merged vertices of the patch, and renumbers the result's points as the reference does.
static bool make_surface(step *work, vb_error *error) {
    const vb_simplified *simplified = &work->simplified;
    if (!vb_measured_surface_create(work->reference->positions, work->reference->patch.vertex_count,
                                    simplified->triangle_count, &work->measured, error))
        return false;
    for (size_t i = 0; i < work->group->patch.vertex_count; i++) {
        memmove(work->group->patch.vertices[i].position, work->group->patch.vertices[simplified->points[i]].position,
                sizeof(vec3));
        simplified->points[i] = reference_point(work, simplified->points[i]);
    }
    vb_surface *surface = &work->measured.surface;
    surface->triangle_count = simplified->triangle_count;
    for (size_t i = 0; i < surface->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            surface->triangles[i][corner] = simplified->points[simplified->triangles[i][corner]];
    return vb_surface_prepare(surface, error);
}

static bool measure(step *work, vb_error *error) {
    const vb_group *reference = work->reference;
    float deviation;
    double lost_area, unit = reference->bound.radius;
    if (!vb_measure_thinning(&reference->measured.surface, &work->measured.surface, &lost_area, error) ||
        !vb_measure_deviation(&reference->measured, &work->measured, &deviation, error))
        return false;
    work->thinning = reference->thinning + lost_area * unit * unit;
    work->bound = work->group->bound;
    double distance = deviation * unit;
    double estimate = (double)work->simplified.estimate * work->bound.radius;
    // Above the members' errors, and so above 0, by more than a shader's rounding.
    double least = fmax(work->bound.error * 1.001, fmax(unit * 1e-6, FLT_MIN));
    work->bound.error = (float)fmin(fmax(fmax(distance, sqrt(work->thinning)), fmax(estimate, least)), LOD_NEVER);
    return true;
}

static void finish_cluster(const step *work, vb_cluster *cluster, size_t sibling_count) {
    float unit = work->reference->bound.radius;
    cluster->level = work->level.number;
    cluster->bounds.self = cluster->bounds.parent = work->bound;
    cluster->bounds.parent.error = LOD_NEVER;
    cluster->thinning = (float)sqrt(work->thinning / (double)sibling_count);
    for (size_t i = 0; i < cluster->triangle_count; i++) {
        uint32_t face = cluster->sources[i];
        cluster->triangle_errors[i] = work->measured.face_errors[face] * unit;
        for (size_t corner = 0; corner < 3; corner++) {
            uint32_t vertex = vb_cluster_corner(cluster, i, corner);
            uint32_t point = work->measured.surface.triangles[face][corner];
            cluster->vertex_errors[vertex] = work->measured.point_errors[point] * unit;
            cluster->points[vertex] = work->reference->primitive_points[point];
        }
        cluster->sources[i] = work->level.sources[cluster->points[vb_cluster_corner(cluster, i, 0)]];
    }
}

static bool add_parents(step *work, vb_cluster_list *made, vb_error *error) {
    if (!make_surface(work, error) || !measure(work, error))
        return false;
    if (work->bound.error == LOD_NEVER)
        return true;
    const vb_group *group = work->group;
    vb_patch coarse = {group->patch.vertices, work->simplified.triangles, group->patch.vertex_count,
                       work->simplified.triangle_count};
    size_t first = made->count;
    if (!vb_patch_split(&coarse, made, error))
        return false;
    for (size_t i = first; i < made->count; i++)
        finish_cluster(work, made->items[i], made->count - first);
    for (size_t i = 0; i < group->member_count; i++)
        group->members[i]->bounds.parent = work->bound;
    return true;
}

static bool take_step(step work, vb_cluster_list *made, vb_error *error) {
    const vb_group *group = work.group;
    vb_simplify_input input = {&group->patch,
                               group->positions,
                               group->points,
                               group->locked,
                               work.level.draft->attributes,
                               work.level.draft->attribute_mask};
    bool ok = vb_simplify(&input, &work.simplified, error) &&
              (!work.simplified.triangle_count || add_parents(&work, made, error));
    vb_simplified_free(&work.simplified);
    vb_measured_surface_free(&work.measured);
    return ok;
}

// `made` holds the first step's clusters.
static bool finish_chain(vb_level level, const vb_group *reference, vb_cluster_list *made, vb_error *error) {
    bool ok = true;
    for (size_t first = 0; ok && first < made->count;) {
        size_t count = made->count - first;
        if (count > VB_MAX_GROUP_CLUSTERS ||
            !vb_is_worth_a_level(++level.number, vb_count_triangles(made->items + first, count)))
            break;
        vb_group group;
        ok = vb_group_create(&level, made->items + first, count, &group, error) &&
             take_step((step){.level = level, .group = &group, .reference = reference}, made, error);
        vb_group_free(&group);
        first += count;
    }
    return ok;
}

bool vb_coarsen(const vb_level *level, vb_cluster *const *members, size_t member_count, vb_cluster_list *made,
                vb_error *error) {
    vb_group group;
    bool ok = vb_group_create(level, members, member_count, &group, error) &&
              vb_surface_prepare(&group.measured.surface, error) &&
              take_step((step){.level = *level, .group = &group, .reference = &group}, made, error);
    if (ok && level->is_one_group && group.patch.triangle_count <= REFERENCE_TRIANGLES)
        ok = finish_chain(*level, &group, made, error);
    vb_group_free(&group);
    return ok;
}
