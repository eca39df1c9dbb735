#include "cook/meshes.h"

uint32_t add_vertex(test_mesh *mesh, vb_vec3 position, vb_vec3 normal, double u, double v) {
    vb_error error;
    assert_succeeds(vb_reserve(&mesh->positions, 3, &error) && vb_reserve(&mesh->normals, 3, &error) &&
                        vb_push(&mesh->uvs, &error, (float)u) && vb_push(&mesh->uvs, &error, (float)v),
                    error);
    vb_store3(mesh->positions.items + mesh->positions.count, position);
    vb_store3(mesh->normals.items + mesh->normals.count, normal);
    mesh->normals.count = mesh->positions.count += 3;
    return (uint32_t)mesh->positions.count / 3 - 1;
}

void add_triangle(test_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    vb_error error;
    assert_succeeds(vb_push(&mesh->indices, &error, a) && vb_push(&mesh->indices, &error, b) &&
                        vb_push(&mesh->indices, &error, c),
                    error);
}

// Covers the last (columns + 1) * (rows + 1) vertices.
static void add_quads(test_mesh *mesh, uint32_t columns, uint32_t rows) {
    uint32_t first = (uint32_t)mesh->positions.count / 3 - (columns + 1) * (rows + 1);
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            uint32_t here = first + row * (columns + 1) + column, next_row = here + columns + 1;
            add_triangle(mesh, here, here + 1, next_row);
            add_triangle(mesh, here + 1, next_row + 1, next_row);
        }
    }
}

void add_sphere(test_mesh *mesh, sphere_shape shape) {
    uint32_t columns = 2 * shape.rows;
    for (uint32_t row = 0; row <= shape.rows; row++) {
        uint64_t seed = 0;
        for (uint32_t column = 0; column <= columns; column++) {
            seed = column % columns ? seed : row * 0x9E3779B97F4A7C15u;
            double longitude = 2 * VB_PI * (column % columns) / columns, colatitude = VB_PI * row / shape.rows;
            double ring = row % shape.rows ? sin(colatitude) : 0;
            vb_vec3 out = {ring * cos(longitude), cos(colatitude), ring * sin(longitude)};
            double height =
                shape.bumps * sin(6 * longitude) * sin(6 * colatitude) + shape.noise * random_between(&seed, -1, 1);
            add_vertex(mesh, vb_add(shape.center, vb_scale(out, shape.radius * (1 + ring * height))), out,
                       (double)column / columns, (double)row / shape.rows);
        }
    }
    add_quads(mesh, columns, shape.rows);
}

void add_flange(test_mesh *mesh, vb_vec3 center, uint32_t segments) {
    const double profile[][2] = {{0.3, 0.6},  {0.45, 0.6}, {0.5, 0.55}, {0.5, 0.1},
                                 {0.97, 0.1}, {1, 0.07},   {1, 0},      {0.3, 0}};
    const uint32_t steps = VB_COUNT_OF(profile);
    for (uint32_t step = 0; step <= steps; step++) {
        for (uint32_t segment = 0; segment <= segments; segment++) {
            double angle = 2 * VB_PI * (segment % segments) / segments, radius = profile[step % steps][0];
            vb_vec3 offset = {radius * cos(angle), profile[step % steps][1], radius * sin(angle)};
            add_vertex(mesh, vb_add(center, offset), offset, (double)segment / segments, (double)step / steps);
        }
    }
    add_quads(mesh, segments, steps);
}

void add_sheet(test_mesh *mesh, uint32_t side) {
    for (uint32_t row = 0; row <= side; row++) {
        for (uint32_t column = 0; column <= side; column++) {
            vb_vec3 position = {(double)column / side, (double)row / side, 0};
            add_vertex(mesh, position, (vb_vec3){0, 0, 1}, position.x, 1 - position.y);
        }
    }
    add_quads(mesh, side, side);
}

static vb_vec3 random_vector(uint64_t *seed, double low, double high) {
    double x = random_between(seed, low, high), y = random_between(seed, low, high);
    return (vb_vec3){x, y, random_between(seed, low, high)};
}

void add_cards(test_mesh *mesh, uint32_t count, double size) {
    uint64_t seed = 5;
    for (uint32_t card = 0; card < count; card++) {
        vb_vec3 origin = random_vector(&seed, 0, 1), normal = vb_normalize(random_vector(&seed, -1, 1));
        vb_vec3 right = vb_scale(vb_normalize(vb_cross(random_vector(&seed, -1, 1), normal)), size);
        for (int v = 0; v < 2; v++)
            for (int u = 0; u < 2; u++)
                add_vertex(mesh, vb_add(origin, vb_add(vb_scale(right, u), vb_scale(vb_cross(normal, right), v))),
                           normal, u, v);
        add_quads(mesh, 1, 1);
    }
}

void flatten(test_mesh *mesh) {
    test_mesh flat = {0};
    for (uint32_t first = 0; first < mesh->indices.count; first += 3) {
        const uint32_t *indices = mesh->indices.items + first;
        vb_vec3 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = VB_VEC3(mesh->positions.items + (size_t)indices[i] * 3);
        vb_vec3 normal = vb_normalize(vb_cross(vb_sub(corners[1], corners[0]), vb_sub(corners[2], corners[0])));
        for (int i = 0; i < 3; i++) {
            const float *uv = mesh->uvs.items + (size_t)indices[i] * 2;
            add_vertex(&flat, corners[i], normal, uv[0], uv[1]);
        }
        add_triangle(&flat, first, first + 1, first + 2);
    }
    free_mesh(mesh);
    *mesh = flat;
}

void free_mesh(test_mesh *mesh) {
    free(mesh->positions.items);
    free(mesh->normals.items);
    free(mesh->uvs.items);
    free(mesh->indices.items);
    *mesh = (test_mesh){0};
}

vb_primitive primitive_of(const test_mesh *mesh, uint32_t attributes) {
    return (vb_primitive){.vertex_count = (uint32_t)mesh->positions.count / 3,
                          .triangle_count = (uint32_t)mesh->indices.count / 3,
                          .positions = mesh->positions.items,
                          .normals = attributes & ATTRIBUTE_NORMAL ? mesh->normals.items : NULL,
                          .uvs = {attributes & ATTRIBUTE_UV0 ? mesh->uvs.items : NULL},
                          .indices = mesh->indices.items};
}
