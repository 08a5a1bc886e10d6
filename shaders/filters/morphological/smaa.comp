#version 460
// The weights of Jimenez and others' SMAA: diagonal lines first, then straight ones, whose real corners stay sharp.
// src/filters/areas.rs makes the tables.
#include "filters/morphological/lines.glsl"

// The frames after which the sample's position repeats.
layout(constant_id = 0) const uint PHASES = 1;

// The distances per line end in the tables.
const uint STRAIGHT_SLOTS = 17, DIAGONAL_SLOTS = 18;

// By the crossings at both ends, then the two distances.
struct Areas {
    // For vertical lines, then horizontal ones.
    vec2 straight[2][16][STRAIGHT_SLOTS][STRAIGHT_SLOTS];
    // For lines that rise to the right, then to the left.
    vec2 diagonal[2][16][DIAGONAL_SLOTS][DIAGONAL_SLOTS];
};
layout(binding = 2) readonly buffer Tables { Areas areas[]; };

// The share of its blending that a real corner keeps.
const float CORNER_ROUNDING = 0.25;

uint shape(End back, End forth) {
    return uint(dot(vec4(back.crossings, forth.crossings), vec4(1.0, 2.0, 4.0, 8.0)));
}

// Slot i is for the distance (i/2)², so that a small table is fine for short lines and reaches long ones.
vec2 straight_area(int axis, End back, End forth) {
    vec2 slot = 2.0 * sqrt(vec2(back.distance, forth.distance));
    ivec2 low = min(ivec2(slot), int(STRAIGHT_SLOTS) - 2);
    vec2 area = vec2(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 at = low + ivec2(i & 1, i >> 1);
        vec2 share = 1.0 - abs(slot - vec2(at));
        area += share.x * share.y * areas[pass.frame % PHASES].straight[axis][shape(back, forth)][at.x][at.y];
    }
    return area;
}

// A step in a slanted edge is one pixel high. A crossing edge that goes on for a second pixel is a corner.
vec2 corners(ivec2 pixel, ivec2 along) {
    return vec2(has_edge(pixel + along.yx, along.yx), has_edge(pixel - 2 * along.yx, along.yx));
}

vec2 straight_weights(ivec2 pixel, ivec2 along) {
    if (!has_edge(pixel, along)) return vec2(0.0);
    End back = find_end(pixel, along, -1, true), forth = find_end(pixel, along, 1, true);
    vec2 back_corners = corners(pixel - back.distance * along, along);
    vec2 forth_corners = corners(pixel + (forth.distance + 1) * along, along);
    vec2 nearer_corners = mix(back_corners, forth_corners, 0.5 + 0.5 * float(sign(back.distance - forth.distance)));
    return straight_area(along.x, back, forth) * mix(vec2(1.0), vec2(CORNER_ROUNDING), nearer_corners);
}

// A diagonal is a staircase that rises towards x = `rise`. Each pixel under it has a tread, its top edge, and a riser.
bool has_riser(ivec2 pixel, int rise) {
    return has_edge(rise > 0 ? pixel : pixel + HORIZONTAL, VERTICAL);
}

const int MOST_STAIRS = int(DIAGONAL_SLOTS) - 2;

int count_stairs(ivec2 pixel, ivec2 stride, int rise) {
    int count = 0;
    for (; count < MOST_STAIRS; count++) {
        pixel += stride;
        if (!has_edge(pixel, HORIZONTAL) || !has_riser(pixel, rise)) break;
    }
    return count;
}

// Here an end's crossings say whether the staircase goes on vertically, and whether horizontally.
vec2 diagonal_weights(ivec2 pixel, int rise) {
    ivec2 up = ivec2(rise, -1), ahead = ivec2(rise, 0);
    End foot = End(0, bvec2(false)), head = End(count_stairs(pixel, up, rise), bvec2(false));
    if (has_riser(pixel, rise)) {
        foot.distance = count_stairs(pixel, -up, rise);
        // The lowest tread needs no riser.
        foot.distance += int(has_edge(pixel - (foot.distance + 1) * up, HORIZONTAL));
    }
    if (foot.distance + head.distance < 3) return vec2(0.0);
    ivec2 lowest = pixel - foot.distance * up, highest = pixel + head.distance * up;
    if (foot.distance < MOST_STAIRS) {
        foot.crossings = bvec2(has_riser(lowest, rise), has_edge(lowest - ahead, HORIZONTAL));
    }
    if (head.distance < MOST_STAIRS) {
        head.crossings = bvec2(has_riser(highest + up, rise), has_edge(highest + ahead, HORIZONTAL));
    }
    return areas[pass.frame % PHASES].diagonal[int(rise < 0)][shape(foot, head)][foot.distance][head.distance];
}

void filter_pixel(ivec2 pixel) {
    vec4 found = vec4(0.0);
    if (has_edge(pixel, HORIZONTAL)) found.zw = diagonal_weights(pixel, 1) + diagonal_weights(pixel, -1);
    if (found == vec4(0.0)) found = vec4(straight_weights(pixel, VERTICAL), straight_weights(pixel, HORIZONTAL));
    imageStore(weights, pixel, found);
}
