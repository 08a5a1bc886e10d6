// Gives each tile a rate: full near the middle of the screen, and coarse elsewhere.
#version 450

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, r8ui) uniform writeonly uimage2D rates;

void main() {
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(tile, imageSize(rates)))) return;
    vec2 center = (tile + 0.5) * vec2(TILE_WIDTH, TILE_HEIGHT);
    imageStore(rates, tile, uvec4(distance(center, vec2(SIZE / 2)) < 36.0 ? 0 : COARSE));
}
