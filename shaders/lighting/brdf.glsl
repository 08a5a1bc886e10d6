// How surfaces answer light.
#include "frame.glsl"

const float PI = 3.14159265;
// Any smoother, and a point light's highlight is brighter than half floats can hold.
const float MIN_ROUGHNESS = 0.045;

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 base;
    float metallic;
    float roughness;
    uint shading;
};

float square(float x) {
    return x * x;
}

float fifth_power(float x) {
    return square(square(x)) * x;
}

// What every light at one point has in common.
struct Reflector {
    vec3 normal;
    vec3 view;
    vec3 diffuse;
    vec3 specular;
    float n_dot_v;
    float alpha;
    uint shading;
};

Reflector reflector_of(Surface s) {
    vec3 view = towards_eye(s.position);
    return Reflector(s.normal, view, s.base * (1.0 - s.metallic) / PI, mix(vec3(0.04), s.base, s.metallic),
                     abs(dot(s.normal, view)) + 1e-4, square(s.roughness), s.shading);
}

// The BRDF times the cosine, for light arriving from the unit direction `to_light`.
vec3 reflected(Reflector r, vec3 to_light) {
    float facing = dot(r.normal, to_light), n_dot_l = max(facing, 0.0);
    if (r.shading == SHADING_LEAF) return r.diffuse * (n_dot_l + 0.5 * max(-facing, 0.0));

    vec3 halfway = (to_light + r.view) * inversesqrt(max(dot(to_light + r.view, to_light + r.view), 1e-12));
    float n_dot_h = clamp(dot(r.normal, halfway), 0.0, 1.0);
    if (r.shading == SHADING_CLOTH) return (r.diffuse + 0.1 * square(1.0 - square(n_dot_h))) * n_dot_l;

    // GGX, with Hammon's approximation of Smith's height-correlated visibility, and Schlick's Fresnel term.
    float distribution = square(r.alpha / (1.0 + square(n_dot_h) * (square(r.alpha) - 1.0))) / PI;
    float visibility = 0.5 / mix(2.0 * n_dot_l * r.n_dot_v, n_dot_l + r.n_dot_v, r.alpha);
    float grazing = fifth_power(1.0 - clamp(dot(r.view, halfway), 0.0, 1.0));
    vec3 fresnel = mix(r.specular, vec3(1.0), grazing);
    return (r.diffuse * 0.96 * (1.0 - grazing) + fresnel * (distribution * visibility)) * n_dot_l;
}

// The sky in one direction, averaged over a lobe that is a point at `blur` 0 and the hemisphere at 1.
vec3 sky(float height, float blur) {
    float reach = mix(0.08, 1.0, blur);
    vec3 above = mix(frame.sky_horizon.rgb, frame.sky_zenith.rgb, mix(sqrt(max(height, 0.0)), 0.5 + 0.3 * height, blur));
    return mix(frame.sky_ground.rgb, above, clamp(0.5 + 0.5 * height / reach, 0.0, 1.0));
}

vec3 sky_light(Surface s) {
    Reflector r = reflector_of(s);
    vec3 light = PI * r.diffuse * sky(s.normal.y, 1.0);
    if (s.shading != SHADING_STANDARD) return light;
    vec3 fresnel = mix(r.specular, max(r.specular, 1.0 - s.roughness), fifth_power(1.0 - min(r.n_dot_v, 1.0)));
    return light + fresnel * sky(reflect(-r.view, s.normal).y, s.roughness);
}
