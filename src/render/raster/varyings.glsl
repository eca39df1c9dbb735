// What cluster.vert hands to the fragment shaders. VARYING is `out` there and `in` here.
layout(location = 0) flat VARYING uvec2 placement_and_id;
layout(location = 1) VARYING vec3 position;
layout(location = 2) VARYING vec3 previous_position;
layout(location = 3) VARYING vec3 normal;
layout(location = 4) VARYING vec4 tangent;
layout(location = 5) VARYING vec4 uvs;
layout(location = 6) VARYING vec4 color;
