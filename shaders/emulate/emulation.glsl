// What the emulations know beyond the native pass. src/render/emulate fills it in.
#extension GL_EXT_buffer_reference : require

// Where the shader itself moves its inputs to.
const uint MOVE_NOWHERE = 0, MOVE_TO_GROUP = 1, MOVE_TO_CENTROID = 2, MOVE_TO_BLOCK = 3;
const uint STENCIL_UNUSED = 0, STENCIL_TOGGLE = 1, STENCIL_COVER = 2;
// Rate codes run from 0 (1x1) to 10 (4x4). The table has room for two viewports, by two sources' codes.
const uint RATE_CODES = 11, RATE_TABLE = 256;

// This pass draws one sample, shifted onto the pixel's centre.
layout(constant_id = 40) const bool SHIFTED = false;
layout(constant_id = 41) const uint MOVEMENT = MOVE_NOWHERE;
// Alpha-to-coverage is done here rather than by the driver.
layout(constant_id = 42) const bool ALPHA_PATTERN = false;
layout(constant_id = 43) const bool ALPHA_TO_ONE = false;
layout(constant_id = 44) const uint STATIC_MASK = 0xffffffff;
// The stored mask is gathered from the pre-pass's triangle IDs.
layout(constant_id = 45) const bool MASK_FROM_IDS = false;
layout(constant_id = 46) const bool TILE_RATE = false;
// These three are for listed fragments.
layout(constant_id = 47) const bool OVERRIDES = false;
layout(constant_id = 48) const uint STENCIL = STENCIL_UNUSED;
layout(constant_id = 49) const bool EXACT_AREA = false;

layout(set = 2, binding = 0) uniform Emulation {
    uvec2 rate_tile;
    // The rasterizer snaps corners to this many steps per pixel.
    float subpixels;
    // In x, the samples that are shaded together with each sample.
    uvec4 shaded_with[MAX_SAMPLES];
    // The combined rate code at [viewport][primitive's code][tile's code], four to an element.
    uvec4 rates[RATE_TABLE / 4];
} emulation;
layout(set = 2, binding = 1) readonly buffer AlphaPattern { uint alpha_pattern[]; };
layout(set = 2, binding = 2) uniform sampler2DMS multisampled_ids;
layout(set = 2, binding = 3) uniform sampler2DArray layered_ids;
layout(set = 2, binding = 4) uniform usampler2D rate_tiles;

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Floats { float at[]; };
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Indices { uint at[]; };

layout(push_constant) uniform Draw {
    Floats vertices;
    Indices indices;
    // From the pixel's centre to the sample that this pass draws, in this cell of the grid.
    vec2 shift;
    uvec2 cell;
    uint layer, viewport;
    bool culls;
    // The triangle, if any, that is drawn as if opaque, to learn what passes the depth test alone.
    uint unmasked_id;
} draw;

// What an emulation's vertex shader adds for its fragments. The includer defines FLAT.
layout(location = 5) FLAT uint v_rate;
#ifdef CORNERS
// The triangle's number in the frame, its instance's slot, and its place in the mesh.
layout(location = 6) FLAT uvec3 v_triangle;
// Its corners in homogeneous pixel coordinates, each divided by a scale that makes w 1 unless it is behind the camera.
layout(location = 7) FLAT vec3 v_corner_scales;
layout(location = 8) FLAT vec4 v_corners[3];
#endif

// A vertex of the mesh, in its own space; see scene::Vertex.
Point fetch_vertex(uint corner) {
    uint i = 18 * draw.indices.at[corner];
#define F(offset) draw.vertices.at[i + offset]
    return Point(vec3(F(0), F(1), F(2)), vec3(F(3), F(4), F(5)), vec4(F(6), F(7), F(8), F(9)),
                 vec4(F(10), F(11), F(12), F(13)), vec4(F(14), F(15), F(16), F(17)));
}

vec2 snap(vec2 corner) {
    return EXACT_AREA ? corner : round(corner * emulation.subpixels) / emulation.subpixels;
}
