#version 450
// variants: MULTISAMPLED INTEGER
// variants: MULTISAMPLED! FRAGMENT_MASK!
// Copies every sample of an image to a buffer, which no transfer command can do.

#ifdef FRAGMENT_MASK
#extension GL_AMD_shader_fragment_mask : require
#endif
#include "constants.glsl"

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;
layout(push_constant) uniform Push { uint side; uint samples; };

#if defined(MULTISAMPLED) && defined(INTEGER)
layout(binding = 0) uniform usampler2DMS source;
#elif defined(MULTISAMPLED)
layout(binding = 0) uniform sampler2DMS source;
#elif defined(INTEGER)
layout(binding = 0) uniform usampler2D source;
#else
layout(binding = 0) uniform sampler2D source;
#endif
layout(binding = 1) writeonly buffer Values { vec4 values[]; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    for (uint index = 0u; index < samples; index++) {
#ifdef FRAGMENT_MASK
        vec4 value = fragmentFetchAMD(source, pixel, fragmentMaskFetchAMD(source, pixel) >> (4u * index) & 15u);
#else
        // With one sample the index is 0, and stands for the mip level.
        vec4 value = vec4(texelFetch(source, pixel, int(index)));
#endif
        values[(pixel.y * side + pixel.x) * samples + index] = value;
    }
}
