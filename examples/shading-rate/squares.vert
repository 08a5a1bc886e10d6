// Three rows of three tilted squares, one per instance.
#version 450
#ifdef COARSE
#extension GL_EXT_fragment_shading_rate : require
#endif

// In pixels from the square's centre.
layout(location = 0) out vec2 position;

// Triangles never share an invocation, so a block that an edge crosses is shaded for each. Small triangles save little.
const vec2 CORNERS[6] = {{-15, -11}, {11, -15}, {-11, 15}, {-11, 15}, {11, -15}, {15, 11}};

void main() {
    position = CORNERS[gl_VertexIndex];
    vec2 center = 32.0 * vec2(gl_InstanceIndex % 3 - 1, gl_InstanceIndex / 3 - 1);
    gl_Position = vec4(2.0 * (center + position) / SIZE, 0.0, 1.0);
#ifdef COARSE
    // The provoking vertex, by default the first, sets its triangle's rate. 0 is 1×1.
    gl_PrimitiveShadingRateEXT = gl_InstanceIndex % 2 == 0 ? COARSE : 0;
#endif
}
