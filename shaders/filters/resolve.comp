#version 460
// variants: MULTISAMPLED
#include "constants.glsl"
#include "color.glsl"
#include "samples.glsl"

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;
layout(constant_id = 0) const uint SAMPLES = 1;
layout(constant_id = 1) const bool TONE_MAP = false;
layout(binding = 0) uniform Samples color;
layout(binding = 1, rgba8) uniform writeonly image2D result;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(result)))) return;
    vec3 sum = vec3(0.0);
    for (uint i = 0; i < SAMPLES; i++) sum += fetch_sample(color, pixel, i).rgb;
    imageStore(result, pixel, vec4(encode_srgb(to_display(sum / float(SAMPLES), TONE_MAP)), 1.0));
}
