// What every filter pass shares. `Push` mirrors the struct in src/filters/mod.rs.
#ifndef PASS_GLSL
#define PASS_GLSL
#include "constants.glsl"

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;

layout(push_constant) uniform Push {
    // Of the image that the pass writes.
    ivec2 size;
    ivec2 render_size;
    // Its pixels per render pixel.
    vec2 zoom;
    // How far from their centres the source's pixels were sampled.
    vec2 jitter;
    uint frame;
} pass;

// Left, right, up and down.
const ivec2 NEIGHBOURS[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

bool is_inside(ivec2 pixel, ivec2 size) {
    return all(lessThan(uvec2(pixel), uvec2(size)));
}

ivec2 clamp_inside(ivec2 pixel, ivec2 size) {
    return clamp(pixel, ivec2(0), size - 1);
}

// A texel of an image of the pass's size, whose border repeats.
vec4 fetch(sampler2D image, ivec2 pixel) {
    return texelFetch(image, clamp_inside(pixel, pass.size), 0);
}

// The render pixel under the centre of one of the pass's.
ivec2 render_pixel(ivec2 pixel) {
    return clamp_inside(ivec2((vec2(pixel) + 0.5) / pass.zoom), pass.render_size);
}

float largest(vec3 values) {
    return max(values.r, max(values.g, values.b));
}

// Each shader defines this.
void filter_pixel(ivec2 pixel);

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_inside(pixel, pass.size)) filter_pixel(pixel);
}

#endif
