// Shaders need no change, but two things no longer work with custom locations: gl_SamplePosition is undefined, and
// interpolateAtSample is forbidden. Index your own copy of the pattern with gl_SampleID, and use interpolateAtOffset.
#version 450

layout(location = 0) flat in vec3 color;
layout(location = 0) out vec4 result;

void main() {
    result = vec4(color, 1.0);
}
