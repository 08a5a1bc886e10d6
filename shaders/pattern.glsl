// Where the samples are. The includer declares SAMPLES, and GRID if they can differ from pixel to pixel.
#include "frame.glsl"

// The position of a sample within its pixel.
vec2 sample_position(ivec2 pixel, uint index) {
    uvec2 cell = GRID ? uvec2(pixel) & (frame.grid - 1u) : uvec2(0);
    return frame.samples[(cell.y * frame.grid.x + cell.x) * SAMPLES + index].xy;
}

// The middle of some samples, or of the pixel if there are none.
vec2 mean_position(ivec2 pixel, uint mask) {
    vec2 sum = vec2(0.0);
    for (uint i = 0; i < SAMPLES; i++) sum += sample_position(pixel, i) * float((mask & 1u << i) != 0);
    return mask == 0 ? vec2(0.5) : sum / float(bitCount(mask));
}
