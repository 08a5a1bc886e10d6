#version 460
// Weighs each fragment by the exact area that it covers, from front to back.
//
// That is exact for an edge over a background and for triangles that abut. Where partly covering fragments overlap
// or intersect, how much one hides of another is estimated from the 16 samples that each also carries.
#define AVERAGES_ITSELF
#include "emulate/lists/replay.glsl"

bool comes_first(uint a, uint b) {
    bool by_order = !DEPTH_TEST || nodes[a].middle_depth == nodes[b].middle_depth;
    return by_order ? nodes[a].id > nodes[b].id : nodes[a].middle_depth > nodes[b].middle_depth;
}

// A cover is followed here by the toggles that were drawn before it. Their signed areas add up to the path's.
void fill_path(inout Node cover) {
    uint inside = 0;
    float winding = 0.0;
    for (uint index = cover.next; index != 0 && (nodes[index].bits & COVERS_STENCIL) == 0; index = nodes[index].next) {
        if ((nodes[index].bits & TOGGLES_STENCIL) == 0) break;
        inside ^= nodes[index].bits & MASK_BITS;
        winding += nodes[index].share;
    }
    cover.share *= 1.0 - abs(1.0 - mod(abs(winding), 2.0));
    cover.bits &= inside | ~MASK_BITS;
}

uint replay(ivec2 pixel, uint first) {
    // The nearest opaque fragment at each sample, and the area that fragments in front have taken round each.
    uint winners[MAX_SAMPLES];
    float taken[MAX_SAMPLES];
    for (uint i = 0; i < SAMPLES; i++) winners[i] = 0, taken[i] = 0.0;
    for (uint index = first; DEPTH_TEST && index != 0; index = nodes[index].next) {
        Node node = nodes[index];
        for (uint bits = (node.bits & IS_BLENDED) == 0 ? node.bits & MASK_BITS : 0; bits != 0; bits &= bits - 1u) {
            uint i = findLSB(bits);
            float depth = depth_at(node, pixel, i);
            if (depth > depths[i]) depths[i] = depth, winners[i] = index;
        }
    }

    vec4 sum = vec4(0.0);
    float left = 1.0;
    // The samples whose winner has been weighed already.
    uint settled = 0;
    for (uint index = first; index != 0 && left > 0.0; index = nodes[index].next) {
        Node node = nodes[index];
        bool covers = (node.bits & COVERS_STENCIL) != 0;
        if ((node.bits & TOGGLES_STENCIL) != 0) continue;
        if (covers) {
            // A cover's own triangles abut, so they count as one.
            while (node.next != 0 && (nodes[node.next].bits & COVERS_STENCIL) != 0 && nodes[node.next].id + 1 == node.id) {
                index = node.next;
                node.share = abs(node.share) + abs(nodes[index].share);
                node.bits |= nodes[index].bits;
                node.id = nodes[index].id;
                node.next = nodes[index].next;
            }
            fill_path(node);
        }

        uint mask = node.bits & MASK_BITS, visible = 0;
        float weight = abs(node.share);
        for (uint bits = mask; bits != 0; bits &= bits - 1u) {
            uint i = findLSB(bits);
            if (winners[i] == index) settled |= 1u << i;
            // Behind a fragment that comes later in the list, as happens where surfaces intersect.
            bool pierced = (settled >> i & 1u) == 0 && winners[i] != 0 && depth_at(node, pixel, i) < depths[i];
            weight -= pierced ? abs(node.share) / float(bitCount(mask)) : taken[i];
            if (!pierced && ((settled >> i & 1u) == 0 || winners[i] == index)) visible |= 1u << i;
        }
        weight = clamp(weight, 0.0, left);

        vec4 color = color_of(node);
        float opacity = (node.bits & IS_BLENDED) != 0 ? color.a : 1.0;
        if (TO_DISPLAY && opacity > 0.0) color.rgb = to_display(color.rgb / opacity, TONE_MAP) * opacity;
        sum += weight * color;
        left -= weight * opacity;
        if (visible == 0) visible = mask;
        for (uint bits = visible; bits != 0; bits &= bits - 1u) taken[findLSB(bits)] += weight * opacity / float(bitCount(visible));
    }
    colors[0] = sum + left * (TO_DISPLAY ? vec4(to_display(frame.background.rgb, TONE_MAP), 0.0) : frame.background);
    return 0;
}
