#version 460
// The velocity view: grey at rest, redder to the right and greener downwards.
#include "filters/target.glsl"

layout(binding = 1) uniform sampler2D motion;

// In output pixels per frame, the speed that is drawn at half strength.
const float HALF_SPEED = 1.0;

void filter_pixel(ivec2 pixel) {
    vec2 velocity = texelFetch(motion, render_pixel(pixel), 0).xy * pass.zoom;
    store_encoded(pixel, vec3(0.5 + 0.5 * velocity / (length(velocity) + HALF_SPEED), 0.5));
}
