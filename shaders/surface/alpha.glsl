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

// At `offset` pixels from the shaded point.
float alpha_at(Fragment f, vec2 offset) {
    return material.base_color.a * f.point.color.a * read_texture(base_texture, BASE, f, offset, 0.0).a;
}

// Rescales alpha to cross from 0 to 1 within one pixel of the cutoff, as Ben Golus describes.
float sharpen(Fragment f, float alpha) {
    float change = fwidth(alpha);
    if (EXPLICIT_GRADIENTS) change = abs(alpha_at(f, vec2(1.0, 0.0)) - alpha) + abs(alpha_at(f, vec2(0.0, 1.0)) - alpha);
    return clamp((alpha - material.cutoff) / max(change, 1e-4) + 0.5 + 1e-4, 0.0, 1.0);
}

// Supersamples the alpha test alone. Every sample reads the one mip level whose texels have a sample's area, since
// anisotropic filtering at each would cost most of what this saves.
uint test_each_sample(Fragment f) {
    mat2x4 transform = mat2x4(material.uses[BASE].u, material.uses[BASE].v);
    mat2 uv_slopes = mat2(f.uv_dx * transform, f.uv_dy * transform);
    vec2 uv = f.point.uv * transform + material.uses[BASE].offset.xy, size = vec2(textureSize(base_texture, 0));
    float level = 0.5 * log2(abs(determinant(uv_slopes)) * size.x * size.y / float(SAMPLES) + 1e-20) + MIP_BIAS;
    vec2 vertex_slopes = EXPLICIT_GRADIENTS ? vec2(0.0) : vec2(dFdx(f.point.color.a), dFdy(f.point.color.a));
    uint mask = 0;
    // A shifted pass needs only its own sample.
    for (uint i = 0; i < (LAYERED ? 1 : SAMPLES); i++) {
        vec2 offset = (LAYERED ? 0.5 + draw.shift : sample_position(f.pixel, i)) - f.within;
        float alpha = material.base_color.a * (f.point.color.a + dot(vertex_slopes, offset));
        if (has_texture(BASE)) alpha *= textureLod(alpha_texture, uv + uv_slopes * offset, level).r;
        if (alpha >= material.cutoff) mask |= LAYERED ? ALL_SAMPLES : 1u << i;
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
