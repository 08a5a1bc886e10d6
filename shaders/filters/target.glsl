// The target of a pass that writes a picture: linear half floats if LINEAR is defined, and otherwise 8-bit sRGB.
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

void store_linear(ivec2 pixel, vec3 color) {
    store_encoded(pixel, encode_srgb(color));
}
#endif
