#version 460
// The first pass of MLAA and SMAA: red marks an edge on a pixel's left, and green one on its top.
#include "filters/pass.glsl"

// SMAA drops an edge that has a much stronger one beside it, which would otherwise break that one's line.
layout(constant_id = 0) const bool ADAPT_TO_CONTRAST = false;
layout(constant_id = 1) const float THRESHOLD = 0.1;
layout(binding = 0, rgba8) uniform writeonly image2D edges;
layout(binding = 1) uniform sampler2D source;

const float MASKING_RATIO = 2.0;

float difference(vec3 color, ivec2 pixel) {
    return largest(abs(color - fetch(source, pixel).rgb));
}

void filter_pixel(ivec2 pixel) {
    const ivec2 X = ivec2(1, 0), Y = ivec2(0, 1);
    vec3 color = fetch(source, pixel).rgb, left = fetch(source, pixel - X).rgb, top = fetch(source, pixel - Y).rgb;
    vec2 contrast = vec2(largest(abs(color - left)), largest(abs(color - top)));
    vec2 found = step(THRESHOLD, contrast);
    if (ADAPT_TO_CONTRAST && found != vec2(0.0)) {
        vec3 horizontal = vec3(difference(left, pixel - 2 * X), contrast.x, difference(color, pixel + X));
        vec3 vertical = vec3(difference(top, pixel - 2 * Y), contrast.y, difference(color, pixel + Y));
        found *= step(largest(max(horizontal, vertical)), MASKING_RATIO * contrast);
    }
    imageStore(edges, pixel, vec4(found, 0.0, 0.0));
}
