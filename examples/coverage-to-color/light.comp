// Deferred lighting and the resolve in one, lighting each surface of a pixel once.
#version 450
#extension GL_EXT_samplerless_texture_functions : require

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform texture2DMS albedos;
layout(binding = 1) uniform texture2DMS normals;
#if FINAL_MASK
layout(binding = 2) uniform utexture2DMS masks;
#else
layout(binding = 2) uniform texture2DMS masks;
#endif
layout(binding = 3, rgba16f) uniform writeonly image2D picture;
layout(binding = 4, rgba16f) uniform writeonly image2D cost;

// The costly part, in an engine.
vec3 light(ivec2 pixel, int i) {
    float facing = dot(texelFetch(normals, pixel, i).xyz, normalize(vec3(0.3, -0.4, 1.0)));
    return texelFetch(albedos, pixel, i).rgb * (0.1 + 0.9 * max(facing, 0.0));
}

// The samples that hold the same mask as sample i.
//
// If two samples hold the same final mask, it names both, so whichever was written last overwrote the other: they come
// from one fragment. But a mask is not updated when a later fragment takes some of its samples. So compare the masks
// of all the samples, and neither trust one mask's bits, nor take a full mask in sample 0 for a pixel of one surface.
uint same_surface(ivec2 pixel, int i) {
    uint samples = 0;
    for (int other = 0; other < SAMPLES; other++) {
        if (texelFetch(masks, pixel, other).r == texelFetch(masks, pixel, i).r) samples |= 1u << other;
    }
    return samples;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec3 sum = vec3(0.0);
    int lit = 0;
    for (uint left = (1u << SAMPLES) - 1; left != 0; lit++) {
        int i = findLSB(left);
        uint samples = BY_MASK != 0 ? same_surface(pixel, i) : 1u << i;
        sum += bitCount(samples) * light(pixel, i);
        left &= ~samples;
    }
    imageStore(picture, pixel, vec4(sum / SAMPLES, 1.0));
    imageStore(cost, pixel, vec4(vec3(1.0, 0.25, 0.05) * (lit - 1) / (SAMPLES - 1), lit));
}
