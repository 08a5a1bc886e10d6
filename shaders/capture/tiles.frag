#version 450
// variants: REPLAY
// White, with each tile's own alpha. REPLAY writes the mask that a pattern gives for it.

layout(push_constant) uniform Push { uvec2 tile; uint columns; uint count; };
layout(binding = 0) readonly buffer Alphas { float alphas[]; };
layout(binding = 1) readonly buffer Pattern { uint alpha_pattern[]; };

layout(location = 0) out vec4 color;

#include "emulate/alpha_pattern.glsl"

void main() {
    uvec2 place = uvec2(gl_FragCoord.xy) / tile;
    color = vec4(1.0, 1.0, 1.0, alphas[min(place.y * columns + place.x, count - 1u)]);
#ifdef REPLAY
    gl_SampleMask[0] = int(pattern_mask(color.a, ivec2(gl_FragCoord.xy)));
#endif
}
