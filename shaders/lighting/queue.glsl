// The pixels that still have surfaces to light.
//
// Neighbouring pixels run in lockstep, so one edge pixel would make all the others wait for its second surface.
// Instead it joins this queue, and a later round lights only queued pixels, packed side by side.

// They are laid out in columns this wide, so that those queued together run together.
const uint QUEUE_COLUMN = 8;
const uint QUEUED_PIXEL_BYTES = 20;

struct Waiting {
    // 16 bits each for x and y.
    uint pixel;
    // Its samples that are still unlit, and the sum of the others.
    uint left;
    float red, green, blue;
};

layout(set = 1, binding = 5) QUEUE_ACCESS buffer Queue {
    // How many each round has added or tried to. A round takes up what the one before it added.
    uvec4 added;
    Waiting queue[];
};

layout(push_constant) uniform Pass {
    // The samples to average, and where to: all of them, or one to each layer when they are kept.
    uint wanted;
    uint layer;
    uint round;
    uint rounds;
    uint capacity;
} pass;

// Where the pixels that a round adds start.
uint queue_end(uint round) {
    uint end = 0;
    for (uint earlier = 0; earlier < round; earlier++) end += added[earlier];
    return min(end, pass.capacity);
}
