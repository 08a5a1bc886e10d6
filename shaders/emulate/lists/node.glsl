// Each pixel's linked list of fragments. Index 0 ends a list.

const uint LISTED_FRAGMENT_BYTES = 40;
// The most that one pixel can sort before a driver might think that the shader has hung.
const uint MAX_FRAGMENTS_PER_PIXEL = 2048;

// Scalars only, so that it packs into LISTED_FRAGMENT_BYTES.
struct Node {
    uint next;
    // The triangle's place in drawing order.
    uint id;
    // The covered samples, and above them the flags.
    uint bits;
    // Premultiplied half floats.
    uint red_green, blue_alpha;
    // At the pixel's centre, and its slopes.
    float depth, depth_dx, depth_dy;
    // For `area`: the covered share, negative if the triangle faces away, and the depth in the middle of it.
    float share, middle_depth;
};

const uint MASK_BITS = 0xffff, IS_BLENDED = 1 << 16, TOGGLES_STENCIL = 1 << 17, COVERS_STENCIL = 1 << 18;

// `overfull` is set by a pixel with more than MAX_FRAGMENTS_PER_PIXEL.
#define LIST_MEMBERS uint node_count, overfull; Node nodes[];
