#version 460
// variants: CENTROID|SAMPLE|GROUP CORNERS MASK_OUT|OVERRIDE
// variants: MOTION
//
// Decides coverage and does no lighting: for a pre-pass, for triangle IDs and for motion vectors.
#include "surface/fragment.glsl"

layout(location = 0) out vec4 result;

vec2 to_pixels(vec4 clip) {
    return 0.5 * clip.xy / max(clip.w, 1e-20) * frame.extent;
}

void run_fragment() {
    Fragment f = interpolate();
    Opacity kept = opacity(f, alpha_at(f, vec2(0.0)));
#if defined(MOTION)
    vec4 now = vec4(f.point.position, 1.0), before = vec4(v_last_position, 1.0);
    vec2 moved = to_pixels(frame.world_to_clip * now) - to_pixels(frame.last_world_to_clip * before);
    result = clamp(vec4(moved, dot(frame.depth_plane, now), dot(frame.last_depth_plane, before)), -50000.0, 50000.0);
#elif defined(CORNERS)
    result = vec4(encode_id(v_triangle.x), kept.alpha);
#else
    result = vec4(0.0, 0.0, 0.0, kept.alpha);
#endif
    write_mask(with_shader_mask(kept.mask), f.pixel);
}
