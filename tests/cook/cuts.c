#include "cook/cuts.h"

static bool is_fine_enough(const LodBound *bound, const vb_vec3 *eye, float tolerance) {
    if (!eye)
        return bound->error <= tolerance;
    float x = bound->center[0] - (float)eye->x, y = bound->center[1] - (float)eye->y;
    float z = bound->center[2] - (float)eye->z;
    return bound->error <= tolerance * fmaxf(sqrtf(x * x + y * y + z * z) - bound->radius, 0);
}

static soup cut(const vb_cooked *cooked, const vb_vec3 *eye, float tolerance) {
    soup drawn = {0};
    for (uint32_t i = 0; i < cooked->cluster_count; i++) {
        const Bounds *bounds = &cooked->cluster_bounds[i];
        if (!is_fine_enough(&bounds->self, eye, tolerance) || is_fine_enough(&bounds->parent, eye, tolerance))
            continue;
        for (uint32_t index = 0; index < triangles_in(&cooked->clusters[i]); index++) {
            triangle each;
            for (int corner = 0; corner < 3; corner++)
                each.corners[corner] = VB_VEC3(corner_of(cooked, &cooked->clusters[i], index, corner)->position);
            vb_error error;
            assert_succeeds(vb_push(&drawn, &error, each), error);
        }
    }
    assert_succeeds(drawn.count > 0, (vb_error){.message = "nothing is drawn"});
    return drawn;
}

soup cut_for_eye(const vb_cooked *cooked, vb_vec3 eye, float tolerance) {
    return cut(cooked, &eye, tolerance);
}

soup cut_at_error(const vb_cooked *cooked, float error) {
    return cut(cooked, NULL, error);
}

static uint64_t scramble(uint64_t value) {
    value = (value ^ value >> 31) * 0x9E3779B97F4A7C15u;
    return (value ^ value >> 29) * 0xBF58476D1CE4E5B9u;
}

static uint64_t hash_point(vb_vec3 point) {
    uint64_t bits[3];
    point = vb_add(point, (vb_vec3){0}); // -0 is 0
    memcpy(bits, &point, sizeof bits);
    return scramble(scramble(scramble(bits[0] + 1) + bits[1]) + bits[2]);
}

// An edge and its reverse cancel in the sum. Anything left over would have to hash to exactly zero.
bool is_watertight(const soup *surface) {
    uint64_t sum = 0;
    for (size_t i = 0; i < surface->count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            uint64_t from = hash_point(surface->items[i].corners[corner]);
            uint64_t to = hash_point(surface->items[i].corners[(corner + 1) % 3]);
            sum += scramble(scramble(from) + to) - scramble(scramble(to) + from);
        }
    }
    return sum == 0;
}

static vb_vec3 normal_of(const triangle *face) {
    return vb_cross(vb_sub(face->corners[1], face->corners[0]), vb_sub(face->corners[2], face->corners[0]));
}

double area_of(const soup *surface) {
    double sum = 0;
    for (size_t i = 0; i < surface->count; i++)
        sum += vb_length(normal_of(&surface->items[i])) / 2;
    return sum;
}

static double distance_to_triangle(vb_vec3 point, const triangle *face) {
    vb_vec3 normal = normal_of(face);
    double nearest = INFINITY;
    for (int corner = 0; corner < 3; corner++) {
        vb_vec3 edge = vb_sub(face->corners[(corner + 1) % 3], face->corners[corner]);
        vb_vec3 offset = vb_sub(point, face->corners[corner]);
        if (vb_dot(vb_cross(edge, offset), normal) <= 0) {
            double along = vb_dot(offset, edge) / (vb_dot(edge, edge) + 1e-300);
            nearest = fmin(nearest, vb_length(vb_sub(offset, vb_scale(edge, VB_MIN(VB_MAX(along, 0), 1)))));
        }
    }
    return nearest < INFINITY ? nearest : fabs(vb_dot(vb_sub(point, face->corners[0]), vb_normalize(normal)));
}

// A tree over the triangles, each range split in the middle. Node n has the children 2n and 2n + 1.
typedef struct {
    triangle *triangles;
    size_t count;
    vb_box *boxes;
    const triangle *nearest; // to the last point
    double greatest;         // of the distances so far
} tree;

enum { LEAF_TRIANGLES = 4 };

