#version 460
// variants: MULTISAMPLED LINEAR
// variants: MULTISAMPLED! FRAGMENT_MASK! LINEAR
// The box resolve that visits each stored colour once, and the view that counts them.
#ifdef FRAGMENT_MASK
#extension GL_AMD_shader_fragment_mask : require
#endif
#include "features/fragment_mask.glsl"
#include "filters/input.glsl"
#include "filters/target.glsl"
#include "heat.glsl"

layout(constant_id = 2) const bool TONE_FIRST = false;
layout(constant_id = 3) const bool SHOW_COUNT = false;

void filter_pixel(ivec2 pixel) {
    StoredColors stored = stored_colors(samples, render_pixel(pixel), SAMPLES);
    vec3 sum = vec3(0.0);
    float count = 0.0;
    for (uint slot = 0; slot < SAMPLES; slot++) {
        vec3 light = finite(stored.colors[slot]);
        sum += float(stored.shares[slot]) * (TONE_FIRST ? to_display(light, TONE_MAP) : light);
        count += float(stored.shares[slot] > 0);
    }
    vec3 color = to_display(sum / float(SAMPLES), TONE_MAP && !TONE_FIRST);
    if (!SHOW_COUNT) {
        store_linear(pixel, color);
    } else if (count == 1.0) {
        store_encoded(pixel, 0.45 * encode_srgb(vec3(luminance(color))));
    } else {
        store_encoded(pixel, heat(log2(count) / log2(float(MAX_SAMPLES))));
    }
}
