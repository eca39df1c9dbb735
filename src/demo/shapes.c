#include "demo/shapes.h"

enum { ARCH_STEPS = 11, MOST_MOULDING_POINTS = 16 };

// Maps lie level on a face and keep their scale, so that courses of stone meet at the corners of a wall.
void vb_shape_polygon(vb_builder *builder, const vb_vec3 *corners, size_t count) {
    size_t first = builder->vertices.count;
    for (size_t i = 0; i < count; i++)
        vb_builder_vertex_at(builder, corners[i], 0, 0);
    for (size_t i = 2; i < count; i++)
        vb_builder_triangle(builder, first, first + i - 1, first + i);
    if (builder->failed)
        return;
    vb_builder_vertex *vertices = builder->vertices.items + first;
    vb_vec3 normal = vb_normalize(vertices[0].normal);
    vb_vec3 right = fabs(normal.y) > 0.99 ? XYZ(1, 0, 0) : vb_normalize(vb_cross(XYZ(0, 1, 0), normal));
    vb_vec3 down = vb_cross(right, normal);
    for (size_t i = 0; i < count; i++) {
        vertices[i].u = vb_dot(vertices[i].position, right);
        vertices[i].v = vb_dot(vertices[i].position, down);
    }
}

void vb_shape_quad(vb_builder *builder, vb_vec3 a, vb_vec3 b, vb_vec3 c, vb_vec3 d) {
    vb_shape_polygon(builder, (vb_vec3[]){a, b, c, d}, 4);
}

void vb_shape_box(vb_builder *builder, vb_vec3 corner, vb_vec3 opposite) {
    static const int faces[6][4] = {{4, 5, 7, 6}, {1, 0, 2, 3}, {5, 1, 3, 7}, {0, 4, 6, 2}, {6, 7, 3, 2}, {0, 1, 5, 4}};
    vb_vec3 lower = vb_min3(corner, opposite), upper = vb_max3(corner, opposite), corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = XYZ(i & 1 ? upper.x : lower.x, i & 2 ? upper.y : lower.y, i & 4 ? upper.z : lower.z);
    for (int i = 0; i < 6; i++)
        vb_shape_quad(builder, corners[faces[i][0]], corners[faces[i][1]], corners[faces[i][2]], corners[faces[i][3]]);
}

static vb_vec3 spun(vb_vec3 base, vb_profile_point point, double angle, double reach) {
    return vb_add(base, XYZ(reach * point.out * sin(angle), point.up, reach * point.out * cos(angle)));
}

void vb_shape_prism(vb_builder *builder, vb_vec3 base, int sides, vb_profile profile) {
    double step = 2 * VB_PI / sides, reach = 1 / cos(step / 2);
    for (int side = 0; side < sides; side++) {
        double left = (side - 0.5) * step, right = ((side + 1) % sides - 0.5) * step;
        for (size_t i = 1; i < profile.count; i++) {
            vb_profile_point below = profile.points[i - 1], above = profile.points[i];
            vb_shape_quad(builder, spun(base, below, left, reach), spun(base, below, right, reach),
                          spun(base, above, right, reach), spun(base, above, left, reach));
        }
    }
}

void vb_shape_moulding(vb_builder *builder, double left, double right, vb_profile profile) {
    vb_vec3 left_end[MOST_MOULDING_POINTS], right_end[MOST_MOULDING_POINTS];
    size_t count = VB_MIN(profile.count, MOST_MOULDING_POINTS);
    for (size_t i = 0; i < count; i++) {
        // Both ends fan out from the last point, which sees the others of an overhanging profile.
        left_end[(i + 1) % count] = XYZ(left, profile.points[i].up, profile.points[i].out);
        right_end[count - 1 - i] = XYZ(right, profile.points[i].up, profile.points[i].out);
    }
    for (size_t i = 1; i < count; i++)
        vb_shape_quad(builder, left_end[i], right_end[count - i], right_end[count - 1 - i], left_end[(i + 1) % count]);
    vb_shape_polygon(builder, left_end, count);
    vb_shape_polygon(builder, right_end, count);
}

void vb_shape_arched_panel(vb_builder *builder, vb_vec3 base, double radius, double height) {
    vb_vec3 corners[ARCH_STEPS + 3] = {vb_add(base, XYZ(-radius, 0, 0)), vb_add(base, XYZ(radius, 0, 0))};
    for (int i = 0; i <= ARCH_STEPS; i++) {
        double angle = VB_PI * i / ARCH_STEPS;
        corners[2 + i] = vb_add(base, XYZ(radius * cos(angle), height + radius * sin(angle), 0));
    }
    vb_shape_polygon(builder, corners, VB_COUNT_OF(corners));
}

void vb_shape_archway(vb_builder *builder, vb_vec3 base, double radius, double height, double thickness) {
    vb_transform pen = builder->pen;
    for (int side = -1; side <= 1 && height > 0; side += 2)
        vb_shape_box(builder, vb_add(base, XYZ(side * radius, 0, 0)),
                     vb_add(base, XYZ(side * (radius + thickness), height, 0.7 * thickness)));
    double half_stone = (radius + 0.6 * thickness) * tan(VB_PI / ARCH_STEPS / 2);
    for (int i = 0; i < ARCH_STEPS; i++) {
        double size = thickness * (i == ARCH_STEPS / 2 ? 1.35 : i % 2 ? 1.1 : 1);
        builder->pen = vb_rolled(vb_moved(pen, base.x, base.y + height, base.z), VB_PI * (i + 0.5) / ARCH_STEPS);
        vb_shape_box(builder, XYZ(0.98 * radius, -half_stone, 0), XYZ(radius + size, half_stone, 0.75 * size));
    }
    builder->pen = pen;
}

