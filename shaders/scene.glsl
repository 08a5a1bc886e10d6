// Set 0 of every shader that draws or lights the scene.
#include "frame.glsl"

struct Instance {
    mat4 to_world, last_to_world;
    mat3 normal_to_world;
    // The number of its first triangle, counting from 1 in drawing order, and its own place in the scene.
    uint first_id, index;
    // -1 if it is mirrored, else 1.
    float handedness;
};

layout(set = 0, binding = 1) readonly buffer Instances { Instance instances[]; };
layout(set = 0, binding = 2) readonly buffer Lights { Light lights[]; };
layout(set = 0, binding = 3) readonly buffer Clusters { uint clusters[]; };
