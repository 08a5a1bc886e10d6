// The sample masks that a fragment reads and writes.
//
// MASK_IN reads gl_SampleMaskIn, and POST_DEPTH reads it after the depth test. MASK_OUT writes gl_SampleMask, and
// OVERRIDE lets it add samples. They are variants because merely mentioning a mask changes what a driver does.
#if defined(POST_DEPTH)
layout(early_fragment_tests, post_depth_coverage) in;
#elif defined(EARLY_TESTS)
layout(early_fragment_tests) in;
#endif
#ifdef OVERRIDE
layout(override_coverage) out int gl_SampleMask[];
#endif

layout(set = 0, binding = 5) uniform sampler2DMS multisampled_ids;
layout(set = 0, binding = 6) uniform sampler2DArray layered_ids;

// Integer attachments need not be multisampled, so an ID is three normalised bytes. 0 is the background.
vec3 encode_id(uint id) {
    return unpackUnorm4x8((id - 1u) % 0xffffffu + 1u).rgb;
}

// The fallback for post-depth coverage: the samples at which the pre-pass left this triangle.
uint samples_showing(uint id, ivec2 pixel) {
    uint mask = 0;
    for (uint i = 0; i < SAMPLES; i++) {
        vec3 seen = LAYERED ? texelFetch(layered_ids, ivec3(pixel, i), 0).rgb : texelFetch(multisampled_ids, pixel, int(i)).rgb;
        if (all(lessThan(abs(seen - encode_id(id)), vec3(0.5 / 255.0)))) mask |= 1u << i;
    }
    return mask;
}

uint input_mask(ivec2 pixel) {
#if defined(MASK_IN) || defined(POST_DEPTH)
    return uint(gl_SampleMaskIn[0]);
#elif defined(CORNERS)
    return STORED_MASK == STORE_VISIBLE_IDS ? samples_showing(v_triangle.x, pixel) : computed_coverage(pixel) & STATIC_MASK;
#else
    return 0;
#endif
}

// Whether a shifted pass has no business in this pixel: it is another cell of the grid, or the static mask forbids it.
bool is_foreign(ivec2 pixel) {
    if (!LAYERED) return false;
    return (GRID && (uvec2(pixel) & (frame.grid - 1u)) != draw.cell) || (STATIC_MASK >> draw.layer & 1u) == 0;
}

uint with_shader_mask(uint mask) {
    return SHADER_MASK && !(JOB == JOB_IDS && draw.unmasked) ? mask & frame.shader_mask : mask;
}

// Whether a mask leaves this invocation anything to write.
bool keeps_anything(uint mask, ivec2 pixel) {
    bool can_shrink = SHADER_MASK || ALPHA == ALPHA_TEST || ALPHA == ALPHA_LOOP || (ALPHA_PATTERN && ALPHA != ALPHA_OPAQUE);
    return !is_foreign(pixel) && !(can_shrink && (LAYERED ? mask >> draw.layer & 1u : mask) == 0);
}

// Call this last: once a neighbour has discarded, derivatives are undefined.
void write_mask(uint mask, ivec2 pixel) {
#if defined(MASK_OUT) || defined(OVERRIDE)
    gl_SampleMask[0] = int(mask);
#else
    if (!keeps_anything(mask, pixel)) discard;
#endif
}
