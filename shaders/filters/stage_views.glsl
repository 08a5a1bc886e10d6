// The colours of the filter-edges and filter-weights views.
#include "color.glsl"

// Red for what lies between columns and green for what lies between rows, over a dim copy of the picture.
vec3 show_stage(vec3 encoded, vec2 strength) {
    return max(vec3(0.2 * luminance(encoded)), vec3(sqrt(strength), 0.0));
}
