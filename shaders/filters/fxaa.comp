#version 460
// variants: LINEAR
// Lottes's FXAA, the quality algorithm of version 3.11. It looks at sRGB-encoded luma, and blends in linear light.
#include "filters/stage_views.glsl"
#include "filters/target.glsl"

layout(constant_id = 0) const bool SHOW_EDGES = false;
layout(constant_id = 1) const bool SHOW_WEIGHTS = false;
layout(binding = 1) uniform sampler2D source;

// An edge needs this much contrast relative to its brightest pixel, and this much in all.
const float RELATIVE_CONTRAST = 0.125;
const float LEAST_CONTRAST = 0.0312;
// How far a lone pixel may be blended away.
const float SUBPIXEL_STRENGTH = 0.75;
// The search takes longer strides as it goes. Between two pixels, one bilinear fetch tests both.
const float SEARCH_DISTANCES[] = {1.0, 2.0, 3.0, 4.0, 5.0, 6.5, 8.5, 10.5, 12.5, 14.5, 18.5, 26.5};

// The edge that passes a pixel.
struct Edge {
    // One step along it, and the step to the pixel on its other side.
    ivec2 along, across;
    // The mean of the two sides, and that side less this one.
    float luma, rise;
};

float luma_at(ivec2 pixel) {
    return luminance(fetch(source, pixel).rgb);
}

// `around` holds the lumas of 3×3 pixels, as [x][y].
Edge find_edge(mat3 around) {
    const vec3 CURVATURE = vec3(1.0, -2.0, 1.0), SMOOTHING = vec3(1.0, 2.0, 1.0);
    bool is_horizontal = dot(abs(CURVATURE * around), SMOOTHING) >= dot(abs(around * CURVATURE), SMOOTHING);
    vec2 sides = is_horizontal ? vec2(around[1][0], around[1][2]) : vec2(around[0][1], around[2][1]);
    vec2 rises = sides - around[1][1];
    bool is_before = abs(rises.x) >= abs(rises.y);
    ivec2 along = is_horizontal ? ivec2(1, 0) : ivec2(0, 1);
    float rise = is_before ? rises.x : rises.y;
    return Edge(along, is_before ? -along.yx : along.yx, around[1][1] + 0.5 * rise, rise);
}

// Walks between the edge's two sides until their mean changes. Returns the distance and the change.
vec2 find_end(ivec2 pixel, Edge edge, float direction) {
    vec2 start = vec2(pixel) + 0.5 + 0.5 * vec2(edge.across), end;
    for (int i = 0; i < SEARCH_DISTANCES.length(); i++) {
        vec2 position = start + direction * SEARCH_DISTANCES[i] * vec2(edge.along);
        end = vec2(SEARCH_DISTANCES[i], luminance(textureLod(source, position / vec2(pass.size), 0.0).rgb) - edge.luma);
        if (abs(end.y) >= 0.25 * abs(edge.rise)) break;
    }
    return end;
}

// From a half beside a step to nothing midway between two. The step must be one where the other side takes over.
float edge_blend(ivec2 pixel, Edge edge) {
    vec2 back = find_end(pixel, edge, -1.0), forth = find_end(pixel, edge, 1.0);
    vec2 nearer = back.x < forth.x ? back : forth;
    return (nearer.y > 0.0) == (edge.rise > 0.0) ? 0.5 - nearer.x / (back.x + forth.x) : 0.0;
}

// Grows as the pixel stands out from the mean of its neighbours.
float subpixel_blend(mat3 around, float contrast) {
    const vec3 TENT = vec3(1.0, 2.0, 1.0);
    float neighbours = (dot(around * TENT, TENT) - 4.0 * around[1][1]) / 12.0;
    float prominence = smoothstep(0.0, 1.0, abs(neighbours - around[1][1]) / contrast);
    return SUBPIXEL_STRENGTH * prominence * prominence;
}

void filter_pixel(ivec2 pixel) {
    vec3 color = fetch(source, pixel).rgb;
    mat3 around;
    around[1] = vec3(luma_at(pixel - ivec2(0, 1)), luminance(color), luma_at(pixel + ivec2(0, 1)));
    vec3 row = vec3(luma_at(pixel - ivec2(1, 0)), around[1][1], luma_at(pixel + ivec2(1, 0)));
    float brightest = largest(max(row, around[1])), contrast = brightest + largest(-min(row, around[1]));
    if (contrast < max(LEAST_CONTRAST, RELATIVE_CONTRAST * brightest)) {
        store_encoded(pixel, SHOW_EDGES || SHOW_WEIGHTS ? show_stage(color, vec2(0.0)) : color);
        return;
    }
    for (int x = 0; x <= 2; x += 2) {
        around[x] = vec3(luma_at(pixel + ivec2(x - 1, -1)), row[x], luma_at(pixel + ivec2(x - 1, 1)));
    }
    Edge edge = find_edge(around);
    float blend = max(edge_blend(pixel, edge), subpixel_blend(around, contrast));
    if (SHOW_EDGES || SHOW_WEIGHTS) {
        store_encoded(pixel, show_stage(color, vec2(edge.along.yx) * (SHOW_EDGES ? 1.0 : blend)));
    } else {
        store_linear(pixel, mix(decode_srgb(color), decode_srgb(fetch(source, pixel + edge.across).rgb), blend));
    }
}
