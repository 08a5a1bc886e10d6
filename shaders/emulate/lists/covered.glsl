// What an enlarged triangle's fragment covers of its pixel: which samples, and exactly what part.
#include "scene.glsl"
#include "pattern.glsl"
#include "material/material.glsl"
#define CORNERS
#define FLAT flat in
#include "emulate/emulation.glsl"
#include "emulate/triangle.glsl"

struct Area {
    float share;
    // From the pixel's top left.
    vec2 middle;
};

// Clips the pixel's square by the three edges and the near and far planes (Sutherland and Hodgman).
Area clip_pixel(ivec2 pixel) {
    float side = sign(triangle_determinant());
    vec3 values = edge_values(triangle_edges(), vec2(pixel) + 0.5) * side, plane = depth_plane();
    mat2x3 slopes = edge_slopes(triangle_edges()) * side;
    // Each is a value at the pixel's centre and its two slopes; the inside is positive.
    vec3 lines[5] = {
        vec3(values.x, slopes[0].x, slopes[1].x), vec3(values.y, slopes[0].y, slopes[1].y),
        vec3(values.z, slopes[0].z, slopes[1].z), plane, vec3(1.0, 0.0, 0.0) - plane,
    };
    vec2 polygon[9], clipped[9];
    polygon[0] = vec2(-0.5, -0.5), polygon[1] = vec2(0.5, -0.5), polygon[2] = vec2(0.5, 0.5), polygon[3] = vec2(-0.5, 0.5);
    uint count = side == 0.0 ? 0 : 4;
    for (uint l = 0; l < 5; l++) {
        float reach = 0.5 * (abs(lines[l].y) + abs(lines[l].z));
        if (lines[l].x < -reach) count = 0;
        if (lines[l].x >= reach) continue;
        uint kept = 0;
        for (uint i = 0; i < count; i++) {
            vec2 a = polygon[i], b = polygon[i + 1 == count ? 0 : i + 1];
            float at_a = dot(lines[l], vec3(1.0, a)), at_b = dot(lines[l], vec3(1.0, b));
            if (at_a >= 0.0 && kept < 9) clipped[kept++] = a;
            if ((at_a >= 0.0) != (at_b >= 0.0) && kept < 9) clipped[kept++] = mix(a, b, at_a / (at_a - at_b));
        }
        polygon = clipped;
        count = kept;
    }

    Area area = Area(0.0, vec2(0.0));
    for (uint i = 2; i < count; i++) {
        vec2 a = polygon[i - 1] - polygon[0], b = polygon[i] - polygon[0];
        float share = 0.5 * abs(a.x * b.y - a.y * b.x);
        area = Area(area.share + share, area.middle + share * (polygon[0] + (a + b) / 3.0));
    }
    return Area(area.share, 0.5 + area.middle / max(area.share, 1e-20));
}

uint covered_samples;
Area covered_area;

// Fills those in. Call it first: most of a rectangle's pixels are outside its triangle.
bool touches_pixel(ivec2 pixel) {
    covered_samples = computed_coverage(pixel);
    if (EXACT_AREA) covered_area = clip_pixel(pixel);
    return EXACT_AREA ? covered_area.share > 0.0 : (covered_samples & STATIC_MASK) != 0;
}
