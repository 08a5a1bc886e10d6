#version 460
// variants: MULTISAMPLED LINEAR
// A resolve that weighs the samples of this pixel and its neighbours, from a table made for their real positions.
#include "filters/input.glsl"
#include "filters/target.glsl"

layout(constant_id = 2) const uint TAPS = 1;
layout(constant_id = 3) const uint PATTERNS = 1;
layout(constant_id = 4) const uint GRID_WIDTH = 1;
layout(constant_id = 5) const uint GRID_HEIGHT = 1;

struct Tap {
    ivec2 offset;
    uint index;
    float weight;
    bool in_main_lobe;
};

// TAPS for each pixel of the grid, for each pattern.
layout(binding = 2) readonly buffer Taps { Tap taps[]; };

void filter_pixel(ivec2 pixel) {
    uvec2 cell = uvec2(pixel) % uvec2(GRID_WIDTH, GRID_HEIGHT);
    uint first = ((pass.frame % PATTERNS * GRID_HEIGHT + cell.y) * GRID_WIDTH + cell.x) * TAPS;
    vec3 sum = vec3(0.0), low = vec3(1.0), high = vec3(0.0);
    for (uint i = 0; i < TAPS; i++) {
        Tap tap = taps[first + i];
        vec3 color = sample_display(clamp_inside(pixel + tap.offset, pass.size), tap.index);
        sum += tap.weight * color;
        low = tap.in_main_lobe ? min(low, color) : low;
        high = tap.in_main_lobe ? max(high, color) : high;
    }
    // Outer lobes may sharpen within the range of the nearby samples, but not ring beyond it.
    store_linear(pixel, clamp(sum, low, high));
}
