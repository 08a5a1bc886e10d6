// Rings that get finer outwards, to one per pixel at 36 pixels from the centre.
#version 450

// A plain input may be interpolated anywhere in the pixel, under sample shading too. Lavapipe keeps it at the centre,
// so that all the invocations compute the same colour. Only `sample` promises the sample's position.
#if EVERY_SAMPLE
layout(location = 0) sample in vec2 position;
#else
layout(location = 0) in vec2 position;
#endif
layout(location = 0) out vec4 result;
layout(binding = 0, r32ui) uniform uimage2D invocations;

vec2 shading_position() {
#if HALF_THE_SAMPLES
    // `sample` would force an invocation for every sample. The input mask holds just the samples that this invocation
    // shades, so go to the middle of those.
    vec2 sum = vec2(0.0);
    for (int left = gl_SampleMaskIn[0]; left != 0; left &= left - 1) {
        sum += interpolateAtSample(position, findLSB(left));
    }
    // A helper invocation has no samples, but must stay finite for its neighbours' derivatives.
    return gl_SampleMaskIn[0] == 0 ? position : sum / bitCount(gl_SampleMaskIn[0]);
#else
    return position;
#endif
}

void main() {
    // Derivatives still span whole pixels, so a texture would need a negative bias to gain any detail.
    vec2 at = shading_position();
    result = vec4(vec3(0.5 + 0.5 * cos(radians(360.0) * fract(dot(at, at) / 72.0))), 1.0);

    // Only to show the cost.
    imageAtomicAdd(invocations, ivec2(gl_FragCoord.xy), 1u);
}
