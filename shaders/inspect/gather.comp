#version 460
// variants: MULTISAMPLED|PICTURE
//
// Copies a region's samples into a buffer, since no copy command can read a multisampled image.
#include "constants.glsl"
#include "color.glsl"
#ifdef PICTURE
#define Samples sampler2D
#define fetch_sample(samples, pixel, index) texelFetch(samples, pixel, 0)
#else
#include "samples.glsl"
#endif

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;

// See inspect::gather::Texel.
struct Texel {
    vec4 value;
    uvec4 shown;
};

layout(binding = 0) uniform Samples source;
layout(binding = 1) writeonly buffer Texels {
    Texel texels[];
};
layout(push_constant) uniform Wanted {
    uvec2 origin;
    uvec2 size;
    uint count;
    bool tone_map;
};

void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(at, size))) return;
    for (uint i = 0; i < count; i++) {
        vec4 value = fetch_sample(source, ivec2(origin + at), i);
        uvec3 shown = uvec3(round(255.0 * encode_srgb(to_display(value.rgb, tone_map))));
        texels[(at.y * size.x + at.x) * count + i] = Texel(value, uvec4(shown, 0));
    }
}
