// What every shader of a drawing knows. src/render/frame.rs fills it.
#ifndef FRAME_GLSL
#define FRAME_GLSL
#include "constants.glsl"

layout(set = 0, binding = 0) uniform Frame {
    mat4 world_to_clip;
    mat4 last_world_to_clip;
    mat4 clip_to_view;
    mat4 view_to_world;
    // The eye with w = 1, or for an orthographic camera the direction towards it with w = 0.
    vec4 eye;
    // Dotted with a position, these give its depth from the camera in units of the focus distance.
    vec4 depth_plane;
    vec4 last_depth_plane;
    vec4 sky_zenith;
    vec4 sky_horizon;
    vec4 sky_ground;
    vec4 background;
    // The viewport's top left and size, in pixels.
    vec4 viewport;
    // The attachments' size, and the part of them that the picture spans.
    vec2 size;
    vec2 extent;
    // Added to every sample position in this frame.
    vec2 jitter;
    // Vertices snap to this many steps per pixel.
    float subpixels;
    // In rendered pixels.
    float line_width;
    // Across, down, words per cluster, and the width in pixels.
    uvec4 clusters;
    // A depth's slice is log2(depth) * x + y.
    vec2 slicing;
    float focus;
    // Directional lights come first, then the other global ones, which reach everywhere, then those with a range.
    uint global_lights;
    uint light_count;
    // The shader's own sample mask.
    uint shader_mask;
    uvec2 grid;
    uvec2 rate_tile;
    // Per sample: in xy its position; in z the samples that are shaded together with it, and in w those that merge
    // into the colour of the same number.
    vec4 samples[MAX_POSITIONS];
    // The samples, tap by tap: in xy each one's offset from the pixel's centre as floats, and in z its bit.
    uvec4 tap_members[MAX_SAMPLES];
    // The combined rate code at [viewport][primitive's code][tile's code], four to an element.
    uvec4 rates[RATE_TABLE / 4];
} frame;

vec3 towards_eye(vec3 position) {
    return normalize(frame.eye.xyz - position * frame.eye.w);
}

#endif
