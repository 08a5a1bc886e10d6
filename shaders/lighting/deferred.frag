#version 460
// variants: MULTISAMPLED
//
// Lights a G-buffer and averages it. With EDGES it lights each surface in a pixel once, and otherwise every sample.
// Transparent surfaces were already drawn into `colors`, whose alpha says how much of the lit surface shows.
#include "color.glsl"
#include "samples.glsl"

layout(constant_id = 0) const uint SAMPLES = 1;
layout(constant_id = 1) const bool EDGES = false;
layout(constant_id = 2) const bool HAS_MASKS = false;
layout(constant_id = 3) const bool CLUSTERED = false;
// Take each sample to display range before averaging, through the tone curve or not.
layout(constant_id = 4) const bool TO_DISPLAY = false;
layout(constant_id = 5) const bool TONE_MAP = false;

layout(set = 1, binding = 0) uniform Samples colors;
layout(set = 1, binding = 1) uniform Samples albedos;
layout(set = 1, binding = 2) uniform Samples normals;
layout(set = 1, binding = 3) uniform Samples depths;
layout(set = 1, binding = 4) uniform Samples masks;

layout(push_constant) uniform Pass {
    // The samples to average: all of them, or one when they are kept.
    uint wanted;
};

#include "lighting/lights.glsl"
#include "lighting/gbuffer.glsl"
#include "lighting/classify.glsl"

layout(location = 0) out vec4 result;

// Lights a group of samples at its middle, where the mean of their depths lies on the surface.
vec3 light_group(ivec2 pixel, uint group, Texel texel) {
    float depth = texel.depth;
    for (uint bits = group & (group - 1u); bits != 0; bits &= bits - 1u) depth += fetch_sample(depths, pixel, findLSB(bits)).x;
    vec2 screen = vec2(pixel) + (EDGES ? mean_position(pixel, SAMPLES, group) : sample_position(pixel, SAMPLES, findLSB(group)));
    vec4 view = frame.clip_to_view * vec4((screen + frame.jitter) / frame.extent * 2.0 - 1.0, depth / float(bitCount(group)), 1.0);
    vec3 position = (frame.view_to_world * (view / view.w)).xyz;
    return direct_light(unpack_surface(position, texel.albedo, texel.normal), screen);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    bool simple = EDGES && HAS_MASKS && has_one_mask(pixel);
    vec3 sum = vec3(0.0);
    for (uint left = EDGES ? (1u << SAMPLES) - 1u : wanted; (left & wanted) != 0;) {
        Texel texel = fetch_texel(pixel, findLSB(left));
        uint group = !EDGES ? left & -left : simple ? left : first_surface(pixel, left, texel);
        left ^= group;
        bool lit = texel.normal.w != 0.0 && (group & wanted) != 0;
        vec3 light = lit ? light_group(pixel, group, texel) : vec3(0.0);
        for (uint bits = group & wanted; bits != 0; bits &= bits - 1u) {
            vec4 color = fetch_sample(colors, pixel, findLSB(bits));
            vec3 total = min(color.rgb + color.a * light, 60000.0);
            sum += TO_DISPLAY ? to_display(total, TONE_MAP) : total;
        }
    }
    result = vec4(sum / float(bitCount(wanted)), 1.0);
}