void vb_shape_grid(vb_builder *builder, int columns, int rows) {
    size_t stride = (size_t)columns, end = builder->vertices.count, first = end - stride * (size_t)rows;
    if (builder->failed)
        return;
    for (size_t row = first; row + stride < end; row += stride) {
        for (size_t i = row; i + 1 < row + stride; i++) {
            vb_builder_triangle(builder, i, i + 1, i + stride + 1);
            vb_builder_triangle(builder, i, i + stride + 1, i + stride);
        }
    }
    // A row that closes on itself shades smoothly across the seam.
    for (size_t row = first; row < end; row += stride) {
        vb_builder_vertex *left = &builder->vertices.items[row], *right = left + stride - 1;
        if (vb_length(vb_sub(left->position, right->position)) == 0)
            left->normal = right->normal = vb_add(left->normal, right->normal);
    }
}

static double closed_angle(int step, int steps) {
    return 2 * VB_PI * (step % steps) / steps;
}

static vb_vec3 profile_step(vb_profile profile, size_t to) {
    return XYZ(profile.points[to].out - profile.points[to - 1].out, profile.points[to].up - profile.points[to - 1].up,
               0);
}

static bool is_crease(vb_profile profile, size_t at) {
    return vb_dot(vb_normalize(profile_step(profile, at)), vb_normalize(profile_step(profile, at + 1))) < 0.4;
}

void vb_shape_lathe(vb_builder *builder, vb_vec3 base, int segments, vb_profile profile) {
    double widest = 0, travelled = 0;
    for (size_t i = 0; i < profile.count; i++)
        widest = VB_MAX(widest, profile.points[i].out);
    for (size_t first = 0, last = 1; last < profile.count; last++) {
        if (last + 1 < profile.count && !is_crease(profile, last))
            continue;
        for (size_t i = first; i <= last; i++) {
            travelled += i > first ? vb_length(profile_step(profile, i)) : 0;
            for (int step = 0; step <= segments; step++)
                vb_builder_vertex_at(builder, spun(base, profile.points[i], closed_angle(step, segments), 1),
                                     2 * VB_PI * widest * step / segments, -travelled);
        }
        vb_shape_grid(builder, segments + 1, (int)(last - first + 1));
        first = last;
    }
}

void vb_shape_tube(vb_builder *builder, const vb_vec3 *path, int count, int sides, double radius, double end_radius) {
    vb_vec3 across = {0.6, 0.01, 0.8}; // carried along the path, so that the tube does not twist
    double travelled = 0;
    for (int i = 0; i < count; i++) {
        vb_vec3 along = vb_normalize(vb_sub(path[VB_MIN(i + 1, count - 1)], path[VB_MAX(i - 1, 0)]));
        vb_vec3 other = vb_normalize(vb_cross(along, across));
        across = vb_cross(other, along);
        travelled += vb_length(vb_sub(path[i], path[VB_MAX(i - 1, 0)]));
        double here = vb_mix(radius, end_radius, sqrt(i / (count - 1.0)));
        for (int side = 0; side <= sides; side++) {
            double angle = closed_angle(side, sides);
            vb_vec3 offset = vb_add(vb_scale(across, here * cos(angle)), vb_scale(other, here * sin(angle)));
            vb_builder_vertex_at(builder, vb_add(path[i], offset), 2 * VB_PI * radius * side / sides, -travelled);
        }
    }
    vb_shape_grid(builder, sides + 1, count);
}

void vb_shape_rod(vb_builder *builder, vb_vec3 from, vb_vec3 to, double radius) {
    vb_shape_tube(builder, (vb_vec3[]){from, to}, 2, 5, radius, radius);
}

void vb_shape_blob(vb_builder *builder, vb_vec3 center, vb_vec3 radii, int segments, double lumpiness) {
    int rings = segments / 2 + 1;
    double shift = vb_random_between(&builder->random, 0, 1);
    for (int ring = 0; ring <= rings; ring++) {
        double latitude = VB_PI * ring / rings, girth = ring < rings ? sin(latitude) : 0;
        for (int step = 0; step <= segments; step++) {
            double angle = closed_angle(step, segments);
            double lump = 2 * vb_noise(angle / (2 * VB_PI) + shift, latitude / VB_PI + 7 * shift, 5, 4) - 1;
            vb_vec3 offset = {radii.x * girth * sin(angle), -radii.y * cos(latitude), radii.z * girth * cos(angle)};
            vb_builder_vertex_at(builder, vb_add(center, vb_scale(offset, 1 + lumpiness * lump * girth)),
                                 2 * VB_PI * radii.x * step / segments, -latitude * radii.y);
        }
    }
    vb_shape_grid(builder, segments + 1, rings + 1);
}
