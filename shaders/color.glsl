// Colour spaces and tone mapping.
#ifndef COLOR_GLSL
#define COLOR_GLSL

float luminance(vec3 linear) {
    return dot(linear, vec3(0.2126, 0.7152, 0.0722));
}

vec3 encode_srgb(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, greaterThan(linear, vec3(0.0031308)));
}

vec3 decode_srgb(vec3 encoded) {
    return mix(encoded / 12.92, pow((encoded + 0.055) / 1.055, vec3(2.4)), greaterThan(encoded, vec3(0.04045)));
}

// Scene light to what the display shows, still linear. The curve is Narkowicz's fit to ACES.
vec3 to_display(vec3 light, bool tone_map) {
    if (tone_map) {
        vec3 x = 0.6 * light;
        light = x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
    }
    return clamp(light, 0.0, 1.0);
}

// The least scene light that gives a displayed colour.
vec3 from_display(vec3 shown, bool tone_map) {
    if (!tone_map) return shown;
    vec3 a = 2.51 - 2.43 * shown, b = 0.03 - 0.59 * shown;
    return (sqrt(b * b + 0.56 * a * shown) - b) / (1.2 * a);
}

#endif
