// The start of every fragment shader that draws the scene.
#ifdef POST_DEPTH
#extension GL_ARB_post_depth_coverage : require
#endif
#ifdef OVERRIDE
#extension GL_NV_sample_mask_override_coverage : require
#endif
#include "surface/draw.glsl"
#include "pattern.glsl"
#include "surface/quad.glsl"
#include "surface/interpolate.glsl"
#include "surface/textures.glsl"
#include "surface/alpha.glsl"
#include "surface/masks.glsl"

#if defined(ENLARGED) || defined(PROBE)
// A number per pixel: what a probe measures, or the head of a list.
layout(set = 0, binding = 8, r32ui) uniform uimage2DArray record;
#endif

void run_fragment();

// A GPU never starts a quad whose pixels have all failed the depth test. Lavapipe does when multisampling, but it
// skips a branch that nobody takes.
void main() {
    if (SKIPS_HIDDEN_QUADS) {
        if (!any_in_quad(!gl_HelperInvocation)) return;
    }
    run_fragment();
}
