// The shader knows nothing of mixed samples. Modulation comes after it and the depth test, just before blending.
#version 450

layout(location = 0) flat in vec3 color;
layout(location = 0) out vec4 result;

void main() {
    result = vec4(color, 1.0);
}
