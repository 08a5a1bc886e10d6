// What one pipeline and one draw fix. src/render/pipelines.rs sets the constants, in this order.
#extension GL_EXT_buffer_reference : require
#include "frame.glsl"

layout(constant_id = 0) const uint JOB = JOB_SHADE;
// Raster samples per pixel, emulated ones included.
layout(constant_id = 1) const uint SAMPLES = 1;
// This pass draws one sample, shifted onto the pixel centre.
layout(constant_id = 2) const bool LAYERED = false;
layout(constant_id = 3) const bool GRID = false;
layout(constant_id = 4) const uint MOVE = MOVE_NOWHERE;
layout(constant_id = 5) const uint ALPHA = ALPHA_OPAQUE;
// Alpha-to-coverage is done here rather than by the driver.
layout(constant_id = 6) const bool ALPHA_PATTERN = false;
layout(constant_id = 7) const bool ALPHA_TO_ONE = false;
layout(constant_id = 8) const bool SHADER_MASK = false;
layout(constant_id = 9) const bool OVERRIDES = false;
layout(constant_id = 10) const uint STATIC_MASK = 0xffffffff;
layout(constant_id = 11) const uint STORED_MASK = STORE_NO_MASK;
layout(constant_id = 12) const bool PRIMITIVE_RATE = false;
layout(constant_id = 13) const bool TILE_RATE = false;
// The primitives' rate where they do not choose one: 1x1, or a supersampling rate.
layout(constant_id = 14) const uint FORCED_RATE = 0;
layout(constant_id = 15) const uint TOPOLOGY = TOPOLOGY_TRIANGLES;
layout(constant_id = 16) const uint SHADING = SHADING_UNLIT;
layout(constant_id = 17) const uint PATTERN = PATTERN_NONE;
// One bit for each texture that the material has.
layout(constant_id = 18) const uint TEXTURES = 0;
layout(constant_id = 19) const uint STENCIL = STENCIL_UNUSED;
layout(constant_id = 20) const bool CLUSTERED = false;
layout(constant_id = 21) const bool TOKSVIG = false;
layout(constant_id = 22) const bool EXACT_AREA = false;
layout(constant_id = 23) const float MIP_BIAS = 0.0;
layout(constant_id = 24) const bool TAPS = false;
// Its highlights can be smaller than a pixel.
layout(constant_id = 25) const bool GLOSSY = false;
// Take each tap to display range before averaging, through the tone curve or not.
layout(constant_id = 26) const bool TAPS_TO_DISPLAY = false;
layout(constant_id = 27) const bool TAPS_TONE_MAP = false;
// Known counts let a short loop unroll, and an empty one vanish.
layout(constant_id = 28) const uint DIRECTIONAL_LIGHTS = 0;
layout(constant_id = 29) const bool LOCAL_LIGHTS = false;
layout(constant_id = 30) const bool SKIPS_HIDDEN_QUADS = false;

const uint ALL_SAMPLES = (1u << SAMPLES) - 1u;

struct Instance {
    mat4 to_world;
    mat4 last_to_world;
    mat3 normal_to_world;
    // Triangles are numbered from 1, in the order in which they are drawn.
    uint first_id;
    // Its place in the scene.
    uint index;
    // -1 if it is mirrored, else 1.
    float handedness;
};

layout(set = 0, binding = 3) readonly buffer Instances {
    Instance instances[];
};

struct TextureUse {
    // Dotted with both UV sets, plus an offset: the choice of set and the transform in one.
    vec4 u;
    vec4 v;
    vec4 offset;
};

layout(set = 1, binding = 0) uniform Material {
    vec4 base_color;
    vec3 emissive;
    float metallic;
    vec3 pattern_color;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float cutoff;
    uint rate;
    TextureUse uses[5];
} material;

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Floats {
    float at[];
};

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Indices {
    uint at[];
};

layout(push_constant) uniform Draw {
    Floats vertices;
    Indices indices;
    // From the pixel's centre to the point that this pass samples: the part that is applied before vertices snap,
    // and the part, in sixteenths, that is applied after.
    vec2 jitter;
    vec2 shift;
    uvec2 cell;
    uint layer;
    uint viewport;
    bool culls;
    // Draw as if opaque, to learn what passes the depth test alone.
    bool unmasked;
} draw;

// What is interpolated across a triangle, in world space.
struct Point {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec4 uv;
    vec4 color;
};
