// Clustered lighting.
#include "lighting/brdf.glsl"

layout(constant_id = 20) const bool CLUSTERED = false;
// Known counts let a short loop unroll, and an empty one vanish.
layout(constant_id = 21) const uint DIRECTIONAL_LIGHTS = 0;
layout(constant_id = 22) const bool LOCAL_LIGHTS = false;

// What is done with each light. An includer may name a function of its own.
#ifndef RECEIVE
#define RECEIVE receive
#endif
void RECEIVE(inout Received sum, Reflector r, vec3 to_light, vec3 color);

uint cluster_at(vec3 position, vec2 screen) {
    uvec2 tile = min(uvec2(max(screen, 0.0)) / frame.clusters.w, frame.clusters.xy - 1u);
    float slice = log2(max(dot(frame.depth_plane, vec4(position, 1.0)), 1e-20)) * frame.slicing.x + frame.slicing.y;
    return cluster_start(tile, uint(clamp(slice, 0.0, float(CLUSTER_SLICES - 1))));
}

// The share of a point or spot light that arrives, as KHR_lights_punctual recommends.
float arriving(uint index, vec3 position, out vec3 to_light) {
    vec4 light = lights[index].position, direction = lights[index].direction;
    to_light = light.xyz - position;
    float distance_squared = max(dot(to_light, to_light), 1e-12);
    to_light *= inversesqrt(distance_squared);
    float cone = clamp(-dot(to_light, direction.xyz) * lights[index].color.w + direction.w, 0.0, 1.0);
    return square(cone) * max(1.0 - square(distance_squared * light.w), 0.0) / distance_squared;
}

void receive_local(inout Received sum, uint index, vec3 position, Reflector reflector) {
    // Many lights of a cluster are out of reach or behind the surface, and this finds them with a third of the reads.
    vec4 light = lights[index].position;
    vec3 offset = light.xyz - position, front = reflector.shading == SHADING_LEAF ? vec3(0.0) : reflector.normal;
    if (max(dot(offset, offset) * light.w - 1.0, -dot(offset, front)) > 0.0) return;
    vec3 to_light;
    float share = arriving(index, position, to_light);
    if (share > 0.0) RECEIVE(sum, reflector, to_light, share * lights[index].color.rgb);
}

// Every light that reaches a position. `screen` is where that lies in the picture.
Received receive_lights(Reflector reflector, vec3 position, vec2 screen) {
    Received sum = Received(vec3(0.0), vec3(0.0));
    for (uint index = 0; index < DIRECTIONAL_LIGHTS; index++) {
        RECEIVE(sum, reflector, -lights[index].direction.xyz, lights[index].color.rgb);
    }
    if (!LOCAL_LIGHTS) return sum;
    for (uint index = DIRECTIONAL_LIGHTS; index < (CLUSTERED ? frame.global_lights : frame.light_count); index++) {
        receive_local(sum, index, position, reflector);
    }
    uint start = cluster_at(position, screen);
    for (uint word = 0; CLUSTERED && word < frame.clusters.z; word++) {
        for (uint bits = clusters[start + word]; bits != 0; bits &= bits - 1u) {
            receive_local(sum, 32 * word + findLSB(bits), position, reflector);
        }
    }
    return sum;
}

vec3 direct_light(Surface surface, vec2 screen) {
    Reflector reflector = reflector_of(surface);
    Received sum = receive_lights(reflector, surface.position, screen);
    return reflector.diffuse * sum.diffuse + sum.specular;
}
