#version 460
// variants: CENTROID|SAMPLE|GROUP CORNERS MASK_OUT|OVERRIDE
// Decides coverage and does no lighting: for a pre-pass, and with CORNERS for triangle IDs.
#include "emulate/fragment.glsl"

layout(location = 0) out vec4 out_color;

void main() {
    if (is_hidden_quad()) return;
    Fragment f = emulated_fragment();
    Base base = emulated_base(f);
#ifdef CORNERS
    if (v_triangle.x == draw.unmasked_id) base = Base(base.color, 1.0, ALL_SAMPLES);
    out_color = vec4(encode_id(v_triangle.x), base.alpha);
#else
    out_color = vec4(0.0, 0.0, 0.0, base.alpha);
#endif
    write_mask(own_samples(base.mask, f.pixel));
}
