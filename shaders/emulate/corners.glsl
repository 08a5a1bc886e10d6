// Gives fragments their whole triangle and its number. gl_PrimitiveID would need geometry shaders.
void emit_corners(uint triangle) {
    vec4 corners[3];
    for (uint i = 0; i < 3; i++) {
        vec4 clip = clip_position(fetch_vertex(3 * triangle + i), gl_InstanceIndex);
        float scale = max(abs(clip.w), 1e-6 * (abs(clip.x) + abs(clip.y) + abs(clip.z)) + 1e-30);
        vec4 at = vec4(clip.xyz / scale, abs(clip.w) == scale ? sign(clip.w) : clip.w / scale);
        corners[i] = vec4(at.xy * frame.viewport_half_size + frame.viewport_centre * at.w, at.zw);
        v_corner_scales[i] = scale;
    }
    // The rasterizer snaps after it clips. Snapping a far corner of a triangle that reaches behind the camera would
    // tilt its plane, by many pixels near the eye.
    bool in_front = vec3(corners[0].w, corners[1].w, corners[2].w) == vec3(1.0);
    for (uint i = 0; i < 3; i++) v_corners[i] = in_front ? vec4(snap(corners[i].xy), corners[i].zw) : corners[i];
    v_triangle = uvec3(instances[gl_InstanceIndex].first_id + triangle, gl_InstanceIndex, triangle);
}
