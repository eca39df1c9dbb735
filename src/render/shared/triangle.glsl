// Rebuilds a triangle from its ID, and interpolates it as a rasteriser would have.
#ifndef SHARED_TRIANGLE_GLSL
#define SHARED_TRIANGLE_GLSL

#include "render/shared/pixels.glsl"
#include "render/shared/vertex.glsl"

struct Triangle {
    uint placement;
    ClusterVertex corners[3];
    vec4 clip[3];
};

Slot slot_of(uint id) {
    uvec4 words = POINTER(uvec4)(frame.cull.slots).at[id >> TRIANGLE_BITS];
    return Slot(words.x, words.y, words.z, words.w);
}

uint placement_of(Slot slot) {
    return slot.placement & PLACEMENT_MASK;
}

Triangle load_triangle(uint id, Slot slot) {
    uint placement = placement_of(slot);
    uint corners = triangles_at(slot.first_triangle).at[id & TRIANGLE_MASK];
    mat4 clip_from_object = PLACEMENT(placement).clip_from_object;
    ClusterVertices vertices = vertices_of(slot.first_vertex);
    Triangle triangle;
    triangle.placement = placement;
    [[unroll]] for (uint i = 0; i < 3; i++) {
        triangle.corners[i] = cluster_vertex(vertices, corner_of(corners, i));
        triangle.clip[i] = clip_position(clip_from_object, triangle.corners[i].position);
    }
    return triangle;
}

Triangle load_triangle(uint id) {
    return load_triangle(id, slot_of(id));
}

// Barycentrics before they are divided by their sum, and their change a pixel: Olano and Greer 1997. No corner is
// divided by its w, so one behind the eye needs no care.
struct EdgeValues {
    vec3 at, dx, dy;
};

EdgeValues edge_values(Triangle triangle, vec2 position) {
    vec2 ndc = ndc_of(position);
    // Measured from the point itself, the products are as small as the triangle, and lose little.
    vec3 w = vec3(triangle.clip[0].w, triangle.clip[1].w, triangle.clip[2].w);
    vec3 x = vec3(triangle.clip[0].x, triangle.clip[1].x, triangle.clip[2].x) - ndc.x * w;
    vec3 y = vec3(triangle.clip[0].y, triangle.clip[1].y, triangle.clip[2].y) - ndc.y * w;
    return EdgeValues(cross(x, y), cross(y, w) / frame.target.half_size.x, cross(w, x) / frame.target.half_size.y);
}

// The sum is 0 only where the ray runs along the triangle's plane.
float inverse_sum(vec3 values) {
    float sum = sum3(values);
    return sum != 0 ? 1 / sum : 0;
}

vec3 barycentrics(vec3 values) {
    return values * inverse_sum(values);
}

// A one-sided triangle that was drawn faces front, even if it is so nearly edge-on that rounding says otherwise.
bool faces_front(Triangle triangle, EdgeValues edges) {
    uint flags = PLACEMENT(triangle.placement).flags;
    float area = dot(edges.at, vec3(triangle.clip[0].w, triangle.clip[1].w, triangle.clip[2].w));
    return (flags & FLAG_TWO_SIDED) == 0 || (area < 0) != ((flags & FLAG_MIRRORED) != 0);
}

// Relative to the first corner, so that an attribute that is the same at all three comes out exactly.
#define CHANGE(member, weights) ((b.member - a.member) * weights.y + (c.member - a.member) * weights.z)
#define BLEND(member, weights) (a.member + CHANGE(member, weights))

// A point of a triangle, from its barycentrics and their change across the footprint, however it was found.
Fragment fragment_at(Placed placed, ClusterVertex corners[3], vec3 weights, vec3 dx, vec3 dy, bool front, uvec2 pixel) {
    Vertex a = load_vertex(placed, corners[0]);
    Vertex b = load_vertex(placed, corners[1]);
    Vertex c = load_vertex(placed, corners[2]);
    vec3 first = corners[0].position;
    mat2x3 sides = mat2x3(corners[1].position - first, corners[2].position - first);
    vec3 position = a.position + placed.linear * (sides * weights.yz);
    // So that what has not moved is exactly where it was.
    precise mat3 motions =
        mat3(a.previous_position - a.position, b.previous_position - b.position, c.previous_position - c.position);
    Fragment fragment = Fragment(Vertex(position, position + motions * weights, BLEND(normal, weights),
                                        BLEND(tangent, weights), BLEND(uvs, weights), BLEND(color, weights)),
                                 CHANGE(uvs, dx), CHANGE(uvs, dy), CHANGE(normal, dx), CHANGE(normal, dy), front,
                                 placed.subject, pixel);
    if ((placed.subject.flags & ATTRIBUTE_NORMAL) == 0)
        fragment.at.normal = placed.normal_matrix * cross(unit(sides[0]), unit(sides[1]));
    return fragment;
}

Fragment interpolate(Triangle triangle, uvec2 pixel) {
    EdgeValues edges = edge_values(triangle, vec2(pixel) + 0.5);
    float scale = inverse_sum(edges.at);
    vec3 weights = edges.at * scale, dx, dy;
    if (QUAD_DERIVATIVES) {
        vec3 corner = edges.at - edges.dx * float(pixel.x & 1) - edges.dy * float(pixel.y & 1);
        dx = barycentrics(corner + edges.dx) - barycentrics(corner);
        dy = barycentrics(corner + edges.dy) - barycentrics(corner);
    } else {
        dx = (edges.dx - weights * sum3(edges.dx)) * scale;
        dy = (edges.dy - weights * sum3(edges.dy)) * scale;
    }
    return fragment_at(load_placed(triangle.placement), triangle.corners, weights, dx, dy, faces_front(triangle, edges),
                       pixel);
}

#endif
