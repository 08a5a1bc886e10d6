#version 460
// The fixed-function stages after the fragment shader, in Vulkan's order: stencil, depth, coverage reduction,
// modulation and blending. With as many colours as samples it is plain multisampling.
#include "emulate/lists/replay.glsl"

bool comes_first(uint a, uint b) {
    return nodes[a].id < nodes[b].id;
}

uint replay(ivec2 pixel, uint first) {
    uint inside = 0;
    for (uint index = first; index != 0; index = nodes[index].next) {
        Node node = nodes[index];
        bool blended = (node.bits & IS_BLENDED) != 0;
        uint mask = test_stencil(node, node.bits & MASK_BITS, inside);
        for (uint i = 0; DEPTH_TEST && i < SAMPLES; i++) {
            float depth = depth_at(node, pixel, i);
            if (depth < depths[i]) mask &= ~(1u << i);
            if ((mask >> i & 1u) != 0 && !blended) depths[i] = depth;
        }
        for (uint i = 0; i < COLORS; i++) {
            int covered = bitCount(mask & table[i].samples);
            if (covered == 0) continue;
            float factor = table[covered - 1].factor;
            vec4 color = color_of(node) * vec4(vec3(MODULATE_RGB ? factor : 1.0), MODULATE_ALPHA ? factor : 1.0);
            colors[i] = blended || MODULATE_RGB || MODULATE_ALPHA ? color + (1.0 - color.a) * colors[i] : color;
        }
    }
    return 0;
}
