// Adds an enlarged triangle's fragment to its pixel's list.
#define LIST_BINDING 9
#include "lists/node.glsl"

uint covered_samples;

// Call this first: most of a rectangle's pixels are outside its triangle.
bool touches_pixel() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    covered_samples = computed_coverage(pixel) & STATIC_MASK;
    if (EXACT_AREA) covered_area = clip_pixel(pixel);
    return EXACT_AREA ? covered_area.share > 0.0 : covered_samples != 0;
}

void append_fragment(Fragment f, vec4 color, uint shader_mask) {
    uint mask = OVERRIDES ? shader_mask : covered_samples & shader_mask;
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
    nodes[index] = Node(imageAtomicExchange(record, ivec3(f.pixel, 0), index), v_triangle.x, mask | flags, packHalf2x16(color.rg),
                        packHalf2x16(color.ba), plane.x, plane.y, plane.z, share, dot(plane, vec3(1.0, f.within - 0.5)));
}
