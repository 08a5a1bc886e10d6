// Where in the pixel a fragment is shaded, and its inputs there.
//
// Natively that is a qualifier: CENTROID or SAMPLE, or for GROUP a call of interpolateAtOffset. The fallbacks move
// the inputs themselves.
#if defined(SAMPLE)
#define VARYING sample in
#elif defined(CENTROID)
#define VARYING centroid in
#else
#define VARYING in
#endif
#define FLAT flat in
#include "surface/varyings.glsl"
#include "surface/rate.glsl"
#ifdef CORNERS
#include "surface/triangle.glsl"
#endif

struct Fragment {
    ivec2 pixel;
    // The shaded point, from the pixel's top left. For native qualifiers it is only known roughly.
    vec2 within;
    Point point;
    vec4 uv_dx;
    vec4 uv_dy;
    bool front;
};

#ifdef ENLARGED
#include "surface/vertices.glsl"
#include "lists/area.glsl"

// The rasterized rectangle has no useful inputs, so they come from the vertices.
const bool EXPLICIT_GRADIENTS = true;
Point vertices[3];

Point point_at(vec2 within) {
    vec3 weights = edge_values(floor(gl_FragCoord.xy) + within) / v_corner_scales;
    weights /= weights.x + weights.y + weights.z;
#define AT(field) (vertices[0].field * weights.x + vertices[1].field * weights.y + vertices[2].field * weights.z)
    return to_world(Point(AT(position), AT(normal), AT(tangent), AT(uv), AT(color)), v_triangle.y);
#undef AT
}
#else
// Neighbouring pixels of a block have the same inputs, so the driver's own gradients would be zero.
const bool EXPLICIT_GRADIENTS = MOVE == MOVE_TO_BLOCK;

// An input is not linear on the screen, but input/w and 1/w are: extrapolate those, then divide.
Point point_at(vec2 within) {
    vec2 step = within - 0.5 - draw.shift;
#define LINEAR(value) (value + dFdx(value) * step.x + dFdy(value) * step.y)
    // Past the horizon 1/w would change sign.
    float q = gl_FragCoord.w, w = 1.0 / max(LINEAR(q), 1e-3 * q);
#define AT(varying) (LINEAR(varying * q) * w)
    return Point(AT(v_position), AT(v_normal), AT(v_tangent), AT(v_uv), AT(v_color));
#undef AT
#undef LINEAR
}
#endif

// The point that a fallback shades, in place of the one that was rasterized.
vec2 emulated_position(ivec2 pixel) {
#ifdef ENLARGED
    if (EXACT_AREA) return covered_area.middle;
#endif
#if defined(CORNERS) || defined(MASK_IN)
    if (MOVE == MOVE_TO_CENTROID) {
#ifdef CORNERS
        uint covered = computed_coverage(pixel);
#else
        uint covered = gl_SampleMaskIn[0];
#endif
        return covered == ALL_SAMPLES ? vec2(0.5) : mean_position(pixel, covered);
    }
#endif
    uint group = uint(frame.samples[draw.layer].z);
    return group == ALL_SAMPLES ? vec2(0.5) : mean_position(pixel, group);
}

Fragment interpolate() {
    Fragment f;
    f.pixel = ivec2(gl_FragCoord.xy);
    f.within = LAYERED ? 0.5 + draw.shift : fract(gl_FragCoord.xy);
#if defined(ENLARGED)
    for (uint i = 0; i < 3; i++) vertices[i] = fetch_vertex(3 * v_triangle.z + i);
    f.front = triangle_determinant() * instances[v_triangle.y].handedness < 0.0;
#else
    f.front = gl_FrontFacing;
#ifdef GROUP
    f.within = mean_position(f.pixel, uint(gl_SampleMaskIn[0]));
    if (gl_SampleMaskIn[0] == ALL_SAMPLES) f.within = vec2(0.5);
#define AT(varying) interpolateAtOffset(varying, f.within - 0.5)
#else
#define AT(varying) varying
#endif
    f.point = Point(AT(v_position), AT(v_normal), AT(v_tangent), AT(v_uv), AT(v_color));
#undef AT
#endif

    if (MOVE == MOVE_TO_BLOCK) {
        // Blocks come in quads, as pixels do, and the top left block's neighbours give the gradients of all four.
        ivec2 block = emulated_block(f.pixel);
        f.within = vec2((f.pixel & -block) - f.pixel) + 0.5 * vec2(block);
        f.point = point_at(f.within);
        vec2 first = vec2((f.pixel & -2 * block) - f.pixel) + 0.5 * vec2(block);
        vec4 uv = point_at(first).uv;
        f.uv_dx = point_at(first + vec2(block.x, 0.0)).uv - uv;
        f.uv_dy = point_at(first + vec2(0.0, block.y)).uv - uv;
        return f;
    }
    if (MOVE != MOVE_NOWHERE) {
        f.within = emulated_position(f.pixel);
        f.point = point_at(f.within);
    }
#ifdef ENLARGED
    vec2 first = vec2(-(f.pixel & 1)) + 0.5;
    vec4 uv = point_at(first).uv;
    f.uv_dx = point_at(first + vec2(1.0, 0.0)).uv - uv;
    f.uv_dy = point_at(first + vec2(0.0, 1.0)).uv - uv;
#else
    f.uv_dx = dFdx(f.point.uv);
    f.uv_dy = dFdy(f.point.uv);
#endif
    return f;
}
