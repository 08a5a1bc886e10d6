// One triangle per instance: spokes that taper outwards, and behind them three panes of glass in no order of depth.
#version 450

layout(location = 0) flat out vec4 color;

const vec2 PANES[3][3] = {{{2, 3}, {93, 8}, {6, 80}}, {{20, 2}, {94, 4}, {90, 92}}, {{50, 30}, {93, 94}, {2, 90}}};
const float DEPTHS[3] = {0.5, 0.75, 0.25};
const vec3 TINTS[3] = {{0.3, 0.01, 0.01}, {0.01, 0.16, 0.02}, {0.01, 0.04, 0.4}};

void main() {
    vec3 position; // pixels, and depth
    if (gl_InstanceIndex < SPOKES) {
        float angle = radians(360.0 * gl_InstanceIndex / SPOKES + 4.0);
        vec2 along = vec2(cos(angle), sin(angle)), across = vec2(-along.y, along.x);
        vec2 offset = gl_VertexIndex == 0 ? 46.0 * along : 8.0 * along + (gl_VertexIndex == 1 ? 0.9 : -0.9) * across;
        position = vec3(SIZE / 2.0 + round(4.0 * offset) / 4.0, 0.125);
        color = vec4(1.0);
    } else {
        int pane = gl_InstanceIndex - SPOKES;
        position = vec3(PANES[pane][gl_VertexIndex], DEPTHS[pane]);
        color = vec4(TINTS[pane], 0.875);
    }
    gl_Position = vec4(2.0 * position.xy / SIZE - 1.0, position.z, 1.0);
}
