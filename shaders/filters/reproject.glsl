// What the temporal filters share: where a pixel was in the last frame, and whether it could be seen there.
#include "color.glsl"
#include "filters/pass.glsl"

layout(binding = 2) uniform sampler2D motion;
// Each pixel's velocity and depth, for the next frame, and in w a note of the filter's own.
layout(binding = 3, rgba16f) uniform writeonly image2D surfaces;
layout(binding = 4) uniform sampler2D past_surfaces;

// What was nearer by this share of the depth was another surface.
const float DEPTH_TOLERANCE = 0.03;
// In pixels per frame: up to the first speed an occluder uncovers nothing, and from the second a whole pixel's worth.
const vec2 PARTING_SPEEDS = vec2(0.1, 0.6);

struct Reprojection {
    // In the pass's pixels per frame.
    vec2 velocity;
    float depth;
    // Where the pixel's centre was.
    vec2 position;
    // Whether there was a last frame, and that place was in it.
    bool exists;
    // From 0 to 1, how sure it is that something else covered it.
    float hidden;
    // The note left there.
    float note;
};

// The nearest surface around a render pixel, so that a smoothed silhouette moves with its object.
vec4 nearest_surface(ivec2 center) {
    vec4 nearest = vec4(0.0, 0.0, 65504.0, 65504.0);
    for (int i = 0; i < 9; i++) {
        vec4 surface = texelFetch(motion, clamp_inside(center + ivec2(i % 3, i / 3) - 1, pass.render_size), 0);
        if (surface.z < nearest.z) nearest = surface;
    }
    return any(isnan(nearest)) ? vec4(0.0) : clamp(nearest, -65504.0, 65504.0);
}

Reprojection reproject(ivec2 pixel, bool follow_motion) {
    vec4 surface = nearest_surface(render_pixel(pixel));
    vec2 velocity = follow_motion ? surface.xy * pass.zoom : vec2(0.0), position = vec2(pixel) + 0.5 - velocity;
    ivec2 past_pixel = ivec2(floor(position));
    vec4 past = fetch(past_surfaces, past_pixel);
    // Depth alone would take a thin wire that jitter hits and misses for an occluder, so it must also have moved.
    float parting = smoothstep(PARTING_SPEEDS.x, PARTING_SPEEDS.y, distance(past.xy, velocity));
    float hidden = past.z < surface.w * (1.0 - DEPTH_TOLERANCE) ? parting : 0.0;
    bool exists = pass.frame > 0 && is_inside(past_pixel, pass.size);
    return Reprojection(velocity, surface.z, position, exists, hidden, past.w);
}

void remember_surface(ivec2 pixel, Reprojection here, float note) {
    imageStore(surfaces, pixel, vec4(clamp(here.velocity, -65504.0, 65504.0), here.depth, note));
}

// 1 where a colour is what it was, falling to 0 where it has visibly changed.
float sameness(vec3 color, vec3 past) {
    return 1.0 - smoothstep(0.01, 0.05, largest(abs(sqrt(color) - sqrt(past))));
}

// How far a colour stands out from two opposite NEIGHBOURS, as that of a thin line does.
float ridge(vec3 color, vec3 around[4]) {
    vec3 horizontal = clamp(color, min(around[0], around[1]), max(around[0], around[1]));
    vec3 vertical = clamp(color, min(around[2], around[3]), max(around[2], around[3]));
    return largest(max(abs(color - horizontal), abs(color - vertical)));
}

// The rejected view: over a grey picture, red where history was dropped and yellow where its colour was pulled in.
vec3 show_rejected(vec3 color, float dropped, vec3 history, vec3 kept) {
    vec3 clipped = mix(vec3(1.0, 1.0, 0.0), vec3(0.25 * luminance(color)), sameness(history, kept));
    return mix(clipped, vec3(1.0, 0.0, 0.0), dropped);
}
