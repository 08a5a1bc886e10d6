// Supersampling inside one invocation. Textures, patterns and highlights are evaluated at four points of the pixel,
// but each light is fetched, attenuated and turned into diffuse light only once.
#include "color.glsl"

// Each tap stands for a quarter of the pixel.
const float TAP_BIAS = -1.0;

vec3 shade_taps(Fragment f, uint covered) {
    // A tap lies among the covered samples of its group, from the pixel's centre, and counts by their number.
    mat4x2 offsets;
    vec4 weights;
    for (uint tap = 0; tap < 4; tap++) {
        vec3 sum = vec3(0.0);
        for (uint member = 0; member < SAMPLES / 4; member++) {
            uvec3 entry = frame.tap_members[tap * (SAMPLES / 4) + member].xyz;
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
                vec4 tapped = shading_normal(f, offsets[tap], TAP_BIAS);
                tap_normals[tap] = tapped.xyz;
                normal += weights[tap] * tapped;
            }
        } else {
            normal = shading_normal(f, offsets * weights, 0.0);
        }
        // The mean normal stays short, since diffuse light is linear in it.
        Surface surface = surface_of(f, colors * weights, normal);
        Reflector r = reflector_of(surface);
        vec2 middle = offsets * weights;
        vec3 position = surface.position + dFdx(surface.position) * middle.x + dFdy(surface.position) * middle.y;
        float open = occlusion(f);
        vec3 shared_light = emission(f);
        Received sum = receive_lights(r, position, vec2(f.pixel) + 0.5 + middle, GLOSSY);
        vec3 diffuse = (sum.diffuse + open * sky_received(r)) * (1.0 - surface.metallic) / PI;
        shared_light += sum.specular + (GLOSSY ? vec3(0.0) : open * sky_reflected(r, r.normal, surface.roughness));
        for (int tap = 0; tap < 4; tap++) {
            colors[tap] = colors[tap] * diffuse + shared_light;
            if (GLOSSY) colors[tap] += sum.tapped[tap] + open * sky_reflected(r, tap_normals[tap], surface.roughness);
        }
    }

    // A tone-aware resolve would have limited each glint before averaging, so do that here and undo it.
    if (!GLOSSY || !TAPS_TO_DISPLAY) return colors * weights;
    for (int tap = 0; tap < 4; tap++) colors[tap] = to_display(colors[tap], TAPS_TONE_MAP);
    return from_display(colors * weights, TAPS_TONE_MAP);
}
