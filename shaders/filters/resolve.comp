#version 460
// variants: MULTISAMPLED LINEAR
// The box resolve: the mean of a pixel's own samples.
#include "filters/input.glsl"
#include "filters/target.glsl"

// One sample that is 50 times brighter than white makes the mean white whatever the others are, and the edge stays
// jagged. Tone mapping first gives each sample its share of the displayed colour.
layout(constant_id = 2) const bool TONE_FIRST = false;
layout(constant_id = 3) const uint FIRST_SAMPLE = 0;

void filter_pixel(ivec2 pixel) {
    vec3 sum = vec3(0.0);
    for (uint i = FIRST_SAMPLE; i < FIRST_SAMPLE + SAMPLES; i++) {
        sum += TONE_FIRST ? sample_display(pixel, i) : sample_light(pixel, i);
    }
    store_linear(pixel, to_display(sum / float(SAMPLES), TONE_MAP && !TONE_FIRST));
}
