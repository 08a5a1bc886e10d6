// Numbers that host and shaders must agree on. build.rs turns each `const uint` line into Rust.
#ifndef CONSTANTS_GLSL
#define CONSTANTS_GLSL

// The width and height of every compute workgroup.
const uint GROUP_SIZE = 8;
const uint MAX_SAMPLES = 16;
// Sample positions in a whole grid of pixels.
const uint MAX_POSITIONS = 64;
// The pixels that MLAA and SMAA follow a line for, each way.
const uint LONGEST_SEARCH = 64;
// The distances per line end in SMAA's tables.
const uint STRAIGHT_SLOTS = 17;
const uint DIAGONAL_SLOTS = 18;

#endif
