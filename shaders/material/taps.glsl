// Supersampling inside one invocation. Textures, patterns and highlights are evaluated at four points of the pixel,
// but each light is fetched, attenuated and turned into diffuse light only once.
// The includer defines RECEIVE as receive_at_taps before it includes lighting/lights.glsl.
#include "color.glsl"

// Whether the material has detail for taps to find, and whether its highlights can be smaller than a pixel.
layout(constant_id = 30) const bool DETAILED = false;
layout(constant_id = 31) const bool GLOSSY = false;
// Take each tap to display range before averaging, through the tone curve or not.
layout(constant_id = 32) const bool TO_DISPLAY = false;
layout(constant_id = 33) const bool TONE_MAP = false;

// Each tap stands for a quarter of the pixel.
const float TAP_BIAS = -1.0;

mat4x3 tap_normals, tap_highlights = mat4x3(0.0);

// Only GGX's distribution changes quickly with the normal, so only it is evaluated four times.
void receive_at_taps(inout Received sum, Reflector r, vec3 to_light, vec3 color) {
    if (!GLOSSY) {
        receive(sum, r, to_light, color);
        return;
    }
    vec3 halfway = halfway_to(r, to_light);
    float n_dot_l = max(dot(r.normal, to_light), 0.0);
    vec4 cosines = clamp(halfway * tap_normals, 0.0, 1.0), spreads = 1.0 - (1.0 - square(r.alpha)) * cosines * cosines;
    sum.diffuse += color * diffused(r, halfway, n_dot_l);
    tap_highlights += outerProduct(color * highlight(r, halfway, n_dot_l, 1.0), 1.0 / (spreads * spreads));
}

vec4 normal_at(Fragment f, vec2 offset, float bias) {
    // Before normalising, since only then is it linear far outside a thin triangle.
    f.point.normal += dFdx(f.point.normal) * offset.x + dFdy(f.point.normal) * offset.y;
    return shading_normal(f, offset, bias);
}

vec3 shade_taps(Fragment f, uint covered) {
    // A tap lies among the covered samples of its group, from the pixel's centre, and counts by their number.
    mat4x2 offsets;
    vec4 weights;
    for (uint tap = 0; tap < 4; tap++) {
        vec3 sum = vec3(0.0);
        for (uint member = 0; member < SAMPLES / 4; member++) {
            uvec3 entry = frame.samples_by_quarter[tap * (SAMPLES / 4) + member].xyz;
            sum += vec3(uintBitsToFloat(entry.xy), 1.0) * ((covered & entry.z) != 0 ? 1.0 : 1e-12);
        }
        offsets[tap] = sum.xy / sum.z;
        weights[tap] = sum.z;
    }
    weights /= dot(weights, vec4(1.0));

    mat4x3 colors;
    for (int tap = 0; tap < 4; tap++) colors[tap] = base_color(f, offsets[tap], TAP_BIAS).rgb;

    if (SHADING != SHADING_UNLIT) {
        vec4 normal = vec4(0.0);
        if (GLOSSY) {
            for (int tap = 0; tap < 4; tap++) {
                vec4 tapped = normal_at(f, offsets[tap], TAP_BIAS);
                tap_normals[tap] = tapped.xyz;
                normal += weights[tap] * tapped;
            }
        } else {
            normal = normal_at(f, offsets * weights, 0.0);
        }
        // The mean normal stays short, since diffuse light is linear in it.
        Surface surface = surface_of(f, colors * weights, normal);
        Reflector r = reflector_of(surface);
        vec2 middle = offsets * weights;
        vec3 position = surface.position + dFdx(surface.position) * middle.x + dFdy(surface.position) * middle.y;
        float open = occlusion(f);
        vec3 shared_light = emission(f);
        Received sum = receive_lights(r, position, vec2(f.pixel) + 0.5 + middle);
        vec3 diffuse = (sum.diffuse + open * sky_received(r)) * (1.0 - surface.metallic) / PI;
        shared_light += sum.specular + (GLOSSY ? vec3(0.0) : open * sky_reflected(r, r.normal, surface.roughness));
        for (int tap = 0; tap < 4; tap++) {
            colors[tap] = colors[tap] * diffuse + shared_light;
            if (GLOSSY) colors[tap] += tap_highlights[tap] + open * sky_reflected(r, tap_normals[tap], surface.roughness);
        }
    }

    // A tone-aware resolve would have limited each glint before averaging, so do that here and undo it.
    if (!GLOSSY || !TO_DISPLAY) return colors * weights;
    for (int tap = 0; tap < 4; tap++) colors[tap] = to_display(colors[tap], TONE_MAP);
    return from_display(colors * weights, TONE_MAP);
}
