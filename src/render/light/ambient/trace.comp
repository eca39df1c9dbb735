// Tests each texel's rays: nearby against the horizon in the picture, and further on against the sky's maps. Every 64
// threads take texels at one place in the pattern, so their rays are parallel and their loads are near each other.
#version 460
#include "render/target/screen.glsl"

#include "render/light/ambient/texels.glsl"

const uint STEPS = 4;
// The picture is searched as far as this many of the maps' texels, within the target's reach.
const float MAP_TEXELS_SEARCHED = 6;
// In radians: about the spacing of the rays.
const float RAY_WIDTH = 0.3;

// The view's axes are right, down and forward. On them, a texel's point is (first + texel * step) * w beside its
// distance, where w is that distance, or 1 in an orthographic view.
struct Origin {
    vec2 texel;
    vec2 first, step;
    bool orthographic;
    vec3 point; // times inverse_reach
    vec3 normal, to_eye;
    float radius;        // of the search, in texels
    float inverse_reach; // in the world
};

vec3 scaled_point(Origin origin, vec2 texel, float distance) {
    float z = distance * origin.inverse_reach;
    return vec3((origin.first + texel * origin.step) * (origin.orthographic ? origin.inverse_reach : z), z);
}

// A ray is blocked by a surface nearby that is closer to the eye, in angle, than it is: Bavoil et al. 2008.
float near_visibility(Origin origin, vec3 direction, float jitter) {
    vec2 heading =
        unit(vec3(direction.xy - origin.to_eye.xy * (direction.z / origin.to_eye.z), 0)).xy; // in the picture
    float cosine = dot(direction, origin.to_eye), sharpness = inversesqrt(max(1 - cosine * cosine, 0.01)) / RAY_WIDTH;
    uvec2 size = frame.light.ambient.size;
    float blocked = 0;
    [[unroll]] for (uint i = 0; i < STEPS; i++) {
        float share = (i + jitter) / STEPS;
        vec2 place = clamp(origin.texel + heading * (1 + origin.radius * share * share), vec2(0), vec2(size - 1));
        precise vec2 rounded = place + ROUNDER, texel = rounded - ROUNDER;
        uvec2 whole = floatBitsToUint(rounded) - ROUNDER_BITS;
        float distance =
            frame.light.ambient.distances.at[WITHIN_BUFFER((SCREEN_VIEW * size.y + whole.y) * size.x + whole.x, 4)];
        vec3 offset = scaled_point(origin, texel, distance) - origin.point;
        float length_squared = dot(offset, offset), inverse_length = inversesqrt(max(length_squared, 1e-12));
        float over_ray = dot(offset, origin.to_eye) * inverse_length * sharpness + (0.5 - cosine * sharpness);
        float over_plane = dot(offset, 8 * origin.normal) * inverse_length - 0.5;
        if (length_squared < 1 && texel != origin.texel)
            blocked = max(blocked, clamp(min(over_ray, over_plane), 0, 1) * clamp(2 - 2 * length_squared, 0, 1));
    }
    return 1 - blocked;
}

// A ray is blocked by what a map shows well above both the point and its plane. The point is from the maps' eye.
float far_visibility(vec3 point, vec3 normal, uint map) {
    DepthMaps maps = frame.light.ambient.maps;
    mat4 clip_from_world = maps.views.at[map].clip_from_world;
    mat3 axes = transpose(mat3(clip_from_world));
    // To texels from the centre. The next map is this one seen from behind, and the one that faces the surface is read.
    float half_side = 0.5 * maps.side, span = half_side * sqrt(dot(axes[0], axes[0]) / dot(axes[2], axes[2]));
    vec3 scale = vec3(half_side, half_side, span), facing = normal * axes * scale;
    bool behind = facing.z < 0;
    vec3 flip = behind ? vec3(-1, 1, -1) : vec3(1), at = point * axes * scale * flip;
    facing *= flip;

    float clear_height = at.z + span * clip_from_world[3].z + (LOD ? 3 : 2);
    vec2 slope = -facing.xy / max(facing.z, half_side / 64 * length(axes[0]));
    vec2 corner = floor(at.xy - 0.5), f = at.xy - 0.5 - corner;
    vec4 open;
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec2 step = ivec2(i % 2, i / 2);
        float height = span * map_depth(maps, map + uint(behind), ivec2(corner) + int(maps.side / 2) + step);
        open[i] = clamp(clear_height + max(dot(slope, step - f), 0) - height, 0, 1);
    }
    vec2 rows = mix(open.xz, open.yw, f.x);
    return mix(frame.light.ambient.fill, 1, mix(rows.x, rows.y, f.y));
}

