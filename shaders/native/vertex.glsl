// Placing vertices, and choosing their triangles' shading rate.

// A rate's code, or this for a choice left to the material, and by the material to distance.
const uint RATE_UNDECIDED = 255;
layout(constant_id = 3) const uint PRIMITIVE_RATE = 0;

Point to_world(Point vertex, uint instance) {
    mat4 transform = instances[instance].to_world;
    vertex.position = (transform * vec4(vertex.position, 1.0)).xyz;
    vertex.normal = instances[instance].normal_to_world * vertex.normal;
    vertex.tangent = vec4(mat3(transform) * vertex.tangent.xyz, vertex.tangent.w * instances[instance].handedness);
    return vertex;
}

vec4 project(vec3 position, uint instance) {
    return frame.world_to_viewport * (instances[instance].to_world * vec4(position, 1.0));
}

// Lines and points are drawn as quads, so that they are the same rectangles on every driver. The tangent of a line's
// vertex holds the other end and a side; that of a point's holds a corner.
vec4 clip_position(Point vertex, uint instance) {
    vec4 clip = project(vertex.position, instance);
    if (TOPOLOGY == TOPOLOGY_TRIANGLES) return clip;
    vec2 offset = vertex.tangent.xy;
    if (TOPOLOGY == TOPOLOGY_LINES) {
        vec4 other = project(vertex.tangent.xyz, instance);
        // Without a division, so that it holds when an end is behind the camera.
        vec2 along = (other.xy * clip.w - clip.xy * other.w) * frame.viewport_half_size;
        offset = vertex.tangent.w * vec2(-along.y, along.x) / max(length(along), 1e-30);
    }
    return clip + vec4(0.5 * offset * frame.line_width / frame.viewport_half_size * clip.w, 0.0, 0.0);
}

// Only the provoking vertex's counts. The codes 0, 5 and 10 are 1x1, 2x2 and 4x4.
uint primitive_rate(vec3 position) {
    if (PRIMITIVE_RATE != RATE_UNDECIDED) return PRIMITIVE_RATE;
    float depth = dot(frame.depth_plane, vec4(position, 1.0));
    return material.rate != RATE_UNDECIDED ? material.rate : depth < 1.0 ? 0 : depth < 2.0 ? 5 : 10;
}
