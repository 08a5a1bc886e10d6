// The ways to turn a material's alpha into coverage.

struct Base {
    vec3 color;
    // What goes to output 0, where alpha-to-coverage and blending read it, and the samples that the shader keeps.
    float alpha;
    uint mask;
};

// Whether a condition holds in any of the 2×2 fragments that run together. A branch on this keeps their derivatives.
bool any_in_quad(bool condition) {
    float votes = float(condition) + abs(dFdxFine(float(condition)));
    return votes + abs(dFdyFine(votes)) > 0.0;
}

// Rescales alpha to cross from 0 to 1 within one pixel of the cutoff, as Ben Golus describes.
float sharpen(Fragment f, float alpha) {
    vec2 change = vec2(dFdx(alpha), dFdy(alpha));
    if (f.own_gradients) change = vec2(base_color(f, vec2(1.0, 0.0), 0.0).a, base_color(f, vec2(0.0, 1.0), 0.0).a) - alpha;
    return (alpha - material.cutoff) / max(abs(change.x) + abs(change.y), 1e-6) + 0.5;
}

// Supersamples the alpha test alone. Every sample reads the one mip level whose texels have a sample's area, since
// anisotropic filtering at each would cost most of what this saves.
uint test_each_sample(Fragment f, uint first, uint count) {
    mat2x4 transform = mat2x4(material.uv_transforms[BASE_MAP]);
    mat2 uv_slopes = mat2(f.uv_dx * transform, f.uv_dy * transform);
    vec2 uv = f.point.uv * transform + material.uv_transforms[BASE_MAP][2].xy, size = vec2(textureSize(base_texture, 0));
    float level = 0.5 * log2(abs(determinant(uv_slopes)) * size.x * size.y / float(SAMPLES) + 1e-20) + MIP_BIAS;
    vec2 vertex_slopes = f.own_gradients ? vec2(0.0) : vec2(dFdx(f.point.color.a), dFdy(f.point.color.a));
    uint mask = 0;
    for (uint i = 0; i < count; i++) {
        vec2 offset = sample_position(f.pixel, first + i) - f.within;
        float alpha = material.base_color.a * (f.point.color.a + dot(vertex_slopes, offset));
        if (has_texture(BASE_MAP)) alpha *= textureLod(alpha_texture, uv + uv_slopes * offset, level).r;
        if (alpha >= material.cutoff) mask |= 1u << first + i;
    }
    return mask;
}

// The base colour, and what its alpha leaves of `count` samples from the `first`.
Base read_base(Fragment f, uint first, uint count) {
    uint mask = ALL_SAMPLES & SHADER_MASK;
    if (ALPHA == ALPHA_EACH_SAMPLE) {
        mask &= test_each_sample(f, first, count);
        // Most of a leaf's card is empty, and there the colour need not be filtered.
        return Base(any_in_quad(mask != 0) ? base_color(f, vec2(0.0), 0.0).rgb : vec3(0.0), 1.0, mask);
    }
    vec4 color = base_color(f, vec2(0.0), 0.0);
    if (ALPHA == ALPHA_OPAQUE) return Base(color.rgb, 1.0, mask);
    if (ALPHA == ALPHA_TEST) return Base(color.rgb, 1.0, color.a >= material.cutoff ? mask : 0);
    return Base(color.rgb, clamp(ALPHA == ALPHA_SHARP ? sharpen(f, color.a) : color.a, 0.0, 1.0), mask);
}
