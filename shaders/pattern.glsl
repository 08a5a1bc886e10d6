// Where the samples are. gl_SamplePosition would force sample shading, and is undefined under custom locations.
layout(constant_id = 0) const uint SAMPLES = 1;
layout(constant_id = 1) const bool GRID = false;

const uint ALL_SAMPLES = (1u << SAMPLES) - 1u;

vec2 sample_position(ivec2 pixel, uint index) {
    uvec2 cell = GRID ? uvec2(pixel) & (frame.grid - 1u) : uvec2(0);
    return frame.sample_positions[(cell.y * frame.grid.x + cell.x) * SAMPLES + index].xy;
}

// The middle of some samples, or of the pixel if there are none.
vec2 mean_position(ivec2 pixel, uint mask) {
    vec2 sum = vec2(0.0);
    for (uint i = 0; i < SAMPLES; i++) sum += sample_position(pixel, i) * float((mask & 1u << i) != 0);
    return mask == 0 ? vec2(0.5) : sum / float(bitCount(mask));
}

// Where samples that share one result are shaded.
vec2 shading_point(ivec2 pixel, uint mask) {
    return mask == ALL_SAMPLES ? vec2(0.5) : mean_position(pixel, mask);
}
