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
    // In perspective, depth is nearly inversely proportional to distance.
    bool near = abs(a.depth - b.depth) <= 0.01 * max(a.depth, b.depth);
    // Diffuse light is nearly linear in the normal and the colour, so their means will do. Highlights are not.
    float turn = 0.002 + 0.1 * a.normal.z * a.normal.z;
    bool facing_alike = all(lessThanEqual(abs(a.normal - b.normal), vec4(turn, turn, 0.1, 0.0)));
    bool unlit = a.normal.w == 0.0;
    return facing_alike && (unlit || (near && all(lessThanEqual(abs(a.albedo - b.albedo), vec4(0.05)))));
}

// The samples among `candidates` that show the same surface as the lowest of them, whose texel becomes their mean.
uint first_surface(ivec2 pixel, uint candidates, inout Texel first) {
    uint group = candidates & -candidates;
    Texel sum = first;
    for (uint bits = candidates ^ group; bits != 0; bits &= bits - 1u) {
        Texel other = fetch_texel(pixel, findLSB(bits));
        if (!is_same_surface(first, other)) continue;
        group |= bits & -bits;
        sum = Texel(sum.albedo + other.albedo, sum.normal + other.normal, sum.depth + (other.depth - first.depth));
    }
    float share = 1.0 / float(bitCount(group));
    first = Texel(sum.albedo * share, sum.normal * share, mix(first.depth, sum.depth, share));
    return group;
}
