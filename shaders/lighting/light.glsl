// A light, as src/render/lights.rs packs it.

struct Light {
    // In w, 1 / range².
    vec4 position;
    // In w and direction's w: a spot's cone is clamp(cosine * scale + offset), which is 1 for a point.
    vec4 color;
    vec4 direction;
    // A sphere round all that it reaches, in view space.
    vec4 bounds;
};

layout(set = 0, binding = 1) readonly buffer Lights {
    Light lights[];
};

// Where a cluster's set of lights starts: one bit per light.
uint cluster_start(uvec2 tile, uint slice) {
    return ((tile.y * frame.clusters.x + tile.x) * CLUSTER_SLICES + slice) * frame.clusters.z;
}
