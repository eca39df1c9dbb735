// Tests each texel's rays: nearby against the horizon in the picture, and further on against the sky's maps.
// A workgroup takes texels at the same place in the pattern, so its rays are parallel and its loads are near each other.
#version 460
#include "render/target/screen.glsl"

#include "render/light/ambient/texels.glsl"

const uint STEPS = 4;
// The picture is searched as far as this many of the maps' texels, but no further than this share of its height.
const float MAP_TEXELS_SEARCHED = 6, PICTURE_SEARCHED = 0.125;
// In radians: about the spacing of the rays.
const float RAY_WIDTH = 0.3;

struct Origin {
    vec2 texel;
    vec3 point, normal, to_eye;
    float radius;        // of the search, in texels
    float inverse_reach; // in the world
};

// The way that a direction leads across the picture.
vec2 heading_of(TexelGrid grid, Origin origin, vec3 direction) {
    vec3 across = direction - origin.to_eye * (dot(direction, grid.forward) / dot(origin.to_eye, grid.forward));
    return unit(vec3(dot(across, unit(grid.right)), dot(across, unit(grid.down)), 0)).xy;
}

// A ray is blocked by a surface nearby that is closer to the eye, in angle, than it is: Bavoil et al. 2008.
float near_visibility(TexelGrid grid, Origin origin, vec3 direction, float jitter) {
    vec2 heading = heading_of(grid, origin, direction);
    float cosine = dot(direction, origin.to_eye), sharpness = inversesqrt(max(1 - cosine * cosine, 0.01)) / RAY_WIDTH;
    float blocked = 0;
    [[unroll]] for (uint i = 0; i < STEPS; i++) {
        float share = (i + jitter) / STEPS;
        vec2 texel = round(origin.texel + heading * (1 + origin.radius * share * share));
        texel = clamp(texel, vec2(0), vec2(frame.light.ambient.size - 1));
        float distance = frame.light.ambient.distances.at[texel_index(SCREEN_VIEW, ivec2(texel))];
        vec3 offset = (point_of(grid, texel, distance) - origin.point) * origin.inverse_reach;
        float length_squared = dot(offset, offset), inverse_length = inversesqrt(max(length_squared, 1e-12));
        float over_ray = (dot(offset, origin.to_eye) * inverse_length - cosine) * sharpness + 0.5;
        float over_plane = dot(offset, origin.normal) * inverse_length * 8 - 0.5;
        if (length_squared < 1 && texel != origin.texel)
            blocked = max(blocked, clamp(min(over_ray, over_plane), 0, 1) * min(2 - 2 * length_squared, 1));
    }
    return 1 - blocked;
}

// A ray is blocked by what a map shows well above both the point and its plane.
float far_visibility(Origin origin, uint map) {
    DepthMaps maps = frame.light.ambient.maps;
    map += uint(dot(origin.normal, maps.views.at[map].forward) > 0);
    vec3 right = maps.views.at[map].right, down = maps.views.at[map].down, back = -maps.views.at[map].forward;
    float inverse_reach = inversesqrt(dot(down, down)), scale = 0.5 * maps.side * inverse_reach;
    mat3 axes = mat3(right * inverse_reach, down * inverse_reach, back);
    vec3 at = (origin.point + LIGHT_VIEW(SCREEN_VIEW).eye_in_sky) * axes * scale, normal = origin.normal * axes;

    float span = -scale / maps.views.at[map].depth_scale;
    float clear_height = at.z + span * maps.views.at[map].depth_offset + (LOD ? 3 : 2);
    vec2 slope = -normal.xy / max(normal.z, 1.0 / 64), corner = floor(at.xy - 0.5), f = at.xy - 0.5 - corner;
    vec4 open;
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec2 step = ivec2(i % 2, i / 2);
        float height = span * map_depth(maps, map, ivec2(corner) + int(maps.side / 2) + step);
        open[i] = clamp(clear_height + max(dot(slope, step - f), 0) - height, 0, 1);
    }
    vec2 rows = mix(open.xz, open.yw, f.x);
    return mix(frame.light.ambient.fill, 1, mix(rows.x, rows.y, f.y));
}

void main() {
    uvec2 phase = gl_WorkGroupID.xy % PATTERN_SIDE, group = gl_WorkGroupID.xy / PATTERN_SIDE;
    ivec2 texel = ivec2((group * 8 + screen_pixel() % 8) * PATTERN_SIDE + phase);
    if (!is_texel(texel))
        return;
    uint at = texel_index(SCREEN_VIEW, texel);
    float distance = frame.light.ambient.distances.at[at];
    if (distance == NO_SURFACE) {
        WRITABLE(AmbientTrace, frame.light.ambient.traces).at[at] = AmbientTrace(NO_SURFACE, 0, 0, 0);
        return;
    }

    TexelGrid grid = texel_grid(SCREEN_VIEW);
    Origin origin;
    origin.texel = texel;
    origin.point = point_of(grid, origin.texel, distance);
    origin.normal = unit(unpack_direction(frame.light.ambient.normals.at[at]));
    origin.to_eye = grid.orthographic ? -grid.forward : -unit(origin.point);
    float texel_size = TEXEL_PIXELS * pixel_size_at(SCREEN_VIEW, distance);
    float unseen_by_maps = MAP_TEXELS_SEARCHED * frame.light.ambient.map_texel / texel_size;
    origin.radius = max(min(unseen_by_maps, PICTURE_SEARCHED * frame.light.ambient.size.y), 3);
    origin.inverse_reach = 1 / (2 * origin.radius * texel_size);

    vec3 open = vec3(0);
    vec2 weights = vec2(0);
    uint i = (phase.y * PATTERN_SIDE + phase.x) * TEXEL_RAYS;
    [[dont_unroll]] do {
        AmbientRay ray = frame.light.ambient.rays.at[i];
        float cosine = dot(ray.direction, origin.normal);
        float visibility = near_visibility(grid, origin, cosine < 0 ? -ray.direction : ray.direction, fract(0.618034 * i));
        if (frame.light.ambient.maps.capacity != 0)
            visibility *= far_visibility(origin, ray.map);
        open += ray.direction * (cosine * visibility);
        weights += abs(cosine) * vec2(visibility, 1);
    } while (++i % TEXEL_RAYS != 0);
    WRITABLE(AmbientTrace, frame.light.ambient.traces).at[at] =
        AmbientTrace(distance, packSnorm4x8(vec4(origin.normal, 0)), packSnorm4x8(vec4(open / TEXEL_RAYS, 0)),
                     packHalf2x16(weights));
}
