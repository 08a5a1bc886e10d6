#version 460
// variants: MASK_OUT
// Shades detailed materials at four taps, and plain ones at the mean of their covered samples. `centroid` would not
// do for that, since a driver's may be any covered point.
#include "native/fragment.glsl"
#include "native/extrapolate.glsl"
#define RECEIVE receive_at_taps
#include "lighting/lights.glsl"
#include "material/surface.glsl"
#include "material/taps.glsl"

layout(location = 0) out vec4 out_color;

void main() {
    if (is_hidden_quad()) return;
    uint covered = uint(gl_SampleMaskIn[0]);
    Fragment f = interpolate();
    if (!DETAILED) f = moved_to(f, shading_point(f.pixel, covered));
    Base base = read_base(f, 0, SAMPLES);
    out_color = DETAILED ? to_output(shade_taps(f, covered), base) : shade(f, base);
    write_mask(base.mask);
}
