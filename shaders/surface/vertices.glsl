// Fetching and placing vertices.

// A vertex of the mesh, in its own space; see scene::Vertex.
Point fetch_vertex(uint corner) {
    uint i = 18 * draw.indices.at[corner];
#define F(offset) draw.vertices.at[i + offset]
    return Point(vec3(F(0), F(1), F(2)), vec3(F(3), F(4), F(5)), vec4(F(6), F(7), F(8), F(9)),
                 vec4(F(10), F(11), F(12), F(13)), vec4(F(14), F(15), F(16), F(17)));
#undef F
}

Point to_world(Point vertex, uint instance) {
    mat4 transform = instances[instance].to_world;
    vertex.position = (transform * vec4(vertex.position, 1.0)).xyz;
    vertex.normal = instances[instance].normal_to_world * vertex.normal;
    vertex.tangent = vec4(mat3(transform) * vertex.tangent.xyz, vertex.tangent.w * instances[instance].handedness);
    return vertex;
}

// Lines and points are drawn as quads, so that they are the same rectangles on every driver and route. The
// tangent of a line's vertex holds the other end and a side; that of a point's holds a corner.
vec4 widen(vec4 clip, vec4 tangent, mat4 to_clip) {
    vec2 offset = tangent.xy;
    if (TOPOLOGY == TOPOLOGY_LINES) {
        vec4 other = to_clip * vec4(tangent.xyz, 1.0);
        // Without a division, so that it holds when an end is behind the camera.
        vec2 along = (other.xy * clip.w - clip.xy * other.w) * frame.extent;
        offset = tangent.w * vec2(-along.y, along.x) / max(length(along), 1e-30);
    }
    return clip + vec4(offset * frame.line_width / frame.extent * clip.w, 0.0, 0.0);
}

// A corner in homogeneous pixel coordinates, scaled so that w is 1 unless it is behind the camera.
struct Corner {
    vec4 at;
    float scale;
};

// Snapping here, as the rasterizer is about to, makes shifted passes and computed masks agree with it exactly.
Corner project(Point vertex, uint instance) {
    vec4 clip = frame.world_to_clip * (instances[instance].to_world * vec4(vertex.position, 1.0));
    if (TOPOLOGY != TOPOLOGY_TRIANGLES) clip = widen(clip, vertex.tangent, frame.world_to_clip * instances[instance].to_world);
    float scale = max(abs(clip.w), 1e-6 * (abs(clip.x) + abs(clip.y) + abs(clip.z)) + 1e-30);
    vec4 at = clip / scale;
    bool in_front = clip.w == scale;
    at.w = in_front ? 1.0 : at.w;
    at.xy = (at.xy + at.w) * 0.5 * frame.extent - draw.jitter * at.w;
    if (in_front && !EXACT_AREA) at.xy = round(at.xy * frame.subpixels) / frame.subpixels;
    return Corner(at, scale);
}

vec4 to_clip(Corner corner) {
    vec4 at = corner.at;
    return vec4((at.xy - (draw.shift + frame.viewport.xy) * at.w) * 2.0 / frame.viewport.zw - at.w, at.zw) * corner.scale;
}
