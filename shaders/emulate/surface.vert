#version 460
// variants: CORNERS RATE_OUT
// The native vertex, shifted so that one sample lands on the pixel's centre. The rasterizer then clips and snaps it
// as it would have the original. CORNERS draws without an index buffer, and fetches whole triangles.
#include "native/emit.glsl"
#define FLAT flat out
#include "emulate/emulation.glsl"

#ifdef CORNERS
#include "emulate/corners.glsl"
#else
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 uv;
layout(location = 4) in vec4 color;
#endif

void main() {
#ifdef CORNERS
    emit_corners(uint(gl_VertexIndex) / 3);
    emit(fetch_vertex(gl_VertexIndex));
#else
    emit(Point(position, normal, tangent, uv, color));
#endif
    if (SHIFTED) gl_Position.xy -= draw.shift / frame.viewport_half_size * gl_Position.w;
    v_rate = primitive_rate(v_position);
}
