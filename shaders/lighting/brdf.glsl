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

// The normals at four points of the pixel, where highlights are to be supersampled.
mat4x3 tap_normals;

// Light that has been summed, and is yet to be multiplied by the diffuse colour.
struct Received {
    vec3 diffuse;
    vec3 specular;
    // With taps, the highlights at each of their normals instead.
    mat4x3 tapped;
};

// Adds light of a colour that arrives from the unit direction `to_light`.
void receive(inout Received sum, Reflector r, vec3 to_light, vec3 color, bool taps) {
    float facing = dot(r.normal, to_light), n_dot_l = max(facing, 0.0);
    if (r.shading == SHADING_LEAF) {
        sum.diffuse += color * (n_dot_l + 0.5 * max(-facing, 0.0));
        return;
    }
    vec3 halfway = (to_light + r.view) * inversesqrt(max(dot(to_light + r.view, to_light + r.view), 1e-12));
    float n_dot_h = clamp(dot(r.normal, halfway), 0.0, 1.0);
    if (r.shading == SHADING_CLOTH) {
        sum.diffuse += color * n_dot_l;
        sum.specular += color * (0.1 * n_dot_l * square(1.0 - square(n_dot_h)));
        return;
    }

    // GGX, with Hammon's approximation of Smith's height-correlated visibility, and Schlick's Fresnel term.
    float grazing = fifth_power(1.0 - clamp(dot(r.view, halfway), 0.0, 1.0));
    float hidden = n_dot_l * mix(2.0 * r.n_dot_v, 1.0, r.alpha) + r.alpha * r.n_dot_v;
    sum.diffuse += color * (n_dot_l * (0.96 - 0.96 * grazing));
    color *= mix(r.specular, vec3(1.0), grazing);
    float scale = n_dot_l * (0.5 / PI * square(r.alpha)), peak = 1.0 - square(r.alpha);
    if (taps) {
        // Only the distribution changes quickly with the normal, so only it is evaluated four times.
        vec4 cosines = clamp(halfway * tap_normals, 0.0, 1.0), spreads = 1.0 - peak * cosines * cosines;
        sum.tapped += outerProduct(color * (scale / hidden), 1.0 / (spreads * spreads));
    } else {
        sum.specular += color * (scale / (hidden * square(1.0 - peak * square(n_dot_h))));
    }
}

// The sky in one direction, averaged over a lobe that is a point at `blur` 0 and the hemisphere at 1.
vec3 sky(float height, float blur) {
    float reach = mix(0.08, 1.0, blur);
    vec3 above = mix(frame.sky_horizon.rgb, frame.sky_zenith.rgb, mix(sqrt(max(height, 0.0)), 0.5 + 0.3 * height, blur));
    return mix(frame.sky_ground.rgb, above, clamp(0.5 + 0.5 * height / reach, 0.0, 1.0));
}

// Per unit of diffuse colour.
vec3 sky_received(Reflector r) {
    return PI * sky(r.normal.y, 1.0);
}

vec3 sky_reflected(Reflector r, vec3 normal, float roughness) {
    if (r.shading != SHADING_STANDARD) return vec3(0.0);
    float n_dot_v = dot(normal, r.view);
    vec3 fresnel = mix(r.specular, max(r.specular, 1.0 - roughness), fifth_power(1.0 - min(abs(n_dot_v), 1.0)));
    return fresnel * sky(2.0 * n_dot_v * normal.y - r.view.y, roughness);
}
