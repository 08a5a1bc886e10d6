#version 460
// variants: LINEAR
// The last pass of MLAA and SMAA: each pixel takes its neighbours' colours by the weights of its four edges.
#include "filters/stage_views.glsl"
#include "filters/target.glsl"

layout(constant_id = 0) const bool SHOW_EDGES = false;
layout(constant_id = 1) const bool SHOW_WEIGHTS = false;
// SMAA blends only along the axis with the larger weight.
layout(constant_id = 2) const bool ONE_AXIS = false;
// SMAA can filter each sample's picture in turn, and join the mean of those before.
layout(constant_id = 3) const uint EARLIER_SAMPLES = 0;
layout(binding = 1) uniform sampler2D source;
layout(binding = 2) uniform sampler2D edges;
layout(binding = 3) uniform sampler2D weights;
layout(binding = 4) uniform sampler2D earlier_mean;

// Where several edges ask for a blend, each has a say in proportion to its weight.
vec3 blend(ivec2 pixel, vec3 color, vec4 shares) {
    vec3 change = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        change += shares[i] * shares[i] * (decode_srgb(fetch(source, pixel + NEIGHBOURS[i]).rgb) - color);
    }
    return color + change / dot(shares, vec4(1.0));
}

void filter_pixel(ivec2 pixel) {
    vec4 own = fetch(weights, pixel);
    vec4 shares = vec4(own.x, fetch(weights, pixel + NEIGHBOURS[1]).y, own.z, fetch(weights, pixel + NEIGHBOURS[3]).w);
    // Past the border, the fetch came back to this pixel.
    shares.yw *= vec2(lessThan(pixel + 1, pass.size));
    vec2 axes = max(shares.xz, shares.yw);
    if (ONE_AXIS) shares *= axes.x > axes.y ? vec4(1.0, 1.0, 0.0, 0.0) : vec4(0.0, 0.0, 1.0, 1.0);

    vec3 encoded = fetch(source, pixel).rgb;
    if (SHOW_EDGES || SHOW_WEIGHTS) {
        store_encoded(pixel, show_stage(encoded, SHOW_EDGES ? fetch(edges, pixel).rg : max(shares.xz, shares.yw)));
        return;
    }
    vec3 color = decode_srgb(encoded);
    if (shares != vec4(0.0)) color = blend(pixel, color, shares);
    if (EARLIER_SAMPLES > 0) color = mix(fetch(earlier_mean, pixel).rgb, color, 1.0 / float(EARLIER_SAMPLES + 1));
    store_linear(pixel, color);
}
