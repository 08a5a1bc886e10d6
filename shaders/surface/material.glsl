// From a material and a fragment to the surface that is lit.

// Deliberately unfiltered.
bool in_pattern(vec2 uv) {
    float stripe = PATTERN == PATTERN_CHECKER ? floor(uv.x) + floor(uv.y) : PATTERN == PATTERN_STRIPES ? floor(uv.x) : floor(dot(uv, uv));
    return PATTERN != PATTERN_NONE && fract(0.5 * stripe) != 0.0;
}

vec4 base_color(Fragment f) {
    vec4 factor = material.base_color;
    if (in_pattern(f.point.uv.xy)) factor.rgb = material.pattern_color;
    // Shading outside the triangle can extrapolate a colour below zero.
    return factor * max(f.point.color, 0.0) * read_texture(base_texture, BASE, f);
}

vec3 unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-30));
}

Surface surface_of(Fragment f, vec3 base) {
    vec4 factors = read_texture(metallic_roughness_texture, METALLIC_ROUGHNESS, f);
    float roughness = clamp(material.roughness * factors.g, MIN_ROUGHNESS, 1.0);
    vec3 normal = unit(f.point.normal);
    if (has_texture(NORMAL)) {
        vec4 texel = read_texture(normal_texture, NORMAL, f);
        vec3 slope = (2.0 * texel.xyz - 1.0) * vec3(vec2(material.normal_scale), 1.0);
        vec3 tangent = unit(f.point.tangent.xyz);
        normal = unit(mat3(tangent, cross(normal, tangent) * sign(f.point.tangent.w), normal) * slope);
        if (TOKSVIG) {
            // The mips' alpha holds the spread of the normals that they averaged, which adds to GGX's α².
            float spread = texel.a * material.normal_scale;
            roughness = min(sqrt(sqrt(square(square(roughness)) + square(spread))), 1.0);
        }
    }
    bool flipped = !f.front && TOPOLOGY == TOPOLOGY_TRIANGLES;
    return Surface(f.point.position, flipped ? -normal : normal, base, material.metallic * factors.b, roughness, SHADING);
}

// All that does not come straight from a light.
vec3 indirect_light(Fragment f, Surface surface) {
    float occlusion = mix(1.0, read_texture(occlusion_texture, OCCLUSION, f).r, material.occlusion_strength);
    return material.emissive * read_texture(emissive_texture, EMISSIVE, f).rgb + occlusion * sky_light(surface);
}
