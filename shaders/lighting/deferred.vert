#version 460
// A rectangle with a fragment for each pixel of the picture, or in a later round for each queued one.
#include "frame.glsl"
#define QUEUE_ACCESS readonly
#include "lighting/queue.glsl"

void main() {
    float width = 1.0;
    if (pass.round > 0) {
        uint per_column = QUEUE_COLUMN * uint(frame.size.y), queued = queue_end(pass.round) - queue_end(pass.round - 1);
        width = float((queued + per_column - 1) / per_column * QUEUE_COLUMN) / frame.size.x;
    }
    const vec2 CORNERS[] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    gl_Position = vec4(CORNERS[gl_VertexIndex] * vec2(2.0 * width, 2.0) - 1.0, 0.0, 1.0);
}
