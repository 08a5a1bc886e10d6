// The fallback for shading rates: which block of pixels a fragment stands in.

layout(set = 0, binding = 7) uniform usampler2D rate_tiles;

ivec2 emulated_block(ivec2 pixel) {
    uint tile = TILE_RATE ? texelFetch(rate_tiles, pixel / ivec2(frame.rate_tile), 0).x : 0;
    uint index = (draw.viewport * RATE_CODES + (PRIMITIVE_RATE ? v_rate : 0)) * RATE_CODES + tile;
    uint code = frame.rates[index / 4][index % 4];
    return ivec2(1 << (code >> 2), 1 << (code & 3));
}
