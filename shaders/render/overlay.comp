#version 460
// variants: MULTISAMPLED
//
// Draws a view over the finished picture, from what the GPU stored.
#include "constants.glsl"
#include "color.glsl"
#include "probe/constants.glsl"
#include "heat.glsl"
#include "samples.glsl"

const uint OVERLAY_MASKS = 0, OVERLAY_MASK_EDGES = 1, OVERLAY_SURFACE_EDGES = 2, OVERLAY_EVERY_PIXEL = 3, OVERLAY_ALPHA = 4;
const uint OVERLAY_DEPTH = 5, OVERLAY_INVOCATIONS = 6, OVERLAY_RATE = 7, OVERLAY_LIGHTS = 8, OVERLAY_EVICTIONS = 9;

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;
layout(constant_id = 0) const uint OVERLAY = OVERLAY_MASKS;
layout(constant_id = 1) const uint SAMPLES = 1;
layout(constant_id = 2) const bool HAS_MASKS = false;
// In the order of mode::DepthResolve, and of the stored depths.
layout(constant_id = 3) const uint DEPTH_RESOLVE = 0;

layout(binding = 0, rgba8) uniform image2D picture;
layout(binding = 1) uniform usampler2DArray record;
layout(binding = 2) uniform Samples colors;
layout(binding = 3) uniform Samples albedos;
layout(binding = 4) uniform Samples normals;
layout(binding = 5) uniform Samples depths;
layout(binding = 6) uniform Samples masks;
layout(push_constant) uniform Shape {
    // Rendered pixels per output pixel.
    vec2 scale;
    // A stored depth d lies (x * d + y) / (z * d + w) focus distances from the camera.
    vec4 unproject;
};

#include "lighting/classify.glsl"

const uint ALL_SAMPLES = (1u << SAMPLES) - 1u;
const vec3 ORANGE = vec3(1.0, 0.55, 0.1);

vec3 mask_colors(ivec2 pixel, vec3 grey) {
    vec3 sum = vec3(0.0);
    uint partial = 0;
    for (uint i = 0; i < SAMPLES; i++) {
        uint mask = packUnorm4x8(vec4(fetch_sample(masks, pixel, i).xy, 0.0, 0.0));
        if (mask == 0 || mask == ALL_SAMPLES) continue;
        // The first partial mask alone, since an average of hues would be grey again.
        if (partial++ == 0) sum = 0.6 + 0.4 * cos(6.2832 * (0.618034 * float(mask) + vec3(0.0, 0.33, 0.67)));
    }
    return partial == 0 ? grey : sum;
}

bool has_several_surfaces(ivec2 pixel) {
    Texel first = fetch_texel(pixel, 0);
    return !(HAS_MASKS && has_one_mask(pixel)) && first_surface(pixel, ALL_SAMPLES, first) != ALL_SAMPLES;
}

float mean_alpha(ivec2 pixel) {
    float sum = 0.0;
    for (uint i = 0; i < SAMPLES; i++) sum += fetch_sample(colors, pixel, i).a;
    return sum / float(SAMPLES);
}

float nearness(ivec2 pixel) {
    float depth = fetch_sample(depths, pixel, 0).x;
    for (uint i = 1; DEPTH_RESOLVE != 0 && i < SAMPLES; i++) {
        float next = fetch_sample(depths, pixel, i).x;
        depth = DEPTH_RESOLVE == 1 ? mix(depth, next, 1.0 / float(i + 1)) : DEPTH_RESOLVE == 2 ? min(depth, next) : max(depth, next);
    }
    float away = (unproject.x * depth + unproject.y) / (unproject.z * depth + unproject.w);
    return depth == 0.0 ? 0.0 : 1.0 / (1.0 + away * away);
}

vec3 overlay(ivec2 pixel, vec3 color) {
    vec3 grey = vec3(0.45 * luminance(color));
    uint number = OVERLAY >= OVERLAY_INVOCATIONS ? texelFetch(record, ivec3(pixel, 0), 0).x : 0;
    vec3 shade = 0.65 + 0.78 * grey;
    switch (OVERLAY) {
    case OVERLAY_MASKS: return mask_colors(pixel, grey);
    case OVERLAY_MASK_EDGES: return has_one_mask(pixel) ? 0.6 * color : ORANGE;
    case OVERLAY_SURFACE_EDGES: return has_several_surfaces(pixel) ? ORANGE : 0.6 * color;
    case OVERLAY_EVERY_PIXEL: return mix(color, ORANGE, 0.65);
    case OVERLAY_ALPHA: return vec3(mean_alpha(pixel));
    case OVERLAY_DEPTH: return vec3(nearness(pixel));
    case OVERLAY_INVOCATIONS: return number == 0 ? grey : shade * heat(log2(float(number)) / 4.0);
    case OVERLAY_LIGHTS: return number == 0 ? grey : shade * heat(log2(float(number)) / 6.0);
    case OVERLAY_EVICTIONS: return number == 0 ? 0.6 * color : vec3(1.0, 0.15, 0.1);
    }
    if (number <= 1) return color;
    vec3 tint = number == RATE_SUPERSAMPLED ? vec3(0.7, 0.2, 1.0) : heat(number == 2 ? 0.05 : log2(float(number)) / 4.0);
    return mix(color, tint, 0.35);
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(picture)))) return;
    imageStore(picture, at, vec4(overlay(ivec2((vec2(at) + 0.5) * scale), imageLoad(picture, at).rgb), 1.0));
}
