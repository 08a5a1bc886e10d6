#version 460
// Conservative rasterization on any driver: a rectangle that holds the centre of every pixel a triangle touches.
#include "scene.glsl"
#include "material/material.glsl"
#include "native/vertex.glsl"
#define CORNERS
#define FLAT flat out
#include "emulate/emulation.glsl"
#include "emulate/corners.glsl"

// One of the six vertices of the rectangle's two triangles.
vec4 enlarge(vec4 corners[3], float handedness, uint vertex) {
    const vec4 NOTHING = vec4(0.0, 0.0, 0.0, 1.0);
    // A little over the distance from a pixel's centre to its corner.
    const float MARGIN = 0.8;

    // The outline in front of the near plane.
    vec2 points[4];
    uint count = 0;
    for (uint i = 0; i < 3; i++) {
        vec4 a = corners[i], b = corners[(i + 1) % 3];
        float a_inside = a.w - a.z, b_inside = b.w - b.z;
        if (a_inside >= 0.0) points[count++] = a.xy / a.w;
        if ((a_inside >= 0.0) != (b_inside >= 0.0)) {
            // There w equals z, which is not the small difference of two large numbers.
            vec4 crossing = mix(a, b, a_inside / (a_inside - b_inside));
            points[count++] = crossing.xy / crossing.z;
        }
    }
    if (count == 0) return NOTHING;
    vec2 ab = points[1] - points[0], ac = points[2] - points[0];
    if (draw.culls && (ab.x * ac.y - ab.y * ac.x) * handedness > 0.0) return NOTHING;

    // Along the longest edge, so that a long diagonal sliver does not cost its whole bounding box.
    vec2 longest = vec2(1e-6, 0.0);
    for (uint i = 0; i < count; i++) {
        vec2 edge = points[(i + 1) % count] - points[i];
        if (dot(edge, edge) > dot(longest, longest)) longest = edge;
    }
    bool huge = length(longest) > 2.0 * (frame.size.x + frame.size.y);
    vec2 axis = huge ? vec2(1.0, 0.0) : normalize(longest);
    mat2 turn = mat2(axis, vec2(-axis.y, axis.x));
    vec2 low = points[0] * turn, high = low;
    for (uint i = 1; i < count; i++) {
        low = min(low, points[i] * turn);
        high = max(high, points[i] * turn);
    }
    if (huge) {
        low = clamp(low, vec2(-2.0), frame.size + 2.0);
        high = clamp(high, vec2(-2.0), frame.size + 2.0);
    }
    bvec2 far_side = bvec2((0x32u >> vertex & 1u) != 0, (0x2cu >> vertex & 1u) != 0);
    return vec4((turn * mix(low - MARGIN, high + MARGIN, far_side) - frame.viewport_centre) / frame.viewport_half_size, 0.0, 1.0);
}

void main() {
    uint triangle = uint(gl_VertexIndex) / 6;
    emit_corners(triangle);
    gl_Position = enlarge(v_corners, instances[gl_InstanceIndex].handedness, uint(gl_VertexIndex) % 6);
    v_rate = primitive_rate(to_world(fetch_vertex(3 * triangle), gl_InstanceIndex).position);
}
