// Numbers that host and shaders must agree on. build.rs turns each `const uint` line into Rust.
#ifndef CONSTANTS_GLSL
#define CONSTANTS_GLSL

// The width and height of every compute workgroup.
const uint GROUP_SIZE = 8;
const uint MAX_SAMPLES = 16;
// Sample positions in a whole grid of pixels.
const uint MAX_POSITIONS = 64;

#endif
