#version 460
// variants: CENTROID|SAMPLE|GROUP MASK_OUT|OVERRIDE|EARLY_TESTS CORNERS|RATE_KHR|RATE_IMAGE|RATE_DENSITY
// variants: CENTROID|SAMPLE|GROUP MASK_OUT|OVERRIDE CORNERS! MASK_IN!
//
// Measures, through side effects, what the picture's invocations would be. It is never the shader that is timed.
// Side effects make hidden fragments run too, so EARLY_TESTS asks for what a driver would do unasked.
#if defined(RATE_KHR)
#extension GL_EXT_fragment_shading_rate : require
#elif defined(RATE_IMAGE)
#extension GL_NV_shading_rate_image : require
#elif defined(RATE_DENSITY)
#extension GL_EXT_fragment_invocation_density : require
#endif
#include "emulate/fragment.glsl"
#include "lighting/lights.glsl"
#include "probe/record.glsl"

#ifdef EARLY_TESTS
layout(early_fragment_tests) in;
#endif
layout(location = 0) out vec4 out_color;

ivec2 block_size(ivec2 pixel) {
#if defined(RATE_KHR)
    // Higher codes are NVIDIA's supersampling rates.
    if (gl_ShadingRateEXT >= RATE_CODES) return ivec2(1);
    return ivec2(1 << (gl_ShadingRateEXT >> 2 & 3), 1 << (gl_ShadingRateEXT & 3));
#elif defined(RATE_IMAGE)
    return gl_FragmentSizeNV;
#elif defined(RATE_DENSITY)
    return gl_FragSizeEXT;
#else
    return MOVEMENT == MOVE_TO_BLOCK ? emulated_block(pixel) : ivec2(1);
#endif
}

bool is_supersampled() {
#if defined(GROUP)
    // An invocation that has a fully covered pixel to itself has every bit.
    return gl_SampleMaskIn[0] != ALL_SAMPLES;
#elif defined(SAMPLE)
    return true;
#else
    return SHIFTED && SAMPLES > 1 && (MOVEMENT == MOVE_NOWHERE || emulation.shaded_with[draw.layer].x != ALL_SAMPLES);
#endif
}

// In the whole block, since asking a coarse fragment which pixels it covers can cancel its rate.
void record_in_block(ivec2 pixel, uint value) {
    ivec2 block = block_size(pixel);
    for (int i = 0; i < block.x * block.y; i++) {
        ivec2 at = (pixel & -block) + ivec2(i % block.x, i / block.x);
        if (all(lessThan(at, ivec2(frame.size)))) imageAtomicMax(record, ivec3(at, 0), value);
    }
}

// The lights with a range that direct_light would visit, and those of them that reach the point.
uvec2 count_lights(vec3 position, vec2 screen) {
    uint start = CLUSTERED ? cluster_at(position, screen) : 0;
    uvec2 counts = uvec2(0);
    for (uint index = frame.global_lights; index < frame.light_count; index++) {
        if (CLUSTERED && (clusters[start + index / 32] >> index % 32 & 1u) == 0) continue;
        vec3 to_light;
        counts += uvec2(1, arriving(index, position, to_light) > 0.0);
    }
    return counts;
}

void main() {
    Fragment f = emulated_fragment();
    Base base = emulated_base(f);
    ivec2 block = block_size(f.pixel);

    if (is_foreign(f.pixel)) {
        // Another draw owns this pixel.
    } else if (PROBE == PROBE_INVOCATIONS) {
        // A block's centre can lie outside an image of odd size.
        imageAtomicAdd(record, ivec3(min(f.pixel, ivec2(frame.size) - 1), 0), 1);
    } else if (PROBE == PROBE_RATE) {
        record_in_block(f.pixel, is_supersampled() ? RATE_SUPERSAMPLED : uint(block.x * block.y));
    } else if (PROBE == PROBE_LIGHTS || PROBE == PROBE_WASTED) {
        uvec2 counts = count_lights(f.point.position, vec2(f.pixel) + f.within);
        if (SHADING != SHADING_UNLIT) record_in_block(f.pixel, PROBE == PROBE_LIGHTS ? counts.x : counts.x - counts.y);
#ifdef CORNERS
    } else {
        uint covered = SHIFTED ? 1u << draw.layer : covered_samples(f.pixel);
        uint shaded_with = SHIFTED && MOVEMENT != MOVE_NOWHERE ? emulation.shaded_with[draw.layer].x : covered;
        log_fragment(covered, base.mask, shaded_with, f.within, base.alpha, block, 0.0);
#endif
    }
    out_color = vec4(0.0, 0.0, 0.0, base.alpha);
    write_mask(own_samples(base.mask, f.pixel));
}
