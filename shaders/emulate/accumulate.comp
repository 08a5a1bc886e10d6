#version 460
// Adds one shifted pass to the running average.
#include "constants.glsl"
#include "color.glsl"

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;
// Take each sample to display range first, through the tone curve or not.
layout(constant_id = 0) const bool TO_DISPLAY = false;
layout(constant_id = 1) const bool TONE_MAP = false;
layout(binding = 0) uniform sampler2DArray pass;
layout(binding = 1, rgba32f) uniform image2DArray average;
layout(push_constant) uniform Progress {
    uint index;
    uint passes;
};

void main() {
    ivec3 pixel = ivec3(gl_GlobalInvocationID.xy, 0);
    if (any(greaterThanEqual(pixel, imageSize(average)))) return;
    vec4 color = texelFetch(pass, pixel, 0);
    if (TO_DISPLAY) color.rgb = to_display(color.rgb, TONE_MAP);
    imageStore(average, pixel, (index == 0 ? vec4(0.0) : imageLoad(average, pixel)) + color / float(passes));
}
