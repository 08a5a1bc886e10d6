// Each pixel's linked list of fragments. Index 0 ends a list.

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

layout(set = 0, binding = LIST_BINDING) buffer Lists {
    uint node_count;
    // Set by a pixel with more than MAX_FRAGMENTS_PER_PIXEL.
    uint overfull;
    Node nodes[];
};
