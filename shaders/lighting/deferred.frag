#version 460
// variants: MULTISAMPLED
//
// Lights a G-buffer and averages it. With EDGES it lights each surface in a pixel once, and otherwise every sample.
// Transparent surfaces were already drawn into `colors`, whose alpha says how much of the lit surface shows.
#include "scene.glsl"
#include "pattern.glsl"
#include "color.glsl"
#include "samples.glsl"

layout(constant_id = 2) const bool EDGES = false;
layout(constant_id = 3) const bool HAS_MASKS = false;
// Take each sample to display range before averaging, through the tone curve or not.
layout(constant_id = 4) const bool TO_DISPLAY = false;
layout(constant_id = 5) const bool TONE_MAP = false;

layout(set = 1, binding = 0) uniform Samples colors;
layout(set = 1, binding = 1) uniform Samples albedos;
layout(set = 1, binding = 2) uniform Samples normals;
layout(set = 1, binding = 3) uniform Samples depths;
layout(set = 1, binding = 4) uniform Samples masks;
layout(set = 1, binding = 6, rgba16f) uniform writeonly image2DArray result;

#define QUEUE_ACCESS
#include "lighting/queue.glsl"
#include "lighting/lights.glsl"
#include "lighting/gbuffer.glsl"
#include "lighting/classify.glsl"

vec3 light_texel(Texel texel, vec2 screen) {
    vec4 view = frame.clip_to_view * vec4((screen + frame.jitter) / frame.extent * 2.0 - 1.0, texel.depth, 1.0);
    vec3 position = (frame.view_to_world * (view / view.w)).xyz;
    return direct_light(unpack_surface(position, texel.albedo, texel.normal), screen);
}

// The sum of some samples that all receive one light.
vec3 finish(ivec2 pixel, uint samples, vec3 light) {
    vec3 sum = vec3(0.0);
    for (uint bits = samples; bits != 0; bits &= bits - 1u) {
        vec4 color = fetch_sample(colors, pixel, findLSB(bits));
        vec3 total = min(color.rgb + color.a * light, 60000.0);
        sum += TO_DISPLAY ? to_display(total, TONE_MAP) : total;
    }
    return sum;
}

// Lights the first surface among the samples that are left, and takes its samples from them.
vec3 light_next(ivec2 pixel, inout uint left, bool simple) {
    uint first = findLSB(left), group = simple ? left : 1u << first;
    Texel texel = fetch_texel(pixel, first);
    // The mean of a plane's depths lies on it, at the mean of their positions.
    if (simple) {
        for (uint i = 1; i < SAMPLES; i++) texel.depth = mix(texel.depth, fetch_sample(depths, pixel, i).x, 1.0 / float(i + 1));
    } else if (EDGES) {
        group = first_surface(pixel, left, texel);
    }
    left ^= group;
    if ((group & pass.wanted) == 0) return vec3(0.0);
    vec2 within = EDGES ? mean_position(pixel, group) : sample_position(pixel, first);
    return finish(pixel, group & pass.wanted, light_texel(texel, vec2(pixel) + within));
}

// Leaves the rest of a pixel to the next round, if there is one and it has room.
bool postpone(ivec2 pixel, uint left, vec3 sum) {
    if (!EDGES || pass.round + 1 == pass.rounds || (left & pass.wanted) == 0) return false;
    uint place = queue_end(pass.round) + atomicAdd(added[pass.round], 1);
    if (place >= pass.capacity) return false;
    queue[place] = Waiting(pixel.x | pixel.y << 16, left, sum.r, sum.g, sum.b);
    return true;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    bool simple = false;
    uint left = 0;
    vec3 sum;
    if (EDGES && pass.round > 0) {
        uint place = queue_end(pass.round - 1) + (pixel.x / QUEUE_COLUMN * uint(frame.size.y) + pixel.y) * QUEUE_COLUMN + pixel.x % QUEUE_COLUMN;
        if (place >= queue_end(pass.round)) return;
        Waiting waiting = queue[place];
        pixel = ivec2(waiting.pixel & 0xffff, waiting.pixel >> 16);
        left = waiting.left;
        sum = vec3(waiting.red, waiting.green, waiting.blue);
    } else {
        // Unlit samples are put aside first, so that a pixel whose first sample is sky does not miss its turn.
        simple = EDGES && HAS_MASKS && has_one_mask(pixel);
        for (uint i = 0; i < SAMPLES; i++) left |= uint(fetch_sample(normals, pixel, i).w != 0.0) << i;
        sum = finish(pixel, pass.wanted & ~left, vec3(0.0));
        if (!EDGES) left &= pass.wanted;
    }
    while ((left & pass.wanted) != 0) {
        sum += light_next(pixel, left, simple);
        if (postpone(pixel, left, sum)) return;
    }
    imageStore(result, ivec3(pixel, pass.layer), vec4(sum / float(bitCount(pass.wanted)), 1.0));
}
