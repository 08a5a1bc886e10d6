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

// What the fragments of a drawing write; see plan::Job.
const uint JOB_SHADE = 0;
const uint JOB_MASKS = 1;
const uint JOB_IDS = 2;
const uint JOB_MOTION = 3;
const uint JOB_COUNT = 4;
const uint JOB_RATE = 5;
const uint JOB_LIGHTS = 6;
const uint JOB_WASTED = 7;
const uint JOB_LOG = 8;

// Where the shader itself moves its inputs to.
const uint MOVE_NOWHERE = 0;
const uint MOVE_TO_GROUP = 1;
const uint MOVE_TO_CENTROID = 2;
const uint MOVE_TO_BLOCK = 3;

const uint ALPHA_OPAQUE = 0;
const uint ALPHA_TEST = 1;
const uint ALPHA_BLEND = 2;
const uint ALPHA_COVERAGE = 3;
const uint ALPHA_SHARP = 4;
const uint ALPHA_LOOP = 5;

const uint SHADING_UNLIT = 0;
const uint SHADING_STANDARD = 1;
const uint SHADING_CLOTH = 2;
const uint SHADING_LEAF = 3;

const uint PATTERN_NONE = 0;
const uint PATTERN_CHECKER = 1;
const uint PATTERN_STRIPES = 2;
const uint PATTERN_RINGS = 3;

const uint STENCIL_UNUSED = 0;
const uint STENCIL_TOGGLE = 1;
const uint STENCIL_COVER = 2;

const uint TOPOLOGY_TRIANGLES = 0;
const uint TOPOLOGY_LINES = 1;
const uint TOPOLOGY_POINTS = 2;

// Which mask the shader stores.
const uint STORE_NO_MASK = 0;
const uint STORE_INPUT_MASK = 1;
const uint STORE_VISIBLE_IDS = 2;

// A material's rate, where it leaves the choice to distance.
const uint RATE_BY_DISTANCE = 255;
// Rate codes run from 0 (1x1) to 10 (4x4).
const uint RATE_CODES = 11;
// Room for two viewports, by the codes of the primitive, by those of the tile.
const uint RATE_TABLE = 256;
// What the rate view records for more than one invocation per pixel.
const uint RATE_SUPERSAMPLED = 255;

const uint CLUSTER_SLICES = 32;

// Edge pixels that wait to be lit are laid out in columns this wide, so that those queued together run together.
const uint QUEUE_COLUMN = 8;
const uint QUEUED_PIXEL_BYTES = 20;

const uint LISTED_FRAGMENT_BYTES = 40;
// The most that one pixel can sort before a driver might think that the shader has hung.
const uint MAX_FRAGMENTS_PER_PIXEL = 2048;
const uint MAX_LOGGED_FRAGMENTS = 131072;

// What render/overlay.comp shows.
const uint OVERLAY_MASKS = 0;
const uint OVERLAY_MASK_EDGES = 1;
const uint OVERLAY_SURFACE_EDGES = 2;
const uint OVERLAY_EVERY_PIXEL = 3;
const uint OVERLAY_ALPHA = 4;
const uint OVERLAY_DEPTH = 5;
const uint OVERLAY_INVOCATIONS = 6;
const uint OVERLAY_RATE = 7;
const uint OVERLAY_LIGHTS = 8;
const uint OVERLAY_EVICTIONS = 9;

#endif
