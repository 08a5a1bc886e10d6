// The distinct colours of a pixel, and how many samples share each.
//
// Define FRAGMENT_MASK to ask VK_AMD_shader_fragment_mask, and enable GL_AMD_shader_fragment_mask at the top of the
// shader. That path has not run on hardware.
#include "constants.glsl"
#include "samples.glsl"

// One slot per sample. A slot that no sample shares is unused, and black.
struct StoredColors {
    vec3 colors[MAX_SAMPLES];
    uint shares[MAX_SAMPLES];
};

#ifdef FRAGMENT_MASK
// The mask has four bits per sample, which name the slot of its colour. Equal colours need not share a slot.
StoredColors stored_colors(Samples image, ivec2 pixel, uint count) {
    StoredColors stored;
    uint mask = fragmentMaskFetchAMD(image, pixel);
    for (uint slot = 0; slot < count; slot++) {
        stored.shares[slot] = 0;
        for (uint i = 0; i < count; i++) stored.shares[slot] += uint((mask >> 4 * i & 0xf) == slot);
        stored.colors[slot] = vec3(0.0);
        if (stored.shares[slot] > 0) stored.colors[slot] = fragmentFetchAMD(image, pixel, slot).rgb;
    }
    return stored;
}
#else
// Fetches every sample, and gives it the slot of the first that equals it.
StoredColors stored_colors(Samples image, ivec2 pixel, uint count) {
    StoredColors stored;
    for (uint i = 0; i < count; i++) {
        vec3 color = fetch_sample(image, pixel, i).rgb;
        bool is_new = true;
        for (uint slot = 0; slot < i; slot++) {
            bool joins = is_new && stored.shares[slot] > 0 && stored.colors[slot] == color;
            stored.shares[slot] += uint(joins);
            is_new = is_new && !joins;
        }
        stored.colors[i] = is_new ? color : vec3(0.0);
        stored.shares[i] = uint(is_new);
    }
    return stored;
}
#endif
