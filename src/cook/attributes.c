#include "cook/attributes.h"

#include "cook/triangle.h"

#include <string.h>

uint32_t vb_attribute_mask(const vb_primitive *primitive) {
    return (primitive->normals ? ATTRIBUTE_NORMAL : 0) | (primitive->tangents ? ATTRIBUTE_TANGENT : 0) |
           (primitive->uvs[0] ? ATTRIBUTE_UV0 : 0) | (primitive->uvs[1] ? ATTRIBUTE_UV1 : 0) |
           (primitive->colors ? ATTRIBUTE_COLOR : 0) | (vb_has_rig(primitive) ? ATTRIBUTE_SOURCE : 0);
}

uint32_t vb_attribute_stride(uint32_t mask) {
    uint32_t stride = 0;
    for (uint32_t attribute = 1; attribute <= ATTRIBUTE_SOURCE; attribute *= 2)
        if (mask & attribute)
            stride += attribute < ATTRIBUTE_UV0 || attribute == ATTRIBUTE_SOURCE ? 1 : 2;
    return stride;
}

vb_vec3 vb_corner_normal(const vb_primitive *primitive, size_t corner) {
    if (primitive->normals) {
        vb_vec3 normal = VB_VEC3(primitive->normals + (size_t)primitive->indices[corner] * 3);
        if (vb_dot(normal, normal) > 0)
            return normal;
    }
    if (primitive->topology != VB_TRIANGLES)
        return (vb_vec3){0, 0, 1};
    const uint32_t *triangle = primitive->indices + corner / 3 * 3;
    const vec3 *positions = (const vec3 *)primitive->positions;
    vb_vec3 face = vb_triangle_normal(positions[triangle[0]], positions[triangle[1]], positions[triangle[2]]);
    return vb_dot(face, face) > 0 ? face : (vb_vec3){0, 0, 1};
}

vb_vec3 vb_any_tangent(vb_vec3 normal) {
    return fabs(normal.x) > fabs(normal.z) ? (vb_vec3){-normal.y, normal.x, 0} : (vb_vec3){0, -normal.z, normal.y};
}

static uint32_t snorm16(double value) {
    return (uint16_t)(int)(value * 32767 + copysign(0.5, value));
}

static uint32_t unorm16(float value) {
    return (uint32_t)(VB_MIN(VB_MAX(value, 0.0), 1.0) * 65535 + 0.5);
}

// The octahedral map: the half with negative z is folded outwards.
static uint32_t pack_direction(vb_vec3 direction) {
    vb_vec3 v = vb_scale(direction, 1 / (fabs(direction.x) + fabs(direction.y) + fabs(direction.z)));
    double fold = VB_MAX(-v.z, 0);
    return snorm16(v.x + (v.x < 0 ? -fold : fold)) | snorm16(v.y + (v.y < 0 ? -fold : fold)) << 16;
}

void vb_direction_unpack(uint32_t word, float direction[3]) {
    float x = (float)(int16_t)word / 32767, y = (float)(int16_t)(word >> 16) / 32767, z = 1 - fabsf(x) - fabsf(y);
    float fold = VB_MAX(-z, 0);
    vb_store3(direction, vb_normalize((vb_vec3){x - copysignf(fold, x), y - copysignf(fold, y), z}));
}

static uint32_t pack_tangent(const float tangent[4], vb_vec3 normal) {
    vb_vec3 direction = VB_VEC3(tangent);
    uint32_t word = pack_direction(vb_dot(direction, direction) > 0 ? direction : vb_any_tangent(normal));
    return (word & ~1u) | (tangent[3] < 0);
}

void vb_attributes_pack(const vb_primitive *primitive, size_t corner, uint32_t source, uint32_t *words) {
    size_t vertex = primitive->indices[corner];
    vb_vec3 normal = primitive->normals || primitive->tangents ? vb_corner_normal(primitive, corner) : (vb_vec3){0};
    if (primitive->normals)
        *words++ = pack_direction(normal);
    if (primitive->tangents)
        *words++ = pack_tangent(primitive->tangents + vertex * 4, normal);
    for (int set = 0; set < 2; set++) {
        if (primitive->uvs[set]) {
            memcpy(words, primitive->uvs[set] + vertex * 2, sizeof(vec2));
            words += 2;
        }
    }
    if (primitive->colors) {
        const float *color = primitive->colors + vertex * 4;
        *words++ = unorm16(color[0]) | unorm16(color[1]) << 16;
        *words++ = unorm16(color[2]) | unorm16(color[3]) << 16;
    }
    if (vb_has_rig(primitive))
        *words = source;
}
