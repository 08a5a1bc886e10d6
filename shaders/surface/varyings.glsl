// From the vertex to the fragment shader. The includer defines VARYING, with any interpolation qualifier.
#ifndef FLAT
#define FLAT flat VARYING
#endif

#ifndef ENLARGED
layout(location = 0) VARYING vec3 v_position;
layout(location = 1) VARYING vec3 v_normal;
layout(location = 2) VARYING vec4 v_tangent;
layout(location = 3) VARYING vec4 v_uv;
layout(location = 4) VARYING vec4 v_color;
#endif
layout(location = 5) FLAT uint v_rate;
#ifdef MOTION
layout(location = 6) VARYING vec3 v_last_position;
#endif
#ifdef CORNERS
// Its number in the frame, its instance's slot, and its place in the mesh.
layout(location = 6) FLAT uvec3 v_triangle;
layout(location = 7) FLAT vec3 v_corner_scales;
layout(location = 8) FLAT vec4 v_corners[3];
#endif
