// A disc of twelve slices, one per instance.
#version 450

// In pixels from the disc's centre. Only the fragment shader's qualifier decides where it is interpolated.
layout(location = 0) out vec2 position;

void main() {
    float angle = radians(30 * (gl_InstanceIndex + gl_VertexIndex) + 7);
    position = gl_VertexIndex == 0 ? vec2(0.0) : round(47.0 * vec2(cos(angle), sin(angle)));
    gl_Position = vec4(2.0 * position / SIZE, 0.0, 1.0);
}
