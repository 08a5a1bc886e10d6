#version 460
// variants: CENTROID|SAMPLE|GROUP MASK_IN|COVERAGE_TO_COLOR MASK_OUT
// variants: CENTROID|SAMPLE|GROUP POST_DEPTH! MASK_OUT
// variants: CENTROID MASK_IN OVERRIDE!
// Lights each fragment as it is drawn.
#include "native/fragment.glsl"
#include "lighting/lights.glsl"
#include "material/surface.glsl"
#define MASK_LOCATION 1
#include "native/masks.glsl"

layout(location = 0) out vec4 out_color;

void main() {
    if (is_hidden_quad()) return;
    Fragment f = interpolate();
    Base base = read_base(f, 0, SAMPLES);
    out_color = shade(f, base);
    store_mask();
    write_mask(base.mask);
}
