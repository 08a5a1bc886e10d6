#version 460
// variants: RATE_OUT|MOTION
#include "native/emit.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 uv;
layout(location = 4) in vec4 color;
#ifdef MOTION
layout(location = 5) out vec3 v_last_position;
#endif

void main() {
    emit(Point(position, normal, tangent, uv, color));
#ifdef MOTION
    v_last_position = (instances[gl_InstanceIndex].last_to_world * vec4(position, 1.0)).xyz;
#endif
}
