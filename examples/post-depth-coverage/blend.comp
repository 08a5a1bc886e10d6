// Sorts a pixel's fragments of glass, blends each over the samples of its mask, and resolves.
#version 450
#extension GL_EXT_samplerless_texture_functions : require

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, r32ui) uniform readonly uimage2D counts;
layout(binding = 1, rgba32ui) uniform readonly uimage2D fragments;
layout(binding = 2) uniform texture2DMS opaque;
layout(binding = 3, rgba16f) uniform writeonly image2D result;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    int count = min(int(imageLoad(counts, pixel).r), LAYERS);

    // Farthest first. Positive floats sort as their bits do.
    uvec4 sorted[LAYERS];
    for (int layer = 0; layer < count; layer++) {
        uvec4 fragment = imageLoad(fragments, ivec2(pixel.x * LAYERS + layer, pixel.y));
        int place = layer;
        for (; place > 0 && sorted[place - 1].z < fragment.z; place--) sorted[place] = sorted[place - 1];
        sorted[place] = fragment;
    }

    vec3 sum = vec3(0.0);
    for (int i = 0; i < SAMPLES; i++) {
        vec3 color = texelFetch(opaque, pixel, i).rgb;
        for (int layer = 0; layer < count; layer++) {
            vec4 glass = vec4(unpackHalf2x16(sorted[layer].x), unpackHalf2x16(sorted[layer].y));
            if ((sorted[layer].w & 1u << i) != 0) color = mix(color, glass.rgb, glass.a);
        }
        sum += color;
    }
    imageStore(result, pixel, vec4(sum / SAMPLES, 1.0));
}
