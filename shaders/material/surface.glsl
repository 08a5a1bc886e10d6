// From a material and a fragment to the surface that is lit, and to its colour.

vec3 unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-30));
}

// The shading normal, and in w what the normals that it stands for add to GGX's α² by differing from it.
vec4 shading_normal(Fragment f, vec2 offset, float bias) {
    vec3 normal = unit(f.point.normal);
    float spread = 0.0;
    if (has_texture(NORMAL_MAP)) {
        vec4 texel = read_texture(normal_texture, NORMAL_MAP, f, offset, bias);
        vec3 slope = (2.0 * texel.xyz - 1.0) * vec3(vec2(material.normal_scale), 1.0), tangent = unit(f.point.tangent.xyz);
        normal = unit(mat3(tangent, cross(normal, tangent) * sign(f.point.tangent.w), normal) * slope);
        // Toksvig's measure of the normals that this mip level averaged was baked into its alpha.
        spread = square(texel.a * material.normal_scale);
    }
    return vec4(!f.front && TOPOLOGY == TOPOLOGY_TRIANGLES ? -normal : normal, spread);
}

Surface surface_of(Fragment f, vec3 base, vec4 normal) {
    vec4 factors = read_texture(metallic_roughness_texture, METALLIC_ROUGHNESS_MAP, f, vec2(0.0), 0.0);
    // Any smoother, and a point light's highlight is brighter than half floats can hold.
    float roughness = clamp(material.roughness * factors.g, 0.045, 1.0);
    if (TOKSVIG) roughness = min(sqrt(sqrt(square(square(roughness)) + normal.w)), 1.0);
    return Surface(f.point.position, normal.xyz, base, material.metallic * factors.b, roughness, SHADING);
}

float occlusion(Fragment f) {
    return mix(1.0, read_texture(occlusion_texture, OCCLUSION_MAP, f, vec2(0.0), 0.0).r, material.occlusion_strength);
}

vec3 emission(Fragment f) {
    return frame.emission_scale * material.emissive * read_texture(emissive_texture, EMISSIVE_MAP, f, vec2(0.0), 0.0).rgb;
}

vec3 indirect_light(Fragment f, Surface surface) {
    Reflector r = reflector_of(surface);
    return emission(f) + occlusion(f) * (r.diffuse * sky_received(r) + sky_reflected(r, r.normal, surface.roughness));
}

// Half floats end at 65504, and an infinity would spread through every filter.
vec4 to_output(vec3 light, Base base) {
    return vec4(min(light, 60000.0) * (ALPHA == ALPHA_BLEND ? base.alpha : 1.0), base.alpha);
}

vec4 shade(Fragment f, Base base) {
    bool shows = base.mask != 0 && base.alpha > 0.0;
    // A fragment that does not show must still read further textures, for its neighbours' derivatives.
    if (SHADING == SHADING_UNLIT || !(shows || TEXTURES > 1)) return to_output(base.color, base);
    Surface surface = surface_of(f, base.color, shading_normal(f, vec2(0.0), 0.0));
    vec3 light = indirect_light(f, surface);
    if (shows) light += direct_light(surface, vec2(f.pixel) + f.within);
    return to_output(light, base);
}
