#version 450
// variants: MULTISAMPLED
// Gathers each pixel's white samples into a mask.

#include "constants.glsl"

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;
layout(push_constant) uniform Push { uint side; uint samples; };

#ifdef MULTISAMPLED
layout(binding = 0) uniform sampler2DMS source;
#else
layout(binding = 0) uniform sampler2D source;
#endif
layout(binding = 1) writeonly buffer Masks { uint masks[]; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    uint mask = 0u;
    // With one sample the index is 0, and stands for the mip level.
    for (int index = 0; index < samples; index++) {
        mask |= uint(texelFetch(source, pixel, index).r > 0.5) << index;
    }
    masks[pixel.y * side + pixel.x] = mask;
}
