// The light that arrives at a point, before any material.
#ifndef LIGHT_INCIDENT_GLSL
#define LIGHT_INCIDENT_GLSL

#include "render/light/ambient/upsample.glsl"
#include "render/light/local/froxels.glsl"
#include "render/light/local/shadow.glsl"
#include "render/light/sun/mask.glsl"
#include "render/shared/samples.glsl"

// A transparent point is not in the depth buffer, so what was worked out for its pixel does not hold for it.
#ifdef POINTS_ARE_TRANSPARENT
#include "render/light/sun/shadow.glsl"
#endif

const bool SUN_MAY_REACH = (FEATURES >> LIGHT_CLASS_SHIFT & CLASS_NO_SUN) == 0;
const bool LOCAL_LIGHTS_MAY_REACH = (FEATURES >> LIGHT_CLASS_SHIFT & CLASS_NO_LOCAL_LIGHTS) == 0;

struct ShadingPoint {
    vec3 position; // relative to the eye, on the triangle's plane at the pixel's centre
    vec3 normal;   // the shading normal
    uint view;
    uvec2 pixel;
    uint sample_index; // the first of the pixel's samples that shows this surface
};

// One light, with its falloff and shadow applied. A thin surface can be lit from behind, so the shadow takes no
// account of which way the surface faces.
struct Incident {
    vec3 direction; // towards the light
    vec3 illuminance;
    float angular_radius;
};

// for (LightCursor lights = lights_at(point); next_light(lights, point, incident);)
struct LightCursor {
    float sun; // its visibility, until it has had its turn
    FroxelCursor local;
};

// The froxel is the sample's, as it is for the light class.
LightCursor lights_at(ShadingPoint point) {
    LightCursor cursor = LightCursor(0, NO_FROXEL);
#ifdef POINTS_ARE_TRANSPARENT
    cursor.sun = LIGHTING(point.view, has_sun);
    if (frame.light.sun.maps.capacity != 0 && cursor.sun > 0)
        cursor.sun = 1 - shadow_at(point.view, point.pixel, point.sample_index, 0, point.position, point.normal, false);
    vec4 clip = VIEW(point.view).clip_from_world * vec4(point.position, 1);
    if (frame.light.local.count != 0)
        cursor.local = open_froxel(froxel_at(point.view, point.pixel, clip.z / clip.w));
#else
    if (SUN_MAY_REACH)
        cursor.sun = sun_visibility(point.view, point.pixel, point.sample_index);
    if (LOCAL_LIGHTS_MAY_REACH && frame.light.local.count != 0) {
        float depth = load_depth(point.view, point.pixel, point.sample_index);
        cursor.local = open_froxel(froxel_at(point.view, point.pixel, depth));
    }
#endif
    return cursor;
}

// KHR_lights_punctual's falloff and cone. False if none of the light arrives.
bool receive(uint index, ShadingPoint point, out Incident incident) {
    Light light = load_light(point.view, index);
    vec3 to_light = light_position(light, point.view) - point.position;
    // The floor keeps a point that touches the light finite.
    float distance_squared = max(dot(to_light, to_light), 1e-20), inverse_distance = inversesqrt(distance_squared);
    vec3 direction = to_light * inverse_distance;
    float reach = distance_squared * light.inverse_range * light.inverse_range;
    float cone = clamp(light.cone_offset - light.cone_scale * dot(direction, light.direction), 0, 1);
    float share = clamp(1 - reach * reach, 0, 1) * cone * cone * inverse_distance * inverse_distance;
    if (light.is_directional != 0) {
        direction = -light.direction;
        share = 1;
    }
    uint shadow = share > 0 ? shadow_of(point.view, index) : 0;
    if (shadow != 0)
        share *= local_visibility(shadow, -to_light, point.normal);
    incident = Incident(direction, light.intensity * share, 0);
    return share > 0;
}

// The sun comes first, and then the others in the scene's order.
bool next_light(inout LightCursor cursor, ShadingPoint point, out Incident incident) {
    bool found = cursor.sun > 0;
    incident = Incident(LIGHTING(point.view, to_sun), LIGHTING(point.view, illuminance) * cursor.sun,
                        LIGHTING(point.view, angular_radius));
    cursor.sun = 0;
    if (LOCAL_LIGHTS_MAY_REACH)
        for (uint index; !found && next_in_froxel(cursor.local, index);)
            found = receive(index, point, incident);
    return found;
}

// How much of the environment a point sees.
struct Ambient {
    float visibility; // cosine-weighted, from 0 to 1
    vec3 direction;   // the mean open direction, of unit length; the normal where nothing is in the way
};

Ambient ambient_at(ShadingPoint point) {
#ifdef POINTS_ARE_TRANSPARENT
    return Ambient(1, point.normal);
#endif
    if (frame.light.ambient.size.x == 0)
        return Ambient(1, point.normal);
    vec4 open = upsample_openness(point.view, point.pixel, dot(point.position, VIEW(point.view).forward));
    // Under a cosine lobe, directions average to two thirds of the normal. A little more keeps a closed lobe steady.
    return Ambient(open.w, unit(point.normal * 0.75 + open.xyz));
}

#endif
