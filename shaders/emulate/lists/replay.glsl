// What the shaders that replay lists have in common. Each defines `replay`, which fills `colors` and `depths`.
#include "frame.glsl"
#include "pattern.glsl"
#include "color.glsl"
#include "emulate/lists/node.glsl"

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;
layout(constant_id = 2) const uint COLORS = 1;
layout(constant_id = 3) const bool DEPTH_TEST = true;
layout(constant_id = 4) const bool KEEP_COLORS = false;
layout(constant_id = 5) const bool KEEP_DEPTHS = false;
// Take each colour to display range before averaging, through the tone curve or not.
layout(constant_id = 6) const bool TO_DISPLAY = false;
layout(constant_id = 7) const bool TONE_MAP = false;
// For merge.comp, and for storage.comp.
layout(constant_id = 8) const bool MODULATE_RGB = false;
layout(constant_id = 9) const bool MODULATE_ALPHA = false;
layout(constant_id = 10) const uint STORED = 1;

struct Numbers {
    // Which samples the colour of this number stands for: those that merge into it, or the one that has its depth.
    uint samples;
    // What a colour is modulated by when one more than this number of samples is covered.
    float factor;
};

layout(binding = 1) readonly buffer Table { Numbers table[]; };
layout(binding = 2) buffer Lists { LIST_MEMBERS };
layout(binding = 3, r32ui) uniform uimage2DArray heads;
layout(binding = 4, rgba16f) uniform writeonly image2DArray color_layers;
layout(binding = 5, r32f) uniform writeonly image2DArray depth_layers;
layout(push_constant) uniform Part { ivec2 origin, size; } part;

vec4 colors[MAX_SAMPLES];
float depths[MAX_SAMPLES];

vec4 color_of(Node node) {
    return vec4(unpackHalf2x16(node.red_green), unpackHalf2x16(node.blue_alpha));
}

float depth_at(Node node, ivec2 pixel, uint index) {
    return node.depth + dot(vec2(node.depth_dx, node.depth_dy), sample_position(pixel, index) - 0.5);
}

// The samples that pass the stencil test, given those that are `inside` the path so far.
uint test_stencil(Node node, uint mask, inout uint inside) {
    if ((node.bits & TOGGLES_STENCIL) != 0) {
        inside ^= mask;
        return 0;
    }
    if ((node.bits & COVERS_STENCIL) == 0) return mask;
    mask &= inside;
    inside ^= mask;
    return mask;
}

bool comes_first(uint a, uint b);
// Returns the number of colours that were evicted.
uint replay(ivec2 pixel, uint first);

// A bottom-up merge sort of the links, which needs no array and so has no limit on length of its own.
uint sort_list(uint head) {
    for (uint run = 1;; run *= 2) {
        uint a = head, tail = 0, merges = 0;
        for (; a != 0; merges++) {
            uint b = a, a_left = 0, b_left = run;
            for (; a_left < run && b != 0; a_left++) b = nodes[b].next;
            while (a_left > 0 || (b_left > 0 && b != 0)) {
                bool from_a = a_left > 0 && (b_left == 0 || b == 0 || comes_first(a, b));
                uint taken = from_a ? a : b, next = nodes[taken].next;
                if (from_a) a = next, a_left--;
                else b = next, b_left--;
                if (tail == 0) head = taken;
                else nodes[tail].next = taken;
                tail = taken;
            }
            a = b;
        }
        if (tail != 0) nodes[tail].next = 0;
        if (merges <= 1) return head;
    }
}

void main() {
    if (any(greaterThanEqual(ivec2(gl_GlobalInvocationID.xy), part.size))) return;
    ivec2 pixel = part.origin + ivec2(gl_GlobalInvocationID.xy);
    if (node_count >= uint(nodes.length())) {
        // Fragments were lost, so the host will list this part again in smaller pieces.
        imageStore(heads, ivec3(pixel, 0), uvec4(0));
        return;
    }
    uint head = imageLoad(heads, ivec3(pixel, 0)).x, count = 0;
    if (head == 0 && !KEEP_COLORS && !KEEP_DEPTHS) {
        vec3 background = TO_DISPLAY ? to_display(frame.background.rgb, TONE_MAP) : frame.background.rgb;
        imageStore(color_layers, ivec3(pixel, 0), vec4(background, 0.0));
        return;
    }
    for (uint node = head; node != 0 && count <= MAX_FRAGMENTS_PER_PIXEL; node = nodes[node].next) count++;
    if (count > MAX_FRAGMENTS_PER_PIXEL) {
        overfull = 1;
        return;
    }

    for (uint i = 0; i < SAMPLES; i++) colors[i] = frame.background, depths[i] = 0.0;
    imageStore(heads, ivec3(pixel, 0), uvec4(replay(pixel, sort_list(head))));

    vec4 sum = vec4(0.0);
    for (uint i = 0; i < COLORS; i++) {
        if (KEEP_COLORS) imageStore(color_layers, ivec3(pixel, i), colors[i]);
#ifndef AVERAGES_ITSELF
        if (TO_DISPLAY) colors[i].rgb = to_display(colors[i].rgb, TONE_MAP);
#endif
        sum += colors[i];
    }
    if (!KEEP_COLORS) imageStore(color_layers, ivec3(pixel, 0), sum / float(COLORS));
    for (uint i = 0; KEEP_DEPTHS && i < SAMPLES; i++) imageStore(depth_layers, ivec3(pixel, i), vec4(depths[i]));
}
