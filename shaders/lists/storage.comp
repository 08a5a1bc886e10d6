#version 460
// A model of CSAA and EQAA. STORED of the samples are anchors, each with a colour and a depth. Every other sample is
// only an index of an anchor.
//
// - Such a sample has no depth of its own, so it is tested at the anchor that it points to. Intersections therefore
//   get only the anchors' quality.
// - A fragment that wins no anchor has nowhere to store its colour, and is dropped.
// - When an anchor is overwritten, samples that still showed its old colour move to another anchor with that colour.
//   If there is none, the colour is evicted, and they take the colour of the nearest anchor.
//
// The resolve weighs each anchor by the samples that point to it.
#include "lists/replay.glsl"

layout(constant_id = 7) const uint STORED = 1;

bool comes_first(uint a, uint b) {
    return nodes[a].id < nodes[b].id;
}

uint anchor(uint slot) {
    return uint(table(slot));
}

uint nearest_slot(ivec2 pixel, uint index, uint slots) {
    uint best = 0;
    float best_distance = 9.0;
    for (uint slot = 0; slot < STORED; slot++) {
        float apart = distance(sample_position(pixel, SAMPLES, index), sample_position(pixel, SAMPLES, anchor(slot)));
        if ((slots >> slot & 1u) != 0 && apart < best_distance) best = slot, best_distance = apart;
    }
    return best;
}

uint replay(ivec2 pixel, uint first) {
    const uint ALL_SLOTS = (1u << STORED) - 1u;
    vec4 slot_colors[MAX_SAMPLES / 2];
    float slot_depths[MAX_SAMPLES / 2];
    uint slot_ids[MAX_SAMPLES / 2], slot_of[MAX_SAMPLES];
    for (uint slot = 0; slot < STORED; slot++) slot_colors[slot] = frame.background, slot_depths[slot] = 1.0, slot_ids[slot] = 0;
    for (uint i = 0; i < SAMPLES; i++) slot_of[i] = nearest_slot(pixel, i, ALL_SLOTS);

    // Samples that have lost their colour, until a later fragment covers them. `colors` keeps what they should show.
    uint inside = 0, evicted = 0;
    for (uint index = first; index != 0; index = nodes[index].next) {
        Node node = nodes[index];
        uint mask = test_stencil(node, node.bits & MASK_BITS, inside), nearer = 0, won = 0, passed = 0;
        for (uint slot = 0; slot < STORED; slot++) {
            if (!DEPTH_TEST || depth_at(node, pixel, anchor(slot)) <= slot_depths[slot]) nearer |= 1u << slot;
            won |= (mask >> anchor(slot) & nearer >> slot & 1u) << slot;
        }
        for (uint i = 0; i < SAMPLES; i++) passed |= (mask >> i & nearer >> slot_of[i] & 1u) << i;
        evicted = won == 0 ? evicted | passed : evicted & ~passed;
        bool blended = (node.bits & IS_BLENDED) != 0;
        vec4 color = color_of(node);
        for (uint i = 0; i < SAMPLES; i++) {
            if ((passed >> i & 1u) != 0) colors[i] = blended ? color + (1.0 - color.a) * colors[i] : color;
        }
        if (won == 0) continue;

        for (uint i = 0; i < SAMPLES; i++) {
            uint slot = slot_of[i], wanted = won;
            if ((passed >> i & 1u) == 0) {
                if ((won >> slot & 1u) == 0) continue;
                wanted = 0;
                for (uint other = 0; other < STORED; other++) wanted |= uint(slot_ids[other] == slot_ids[slot]) << other;
                wanted &= ~won;
                evicted |= uint(wanted == 0) << i;
            }
            slot_of[i] = nearest_slot(pixel, i, wanted == 0 ? ALL_SLOTS : wanted);
        }
        for (uint slot = 0; slot < STORED; slot++) {
            if ((won >> slot & 1u) == 0) continue;
            slot_colors[slot] = blended ? color + (1.0 - color.a) * slot_colors[slot] : color;
            if (!blended) slot_depths[slot] = depth_at(node, pixel, anchor(slot));
            slot_ids[slot] = node.id;
        }
    }
    for (uint i = 0; i < SAMPLES; i++) {
        // Between the triangles of one surface, nothing that can be seen is lost.
        if (distance(colors[i].rgb, slot_colors[slot_of[i]].rgb) < 0.02) evicted &= ~(1u << i);
        colors[i] = slot_colors[slot_of[i]];
        depths[i] = slot_depths[slot_of[i]];
    }
    return bitCount(evicted);
}
