#version 460
// variants: CORNERS NATIVE_PRIMITIVE_RATE
// variants: MOTION
// variants: ENLARGED! CORNERS!
//
// CORNERS draws without an index buffer and fetches whole triangles, to give the fragment shader their corners and
// number; gl_PrimitiveID would need geometry shaders. ENLARGED draws a rectangle round each triangle instead.
#ifdef NATIVE_PRIMITIVE_RATE
#extension GL_EXT_fragment_shading_rate : require
#endif
#include "surface/draw.glsl"
#include "surface/vertices.glsl"
#define VARYING out
#include "surface/varyings.glsl"

// A pre-pass and the pass after it must compute the very same depth.
invariant gl_Position;

#ifndef CORNERS
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 uv;
layout(location = 4) in vec4 color;
#endif

#ifdef ENLARGED
#include "lists/enlarge.glsl"
#endif

// Only the provoking vertex's rate counts.
uint primitive_rate(vec3 position) {
    if (material.rate != RATE_BY_DISTANCE) return material.rate;
    float depth = dot(frame.depth_plane, vec4(position, 1.0));
    return depth < 1.0 ? 0 : depth < 2.0 ? 5 : 10;
}

void main() {
    uint instance = gl_InstanceIndex;
#ifdef CORNERS
#ifdef ENLARGED
    uint triangle = uint(gl_VertexIndex) / 6;
    Point vertex = fetch_vertex(3 * triangle);
#else
    uint triangle = uint(gl_VertexIndex) / 3;
    Point vertex = fetch_vertex(gl_VertexIndex);
#endif
    for (uint i = 0; i < 3; i++) {
        Corner corner = project(fetch_vertex(3 * triangle + i), instance);
        v_corners[i] = corner.at;
        v_corner_scales[i] = corner.scale;
    }
    v_triangle = uvec3(instances[instance].first_id + triangle, instance, triangle);
#else
    Point vertex = Point(position, normal, tangent, uv, color);
#endif

    Point point = to_world(vertex, instance);
#ifdef ENLARGED
    gl_Position = enlarge(v_corners, instances[instance].handedness, uint(gl_VertexIndex) % 6);
#else
    gl_Position = to_clip(project(vertex, instance));
    v_position = point.position;
    v_normal = point.normal;
    v_tangent = point.tangent;
    v_uv = point.uv;
    v_color = point.color;
#endif
#ifdef MOTION
    v_last_position = (instances[instance].last_to_world * vec4(vertex.position, 1.0)).xyz;
#endif
    v_rate = PRIMITIVE_RATE ? primitive_rate(point.position) : FORCED_RATE;
#ifdef NATIVE_PRIMITIVE_RATE
    gl_PrimitiveShadingRateEXT = int(v_rate);
#endif
}