void store_trace(ivec2 texel, AmbientTrace trace) {
    WRITABLE(uvec4, frame.light.ambient.traces).at[texel_index(SCREEN_VIEW, texel)] =
        uvec4(floatBitsToUint(trace.distance), trace.normal, trace.direction, trace.weights);
}

void main() {
    uint place = thread_in_dispatch() / 64 % (PATTERN_SIDE * PATTERN_SIDE);
    uvec2 square = uvec2(thread_in_dispatch() / 64 / (PATTERN_SIDE * PATTERN_SIDE), gl_WorkGroupID.y);
    uvec2 pattern = square * 8 + morton_pixel(thread_in_group() % 64);
    ivec2 texel = ivec2(pattern * PATTERN_SIDE + uvec2(place % PATTERN_SIDE, place / PATTERN_SIDE));
    if (!is_texel(texel))
        return;
    uint at = texel_index(SCREEN_VIEW, texel);
    float distance = frame.light.ambient.distances.at[at];
    if (distance == NO_SURFACE) {
        store_trace(texel, AmbientTrace(NO_SURFACE, pack_bytes(vec3(0)), pack_bytes(vec3(0)), 0));
        return;
    }

    TexelGrid grid = texel_grid(SCREEN_VIEW);
    mat3 axes = mat3(unit(grid.right), unit(grid.down), grid.forward);
    vec3 point = point_of(grid, texel, distance), normal = unit(unpack_direction(frame.light.ambient.normals.at[at]));
    Origin origin;
    origin.texel = texel;
    origin.first = (grid.origin * axes).xy;
    origin.step = vec2(dot(grid.right, axes[0]), dot(grid.down, axes[1]));
    origin.orthographic = grid.orthographic;
    origin.normal = normal * axes;
    origin.to_eye = grid.orthographic ? vec3(0, 0, -1) : -unit(vec3(origin.first + texel * origin.step, 1));
    float texel_size = TEXEL_PIXELS * pixel_size_at(SCREEN_VIEW, distance);
    float unseen_by_maps = MAP_TEXELS_SEARCHED * frame.light.ambient.map_texel / texel_size;
    origin.radius = max(min(unseen_by_maps, frame.target.reach / TEXEL_PIXELS), 3);
    origin.inverse_reach = 1 / (2 * origin.radius * texel_size);
    origin.point = scaled_point(origin, origin.texel, distance);
    point += LIGHT_VIEW(SCREEN_VIEW).eye_in_sky;

    vec3 open = vec3(0);
    vec2 weights = vec2(0);
    uint i = place * TEXEL_RAYS;
    [[dont_unroll]] do {
        AmbientRay ray = frame.light.ambient.rays.at[i];
        float cosine = dot(ray.direction, normal);
        float visibility = near_visibility(origin, ray.direction * axes * (cosine < 0 ? -1 : 1), fract(0.618034 * i));
        if (frame.light.ambient.maps.capacity != 0)
            visibility *= far_visibility(point, normal, ray.map);
        open += ray.direction * (cosine * visibility);
        weights += abs(cosine) * vec2(visibility, 1);
    } while (++i % TEXEL_RAYS != 0);
    store_trace(texel,
                AmbientTrace(distance, pack_bytes(normal), pack_bytes(open / TEXEL_RAYS), packHalf2x16(weights)));
}
