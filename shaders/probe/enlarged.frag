#version 460
// Logs every triangle that touches a pixel, or counts the fragments that would be listed there.
#include "emulate/lists/covered.glsl"
#include "probe/record.glsl"

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (PROBE == PROBE_LOG) {
        Area area = clip_pixel(pixel);
        if (area.share > 0.0) log_fragment(0, 0, 0, area.middle, 1.0, ivec2(1), area.share);
    } else if (touches_pixel(pixel)) {
        imageAtomicAdd(record, ivec3(pixel, 0), 1);
    }
}
