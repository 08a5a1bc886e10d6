// Which samples of a pixel can share one lighting result.
// The includer declares SAMPLES, HAS_MASKS, and the samples `masks`, `albedos`, `normals` and `depths`.

// Equal masks mean one fragment: a later one with the same mask would have overwritten the earlier entirely.
// That fails for masks taken before the depth test, which are full on both sides of an intersection.
bool has_one_mask(ivec2 pixel) {
    vec2 first = fetch_sample(masks, pixel, 0).xy;
    bool same = true;
    for (uint i = 1; i < SAMPLES; i++) same = same && fetch_sample(masks, pixel, i).xy == first;
    return same;
}

struct Texel {
    vec4 albedo;
    vec4 normal;
    float depth;
};

Texel fetch_texel(ivec2 pixel, uint index) {
    return Texel(fetch_sample(albedos, pixel, index), fetch_sample(normals, pixel, index), fetch_sample(depths, pixel, index).x);
}

// The portable test. It also joins the triangles of one smooth surface, which masks tell apart needlessly.
bool is_same_surface(Texel a, Texel b) {
    // In perspective, 1 - depth is nearly inversely proportional to distance.
    bool near = abs(a.depth - b.depth) <= 0.02 * (1.0 - min(a.depth, b.depth));
    // The smoother the surface, the less its normal may differ.
    float turn = 0.002 + 0.04 * a.normal.z * a.normal.z;
    bool alike = all(lessThanEqual(abs(a.normal - b.normal), vec4(turn, turn, 0.03, 0.0)))
        && all(lessThanEqual(abs(a.albedo - b.albedo), 0.002 + 0.04 * a.albedo));
    return alike && (near || a.normal.w == 0.0);
}

// The samples among `candidates` that show the same surface as the lowest of them.
uint first_surface(ivec2 pixel, uint candidates, Texel first) {
    uint group = candidates & -candidates;
    for (uint bits = candidates ^ group; bits != 0; bits &= bits - 1u) {
        if (is_same_surface(first, fetch_texel(pixel, findLSB(bits)))) group |= bits & -bits;
    }
    return group;
}
