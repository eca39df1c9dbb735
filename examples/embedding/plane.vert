#version 460

layout(push_constant) uniform Plane {
    mat4 clip_from_world;
    vec3 center;
    float half_side;
    vec4 color;
};

layout(location = 0) flat out vec4 plane_color;

void main() {
    vec3 corner = vec3(2 * (gl_VertexIndex & 1) - 1, 0, (gl_VertexIndex & 2) - 1);
    gl_Position = clip_from_world * vec4(center + half_side * corner, 1);
    plane_color = color;
}
