// From the vertex to the fragment shader. The includer defines VARYING, with any interpolation qualifier.
layout(location = 0) VARYING vec3 v_position;
layout(location = 1) VARYING vec3 v_normal;
layout(location = 2) VARYING vec4 v_tangent;
layout(location = 3) VARYING vec4 v_uv;
layout(location = 4) VARYING vec4 v_color;
