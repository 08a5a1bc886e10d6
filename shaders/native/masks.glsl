// Stores the fragment's coverage with each of its samples, in the output at MASK_LOCATION.
#if defined(COVERAGE_TO_COLOR)
// The driver replaces what is written.
layout(location = MASK_LOCATION) out uint out_mask;
void store_mask() { out_mask = 0; }
#elif defined(MASK_IN) || defined(POST_DEPTH)
layout(location = MASK_LOCATION) out vec4 out_mask;
void store_mask() { out_mask = unpackUnorm4x8(uint(gl_SampleMaskIn[0])); }
#else
void store_mask() {}
#endif
