// One quad per instance: two panels that pass through each other, and above them wires an eighth of a pixel thick.
#version 450

layout(location = 0) flat out vec3 color;

const vec2 CORNERS[6] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};

void main() {
    vec2 at = CORNERS[gl_VertexIndex];
    vec3 position = vec3(4.0 + 88.0 * at.x, 0.0, 0.0); // pixels, and depth
    if (gl_InstanceIndex == 0) {
        position.yz = vec2(68.0 + 22.0 * at.y + at.x, 0.25);
        color = vec3(1.0, 0.6, 0.1);
    } else if (gl_InstanceIndex == 1) {
        position.yz = vec2(68.0 + 22.0 * at.y + at.x, 0.5 - 0.5 * at.y + 0.02 * at.x);
        color = vec3(0.02, 0.08, 0.4);
    } else {
        float wire = gl_InstanceIndex - 2;
        position.y = 4.0 + 4.0 * wire + (1.0 + wire) * at.x + at.y / 8.0;
        color = vec3(4.0);
    }
    gl_Position = vec4(2.0 * position.xy / SIZE - 1.0, position.z, 1.0);
}
