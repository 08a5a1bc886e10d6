// Resolves a frame, with fog from each sample's depth, and adds it to the average of the frames.
#version 450
#extension GL_EXT_samplerless_texture_functions : require

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform texture2DMS colors;
layout(binding = 1) uniform texture2DMS depths;
layout(binding = 2, rgba16f) uniform image2D sum;

const vec4 FOG = vec4(0.01, 0.01, 0.02, 1.0);

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 frame = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++) {
        frame += mix(texelFetch(colors, pixel, i), FOG, texelFetch(depths, pixel, i).r) / SAMPLES;
    }
    // This scene stands still. One that moves needs its history reprojected first.
    imageStore(sum, pixel, imageLoad(sum, pixel) + frame / FRAMES);
}
