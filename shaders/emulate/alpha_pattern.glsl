// Alpha-to-coverage in the shader: looks alpha up in a pattern and gives the sample mask.
//
// The includer declares a readonly storage buffer that ends in `uint alpha_pattern[]`, filled by
// `AlphaPattern::words`: the block's width and height, the number of steps, every threshold, then every mask.

uint pattern_mask(float alpha, ivec2 pixel) {
    const uint THRESHOLDS = 3u;
    uvec2 block = uvec2(alpha_pattern[0], alpha_pattern[1]);
    uint steps = alpha_pattern[2];

    // The last step that begins at or below alpha. A negative alpha or a NaN stays on the first.
    uint low = 0u;
    uint high = steps;
    while (high - low > 1u) {
        uint middle = (low + high) / 2u;
        if (alpha >= uintBitsToFloat(alpha_pattern[THRESHOLDS + middle])) {
            low = middle;
        } else {
            high = middle;
        }
    }

    uvec2 cell = uvec2(pixel) % block;
    return alpha_pattern[THRESHOLDS + steps + (low * block.y + cell.y) * block.x + cell.x];
}
