#version 460
// Shades an enlarged triangle's fragment, and adds it to its pixel's list.
#include "emulate/lists/covered.glsl"
#include "emulate/lists/node.glsl"
#include "native/vertex.glsl"
#include "material/textures.glsl"
#include "material/alpha.glsl"
#include "lighting/lights.glsl"
#include "material/surface.glsl"
#include "emulate/shading.glsl"

layout(set = 3, binding = 0, r32ui) uniform uimage2DArray heads;
layout(set = 3, binding = 1) buffer Lists { LIST_MEMBERS };

Point vertices[3];

// The rasterized rectangle has no useful inputs, so they come from the vertices.
Point point_at(vec2 within) {
    vec3 weights = edge_values(triangle_edges(), floor(gl_FragCoord.xy) + within) / v_corner_scales;
    weights /= weights.x + weights.y + weights.z;
#define AT(field) (vertices[0].field * weights.x + vertices[1].field * weights.y + vertices[2].field * weights.z)
    return to_world(Point(AT(position), AT(normal), AT(tangent), AT(uv), AT(color)), v_triangle.y);
}

Fragment listed_fragment(ivec2 pixel) {
    for (uint i = 0; i < 3; i++) vertices[i] = fetch_vertex(3 * v_triangle.z + i);
    bool front = triangle_determinant() * instances[v_triangle.y].handedness < 0.0;
    if (MOVEMENT == MOVE_TO_BLOCK) return at_coarse_rate(pixel, front);
    vec2 within = EXACT_AREA ? covered_area.middle : MOVEMENT == MOVE_TO_CENTROID ? shading_point(pixel, covered_samples) : vec2(0.5);
    return in_block(pixel, ivec2(1), within, front);
}

void append_fragment(Fragment f, vec4 color, uint shader_mask) {
    uint mask = OVERRIDES ? shader_mask : covered_samples & STATIC_MASK & shader_mask;
    float share = 0.0;
    if (EXACT_AREA) {
        // Where the shader removes samples, the area shrinks with them.
        float kept = covered_samples == 0 ? float(bitCount(shader_mask)) / float(SAMPLES) : float(bitCount(mask)) / float(bitCount(covered_samples));
        share = covered_area.share * kept * (f.front ? 1.0 : -1.0);
    }
    if (mask == 0 && share == 0.0) return;

    // The count goes on past the end, which tells the host to draw a smaller part of the picture at a time.
    uint index = atomicAdd(node_count, 1) + 1;
    if (index >= uint(nodes.length())) return;
    uint flags = (ALPHA == ALPHA_BLEND ? IS_BLENDED : 0) | (STENCIL == STENCIL_TOGGLE ? TOGGLES_STENCIL : STENCIL == STENCIL_COVER ? COVERS_STENCIL : 0);
    vec3 plane = depth_plane();
    nodes[index] = Node(imageAtomicExchange(heads, ivec3(f.pixel, 0), index), v_triangle.x, mask | flags, packHalf2x16(color.rg),
                        packHalf2x16(color.ba), plane.x, plane.y, plane.z, share, dot(plane, vec3(1.0, f.within - 0.5)));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    bool touches = touches_pixel(pixel);
    // A driver may choose one mip level for a whole quad, from any of its fragments' gradients.
    if (!any_in_quad(touches)) return;
    Fragment f = listed_fragment(pixel);
    Base base = emulated_base(f);
    vec4 color = shade(f, base);
    if (touches) append_fragment(f, color, base.mask);
}
