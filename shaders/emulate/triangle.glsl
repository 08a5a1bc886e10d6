// Rasterizing in the shader, from the triangle's corners.

// The two ends of the edge opposite each corner, as x, y and w.
struct Edges { mat3 from, to; };

Edges triangle_edges() {
    vec3 a = v_corners[0].xyw, b = v_corners[1].xyw, c = v_corners[2].xyw;
    return Edges(mat3(b, c, a), mat3(c, a, b));
}

// Twice the signed area that a point makes with each edge. Two triangles that share an edge get exactly opposite
// values for it, which `precise` protects from being fused.
vec3 edge_values(Edges edges, vec2 point) {
    precise vec3 values;
    for (int i = 0; i < 3; i++) {
        precise vec2 a = edges.from[i].xy - point * edges.from[i].z, b = edges.to[i].xy - point * edges.to[i].z;
        values[i] = a.x * b.y - a.y * b.x;
    }
    return values;
}

// How those values change per pixel to the right, and per pixel down.
mat2x3 edge_slopes(Edges edges) {
    mat3 lines = mat3(cross(edges.from[0], edges.to[0]), cross(edges.from[1], edges.to[1]), cross(edges.from[2], edges.to[2]));
    return mat2x3(transpose(lines));
}

// Negative for a triangle that winds counter-clockwise on the screen. It is the same from every point, but seen from
// afar a sliver's is lost in rounding, so it is taken at the corner nearest to the pixel.
float triangle_determinant() {
    vec2 point = gl_FragCoord.xy;
    float least = 1e30;
    for (int i = 0; i < 3; i++) {
        vec2 corner = v_corners[i].xy * v_corners[i].w, away = abs(corner - gl_FragCoord.xy);
        if (abs(v_corners[i].w) == 1.0 && away.x + away.y < least) point = corner, least = away.x + away.y;
    }
    return dot(edge_values(triangle_edges(), point), vec3(v_corners[0].w, v_corners[1].w, v_corners[2].w));
}

// The depth at the pixel's centre, and its slopes.
vec3 depth_plane() {
    vec3 w = vec3(v_corners[0].w, v_corners[1].w, v_corners[2].w);
    // Relative to one corner, so that a triangle of one depth has exactly that depth.
    float base = w == vec3(1.0) ? v_corners[0].z : 0.0;
    vec3 z = (vec3(v_corners[0].z, v_corners[1].z, v_corners[2].z) - base * w) / triangle_determinant();
    Edges edges = triangle_edges();
    return vec3(base + dot(z, edge_values(edges, floor(gl_FragCoord.xy) + 0.5)), z * edge_slopes(edges));
}

// The samples inside the triangle and between the near and far planes. A top or left edge owns the samples on it.
uint computed_coverage(ivec2 pixel) {
    // A triangle that reaches behind the camera was not snapped, but an edge of it in front must meet its neighbour's.
    Edges edges = triangle_edges();
    for (int i = 0; i < 3; i++) {
        if (edges.from[i].z != 1.0 || edges.to[i].z != 1.0) continue;
        edges.from[i].xy = snap(edges.from[i].xy);
        edges.to[i].xy = snap(edges.to[i].xy);
    }
    float side = sign(triangle_determinant());
    mat2x3 slopes = edge_slopes(edges) * side;
    vec3 tie_breaks = mix(slopes[0], slopes[1], equal(slopes[0], vec3(0.0)));
    vec3 plane = depth_plane();
    uint mask = 0;
    for (uint i = 0; i < SAMPLES; i++) {
        vec2 position = sample_position(pixel, i);
        vec3 values = edge_values(edges, vec2(pixel) + position) * side;
        float depth = plane.x + dot(plane.yz, position - 0.5);
        bool inside = all(greaterThan(mix(values, tie_breaks, equal(values, vec3(0.0))), vec3(0.0)));
        if (inside && depth >= 0.0 && depth <= 1.0) mask |= 1u << i;
    }
    return mask;
}
