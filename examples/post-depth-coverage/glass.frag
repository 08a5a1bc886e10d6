// Stores a fragment of glass in its pixel's list, with the samples that it is to be blended into.
#version 450

#if POST_DEPTH
#extension GL_ARB_post_depth_coverage : require
// Writing gl_FragDepth now has no effect. `centroid` inputs may still go by the coverage before the test.
layout(early_fragment_tests, post_depth_coverage) in;
#else
// Early tests alone skip a fragment whose samples all fail. If any passes, the mask can still hold the others.
layout(early_fragment_tests) in;
#endif

layout(location = 0) flat in vec4 color;
layout(binding = 0, r32ui) uniform uimage2D counts;
layout(binding = 1, rgba32ui) uniform writeonly uimage2D fragments;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint layer = imageAtomicAdd(counts, pixel, 1u);
    if (layer < LAYERS) {
        uvec2 halves = uvec2(packHalf2x16(color.rg), packHalf2x16(color.ba));
        uvec4 fragment = uvec4(halves, floatBitsToUint(gl_FragCoord.z), gl_SampleMaskIn[0]);
        imageStore(fragments, ivec2(pixel.x * LAYERS + layer, pixel.y), fragment);
    }
}
