// What custom shaders are given, and what they give back. Directions are of unit length, and colours are linear.
#ifndef VISBUF_TYPES_GLSL
#define VISBUF_TYPES_GLSL

// One triangle at the centre of one pixel. What the mesh lacks is zero, but for `color`, which is white.
struct vb_fragment {
    vec3 position;      // in the world
    vec3 mesh_position; // before the instance's transform
    vec3 to_eye;
    vec3 normal;  // the mesh's, or the face's; on the side that is seen
    vec4 tangent; // the bitangent is cross(normal, tangent.xyz) * tangent.w
    vec2 uv[2];
    vec2 uv_dx[2], uv_dy[2]; // the change to the next pixel, right and down
    vec4 color;
    bool front_facing;
    uvec2 pixel; // from the top left
    uint draw;   // as in the `ids` output
    float time;  // the scene's, in seconds
    float parameters[16];
};

struct vb_surface {
    vec3 base_color;
    float alpha; // counts only if the material is blended
    vec3 normal; // in the world; it is normalised afterwards
    float metallic, roughness, occlusion;
    vec3 emissive;
};

struct vb_surface_port {
    uint mark;
    vb_fragment fragment;
    vb_surface surface;
    float depth_offset;
};

// One vertex, after its skin and morph targets. What the mesh lacks is zero, but for `color`, which is white.
struct vb_vertex {
    vec3 position, normal; // before the instance's transform
    vec2 uv[2];
    vec4 color;
    mat4x3 world_from_mesh;
    uint draw;
    float time;
    float parameters[16];
};

struct vb_vertex_port {
    uint mark;
    vb_vertex vertex;
};

#endif
