// The native fragment, with whatever the driver does not do done here.
#include "native/fragment.glsl"
#include "native/extrapolate.glsl"
#define FLAT flat in
#include "emulate/emulation.glsl"
#include "emulate/shading.glsl"
#ifdef CORNERS
#include "emulate/triangle.glsl"
#endif

Point point_at(vec2 within) {
    return extrapolate(within - 0.5 - draw.shift);
}

// The samples inside the triangle, where a variant has the means to know.
uint covered_samples(ivec2 pixel) {
#if defined(MASK_IN)
    return uint(gl_SampleMaskIn[0]);
#elif defined(CORNERS)
    return computed_coverage(pixel);
#else
    return ALL_SAMPLES;
#endif
}

// A shifted pass moves its inputs back to where the mode shades, or it would be supersampling.
Fragment emulated_fragment() {
    Fragment f = interpolate();
    if (SHIFTED) f.within = 0.5 + draw.shift;
    if (MOVEMENT == MOVE_TO_BLOCK) return at_coarse_rate(f.pixel, f.front);
    if (MOVEMENT == MOVE_TO_CENTROID) return moved_to(f, shading_point(f.pixel, covered_samples(f.pixel)));
    if (MOVEMENT == MOVE_TO_GROUP) return moved_to(f, shading_point(f.pixel, emulation.shaded_with[draw.layer].x));
    return f;
}

// Whether a shifted pass has no business in this pixel: it is another cell of the grid, or the static mask forbids it.
bool is_foreign(ivec2 pixel) {
    bool other_cell = GRID && (uvec2(pixel) & (frame.grid - 1u)) != draw.cell;
    return SHIFTED && (other_cell || (STATIC_MASK != ~0u && (STATIC_MASK >> draw.layer & 1u) == 0));
}

// What this pass keeps of a mask. Where that is known to be all, saying so leaves the early depth test alone.
uint own_samples(uint mask, ivec2 pixel) {
    bool can_shrink = SHADER_MASK != ~0u || ALPHA == ALPHA_TEST || ALPHA == ALPHA_EACH_SAMPLE || ALPHA_PATTERN;
    return is_foreign(pixel) ? 0 : SHIFTED && can_shrink ? mask & 1u << draw.layer : mask;
}

// Integer attachments need not be multisampled, so an ID is three normalised bytes. 0 is the background.
vec3 encode_id(uint id) {
    return unpackUnorm4x8((id - 1u) % 0xffffffu + 1u).rgb;
}
