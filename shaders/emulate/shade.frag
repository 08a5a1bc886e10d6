#version 460
// variants: CENTROID|SAMPLE|GROUP GBUFFER MASK_IN|CORNERS|COVERAGE_TO_COLOR MASK_OUT
// variants: CENTROID|SAMPLE|GROUP GBUFFER POST_DEPTH! MASK_OUT
// variants: CENTROID MASK_IN OVERRIDE!
// variants: TAPS! MASK_IN|CORNERS! MASK_OUT
// What the native forward, G-buffer and taps shaders draw, with emulations.
#include "emulate/fragment.glsl"
#ifdef TAPS
#define RECEIVE receive_at_taps
#endif
#include "lighting/lights.glsl"
#include "material/surface.glsl"

layout(location = 0) out vec4 out_color;

#ifdef GBUFFER
#include "material/gbuffer.glsl"
#define MASK_LOCATION 3
#else
#define MASK_LOCATION 1
#endif

#if defined(TAPS)
#include "material/taps.glsl"
void store_mask() {}
#elif defined(CORNERS)
layout(location = MASK_LOCATION) out vec4 out_mask;

// The fallback for post-depth coverage: the samples at which the pre-pass left this triangle.
uint samples_showing(ivec2 pixel) {
    uint mask = 0;
    for (uint i = 0; i < SAMPLES; i++) {
        vec3 seen = SHIFTED ? texelFetch(layered_ids, ivec3(pixel, i), 0).rgb : texelFetch(multisampled_ids, pixel, int(i)).rgb;
        if (all(lessThan(abs(seen - encode_id(v_triangle.x)), vec3(0.5 / 255.0)))) mask |= 1u << i;
    }
    return mask;
}

void store_mask() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    out_mask = unpackUnorm4x8(MASK_FROM_IDS ? samples_showing(pixel) : computed_coverage(pixel) & STATIC_MASK);
}
#else
#include "native/masks.glsl"
#endif

void main() {
    if (is_hidden_quad()) return;
    Fragment f = emulated_fragment();
    Base base = emulated_base(f);
    base.mask = own_samples(base.mask, f.pixel);
#if defined(GBUFFER)
    out_color = fill_gbuffer(f, base);
#elif defined(TAPS)
    out_color = DETAILED ? to_output(shade_taps(f, covered_samples(f.pixel) & STATIC_MASK), base) : shade(f, base);
#else
    out_color = shade(f, base);
#endif
    store_mask();
    write_mask(base.mask);
}
