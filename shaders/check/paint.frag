#version 450
// variants: MASK|OVERRIDE|INTEGER|PIXEL_DEPTH
// Writes each triangle's flat colour, with no side effects, so that a driver takes its usual paths.

#ifdef OVERRIDE
#extension GL_NV_sample_mask_override_coverage : require
layout(override_coverage) out int gl_SampleMask[];
#endif

layout(location = 0) in vec2 position;
layout(location = 1) flat in vec4 color;
layout(location = 2) flat in uvec2 words;

#ifdef INTEGER
layout(location = 0) out uvec4 result;
#else
layout(location = 0) out vec4 result;
#endif

void main() {
#ifdef INTEGER
    result = uvec4(words.x + 1u);
#else
    result = color;
#endif
#if defined(MASK) || defined(OVERRIDE) || defined(INTEGER)
    gl_SampleMask[0] = int(words.y);
#endif
#ifdef PIXEL_DEPTH
    gl_FragDepth = gl_FragCoord.z;
#endif
}
