#version 460
// How far each pixel's surface has moved since the last frame, and its distances from the camera now and then.
#include "native/fragment.glsl"

layout(location = 5) in vec3 v_last_position;
layout(location = 0) out vec4 motion;

vec2 to_pixels(vec4 clip) {
    return 0.5 * clip.xy / max(clip.w, 1e-20) * frame.extent;
}

void main() {
    vec4 now = vec4(v_position, 1.0), before = vec4(v_last_position, 1.0);
    vec2 moved = to_pixels(frame.world_to_clip * now) - to_pixels(frame.last_world_to_clip * before);
    motion = clamp(vec4(moved, dot(frame.depth_plane, now), dot(frame.last_depth_plane, before)), -50000.0, 50000.0);
    write_mask(read_base(interpolate(), 0, SAMPLES).mask);
}
