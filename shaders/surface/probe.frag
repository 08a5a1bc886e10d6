#version 460
// variants: CENTROID|SAMPLE|GROUP MASK_OUT|OVERRIDE|EARLY_TESTS CORNERS|RATE_KHR|RATE_IMAGE|RATE_DENSITY
// variants: CENTROID|SAMPLE|GROUP MASK_OUT|OVERRIDE CORNERS! MASK_IN!
// variants: ENLARGED! CORNERS!
//
// Measures, through side effects, what shade.frag's invocations would be. It is never the shader that is timed.
// Side effects make hidden fragments run too, so EARLY_TESTS asks for what a driver would do unasked.
#if defined(RATE_KHR)
#extension GL_EXT_fragment_shading_rate : require
#elif defined(RATE_IMAGE)
#extension GL_NV_shading_rate_image : require
#elif defined(RATE_DENSITY)
#extension GL_EXT_fragment_invocation_density : require
#endif
#define PROBE
#include "surface/fragment.glsl"
#include "lighting/lights.glsl"

#ifdef ENLARGED
#include "lists/append.glsl"
#else
layout(location = 0) out vec4 result;
#endif

#ifdef CORNERS
// See render::LoggedFragment.
struct Entry {
    uvec2 pixel;
    uint id, instance, triangle, covered, written, shaded_with;
    vec4 corners[3];
    vec2 shaded_at;
    float depth, alpha;
    uvec2 block;
    float area;
};

layout(set = 0, binding = 9) buffer Log {
    uint logged;
    Entry entries[];
};

void log_fragment(uint covered, uint written, uint shaded_with, vec2 shaded_at, float alpha, ivec2 block, float area) {
    uint index = atomicAdd(logged, 1);
    if (index >= MAX_LOGGED_FRAGMENTS) return;
    entries[index] = Entry(uvec2(gl_FragCoord.xy), v_triangle.x, instances[v_triangle.y].index, v_triangle.z, covered, written,
                           shaded_with, v_corners, shaded_at, depth_plane().x, alpha, uvec2(block), area);
}
#endif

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
    return MOVE == MOVE_TO_BLOCK ? emulated_block(pixel) : ivec2(1);
#endif
}

bool is_supersampled() {
#if defined(GROUP)
    // An invocation that has a fully covered pixel to itself has every bit.
    return gl_SampleMaskIn[0] != ALL_SAMPLES;
#elif defined(SAMPLE)
    return true;
#else
    return LAYERED && SAMPLES > 1 && (MOVE == MOVE_NOWHERE || uint(frame.samples[draw.layer].z) != ALL_SAMPLES);
#endif
}

void record_in_block(ivec2 pixel, uint value) {
    // An emulated block runs once per pixel, and a real one once in all.
    ivec2 block = MOVE == MOVE_TO_BLOCK ? ivec2(1) : block_size(pixel);
    for (int i = 0; i < block.x * block.y; i++) {
        ivec2 at = (pixel & -block) + ivec2(i % block.x, i / block.x);
        if (all(lessThan(at, ivec2(frame.size)))) imageAtomicMax(record, ivec3(at, 0), value);
    }
}

void run_fragment() {
#ifdef ENLARGED
    if (JOB == JOB_LOG) {
        Area area = clip_pixel(ivec2(gl_FragCoord.xy));
        if (area.share > 0.0) log_fragment(0, 0, 0, area.middle, 1.0, ivec2(1), area.share);
    } else if (touches_pixel()) {
        imageAtomicAdd(record, ivec3(gl_FragCoord.xy, 0), 1);
    }
#else
    Fragment f = interpolate();
    Opacity kept = opacity(f, alpha_at(f, vec2(0.0)));
    uint mask = with_shader_mask(kept.mask);
    ivec2 block = block_size(f.pixel);

    if (is_foreign(f.pixel)) {
        // Another draw owns this pixel.
    } else if (JOB == JOB_COUNT) {
        // A block's centre can lie outside an image of odd size.
        imageAtomicAdd(record, ivec3(min(f.pixel, ivec2(frame.size) - 1), 0), 1);
    } else if (JOB == JOB_RATE) {
        record_in_block(f.pixel, is_supersampled() ? RATE_SUPERSAMPLED : uint(block.x * block.y));
    } else if (JOB == JOB_LIGHTS || JOB == JOB_WASTED) {
        uvec2 counts = count_lights(f.point.position, vec2(f.pixel) + f.within);
        if (SHADING != SHADING_UNLIT) record_in_block(f.pixel, JOB == JOB_LIGHTS ? counts.x : counts.x - counts.y);
#ifdef CORNERS
    } else {
        uint covered = LAYERED ? 1u << draw.layer : input_mask(f.pixel);
        uint shaded_with = LAYERED && MOVE != MOVE_NOWHERE ? uint(frame.samples[draw.layer].z) : covered;
        log_fragment(covered, mask, shaded_with, f.within, kept.alpha, block, 0.0);
#endif
    }
    result = vec4(0.0, 0.0, 0.0, kept.alpha);
    write_mask(mask, f.pixel);
#endif
}
