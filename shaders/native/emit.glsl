// What a vertex shader hands to the rasterizer.
#ifdef RATE_OUT
#extension GL_EXT_fragment_shading_rate : require
#endif
#include "scene.glsl"
#include "material/material.glsl"
#include "native/vertex.glsl"
#define VARYING out
#include "native/varyings.glsl"

// A pre-pass and the pass after it must compute the very same depth.
invariant gl_Position;

void emit(Point vertex) {
    Point point = to_world(vertex, gl_InstanceIndex);
    gl_Position = clip_position(vertex, gl_InstanceIndex);
    v_position = point.position;
    v_normal = point.normal;
    v_tangent = point.tangent;
    v_uv = point.uv;
    v_color = point.color;
#ifdef RATE_OUT
    gl_PrimitiveShadingRateEXT = int(primitive_rate(point.position));
#endif
}
