#version 460
// Puts the two sides' pictures on the screen. Whole texels are fetched, so that their values arrive unchanged.

#include "color.glsl"

// Whether the target encodes what it is given, which must then be decoded first.
layout(constant_id = 0) const bool TARGET_ENCODES = false;

layout(binding = 0) uniform sampler2D left;
layout(binding = 1) uniform sampler2D right;

layout(push_constant) uniform Pane {
    // The colours for differences of 1, 4, 16, 64 and 256 levels.
    vec4 scale[5];
    // Where the textures' top left lies.
    ivec2 origin;
    float zoom;
    uint side;
    bool difference;
};

layout(location = 0) out vec4 color;

// The picture that `inspect/difference.rs` makes, without reading anything back.
vec3 compare(vec3 first, vec3 second) {
    vec3 apart = abs(first - second);
    float levels = max(apart.r, max(apart.g, apart.b));
    if (levels == 0.0) {
        uvec3 trace = uvec3(first) / uvec3(32, 12, 64);
        return vec3(trace.r + trace.g + trace.b) / 255.0;
    }
    float place = log2(levels) / 2.0;
    return mix(scale[int(place)].rgb, scale[int(place) + 1].rgb, fract(place)) / 255.0;
}

void main() {
    ivec2 texel = ivec2((gl_FragCoord.xy - vec2(origin)) / zoom);
    vec3 encoded;
    if (difference) {
        encoded = compare(round(255.0 * texelFetch(left, texel, 0).rgb), round(255.0 * texelFetch(right, texel, 0).rgb));
    } else if (side == 0) {
        encoded = texelFetch(left, texel, 0).rgb;
    } else {
        encoded = texelFetch(right, texel, 0).rgb;
    }
    color = vec4(TARGET_ENCODES ? decode_srgb(encoded) : encoded, 1.0);
}
