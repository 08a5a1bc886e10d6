#version 460
// From the render size to the output size.
#include "filters/bicubic.glsl"
#include "filters/target.glsl"

layout(constant_id = 0) const bool ENLARGE = false;
layout(binding = 1) uniform sampler2D source;

// Each render pixel counts by the area that it shares with the output pixel.
vec3 area_average(ivec2 pixel) {
    // In units that make the borders of both kinds of pixel whole numbers.
    ivec2 start = pixel * pass.render_size, end = start + pass.render_size;
    ivec2 first = start / pass.size, last = (end - 1) / pass.size;
    vec3 sum = vec3(0.0);
    for (int y = first.y; y <= last.y; y++) {
        for (int x = first.x; x <= last.x; x++) {
            ivec2 corner = ivec2(x, y) * pass.size;
            vec2 share = vec2(min(corner + pass.size, end) - max(corner, start)) / vec2(pass.render_size);
            sum += share.x * share.y * texelFetch(source, ivec2(x, y), 0).rgb;
        }
    }
    return sum;
}

void filter_pixel(ivec2 pixel) {
    vec2 center = (vec2(pixel) + 0.5) / pass.zoom;
    store_linear(pixel, ENLARGE ? bicubic(source, pass.render_size, center).rgb : area_average(pixel));
}
