// Numbers that many shaders share. build.rs makes a Rust constant of every `const uint` that is a plain number.
#ifndef CONSTANTS_GLSL
#define CONSTANTS_GLSL

// The width and height of every compute workgroup.
const uint GROUP_SIZE = 8;
// Samples in a pixel, and in a whole grid of pixels.
const uint MAX_SAMPLES = 16, MAX_POSITIONS = 64;
const uint SHADING_UNLIT = 0, SHADING_STANDARD = 1, SHADING_CLOTH = 2, SHADING_LEAF = 3;

#endif
