#version 460
// variants: MULTISAMPLED LINEAR
// Each frame shades the output pixels of one colour of a chessboard. The others come from the last frame, or failing
// that from their neighbours.
#include "filters/bicubic.glsl"
#include "filters/input.glsl"
#include "filters/reproject.glsl"
#include "filters/target.glsl"

layout(constant_id = 2) const bool SHOW_REJECTED = false;
// With taa on top no sample repeats, and that filter does the clipping.
layout(constant_id = 3) const bool JITTERED = false;
layout(binding = 5, rgba16f) uniform writeonly image2D history;
layout(binding = 6) uniform sampler2D past_history;

// From this many pixels per frame, resampled history is clamped, and has this share of the neighbours mixed in.
const float FULL_SPEED = 0.2, MOVING_GUESS = 0.3;

// Odd frames move every sample by one output pixel, right and left in turn so that both borders get theirs.
ivec2 unshifted(ivec2 pixel) {
    const int SHIFTS[] = {0, 1, 0, -1};
    return pixel - ivec2(SHIFTS[pass.frame % 4], 0);
}

// The two standard samples lie on the centres of a render pixel's bottom right and top left quarters.
bool is_shaded(ivec2 pixel) {
    ivec2 quarter = unshifted(pixel);
    return ((quarter.x ^ quarter.y) & 1) == 0 && is_inside(quarter, 2 * pass.render_size);
}

vec3 shaded(ivec2 pixel) {
    ivec2 quarter = unshifted(pixel);
    return sample_display(clamp_inside(quarter >> 1, pass.render_size), uint(1 - (quarter.y & 1)));
}

// What the four neighbours say of a pixel that was not shaded.
struct Surround {
    vec3 guess, low, high;
    // The share of them that are as they were.
    float repeats;
};

Surround surround(ivec2 pixel) {
    Surround around = Surround(vec3(0.0), vec3(1.0), vec3(0.0), 1.0);
    vec3 colors[4];
    for (int i = 0; i < 4; i++) {
        ivec2 neighbour = pixel + NEIGHBOURS[i];
        if (!is_shaded(neighbour)) neighbour = pixel - NEIGHBOURS[i];
        colors[i] = shaded(neighbour);
        around.low = min(around.low, colors[i]);
        around.high = max(around.high, colors[i]);
        if (is_shaded(neighbour) && is_inside(neighbour, pass.size)) {
            around.repeats -= 0.25 * (1.0 - sameness(colors[i], fetch(past_history, neighbour).rgb));
        }
    }
    // Interpolate along an edge rather than across it.
    vec2 change = vec2(largest(abs(colors[0] - colors[1])), largest(abs(colors[2] - colors[3]))) + 0.01;
    around.guess = 0.5 * mix(colors[0] + colors[1], colors[2] + colors[3], change.x / (change.x + change.y));
    return around;
}

void filter_pixel(ivec2 pixel) {
    Reprojection past = reproject(pixel, true);
    vec3 color = shaded(pixel), last = color, kept = color;
    float dropped = 0.0;
    remember_surface(pixel, past, 0.0);
    if (!is_shaded(pixel)) {
        Surround around = surround(pixel);
        last = past.exists ? bicubic(past_history, pass.size, past.position).rgb : around.guess;
        // A one-pixel detail is outside its neighbours' range, so history is not clamped while they stay as they
        // were. The second frame has nothing to judge by.
        float moving = smoothstep(0.0, FULL_SPEED, length(past.velocity));
        float unchanged = JITTERED || pass.frame == 1 ? 1.0 : smoothstep(0.25, 0.5, around.repeats);
        kept = mix(clamp(last, around.low, around.high), last, unchanged * (1.0 - moving));
        dropped = past.exists ? past.hidden : 1.0;
        color = mix(kept, around.guess, max(dropped, MOVING_GUESS * moving));
    }
    imageStore(history, pixel, vec4(round_to_half(color), 1.0));
    store_linear(pixel, SHOW_REJECTED ? show_rejected(color, dropped, last, kept) : color);
}
