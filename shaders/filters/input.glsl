// What a pass declares to read the rendered samples.
#include "color.glsl"
#include "samples.glsl"

layout(constant_id = 0) const uint SAMPLES = 1;
layout(constant_id = 1) const bool TONE_MAP = false;
layout(binding = 1) uniform Samples samples;

// NaN counts as black and infinity as the largest half float, so every later stage sees finite numbers.
vec3 finite(vec3 light) {
    return clamp(mix(light, vec3(0.0), isnan(light)), 0.0, 65504.0);
}

vec3 sample_light(ivec2 pixel, uint index) {
    return finite(fetch_sample(samples, pixel, index).rgb);
}

vec3 sample_display(ivec2 pixel, uint index) {
    return to_display(sample_light(pixel, index), TONE_MAP);
}
