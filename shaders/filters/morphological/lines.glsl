// What the second passes of MLAA and SMAA share: they follow lines of edges, and write blending weights.
//
// An edge parts a near pixel, which holds it, from a far one on its left or top. Its two weights are the share of the
// near pixel that should have the far one's colour, and the reverse.
#include "filters/pass.glsl"

// Those of the left edge, then those of the top edge.
layout(binding = 0, rgba8) uniform writeonly image2D weights;
layout(binding = 1) uniform sampler2D edges;

// The pixels that a line is followed for, each way.
const uint LONGEST_SEARCH = 64;
const ivec2 HORIZONTAL = ivec2(1, 0), VERTICAL = ivec2(0, 1);

// Whether a pixel holds an edge that runs in this direction.
bool has_edge(ivec2 pixel, ivec2 along) {
    vec2 found = fetch(edges, pixel).rg;
    return (along == VERTICAL ? found.r : found.g) > 0.5;
}

// Whether edges cross a line just before this pixel: on its near side, and on its far side.
bvec2 crossings(ivec2 pixel, ivec2 along) {
    return bvec2(has_edge(pixel, along.yx), has_edge(pixel - along.yx, along.yx));
}

// Where a line ends.
struct End {
    // The pixels between it and the one that was asked about.
    int distance;
    bvec2 crossings;
};

// Follows a line in direction -1 or 1, until it stops or, if `split`, until an edge crosses it.
End find_end(ivec2 pixel, ivec2 along, int direction, bool split) {
    End end = End(0, bvec2(false));
    for (; end.distance < int(LONGEST_SEARCH); end.distance++) {
        ivec2 next = pixel + direction * (end.distance + 1) * along;
        bvec2 crossed = crossings(direction > 0 ? next : next + along, along);
        if (!has_edge(next, along) || (split && any(crossed))) return End(end.distance, crossed);
    }
    return end;
}
