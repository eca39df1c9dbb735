#include "base/maths.h"

vb_transform vb_transform_multiply(const vb_transform *outer, const vb_transform *inner) {
    vb_transform product;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            product.m[row][column] = vb_dot(VB_VEC3(outer->m[row]), vb_transform_column(inner, column));
        product.m[row][3] += outer->m[row][3];
    }
    return product;
}

vb_transform vb_transform_compose(vb_vec3 translation, const double rotation[4], vb_vec3 scale) {
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    vb_vec3 s = scale, t = translation;
    return (vb_transform){{
        {(1 - 2 * (y * y + z * z)) * s.x, 2 * (x * y - z * w) * s.y, 2 * (x * z + y * w) * s.z, t.x},
        {2 * (x * y + z * w) * s.x, (1 - 2 * (x * x + z * z)) * s.y, 2 * (y * z - x * w) * s.z, t.y},
        {2 * (x * z - y * w) * s.x, 2 * (y * z + x * w) * s.y, (1 - 2 * (x * x + y * y)) * s.z, t.z},
    }};
}

vb_transform vb_transform_invert(const vb_transform *t) {
    vb_transform inverse;
    for (int row = 0; row < 3; row++) {
        vb_vec3 across = vb_cross(vb_transform_column(t, (row + 1) % 3), vb_transform_column(t, (row + 2) % 3));
        across = vb_scale(across, 1 / vb_transform_determinant(t));
        vb_store3(inverse.m[row], across);
        inverse.m[row][3] = -vb_dot(across, vb_transform_column(t, 3));
    }
    return inverse;
}

vb_box vb_transform_box(const vb_transform *t, vb_box box) {
    if (vb_box_is_empty(box))
        return box;
    vb_vec3 center = vb_transform_point(t, vb_box_center(box));
    vb_vec3 half = vb_scale(vb_sub(box.upper, box.lower), 0.5);
    double reach[3];
    for (int row = 0; row < 3; row++)
        reach[row] = fabs(t->m[row][0]) * half.x + fabs(t->m[row][1]) * half.y + fabs(t->m[row][2]) * half.z;
    return (vb_box){vb_sub(center, VB_VEC3(reach)), vb_add(center, VB_VEC3(reach))};
}
