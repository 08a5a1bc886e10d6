// A material. Pipelines are specialised, so that a plain one does not pay for what an elaborate one needs.
const uint ALPHA_OPAQUE = 0, ALPHA_TEST = 1, ALPHA_BLEND = 2, ALPHA_COVERAGE = 3, ALPHA_SHARP = 4, ALPHA_EACH_SAMPLE = 5;
const uint PATTERN_NONE = 0, PATTERN_CHECKER = 1, PATTERN_STRIPES = 2, PATTERN_RINGS = 3;
const uint TOPOLOGY_TRIANGLES = 0, TOPOLOGY_LINES = 1, TOPOLOGY_POINTS = 2;

layout(constant_id = 10) const uint ALPHA = ALPHA_OPAQUE;
layout(constant_id = 11) const uint SHADING = SHADING_UNLIT;
layout(constant_id = 12) const uint PATTERN = PATTERN_NONE;
layout(constant_id = 13) const uint TOPOLOGY = TOPOLOGY_TRIANGLES;
// One bit for each texture that it has.
layout(constant_id = 14) const uint TEXTURES = 0;
layout(constant_id = 15) const float MIP_BIAS = 0.0;
layout(constant_id = 16) const bool TOKSVIG = false;
// The samples that the shader may keep, whatever the alpha.
layout(constant_id = 17) const uint SHADER_MASK = 0xffffffff;

layout(set = 1, binding = 0) uniform Material {
    vec4 base_color;
    vec3 emissive, pattern_color;
    float metallic, roughness, normal_scale, occlusion_strength, cutoff;
    uint rate;
    // For each texture: what to dot both UV sets with for u and for v, then the offset.
    mat3x4 uv_transforms[5];
} material;
layout(set = 1, binding = 1) uniform sampler2D base_texture;
layout(set = 1, binding = 2) uniform sampler2D metallic_roughness_texture;
layout(set = 1, binding = 3) uniform sampler2D normal_texture;
layout(set = 1, binding = 4) uniform sampler2D occlusion_texture;
layout(set = 1, binding = 5) uniform sampler2D emissive_texture;
// The base texture's alpha alone, read from one mip level with no anisotropy.
layout(set = 1, binding = 6) uniform sampler2D alpha_texture;

// A vertex, or a point between vertices.
struct Point {
    vec3 position, normal;
    vec4 tangent, uv, color;
};
