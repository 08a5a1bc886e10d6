#version 460
// variants: LINEAR
// The mean of this frame and the last, for taa2 and mfaa. Nothing accumulates, so no ghost outlives a frame.
#include "filters/bicubic.glsl"
#include "filters/reproject.glsl"
#include "filters/target.glsl"

layout(constant_id = 0) const bool SHOW_REJECTED = false;
layout(binding = 1) uniform sampler2D source;
layout(binding = 5) uniform sampler2D last_source;
layout(binding = 6) uniform sampler2D second_last_source;

// How far a pixel of the last frame stood out as a thin detail.
float last_ridge(ivec2 pixel) {
    vec3 around[4];
    for (int i = 0; i < 4; i++) around[i] = fetch(last_source, pixel + NEIGHBOURS[i]).rgb;
    return ridge(fetch(last_source, pixel).rgb, around);
}

void filter_pixel(ivec2 pixel) {
    Reprojection past = reproject(pixel, true);
    vec3 color = fetch(source, pixel).rgb, low = color, high = color;
    for (int i = 0; i < 9; i++) {
        vec3 neighbour = fetch(source, pixel + ivec2(i % 3, i / 3) - 1).rgb;
        low = min(low, neighbour);
        high = max(high, neighbour);
    }

    // A detail that only one of the two frames catches is outside the other's range, and clamping would make it
    // blink. Every second frame has the same samples, so where both frames repeat themselves nothing is stale.
    float repeats = pass.frame >= 2 ? sameness(color, fetch(second_last_source, pixel).rgb) : 0.0;
    remember_surface(pixel, past, repeats);
    vec3 last = past.exists ? bicubic(last_source, pass.size, past.position).rgb : color;
    // In motion nothing repeats, but such a detail can still be told by its shape.
    float margin = last_ridge(ivec2(past.position));
    vec3 kept = mix(clamp(last, low - margin, high + margin), last, min(repeats, past.note));

    float dropped = past.exists ? past.hidden : 1.0;
    color = mix(color, kept, 0.5 - 0.5 * dropped);
    store_linear(pixel, SHOW_REJECTED ? show_rejected(color, dropped, last, kept) : color);
}
