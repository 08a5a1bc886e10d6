#version 460
// variants: CENTROID|SAMPLE|GROUP MASK_IN|COVERAGE_TO_COLOR MASK_OUT
// variants: CENTROID|SAMPLE|GROUP POST_DEPTH! MASK_OUT
// Stores each fragment's surface, for lighting/deferred.frag to light.
#include "native/fragment.glsl"
#include "lighting/lights.glsl"
#include "material/surface.glsl"
#include "material/gbuffer.glsl"
#define MASK_LOCATION 3
#include "native/masks.glsl"

layout(location = 0) out vec4 out_color;

void main() {
    if (is_hidden_quad()) return;
    Fragment f = interpolate();
    Base base = read_base(f, 0, SAMPLES);
    out_color = fill_gbuffer(f, base);
    store_mask();
    write_mask(base.mask);
}
