// A backdrop, a wheel that is a mesh of twelve triangles, and thin needles that pass through it.
#version 450

// The EQUAL test needs both pipelines to compute the same depth.
invariant gl_Position;
layout(location = 0) flat out vec3 color;

const vec2 CORNERS[6] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};

vec2 around(float radius, float degrees) {
    return SIZE / 2.0 + round(4.0 * radius * vec2(cos(radians(degrees)), sin(radians(degrees)))) / 4.0;
}

void main() {
    int triangle = gl_VertexIndex / 3, corner = gl_VertexIndex % 3;
    vec3 position; // pixels, and depth
    if (triangle < 2) {
        position = vec3(SIZE * CORNERS[gl_VertexIndex], 0.875);
        color = vec3(0.004, 0.004, 0.01);
    } else if (triangle < 14) {
        position = vec3(around(corner == 0 ? 0.0 : 22.0, 30 * (triangle + corner) + 7), 0.5);
        color = vec3(1.0, 0.55, 0.08);
    } else {
        float degrees = 10 * triangle + 2;
        position = corner == 0 ? vec3(around(47.0, degrees), 0.1) : vec3(around(15.0, degrees + 4 * corner - 6), 0.55);
        color = vec3(0.3, 0.6, 1.0);
    }
    gl_Position = vec4(2.0 * position.xy / SIZE - 1.0, position.z, 1.0);
}
