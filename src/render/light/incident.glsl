// The light that arrives at a point, before any material.
#ifndef LIGHT_INCIDENT_GLSL
#define LIGHT_INCIDENT_GLSL

#include "render/target/pixels.glsl"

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
    uint next;
};

LightCursor lights_at(ShadingPoint point) {
    return LightCursor(0);
}

bool next_light(inout LightCursor cursor, ShadingPoint point, out Incident incident) {
    incident = Incident(frame.light.to_sun, frame.light.sun_illuminance, 0);
    return cursor.next++ == 0;
}

// How much of the environment a point sees.
struct Ambient {
    float visibility; // cosine-weighted, from 0 to 1
    vec3 direction;   // the mean open direction, of unit length; the normal where nothing is in the way
};

Ambient ambient_at(ShadingPoint point) {
    return Ambient(1, point.normal);
}

#endif
