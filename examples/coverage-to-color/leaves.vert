// A wall, and in front of it a rosette of fronds. Each is one triangle.
#version 450

// In pixels: along the frond from its base, and across it from its stem.
layout(location = 0) out vec2 on_leaf;
layout(location = 1) flat out vec3 tint;

const vec2 WALL[3] = {{-1, -1}, {3, -1}, {-1, 3}};
const vec2 FROND[3] = {{-12, 0}, {46, -24}, {46, 24}};

void main() {
    if (gl_InstanceIndex == 0) {
        on_leaf = vec2(22.0, 0.0); // the middle of a stem, which is opaque and faces the viewer
        tint = vec3(2.0, 3.0, 8.0) / 255.0;
        gl_Position = vec4(WALL[gl_VertexIndex], 0.9, 1.0);
        return;
    }
    on_leaf = FROND[gl_VertexIndex];
    tint = mix(vec3(0.1, 0.7, 0.1), vec3(1.0, 0.8, 0.1), gl_InstanceIndex % 3 / 2.0);
    float angle = radians(60.0 * gl_InstanceIndex + 6.0);
    vec2 along = vec2(cos(angle), sin(angle)), across = vec2(-along.y, along.x);
    gl_Position = vec4(2.0 * (on_leaf.x * along + on_leaf.y * across) / SIZE, 0.5 + 0.01 * on_leaf.y, 1.0);
}
