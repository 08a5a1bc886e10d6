// How surfaces answer light.
const float PI = 3.14159265;

struct Surface {
    vec3 position, normal, base;
    float metallic, roughness;
    uint shading;
};

// What every light at one point has in common.
struct Reflector {
    vec3 normal, view, diffuse, specular;
    float n_dot_v, alpha;
    uint shading;
};

// Light that has been summed. The diffuse part is yet to be multiplied by the diffuse colour.
struct Received { vec3 diffuse, specular; };

float square(float x) { return x * x; }
float schlick(float cosine) { return square(square(1.0 - cosine)) * (1.0 - cosine); }

Reflector reflector_of(Surface s) {
    vec3 view = normalize(frame.eye.xyz - s.position * frame.eye.w);
    return Reflector(s.normal, view, s.base * (1.0 - s.metallic) / PI, mix(vec3(0.04), s.base, s.metallic),
                     abs(dot(s.normal, view)) + 1e-4, square(s.roughness), s.shading);
}

vec3 halfway_to(Reflector r, vec3 to_light) {
    return (to_light + r.view) * inversesqrt(max(dot(to_light + r.view, to_light + r.view), 1e-12));
}

float diffused(Reflector r, vec3 halfway, float n_dot_l) {
    return n_dot_l * (0.96 - 0.96 * schlick(clamp(dot(r.view, halfway), 0.0, 1.0)));
}

// GGX, whose distribution is α² / (π spread²), with Hammon's approximation of Smith's height-correlated visibility.
vec3 highlight(Reflector r, vec3 halfway, float n_dot_l, float spread) {
    vec3 fresnel = mix(r.specular, vec3(1.0), schlick(clamp(dot(r.view, halfway), 0.0, 1.0)));
    float hidden = n_dot_l * mix(2.0 * r.n_dot_v, 1.0, r.alpha) + r.alpha * r.n_dot_v;
    return fresnel * (n_dot_l * (0.5 / PI * square(r.alpha)) / (hidden * square(spread)));
}

// Adds light of a colour that arrives from the unit direction `to_light`.
void receive(inout Received sum, Reflector r, vec3 to_light, vec3 color) {
    vec3 halfway = halfway_to(r, to_light);
    float facing = dot(r.normal, to_light), n_dot_l = max(facing, 0.0), n_dot_h = clamp(dot(r.normal, halfway), 0.0, 1.0);
    if (r.shading == SHADING_LEAF) {
        sum.diffuse += color * (n_dot_l + 0.5 * max(-facing, 0.0));
    } else if (r.shading == SHADING_CLOTH) {
        sum.diffuse += color * n_dot_l;
        sum.specular += color * (0.1 * n_dot_l * square(1.0 - square(n_dot_h)));
    } else {
        sum.diffuse += color * diffused(r, halfway, n_dot_l);
        sum.specular += color * highlight(r, halfway, n_dot_l, 1.0 - (1.0 - square(r.alpha)) * square(n_dot_h));
    }
}

// The sky in one direction, averaged over a lobe that is a point at `blur` 0 and the hemisphere at 1.
vec3 sky(float height, float blur) {
    vec3 above = mix(frame.sky_horizon.rgb, frame.sky_zenith.rgb, mix(sqrt(max(height, 0.0)), 0.5 + 0.3 * height, blur));
    return mix(frame.sky_ground.rgb, above, clamp(0.5 + 0.5 * height / mix(0.08, 1.0, blur), 0.0, 1.0));
}

// Per unit of diffuse colour.
vec3 sky_received(Reflector r) {
    return PI * sky(r.normal.y, 1.0);
}

vec3 sky_reflected(Reflector r, vec3 normal, float roughness) {
    if (r.shading != SHADING_STANDARD) return vec3(0.0);
    float n_dot_v = dot(normal, r.view);
    vec3 fresnel = mix(r.specular, max(r.specular, 1.0 - roughness), schlick(min(abs(n_dot_v), 1.0)));
    return fresnel * sky(2.0 * n_dot_v * normal.y - r.view.y, roughness);
}
