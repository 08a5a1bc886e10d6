// From a material and a fragment to the surface that is lit.

// Deliberately unfiltered.
bool in_pattern(vec2 uv) {
    float stripe = PATTERN == PATTERN_CHECKER ? floor(uv.x) + floor(uv.y) : PATTERN == PATTERN_STRIPES ? floor(uv.x) : floor(dot(uv, uv));
    return PATTERN != PATTERN_NONE && fract(0.5 * stripe) != 0.0;
}

// At `offset` pixels from the shaded point, with a mip bias.
vec4 base_color(Fragment f, vec2 offset, float bias) {
    vec4 factor = material.base_color;
    if (in_pattern(f.point.uv.xy + f.uv_dx.xy * offset.x + f.uv_dy.xy * offset.y)) factor.rgb = material.pattern_color;
    // Shading outside the triangle can extrapolate a colour below zero.
    return factor * max(f.point.color, 0.0) * read_texture(base_texture, BASE, f, offset, bias);
}

vec3 unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-30));
}

// The shading normal there, and in w what the normals that it stands for add to GGX's α² by differing from it.
vec4 shading_normal(Fragment f, vec2 offset, float bias) {
    vec3 normal = f.point.normal;
    // Before normalising, since only then is it linear far outside a thin triangle.
    if (TAPS) normal += dFdx(normal) * offset.x + dFdy(normal) * offset.y;
    float spread = 0.0;
    normal = unit(normal);
    if (has_texture(NORMAL)) {
        vec4 texel = read_texture(normal_texture, NORMAL, f, offset, bias);
        vec3 slope = (2.0 * texel.xyz - 1.0) * vec3(vec2(material.normal_scale), 1.0);
        vec3 tangent = unit(f.point.tangent.xyz);
        normal = unit(mat3(tangent, cross(normal, tangent) * sign(f.point.tangent.w), normal) * slope);
        // Toksvig's measure of the normals that this mip level averaged was baked into its alpha.
        if (TOKSVIG) spread = square(texel.a * material.normal_scale);
    }
    return vec4(!f.front && TOPOLOGY == TOPOLOGY_TRIANGLES ? -normal : normal, spread);
}

Surface surface_of(Fragment f, vec3 base, vec4 normal) {
    vec4 factors = read_texture(metallic_roughness_texture, METALLIC_ROUGHNESS, f);
    float roughness = clamp(material.roughness * factors.g, MIN_ROUGHNESS, 1.0);
    if (TOKSVIG) roughness = min(sqrt(sqrt(square(square(roughness)) + normal.w)), 1.0);
    return Surface(f.point.position, normal.xyz, base, material.metallic * factors.b, roughness, SHADING);
}

float occlusion(Fragment f) {
    return mix(1.0, read_texture(occlusion_texture, OCCLUSION, f).r, material.occlusion_strength);
}

vec3 emission(Fragment f) {
    return material.emissive * read_texture(emissive_texture, EMISSIVE, f).rgb;
}

// All that does not come straight from a light.
vec3 indirect_light(Fragment f, Surface surface) {
    Reflector r = reflector_of(surface);
    return emission(f) + occlusion(f) * (r.diffuse * sky_received(r) + sky_reflected(r, r.normal, surface.roughness));
}
