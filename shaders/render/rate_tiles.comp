#version 460
// Chooses each tile's shading rate. R8_UINT need not be a storage format, so the codes are packed into a buffer.
#include "constants.glsl"
#include "color.glsl"

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;
// By the last picture's contrast, rather than by distance from the centre.
layout(constant_id = 0) const bool BY_CONTENT = false;
// Two bytes of density per tile, rather than one rate code.
layout(constant_id = 1) const bool DENSITIES = false;
layout(binding = 0) uniform sampler2D last_picture;
layout(binding = 1) buffer Tiles {
    uint words[];
};
layout(push_constant) uniform Grid {
    uvec2 tiles;
    // A tile's size, as a share of the picture.
    vec2 tile_size;
    // A rendered pixel's size, likewise.
    vec2 pixel_size;
    bool has_last_picture;
};

// The base-2 logarithm of the block's width and height.
uvec2 radial(uvec2 tile) {
    vec2 from_centre = ((vec2(tile) + 0.5) * tile_size - 0.5) / pixel_size;
    float radius = length(from_centre) / length(0.5 / pixel_size);
    return uvec2(radius < 0.35 ? 0 : radius < 0.65 ? 1 : 2);
}

// Coarse along each axis on which brightness changed little. The steps are two pixels long, so that a picture
// that was itself shaded in blocks does not look flat.
uvec2 by_content(uvec2 tile) {
    if (!has_last_picture) return uvec2(0);
    vec2 sum = vec2(0.0);
    for (uint i = 0; i < 64; i++) {
        vec2 at = (vec2(tile) + (vec2(i % 8, i / 8) + 0.25) / 8.0) * tile_size;
        vec2 next = vec2(luminance(textureLod(last_picture, at + vec2(2.0 * pixel_size.x, 0.0), 0.0).rgb),
                         luminance(textureLod(last_picture, at + vec2(0.0, 2.0 * pixel_size.y), 0.0).rgb));
        vec2 change = next - luminance(textureLod(last_picture, at, 0.0).rgb);
        sum += change * change;
    }
    vec2 contrast = sqrt(sum / 64.0);
    uvec2 size = uvec2(lessThan(contrast, vec2(0.03))) + uvec2(lessThan(contrast, vec2(0.01)));
    // No hardware has 4x1 or 1x4.
    return min(size, size.yx + 1u);
}

void main() {
    uvec2 tile = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(tile, tiles))) return;
    uvec2 size = BY_CONTENT ? by_content(tile) : radial(tile);
    uint value = DENSITIES ? (255u >> size.x) | (255u >> size.y) << 8 : size.x << 2 | size.y;
    uint bit = (tile.y * tiles.x + tile.x) * (DENSITIES ? 16 : 8);
    atomicOr(words[bit / 32], value << bit % 32);
}
