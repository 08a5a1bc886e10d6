// A surface in eight bytes: base colour and metalness, then an octahedral normal, roughness and the BRDF.

vec2 fold(vec2 v) {
    return (1.0 - abs(v.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(v, vec2(0.0)));
}

// The pole is y, and the code has an exact middle, so that level floors and upright walls lose nothing.
void pack_surface(Surface s, out vec4 albedo, out vec4 normal) {
    vec3 n = s.normal / max(abs(s.normal.x) + abs(s.normal.y) + abs(s.normal.z), 1e-20);
    albedo = vec4(s.base, s.metallic);
    normal = vec4(((n.y >= 0.0 ? n.xz : fold(n.xz)) + 1.0) * (511.0 / 1023.0), s.roughness, float(s.shading) / 3.0);
}

Surface unpack_surface(vec3 position, vec4 albedo, vec4 normal) {
    vec2 code = normal.xy * (1023.0 / 511.0) - 1.0;
    float y = 1.0 - abs(code.x) - abs(code.y);
    vec2 xz = y >= 0.0 ? code : fold(code);
    return Surface(position, normalize(vec3(xz.x, y, xz.y)), albedo.rgb, albedo.a, normal.z, uint(round(3.0 * normal.w)));
}
