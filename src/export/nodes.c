#include "export/nodes.h"

// Axes whose cosine is below this count as perpendicular. Rotations that were once floats are within it.
static const double shear_tolerance = 1e-6;

static json_t *make_node(vb_glb *glb, const vb_transform *transform) {
    double columns[4][4] = {[3][3] = 1};
    bool only_moves = true;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            columns[column][row] = transform->m[row][column];
            only_moves &= column == 3 || columns[column][row] == (row == column);
        }
    }
    json_t *node = json_object();
    if (only_moves)
        vb_glb_set(glb, node, "translation", vb_glb_doubles(glb, columns[3], 3));
    else
        vb_glb_set(glb, node, "matrix", vb_glb_doubles(glb, (const double *)columns, 16));
    return node;
}

// One-sided Jacobi: turns pairs of `outer`'s axes until all are perpendicular, and undoes each turn in `inner`, so that
// their product stays the same. Returns whether it turned any.
static bool remove_shear(vb_transform *outer, vb_transform *inner) {
    enum { MOST_STEPS = 60 };
    bool turned = false;
    for (int step = 0, settled = 0; settled < 3 && step < MOST_STEPS; step++) {
        int i = step % 3, j = (step + 1) % 3;
        vb_vec3 a = vb_transform_column(outer, i), b = vb_transform_column(outer, j);
        settled++;
        if (fabs(vb_dot(a, b)) <= shear_tolerance * vb_length(a) * vb_length(b))
            continue;
        double angle = atan(2 * vb_dot(a, b) / (vb_dot(a, a) - vb_dot(b, b))) / 2;
        vb_transform turn = VB_IDENTITY, back = VB_IDENTITY;
        turn.m[i][i] = turn.m[j][j] = back.m[i][i] = back.m[j][j] = cos(angle);
        turn.m[j][i] = back.m[i][j] = sin(angle);
        turn.m[i][j] = back.m[j][i] = -sin(angle);
        *outer = vb_transform_multiply(outer, &turn);
        *inner = vb_transform_multiply(&back, inner);
        turned = true;
        settled = 0;
    }
    return turned;
}

uint32_t vb_glb_add_node(vb_glb *glb, uint32_t parent, json_t *node) {
    const json_int_t number = vb_glb_append(glb, glb->root, "nodes", node);
    parent = parent == VB_NONE ? glb->top : parent;
    if (parent == VB_NONE)
        vb_glb_append(glb, vb_glb_item(glb->root, "scenes", 0), "nodes", json_integer(number));
    else
        vb_glb_append(glb, vb_glb_node(glb, parent), "children", json_integer(number));
    return (uint32_t)number;
}

// A glTF node cannot shear, but a rotation inside a scaled node can.
uint32_t vb_glb_place(vb_glb *glb, uint32_t parent, const vb_transform *transform) {
    vb_transform outer = *transform, inner = VB_IDENTITY;
    const bool sheared = remove_shear(&outer, &inner);
    const uint32_t node = vb_glb_add_node(glb, parent, make_node(glb, &outer));
    return sheared ? vb_glb_add_node(glb, node, make_node(glb, &inner)) : node;
}
