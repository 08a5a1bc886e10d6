#version 460
// variants: LINEAR
// Temporal anti-aliasing: each pixel keeps a running mean of the jittered samples that fell in it. The history may
// have more pixels than the source.
#include "filters/bicubic.glsl"
#include "filters/reproject.glsl"
#include "filters/target.glsl"

layout(constant_id = 0) const bool SHOW_REJECTED = false;
layout(constant_id = 1) const bool FOLLOW_MOTION = true;
layout(constant_id = 2) const bool CLIP = true;
layout(constant_id = 3) const bool DROP_DISOCCLUDED = true;
layout(constant_id = 4) const bool SHARP = true;
layout(binding = 1) uniform sampler2D source;
// The mean, and in alpha the weight of the samples behind it.
layout(binding = 5, rgba16f) uniform writeonly image2D history;
layout(binding = 6) uniform sampler2D past_history;

// The most samples that history counts as, at rest and from FULL_SPEED pixels per frame. Each resampling blurs it a
// little, so in motion it must be replaced sooner.
const float STILL_WEIGHT = 24.0, MOVING_WEIGHT = 4.0, FULL_SPEED = 0.12;
// In pixels, the width over which a sample's weight fades at the pixel's border.
const float SOFTNESS = 0.3;
// The weight of a bilinear guess, which stands in until a sample falls in the pixel.
const float GUESS_WEIGHT = 0.02;
// Half the size of the clipping box in motion, in standard deviations.
const float DEVIATIONS = 1.25;
// How much of a thin line's contrast is remembered from frame to frame.
const float RIDGE_MEMORY = 0.9;

// History pixels per source pixel.
vec2 source_zoom() {
    return vec2(pass.size) / vec2(textureSize(source, 0));
}

vec3 to_ycocg(vec3 rgb) {
    return mat3(0.25, 0.5, -0.25, 0.5, 0.0, 0.5, 0.25, -0.5, -0.25) * rgb;
}

vec3 from_ycocg(vec3 ycocg) {
    return mat3(1.0, 1.0, 1.0, 1.0, 0.0, -1.0, -1.0, 1.0, -1.0) * ycocg;
}

// What this frame knows about a pixel.
struct Current {
    // The samples that fell in it, premultiplied by their weight in alpha.
    vec4 samples;
    // The box of the colours around it, in YCoCg.
    vec3 low, high;
    // How far its own sample stands out from both sides, as one of a thin line does.
    float ridge;
};

Current gather(ivec2 pixel, float moving) {
    ivec2 source_size = textureSize(source, 0);
    vec2 zoom = source_zoom(), center = (vec2(pixel) + 0.5) / zoom - pass.jitter;
    // When enlarging, most pixels get no sample. A short history would show which did, so in motion samples spread.
    float softness = SOFTNESS + moving * (zoom.x - 1.0), guess = GUESS_WEIGHT + 0.5 * moving * (1.0 - 1.0 / zoom.x);
    Current current = Current(vec4(0.0), vec3(1.0), vec3(-1.0), 0.0);
    vec3 mean = vec3(0.0), squares = vec3(0.0), around[9];
    for (int i = 0; i < 9; i++) {
        ivec2 texel = ivec2(floor(center)) + ivec2(i % 3, i / 3) - 1;
        vec3 color = texelFetch(source, clamp_inside(texel, source_size), 0).rgb;
        vec2 away = abs(vec2(texel) + 0.5 - center);
        vec2 inside = clamp((0.5 - away * zoom) / softness + 0.5, 0.0, 1.0), bilinear = max(1.0 - away, 0.0);
        current.samples += vec4(color, 1.0) * (inside.x * inside.y + guess * bilinear.x * bilinear.y);

        around[i] = color = to_ycocg(color);
        current.low = min(current.low, color);
        current.high = max(current.high, color);
        mean += color / 9.0;
        squares += color * color / 9.0;
    }
    current.ridge = ridge(around[4], vec3[](around[3], around[5], around[1], around[7]));
    // In motion the box shrinks to where most of the colours are, so that one outlier cannot shelter a ghost.
    vec3 spread = DEVIATIONS * sqrt(max(squares - mean * mean, 0.0));
    current.low = mix(current.low, clamp(mean - spread, current.low, current.high), moving);
    current.high = mix(current.high, clamp(mean + spread, current.low, current.high), moving);
    return current;
}

// Moves a colour straight towards the box's centre until it is inside.
vec3 clip_to_box(vec3 color, vec3 low, vec3 high) {
    vec3 center = 0.5 * (low + high), away = to_ycocg(color) - center;
    float excess = largest(abs(away) / (0.5 * (high - low) + 1e-5));
    return excess > 1.0 ? clamp(from_ycocg(center + away / excess), 0.0, 1.0) : color;
}

vec4 read_history(vec2 position) {
    if (SHARP) return bicubic(past_history, pass.size, position);
    return textureLod(past_history, position / vec2(pass.size), 0.0);
}

// Fast motion shortens history further, to a half. So does enlarging, where a frame brings less than a sample.
float most_weight(float speed, float moving) {
    float in_motion = MOVING_WEIGHT / (1.0 + min(0.5 * speed, 1.0)) / source_zoom().x;
    return 1.0 / mix(1.0 / STILL_WEIGHT, 1.0 / in_motion, moving);
}

void filter_pixel(ivec2 pixel) {
    Reprojection past = reproject(pixel, FOLLOW_MOTION);
    float speed = length(past.velocity), moving = min(speed / FULL_SPEED, 1.0);
    Current current = gather(pixel, moving);
    vec4 last = past.exists ? read_history(past.position) : vec4(0.0);
    float dropped = !past.exists ? 1.0 : DROP_DISOCCLUDED ? past.hidden : 0.0;

    // A line thinner than a pixel is missing from most frames, and clipping would erase it in each. So for a while
    // after one was seen, the box stays wide enough to hold it.
    float recent_ridge = max(current.ridge, past.note * RIDGE_MEMORY * (1.0 - dropped));
    remember_surface(pixel, past, recent_ridge);
    float margin = max(recent_ridge - largest(current.high - current.low), 0.0);
    vec3 kept = CLIP ? clip_to_box(last.rgb, current.low - margin, current.high + margin) : last.rgb;

    float weight = min(last.a, most_weight(speed, moving)) * (1.0 - dropped);
    vec4 sum = vec4(kept, 1.0) * weight + current.samples;
    vec3 color = sum.rgb / sum.a;
    imageStore(history, pixel, vec4(round_to_half(color), sum.a));
    store_linear(pixel, SHOW_REJECTED ? show_rejected(color, dropped, last.rgb, kept) : color);
}
