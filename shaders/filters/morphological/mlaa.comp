#version 460
// Reshetov's MLAA: each line of edges is split into L shapes, and each L becomes a slope from its corner to the
// line's middle. Z and U shapes are two Ls.
#include "filters/morphological/lines.glsl"

layout(binding = 2) uniform sampler2D source;

// A slope that starts this high would wipe out its pixel: the L is a real corner, not a step in a slanted edge.
const float HIGHEST_STEP = 0.9;

// How far up the L's short side the slope starts, or 0 for no slope. `inner` is the pixel inside the L's corner;
// `beyond` leads past the short side and `over` across the line. The height is that at which `inner` and its neighbour
// beyond the step, each blended across its own line, meet in one colour. Between two flat colours it is a half.
float step_height(ivec2 inner, ivec2 beyond, ivec2 over) {
    vec3 here = fetch(source, inner).rgb, there = fetch(source, inner + beyond).rgb;
    vec3 closing = fetch(source, inner + over).rgb - here + there - fetch(source, inner + beyond - over).rgb;
    float height = dot(there - here, closing) / max(dot(closing, closing), 1e-6);
    return height > 0.0 && height < HIGHEST_STEP ? height : 0.0;
}

// The areas that the L at one end of a line cuts from the near and the far pixel.
vec2 l_shape(ivec2 pixel, ivec2 along, int direction, End end, float half_length) {
    float start = float(end.distance), stop = min(start + 1.0, half_length);
    if (start >= stop) return vec2(0.0);
    ivec2 beyond = direction * along, last = pixel + end.distance * beyond;
    vec2 heights = vec2(step_height(last, beyond, -along.yx), step_height(last - along.yx, beyond, along.yx));
    return vec2(end.crossings) * heights * (stop - start) * (1.0 - 0.5 * (start + stop) / half_length);
}

vec2 line_weights(ivec2 pixel, ivec2 along) {
    if (!has_edge(pixel, along)) return vec2(0.0);
    End back = find_end(pixel, along, -1, false), forth = find_end(pixel, along, 1, false);
    float half_length = 0.5 * float(back.distance + 1 + forth.distance);
    return l_shape(pixel, along, -1, back, half_length) + l_shape(pixel, along, 1, forth, half_length);
}

void filter_pixel(ivec2 pixel) {
    imageStore(weights, pixel, vec4(line_weights(pixel, VERTICAL), line_weights(pixel, HORIZONTAL)));
}
