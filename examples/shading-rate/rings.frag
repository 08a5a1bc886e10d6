// Rings that are fine enough to show the blocks.
#version 450
#ifdef SHOW_RATE
#extension GL_EXT_fragment_shading_rate : require
#endif

// Inputs and gl_FragCoord are taken at the block's centre, which can be well outside the triangle. Derivatives span
// whole blocks, so textures go to a coarser mip level by themselves.
layout(location = 0) in vec2 position;
layout(location = 0) out vec4 result;
layout(binding = 0, r32ui) uniform uimage2D invocations;

void main() {
    vec3 tint = vec3(1.0);
#ifdef SHOW_RATE
    // The rate that is really in use, after the combiners and the device's limits.
    if (gl_ShadingRateEXT != 0) tint = vec3(1.0, 0.5, 0.1);
#endif
    result = vec4(tint * (0.55 + 0.45 * cos(length(position))), 1.0);

    // Only to show the cost.
    imageAtomicAdd(invocations, ivec2(gl_FragCoord.xy), 1u);
}
