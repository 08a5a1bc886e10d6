// The camera and the picture, as src/render/frame.rs fills them in. World space has its origin at the eye, and depth
// runs from 1 at the near plane to 0 at the far one: both put the precision of floats where it is needed.
#include "constants.glsl"

const uint CLUSTER_SLICES = 32;

layout(set = 0, binding = 0) uniform Frame {
    // Only the first has the jitter, and spans the viewport rather than the picture.
    mat4 world_to_viewport, world_to_clip, last_world_to_clip, clip_to_view, view_to_world;
    // The eye with w = 1, or for an orthographic camera the direction towards it with w = 0.
    vec4 eye;
    // Dotted with a position, these give its distance ahead of the camera in units of the focus distance.
    vec4 depth_plane, last_depth_plane;
    vec4 sky_zenith, sky_horizon, sky_ground, background;
    // Across, down, words per cluster, and the width in pixels. A distance's slice is log2(distance) * x + y.
    uvec4 clusters;
    vec2 slicing;
    // In pixels: the attachments, the part of them that the picture spans, and what is added to every sample position.
    vec2 size, extent, jitter, viewport_centre, viewport_half_size;
    // The pixels after which the sample positions repeat.
    uvec2 grid;
    float line_width, focus;
    // Directional lights come first, then the other global ones, which reach everywhere, then those with a range.
    uint global_lights, light_count;
    // The exposure of emitted light. The lights and the sky come already exposed.
    float emission_scale;
    vec4 sample_positions[MAX_POSITIONS];
    // The samples, a quarter of the pixel after another: in xy each one's offset from the centre, and in z its bit.
    uvec4 samples_by_quarter[MAX_SAMPLES];
} frame;

struct Light {
    // In w: 1 / range², and the scale and offset that make clamp(cosine * scale + offset) a spot's cone.
    vec4 position, color, direction;
    // A sphere round all that it reaches, in view space.
    vec4 bounds;
};

// Where a cluster's set of lights starts: one bit per light.
uint cluster_start(uvec2 tile, uint slice) {
    return ((tile.y * frame.clusters.x + tile.x) * CLUSTER_SLICES + slice) * frame.clusters.z;
}
