// The fallbacks for shading rates and alpha-to-coverage, whichever way the fragment was rasterized.
#include "emulate/alpha_pattern.glsl"

// The inputs at a point measured from the pixel's top left. The includer defines it.
Point point_at(vec2 within);

ivec2 emulated_block(ivec2 pixel) {
    uint tile = TILE_RATE ? texelFetch(rate_tiles, pixel / ivec2(emulation.rate_tile), 0).x : 0;
    uint index = (draw.viewport * RATE_CODES + v_rate) * RATE_CODES + tile;
    uint code = emulation.rates[index / 4][index % 4];
    return ivec2(1 << (code >> 2), 1 << (code & 3));
}

// A fragment with the gradients of a block of pixels. Blocks come in quads, as pixels do, and the top left block's
// neighbours give the gradients of all four.
Fragment in_block(ivec2 pixel, ivec2 block, vec2 within, bool front) {
    vec2 first = vec2((pixel & -2 * block) - pixel) + 0.5 * vec2(block);
    vec4 uv = point_at(first).uv, right = point_at(first + vec2(block.x, 0.0)).uv, below = point_at(first + vec2(0.0, block.y)).uv;
    return Fragment(pixel, within, point_at(within), right - uv, below - uv, front, true);
}

Fragment at_coarse_rate(ivec2 pixel, bool front) {
    ivec2 block = emulated_block(pixel);
    return in_block(pixel, block, vec2((pixel & -block) - pixel) + 0.5 * vec2(block), front);
}

Base emulated_base(Fragment f) {
    // A shifted pass needs only its own sample.
    Base base = SHIFTED ? read_base(f, draw.layer, 1) : read_base(f, 0, SAMPLES);
    if (!ALPHA_PATTERN) return base;
    return Base(base.color, ALPHA_TO_ONE ? 1.0 : base.alpha, base.mask & pattern_mask(base.alpha, f.pixel));
}
