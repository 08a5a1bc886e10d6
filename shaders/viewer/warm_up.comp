#version 460
// Arithmetic whose only purpose is to take time; see `viewer/draw/warm_up.rs`.
#include "constants.glsl"

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;
layout(binding = 0) writeonly buffer Result { uint result; };
layout(push_constant) uniform Work { uint steps; };

void main() {
    uint state = gl_GlobalInvocationID.x;
    for (uint i = 0; i < steps; i++) state = state * state + i;
    // Without a use, the compiler would remove the loop.
    if (state == steps) result = state;
}
