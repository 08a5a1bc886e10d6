// Deferred shading's first half: the surface goes to the G-buffer, and only indirect light to the colour.
#include "lighting/gbuffer.glsl"

layout(location = 1) out vec4 out_albedo;
layout(location = 2) out vec4 out_normal;

vec4 fill_gbuffer(Fragment f, Base base) {
    out_albedo = out_normal = vec4(0.0);
    // What is blended has no place in a G-buffer, so it is lit at once.
    if (SHADING == SHADING_UNLIT || ALPHA == ALPHA_BLEND) return shade(f, base);
    Surface surface = surface_of(f, base.color, shading_normal(f, vec2(0.0), 0.0));
    pack_surface(surface, out_albedo, out_normal);
    return to_output(indirect_light(f, surface), base);
}
