// A material's textures.

const uint BASE = 0, METALLIC_ROUGHNESS = 1, NORMAL = 2, OCCLUSION = 3, EMISSIVE = 4;

layout(set = 1, binding = 1) uniform sampler2D base_texture;
layout(set = 1, binding = 2) uniform sampler2D metallic_roughness_texture;
layout(set = 1, binding = 3) uniform sampler2D normal_texture;
layout(set = 1, binding = 4) uniform sampler2D occlusion_texture;
layout(set = 1, binding = 5) uniform sampler2D emissive_texture;
// The base texture's alpha alone, read from one mip level with no anisotropy.
layout(set = 1, binding = 6) uniform sampler2D alpha_texture;

bool has_texture(uint slot) {
    return (TEXTURES >> slot & 1u) != 0;
}

// The texture at `offset` pixels from the shaded point, or white if the material has none.
vec4 read_texture(sampler2D image, uint slot, Fragment f, vec2 offset, float bias) {
    if (!has_texture(slot)) return vec4(1.0);
    mat2x4 transform = mat2x4(material.uses[slot].u, material.uses[slot].v);
    vec2 uv = (f.point.uv + f.uv_dx * offset.x + f.uv_dy * offset.y) * transform + material.uses[slot].offset.xy;
    bias += MIP_BIAS;
    if (EXPLICIT_GRADIENTS) return textureGrad(image, uv, f.uv_dx * transform * exp2(bias), f.uv_dy * transform * exp2(bias));
    return texture(image, uv, bias);
}

vec4 read_texture(sampler2D image, uint slot, Fragment f) {
    return read_texture(image, slot, f, vec2(0.0), 0.0);
}
