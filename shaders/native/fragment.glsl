// Where in the pixel a fragment is shaded, and the sample masks that it reads and writes. These are variants rather
// than constants, because merely mentioning a qualifier or a mask changes what a driver does.
#if defined(POST_DEPTH)
#extension GL_ARB_post_depth_coverage : require
layout(early_fragment_tests, post_depth_coverage) in;
#elif defined(OVERRIDE)
#extension GL_NV_sample_mask_override_coverage : require
layout(override_coverage) out int gl_SampleMask[];
#endif
#include "scene.glsl"
#include "pattern.glsl"
#include "material/material.glsl"
#include "material/textures.glsl"
#include "material/alpha.glsl"

#if defined(SAMPLE)
#define VARYING sample in
#elif defined(CENTROID)
#define VARYING centroid in
#else
#define VARYING in
#endif
#include "native/varyings.glsl"

// See Quirk::ShadesHiddenQuads in src/quirks.rs.
layout(constant_id = 2) const bool SKIP_HIDDEN_QUADS = false;

bool is_hidden_quad() {
    return SKIP_HIDDEN_QUADS ? !any_in_quad(!gl_HelperInvocation) : false;
}

Fragment interpolate() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#ifdef GROUP
    // `sample` would force a full rate, so under a fraction each invocation finds the middle of its own samples.
    vec2 within = shading_point(pixel, uint(gl_SampleMaskIn[0]));
#define AT(varying) interpolateAtOffset(varying, within - 0.5)
#else
    vec2 within = fract(gl_FragCoord.xy);
#define AT(varying) varying
#endif
    Point point = Point(AT(v_position), AT(v_normal), AT(v_tangent), AT(v_uv), AT(v_color));
    return Fragment(pixel, within, point, dFdx(point.uv), dFdy(point.uv), gl_FrontFacing, false);
}

// Call this last: once a neighbour has discarded, derivatives are undefined.
void write_mask(uint mask) {
#if defined(MASK_OUT) || defined(OVERRIDE)
    gl_SampleMask[0] = int(mask);
#else
    if (mask == 0) discard;
#endif
}