static int compare_along(const void *a, const void *b, void *axis) {
    const vb_vec3 *first = ((const triangle *)a)->corners, *second = ((const triangle *)b)->corners;
    double gap = 0;
    for (int corner = 0; corner < 3; corner++)
        gap += vb_dot(vb_sub(first[corner], second[corner]), *(vb_vec3 *)axis);
    return (gap > 0) - (gap < 0);
}

static void build(vb_box *boxes, size_t node, triangle *triangles, size_t count) {
    vb_box box = VB_EMPTY_BOX;
    for (size_t i = 0; i < count; i++)
        for (int corner = 0; corner < 3; corner++)
            box = vb_box_union(box, (vb_box){triangles[i].corners[corner], triangles[i].corners[corner]});
    boxes[node] = box;
    if (count <= LEAF_TRIANGLES)
        return;
    vb_vec3 size = vb_sub(box.upper, box.lower);
    double longest = fmax(size.x, fmax(size.y, size.z));
    qsort_r(triangles, count, sizeof *triangles, compare_along,
            &(vb_vec3){size.x == longest, size.y == longest, size.z == longest});
    build(boxes, 2 * node, triangles, count / 2);
    build(boxes, 2 * node + 1, triangles + count / 2, count - count / 2);
}

// Stops once the point is known not to be the furthest.
static void search(tree *to, size_t node, const triangle *triangles, size_t count, vb_vec3 point, double *best) {
    vb_vec3 gap = vb_sub(vb_min3(vb_max3(point, to->boxes[node].lower), to->boxes[node].upper), point);
    if (*best <= to->greatest || vb_dot(gap, gap) >= *best * *best)
        return;
    if (count > LEAF_TRIANGLES) {
        search(to, 2 * node, triangles, count / 2, point, best);
        search(to, 2 * node + 1, triangles + count / 2, count - count / 2, point, best);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        double distance = distance_to_triangle(point, &triangles[i]);
        to->nearest = distance < *best ? &triangles[i] : to->nearest;
        *best = VB_MIN(*best, distance);
    }
}

static void sample(tree *to, const triangle *face, int steps) {
    for (int u = 0; u <= steps; u++) {
        for (int v = 0; u + v <= steps; v++) {
            vb_vec3 sum = vb_add(vb_add(vb_scale(face->corners[1], u), vb_scale(face->corners[2], v)),
                                 vb_scale(face->corners[0], steps - u - v));
            vb_vec3 point = vb_scale(sum, 1.0 / steps);
            double best = distance_to_triangle(point, to->nearest);
            search(to, 1, to->triangles, to->count, point, &best);
            to->greatest = VB_MAX(to->greatest, best);
        }
    }
}

// Reorders the triangles.
static tree make_tree(soup *surface) {
    vb_error error;
    vb_box *boxes = vb_alloc(surface->count + 2, sizeof *boxes, &error);
    assert_succeeds(boxes, error);
    build(boxes, 1, surface->items, surface->count);
    return (tree){surface->items, surface->count, boxes, surface->items, 0};
}

// Both surfaces get about as many samples, some 50 for each triangle of the coarser.
static double directed_distance(const soup *from, tree *to, double known) {
    to->greatest = known;
    int steps = (int)ceil(8 * sqrt(fmin((double)to->count / (double)from->count, 1)));
    for (size_t i = 0; i < from->count; i++)
        sample(to, &from->items[i], steps);
    return to->greatest;
}

double check_errors(const vb_cooked *cooked) {
    assert_true(cooked->level_count > 1);
    soup source = cut_at_error(cooked, 0);
    tree source_tree = make_tree(&source);
    double sum = 0;
    for (uint32_t level = 1; level < cooked->level_count; level++) {
        float error = cooked->cluster_bounds[cooked->levels[level - 1].end_cluster].self.error;
        soup drawn = cut_at_error(cooked, error);
        tree drawn_tree = make_tree(&drawn);
        double distance = directed_distance(&drawn, &source_tree, directed_distance(&source, &drawn_tree, 0));
        if (distance > error)
            fail_msg("level %u claims an error of %g, but is %g from the source", level, error, distance);
        sum += distance / error;
        free(drawn_tree.boxes);
        free(drawn.items);
    }
    free(source_tree.boxes);
    free(source.items);
    return sum / (cooked->level_count - 1);
}
