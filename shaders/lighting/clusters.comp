#version 460
// Finds the lights that can reach each cluster: a tile of the screen, cut into slices of depth.
// One invocation does 32 lights for every slice of one tile.
#include "frame.glsl"

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;
layout(binding = 1) readonly buffer Lights { Light lights[]; };
layout(binding = 2) writeonly buffer Clusters { uint clusters[]; };

// Samples and jitter put a shaded point up to this many pixels from the pixel that looked its cluster up.
const float MARGIN = 2.5;

// The view-space x and y under a point of the screen: in xy at depth 0, and in zw their change per unit of depth.
vec4 ray_through(vec2 screen) {
    vec4 near = frame.clip_to_view * vec4(screen / frame.extent * 2.0 - 1.0, 1.0, 1.0);
    return frame.eye.w == 1.0 ? vec4(0.0, 0.0, near.xy / -near.z) : vec4(near.xy / near.w, 0.0, 0.0);
}

float slice_start(float slice) {
    return exp2((slice - frame.slicing.y) / frame.slicing.x) * frame.focus;
}

void main() {
    uint word = gl_GlobalInvocationID.y % frame.clusters.z;
    uvec2 tile = uvec2(gl_GlobalInvocationID.x, gl_GlobalInvocationID.y / frame.clusters.z);
    if (any(greaterThanEqual(tile, frame.clusters.xy))) return;
    // View space has y up, so the tile's bottom left is its lowest corner.
    vec4 low = ray_through(vec2(tile + uvec2(0, 1)) * float(frame.clusters.w) + vec2(-MARGIN, MARGIN));
    vec4 high = ray_through(vec2(tile + uvec2(1, 0)) * float(frame.clusters.w) + vec2(MARGIN, -MARGIN));
    vec2 low_scale = inversesqrt(1.0 + low.zw * low.zw), high_scale = inversesqrt(1.0 + high.zw * high.zw);

    // First against the tile's four side planes, which most lights fail.
    uint candidates = 0;
    for (uint index = max(32 * word, frame.global_lights); index < min(32 * word + 32, frame.light_count); index++) {
        vec4 sphere = lights[index].bounds;
        vec2 below = (low.xy - low.zw * sphere.z - sphere.xy) * low_scale;
        vec2 above = (sphere.xy - high.xy + high.zw * sphere.z) * high_scale;
        if (all(lessThan(max(below, above), vec2(sphere.w)))) candidates |= 1u << index % 32;
    }

    for (uint slice = 0; slice < CLUSTER_SLICES; slice++) {
        // The first and last slices take in all that is nearer and farther.
        float near = slice == 0 ? min(0.0, frame.eye.w - 1.0) * 1e15 : slice_start(float(slice) - 0.01);
        float far = slice == CLUSTER_SLICES - 1 ? 1e15 : slice_start(float(slice) + 1.01);
        vec3 box_low = vec3(low.xy + min(low.zw * near, low.zw * far), -far);
        vec3 box_high = vec3(high.xy + max(high.zw * near, high.zw * far), -near);
        uint reaching = 0;
        for (uint bits = candidates; bits != 0; bits &= bits - 1u) {
            vec4 sphere = lights[32 * word + findLSB(bits)].bounds;
            vec3 gap = sphere.xyz - clamp(sphere.xyz, box_low, box_high);
            if (dot(gap, gap) < sphere.w * sphere.w) reaching |= bits & -bits;
        }
        clusters[cluster_start(tile, slice) + word] = reaching;
    }
}
