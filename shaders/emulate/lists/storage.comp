#version 460
// A model of CSAA and EQAA. A pixel stores STORED colours, and each coverage sample is an index of one. The resolve
// weighs each colour by the samples that point to it.
//
// - Depth. Only STORED of the samples, the anchors, have a depth. Any other follows the nearest anchor that shows the
//   same colour, so intersections get only the anchors' quality. A colour that no anchor shows keeps one depth.
// - Eviction. When a new colour finds no room, the colour with the fewest samples goes, be it the new one. Its samples
//   take the stored colour that is most like it.
#include "emulate/lists/replay.glsl"

struct Slot {
    vec4 color;
    float depth;
    // The samples that point to it. With none it is free.
    uint samples;
};

// One more than is stored, for the newcomer.
Slot slots[MAX_SAMPLES / 2 + 1];
// The samples that visibly lost their colour, until a later fragment covers them.
uint evicted = 0;

bool comes_first(uint a, uint b) {
    return nodes[a].id < nodes[b].id;
}

void store(Slot newcomer) {
    uint smallest = STORED;
    slots[STORED] = newcomer;
    for (uint slot = 0; slot < STORED; slot++) {
        slots[slot].samples &= ~newcomer.samples;
        if (bitCount(slots[slot].samples) <= bitCount(slots[smallest].samples)) smallest = slot;
    }
    Slot victim = slots[smallest];
    slots[smallest] = newcomer;

    uint heir = 0;
    float least = 1e30;
    for (uint slot = 0; slot < STORED; slot++) {
        float apart = distance(slots[slot].color.rgb, victim.color.rgb);
        if (slots[slot].samples != 0 && apart < least) heir = slot, least = apart;
    }
    slots[heir].samples |= victim.samples;
    evicted = evicted & ~newcomer.samples | (least > 0.02 ? victim.samples : 0);
}

// The one of some samples that is nearest to another, which is that one itself if there are none.
uint nearest(ivec2 pixel, uint index, uint among) {
    if ((among >> index & 1u) != 0) return index;
    uint best = index;
    float least = 9.0;
    for (; among != 0; among &= among - 1u) {
        float apart = distance(sample_position(pixel, index), sample_position(pixel, findLSB(among)));
        if (apart < least) best = findLSB(among), least = apart;
    }
    return best;
}

uint test_depth(Node node, ivec2 pixel, uint mask, uint anchors) {
    uint passed = 0;
    for (uint slot = 0; slot < STORED; slot++) {
        uint own_anchors = slots[slot].samples & anchors;
        for (uint bits = mask & slots[slot].samples; bits != 0; bits &= bits - 1u) {
            uint index = findLSB(bits), anchor = nearest(pixel, index, own_anchors);
            // A triangle's plane says nothing of points outside it.
            float depth = depth_at(node, pixel, (mask >> anchor & 1u) != 0 ? anchor : index);
            if (depth >= (own_anchors != 0 ? depths[anchor] : slots[slot].depth)) passed |= 1u << index;
        }
    }
    return passed;
}

uint replay(ivec2 pixel, uint first) {
    uint anchors = 0, inside = 0;
    for (uint slot = 0; slot < STORED; slot++) {
        anchors |= table[slot].samples;
        slots[slot] = Slot(frame.background, 0.0, slot == 0 ? ALL_SAMPLES : 0);
    }

    for (uint index = first; index != 0; index = nodes[index].next) {
        Node node = nodes[index];
        uint mask = test_stencil(node, node.bits & MASK_BITS, inside);
        if (DEPTH_TEST) mask = test_depth(node, pixel, mask, anchors);
        vec4 color = color_of(node);
        if ((node.bits & IS_BLENDED) != 0) {
            // Over each colour that lies under it, it makes another.
            Slot under[MAX_SAMPLES / 2 + 1] = slots;
            for (uint slot = 0; slot < STORED; slot++) {
                uint both = mask & under[slot].samples;
                if (both != 0) store(Slot(color + (1.0 - color.a) * under[slot].color, under[slot].depth, both));
            }
        } else if (mask != 0) {
            store(Slot(color, depth_at(node, pixel, findLSB(mask)), mask));
            for (uint bits = mask & anchors; bits != 0; bits &= bits - 1u) depths[findLSB(bits)] = depth_at(node, pixel, findLSB(bits));
        }
    }

    for (uint slot = 0; slot < STORED; slot++) {
        for (uint i = 0; i < SAMPLES; i++) colors[i] = (slots[slot].samples >> i & 1u) != 0 ? slots[slot].color : colors[i];
        for (uint bits = KEEP_DEPTHS ? slots[slot].samples : 0; bits != 0; bits &= bits - 1u) {
            uint i = findLSB(bits), own_anchors = slots[slot].samples & anchors;
            depths[i] = own_anchors != 0 ? depths[nearest(pixel, i, own_anchors)] : slots[slot].depth;
        }
    }
    return bitCount(evicted);
}
