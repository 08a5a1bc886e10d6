// The colour scale of the counting views.
#ifndef HEAT_GLSL
#define HEAT_GLSL

// Blue at 0, through cyan to green at 0.5, through yellow to red at 1.
vec3 heat(float t) {
    float x = 4.0 * clamp(t, 0.0, 1.0);
    return clamp(vec3(x - 2.0, 2.0 - abs(x - 2.0), 2.0 - x), 0.0, 1.0);
}

#endif
