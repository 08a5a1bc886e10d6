// Reading a material's textures.
const uint BASE_MAP = 0, METALLIC_ROUGHNESS_MAP = 1, NORMAL_MAP = 2, OCCLUSION_MAP = 3, EMISSIVE_MAP = 4;

struct Fragment {
    ivec2 pixel;
    // The shaded point, from the pixel's top left. Under `centroid` it is only known roughly.
    vec2 within;
    Point point;
    vec4 uv_dx, uv_dy;
    // Whether it faces the eye, and whether those gradients are other than its neighbours would give.
    bool front, own_gradients;
};

bool has_texture(uint map) {
    return (TEXTURES >> map & 1u) != 0;
}

// The texture at `offset` pixels from the shaded point, or white if the material has none.
vec4 read_texture(sampler2D image, uint map, Fragment f, vec2 offset, float bias) {
    if (!has_texture(map)) return vec4(1.0);
    mat2x4 transform = mat2x4(material.uv_transforms[map]);
    vec2 uv = (f.point.uv + f.uv_dx * offset.x + f.uv_dy * offset.y) * transform + material.uv_transforms[map][2].xy;
    bias += MIP_BIAS;
    if (!f.own_gradients) return texture(image, uv, bias);
    return textureGrad(image, uv, f.uv_dx * transform * exp2(bias), f.uv_dy * transform * exp2(bias));
}

vec4 base_color(Fragment f, vec2 offset, float bias) {
    // Patterns are deliberately unfiltered.
    vec2 uv = f.point.uv.xy + f.uv_dx.xy * offset.x + f.uv_dy.xy * offset.y, cell = floor(uv);
    float stripe = PATTERN == PATTERN_CHECKER ? cell.x + cell.y : PATTERN == PATTERN_STRIPES ? cell.x : floor(dot(uv, uv));
    vec4 factor = material.base_color;
    if (PATTERN != PATTERN_NONE && fract(0.5 * stripe) != 0.0) factor.rgb = material.pattern_color;
    // Shading outside the triangle can extrapolate a colour below zero.
    return factor * max(f.point.color, 0.0) * read_texture(base_texture, BASE_MAP, f, offset, bias);
}
