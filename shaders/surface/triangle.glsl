// Rasterizing in the shader, from the triangle's snapped corners.

// Twice the signed area that a point makes with each edge. Two triangles that share an edge get exactly opposite
// values for it, which `precise` protects from being fused.
vec3 edge_values(vec2 point) {
    precise vec2 a = v_corners[0].xy - point * v_corners[0].w;
    precise vec2 b = v_corners[1].xy - point * v_corners[1].w;
    precise vec2 c = v_corners[2].xy - point * v_corners[2].w;
    precise vec3 values = vec3(b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x);
    return values;
}

// How those values change per pixel to the right, and per pixel down.
mat2x3 edge_slopes() {
    mat3 lines = mat3(cross(v_corners[1].xyw, v_corners[2].xyw), cross(v_corners[2].xyw, v_corners[0].xyw),
                      cross(v_corners[0].xyw, v_corners[1].xyw));
    return mat2x3(transpose(lines));
}

// The same at every point: negative for a triangle that winds counter-clockwise on the screen.
float triangle_determinant() {
    return dot(edge_values(gl_FragCoord.xy), vec3(v_corners[0].w, v_corners[1].w, v_corners[2].w));
}

// The depth at the pixel's centre, and its slopes.
vec3 depth_plane() {
    vec3 w = vec3(v_corners[0].w, v_corners[1].w, v_corners[2].w);
    // Relative to one corner, since perspective crowds all depths near 1.
    float base = v_corners[0].w == 1.0 ? v_corners[0].z : 1.0;
    vec3 z = (vec3(v_corners[0].z, v_corners[1].z, v_corners[2].z) - base * w) / triangle_determinant();
    return vec3(base + dot(z, edge_values(floor(gl_FragCoord.xy) + 0.5)), z * edge_slopes());
}

// The samples inside the triangle and between the near and far planes. A top or left edge owns the samples on it.
uint computed_coverage(ivec2 pixel) {
    float side = sign(triangle_determinant());
    mat2x3 slopes = edge_slopes() * side;
    vec3 tie_breaks = mix(slopes[0], slopes[1], equal(slopes[0], vec3(0.0)));
    vec3 plane = depth_plane();
    uint mask = 0;
    for (uint i = 0; i < SAMPLES; i++) {
        vec2 position = sample_position(pixel, i);
        vec3 values = edge_values(vec2(pixel) + position) * side;
        float depth = plane.x + dot(plane.yz, position - 0.5);
        bool inside = all(greaterThan(mix(values, tie_breaks, equal(values, vec3(0.0))), vec3(0.0)));
        if (inside && depth >= 0.0 && depth <= 1.0) mask |= 1u << i;
    }
    return mask;
}
