// Binding 0 of a pass that writes a picture: linear half floats if LINEAR is defined, and otherwise 8-bit sRGB.
#ifndef TARGET_GLSL
#define TARGET_GLSL
#include "color.glsl"
#include "filters/pass.glsl"

// Rounds to the nearest half float. Drivers may truncate when they store, which would darken history in every frame.
vec3 round_to_half(vec3 value) {
    return uintBitsToFloat((floatBitsToUint(value) + 0x1000u) & ~0x1fffu);
}

#ifdef LINEAR
layout(binding = 0, rgba16f) uniform writeonly image2D target;

void store_linear(ivec2 pixel, vec3 color) {
    imageStore(target, pixel, vec4(round_to_half(color), 1.0));
}

void store_encoded(ivec2 pixel, vec3 color) {
    store_linear(pixel, decode_srgb(color));
}
#else
layout(binding = 0, rgba8) uniform writeonly image2D target;

void store_encoded(ivec2 pixel, vec3 color) {
    imageStore(target, pixel, vec4(color, 1.0));
}

// On a CPU driver, `pow` is a third of the plain resolve. This Chebyshev fit in the fourth root is cheaper, and within
// 0.003 of an 8-bit step of `encode_srgb`.
void store_linear(ivec2 pixel, vec3 color) {
    vec3 q = sqrt(sqrt(color));
    vec3 curve = ((((-0.062759 * q + 0.2727522) * q - 0.5575556) * q + 1.244214) * q + 0.164974) * q - 0.0616297;
    store_encoded(pixel, mix(12.92 * color, curve, greaterThan(color, vec3(0.0031308))));
}
#endif

#endif
