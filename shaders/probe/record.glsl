// Where probes leave their results: a number per pixel, or a log of invocations.
#include "probe/constants.glsl"

layout(constant_id = 60) const uint PROBE = PROBE_INVOCATIONS;
layout(set = 3, binding = 0, r32ui) uniform uimage2DArray record;

#ifdef CORNERS
// See render::LoggedFragment.
struct Entry {
    uvec2 pixel;
    uint id, instance, triangle, covered, written, shaded_with;
    vec4 corners[3];
    vec2 shaded_at;
    float depth, alpha;
    uvec2 block;
    float area;
};

layout(set = 3, binding = 1) buffer Log {
    uint logged;
    Entry entries[];
};

void log_fragment(uint covered, uint written, uint shaded_with, vec2 shaded_at, float alpha, ivec2 block, float area) {
    uint index = atomicAdd(logged, 1);
    if (index >= MAX_LOGGED_FRAGMENTS) return;
    entries[index] = Entry(uvec2(gl_FragCoord.xy), v_triangle.x, instances[v_triangle.y].index, v_triangle.z, covered, written,
                           shaded_with, v_corners, shaded_at, depth_plane().x, alpha, uvec2(block), area);
}
#endif
