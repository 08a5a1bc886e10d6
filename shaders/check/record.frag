#version 450
// variants: CENTRE|INPUT_MASK|POST_DEPTH|CENTROID|AT_CENTROID|AT_OFFSET!
// variants: SAMPLE_INPUT|AT_SAMPLE|SAMPLE_POSITION|FRAG_COORD|SAMPLE_AT_CENTRE!
// variants: RATE|IMAGE_RATE|DENSITY!
// Appends what each invocation sees to a log. Reading a built-in can change how a driver shades, so each variant
// reads only those that it is about.

#if defined(POST_DEPTH)
#extension GL_ARB_post_depth_coverage : require
layout(early_fragment_tests, post_depth_coverage) in;
#elif defined(RATE)
#extension GL_EXT_fragment_shading_rate : require
#define FRAGMENT_SIZE (ivec2(1) << ivec2(gl_ShadingRateEXT >> 2, gl_ShadingRateEXT & 3))
#elif defined(IMAGE_RATE)
#extension GL_NV_shading_rate_image : require
#define FRAGMENT_SIZE gl_FragmentSizeNV
#elif defined(DENSITY)
#extension GL_EXT_fragment_invocation_density : require
#define FRAGMENT_SIZE gl_FragSizeEXT
#endif

#if defined(CENTROID)
layout(location = 0) centroid in vec2 position;
#elif defined(SAMPLE_INPUT)
layout(location = 0) sample in vec2 position;
#else
layout(location = 0) in vec2 position;
#endif
layout(location = 1) flat in vec4 color;
layout(location = 2) flat in uvec2 words;

layout(location = 0) out vec4 result;

struct Invocation {
    uvec2 pixel;
    vec2 position;
    uint triangle;
    uint mask;
    uint sample_index;
    uint unused;
};

// The count takes the room of one entry.
layout(binding = 0) buffer Log {
    uint count;
    layout(offset = 32) Invocation invocations[];
};

vec2 probed_position() {
#if defined(AT_CENTROID)
    return interpolateAtCentroid(position);
#elif defined(AT_OFFSET)
    return interpolateAtOffset(position, color.xy);
#elif defined(AT_SAMPLE)
    return interpolateAtSample(position, gl_SampleID);
#elif defined(SAMPLE_POSITION)
    return floor(gl_FragCoord.xy) + gl_SamplePosition;
#elif defined(FRAG_COORD)
    return gl_FragCoord.xy;
#elif defined(SAMPLE_AT_CENTRE)
    return floor(gl_FragCoord.xy) + 0.5;
#else
    return position;
#endif
}

void main() {
    Invocation seen = Invocation(uvec2(gl_FragCoord.xy), probed_position(), words.x, 0u, 0u, 0u);
#if defined(INPUT_MASK) || defined(POST_DEPTH)
    seen.mask = uint(gl_SampleMaskIn[0]);
#elif defined(SAMPLE_INPUT) || defined(AT_SAMPLE) || defined(SAMPLE_POSITION) || defined(FRAG_COORD) \
    || defined(SAMPLE_AT_CENTRE)
    seen.mask = uint(gl_SampleMaskIn[0]);
    seen.sample_index = uint(gl_SampleID);
#endif
    uint index = atomicAdd(count, 1u);
    if (index < invocations.length()) {
        invocations[index] = seen;
    }
#ifdef FRAGMENT_SIZE
    result = vec4(gl_FragCoord.xy, FRAGMENT_SIZE);
#else
    result = color;
#endif
}
