// Writes a leaf's surface to the G-buffer. Its outline is only in alpha, which alpha-to-coverage turns into samples.
#version 450

layout(location = 0) in vec2 on_leaf;
layout(location = 1) flat in vec3 tint;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
#if FINAL_MASK
layout(location = 2) out uint mask;
#else
layout(location = 2) out float mask;
#endif

void main() {
    // Distances in pixels, positive inside. Alpha goes from 0 to 1 across one pixel of the edge.
    float along = on_leaf.x / 45.0, across = abs(on_leaf.y);
    float outline = 48.0 * along * (1.0 - along) - across;
    float leaflet = 0.6 - abs(mod(0.8 * on_leaf.x - 0.6 * across, 4.0) - 2.0), stem = 0.6 - across;
    albedo = vec4(tint, clamp(0.5 + min(outline, max(leaflet, stem)), 0.0, 1.0));
    normal = vec4(normalize(vec3(on_leaf - vec2(22.0, 0.0), 30.0)), 0.0);
#if FINAL_MASK
    mask = 0; // Replaced by the final mask.
#else
    mask = gl_SampleMaskIn[0] / 255.0;
#endif
}
