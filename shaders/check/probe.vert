#version 450
// variants: PRIMITIVE_RATE
// Places corners that are given in pixels. The image's side is a power of two, so nothing is rounded.

#ifdef PRIMITIVE_RATE
#extension GL_EXT_fragment_shading_rate : require
#endif

layout(push_constant) uniform Push { float side; };

layout(location = 0) in vec3 corner;
layout(location = 1) in vec4 corner_color;
// The triangle's index, its shader mask and its shading rate.
layout(location = 2) in uvec3 corner_words;

layout(location = 0) out vec2 position;
layout(location = 1) flat out vec4 color;
layout(location = 2) flat out uvec2 words;

void main() {
    gl_Position = vec4(corner.xy * (2.0 / side) - 1.0, corner.z, 1.0);
    position = corner.xy;
    color = corner_color;
    words = corner_words.xy;
#ifdef PRIMITIVE_RATE
    gl_PrimitiveShadingRateEXT = int(corner_words.z);
#endif
}
