// Sharp interpolation between texels.
#include "filters/pass.glsl"

// Catmull-Rom at a position in pixels. It is held to the range of the four nearest texels, so it cannot ring.
vec4 bicubic(sampler2D image, ivec2 size, vec2 position) {
    vec2 corner = floor(position - 0.5), t = position - 0.5 - corner, s = 1.0 - t;
    vec2 before = -0.5 * t * s * s, after = -0.5 * s * t * t, eased = t * t * (3.0 - 2.0 * t);
    vec2 weights[4] = {before, 1.0 - eased - after, eased - before, after};
    vec4 sum = vec4(0.0), low = vec4(65504.0), high = vec4(0.0);
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) {
            vec4 texel = texelFetch(image, clamp_inside(ivec2(corner) + ivec2(x, y) - 1, size), 0);
            sum += weights[x].x * weights[y].y * texel;
            if (x % 3 != 0 && y % 3 != 0) {
                low = min(low, texel);
                high = max(high, texel);
            }
        }
    }
    return clamp(sum, low, high);
}
