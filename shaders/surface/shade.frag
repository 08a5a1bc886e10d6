#version 460
// variants: CENTROID|SAMPLE|GROUP GBUFFER MASK_IN|CORNERS|COVERAGE_TO_COLOR MASK_OUT
// variants: CENTROID|SAMPLE|GROUP GBUFFER POST_DEPTH!
// variants: CENTROID MASK_IN OVERRIDE!
// variants: ENLARGED! CORNERS!
//
// Shades the picture: lit at once, or into a G-buffer, or into a list of fragments.
#include "surface/fragment.glsl"
#include "lighting/lights.glsl"
#include "surface/material.glsl"
#include "surface/taps.glsl"

#ifdef ENLARGED
#include "lists/append.glsl"
#else
layout(location = 0) out vec4 out_color;
#ifdef GBUFFER
#include "lighting/gbuffer.glsl"
layout(location = 1) out vec4 out_albedo;
layout(location = 2) out vec4 out_normal;
#define MASK_LOCATION 3
#else
#define MASK_LOCATION 1
#endif
#if defined(COVERAGE_TO_COLOR)
layout(location = MASK_LOCATION) out uint out_mask;
#elif defined(MASK_IN) || defined(POST_DEPTH) || defined(CORNERS)
#define STORES_MASK
layout(location = MASK_LOCATION) out vec4 out_mask;
#endif
#endif

// Half floats end at 65504, and an infinity would spread through every filter.
const float BRIGHTEST = 60000.0;

void run_fragment() {
#ifdef ENLARGED
    if (!touches_pixel()) discard;
#endif
    Fragment f = interpolate();
    vec4 base = ALPHA == ALPHA_LOOP ? vec4(0.0) : base_color(f, vec2(0.0), 0.0);
    Opacity kept = opacity(f, base.a);
    uint mask = with_shader_mask(kept.mask);
    bool shows = keeps_anything(mask, f.pixel) && (ALPHA == ALPHA_OPAQUE || kept.alpha > 0.0);
    // Most of a leaf's card is empty, and testing each sample has found that out without filtering the colour.
    if (ALPHA == ALPHA_LOOP && any_in_quad(shows)) base = base_color(f, vec2(0.0), 0.0);

    vec3 light = base.rgb;
#ifdef GBUFFER
    out_albedo = vec4(0.0);
    out_normal = vec4(0.0);
#endif
    if (TAPS) {
        light = shade_taps(f, input_mask(f.pixel));
    } else if (SHADING != SHADING_UNLIT && (shows || TEXTURES > 1)) {
        // Any texture but the base one is read in here, and needs its neighbours to come along for derivatives.
        Surface surface = surface_of(f, base.rgb, shading_normal(f, vec2(0.0), 0.0));
        light = indirect_light(f, surface);
#ifdef GBUFFER
        pack_surface(surface, out_albedo, out_normal);
        bool lit_now = ALPHA == ALPHA_BLEND;
#else
        bool lit_now = true;
#endif
        if (lit_now && shows) light += direct_light(surface, vec2(f.pixel) + f.within);
    }
    vec4 color = vec4(min(light, BRIGHTEST) * (ALPHA == ALPHA_BLEND ? kept.alpha : 1.0), kept.alpha);

#ifdef ENLARGED
    append_fragment(f, color, mask);
#else
    out_color = color;
#if defined(COVERAGE_TO_COLOR)
    // The driver replaces this.
    out_mask = 0;
#elif defined(STORES_MASK)
    if (STORED_MASK != STORE_NO_MASK) out_mask = unpackUnorm4x8(input_mask(f.pixel));
#endif
    write_mask(mask, f.pixel);
#endif
}
