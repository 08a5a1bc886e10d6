#version 460
// Puts the two sides' pictures on the screen. Whole texels are fetched, so that their values arrive unchanged.

#include "color.glsl"
#include "heat.glsl"

// Whether the target encodes what it is given, which must then be decoded first.
layout(constant_id = 0) const bool TARGET_ENCODES = false;

layout(binding = 0) uniform sampler2D left;
layout(binding = 1) uniform sampler2D right;

layout(push_constant) uniform Placement {
    ivec2 origin;
    float zoom;
    // The first column of the right side.
    int split;
    bool difference;
};

layout(location = 0) out vec4 color;

void main() {
    ivec2 texel = ivec2((gl_FragCoord.xy - vec2(origin)) / zoom);
    vec3 encoded;
    if (difference) {
        vec3 steps = 255.0 * abs(texelFetch(left, texel, 0).rgb - texelFetch(right, texel, 0).rgb);
        float largest = max(steps.r, max(steps.g, steps.b));
        encoded = largest < 0.5 ? vec3(0.0) : heat(log2(largest) / 8.0);
    } else if (int(gl_FragCoord.x) < split) {
        encoded = texelFetch(left, texel, 0).rgb;
    } else {
        encoded = texelFetch(right, texel, 0).rgb;
    }
    color = vec4(TARGET_ENCODES ? decode_srgb(encoded) : encoded, 1.0);
}
