#version 460
// variants: CENTROID|SAMPLE|GROUP MASK_OUT
// Decides a cut-out's coverage in a pre-pass. Opaque surfaces need no fragment shader there.
#include "native/fragment.glsl"

layout(location = 0) out vec4 out_color;

void main() {
    if (is_hidden_quad()) return;
    Base base = read_base(interpolate(), 0, SAMPLES);
    out_color = vec4(0.0, 0.0, 0.0, base.alpha);
    write_mask(base.mask);
}
