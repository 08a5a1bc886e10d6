// The ways to turn a material's alpha into coverage.

layout(set = 0, binding = 4) readonly buffer AlphaPattern {
    uint alpha_pattern[];
};
#include "surface/alpha_pattern.glsl"

struct Opacity {
    // The samples that the shader keeps.
    uint mask;
    // What it writes to output 0, where the driver's alpha-to-coverage and blending read it.
    float alpha;
};

float alpha_at(Fragment f, vec2 offset, float bias) {
    float vertex_alpha = f.point.color.a;
    if (!EXPLICIT_GRADIENTS) vertex_alpha += dFdx(vertex_alpha) * offset.x + dFdy(vertex_alpha) * offset.y;
    return material.base_color.a * vertex_alpha * read_texture(base_texture, BASE, f, offset, bias).a;
}

// Rescales alpha to cross from 0 to 1 within one pixel of the cutoff, as Ben Golus describes.
float sharpen(Fragment f, float alpha) {
    float change = fwidth(alpha);
    if (EXPLICIT_GRADIENTS) change = abs(alpha_at(f, vec2(1.0, 0.0), 0.0) - alpha) + abs(alpha_at(f, vec2(0.0, 1.0), 0.0) - alpha);
    return clamp((alpha - material.cutoff) / max(change, 1e-4) + 0.5 + 1e-4, 0.0, 1.0);
}

// Supersamples the alpha test alone, at the mip level that suits the samples' spacing.
uint test_each_sample(Fragment f) {
    float bias = -0.5 * log2(float(SAMPLES));
    if (LAYERED) {
        float alpha = alpha_at(f, 0.5 + draw.shift - f.within, bias);
        return alpha >= material.cutoff ? ALL_SAMPLES : 0;
    }
    uint mask = 0;
    for (uint i = 0; i < SAMPLES; i++) {
        if (alpha_at(f, sample_position(f.pixel, SAMPLES, i) - f.within, bias) >= material.cutoff) mask |= 1u << i;
    }
    return mask;
}

Opacity opacity(Fragment f, float alpha) {
    if (ALPHA == ALPHA_OPAQUE || (JOB == JOB_IDS && draw.unmasked)) return Opacity(ALL_SAMPLES, 1.0);
    if (ALPHA == ALPHA_TEST) return Opacity(alpha >= material.cutoff ? ALL_SAMPLES : 0, 1.0);
    if (ALPHA == ALPHA_LOOP) return Opacity(test_each_sample(f), 1.0);
    alpha = ALPHA == ALPHA_SHARP ? sharpen(f, alpha) : clamp(alpha, 0.0, 1.0);
    if (ALPHA == ALPHA_BLEND || !ALPHA_PATTERN) return Opacity(ALL_SAMPLES, alpha);
    return Opacity(pattern_mask(alpha, f.pixel), ALPHA_TO_ONE ? 1.0 : alpha);
}
