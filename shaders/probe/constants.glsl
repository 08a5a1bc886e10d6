// What a probe measures; see plan::Probe.
const uint PROBE_INVOCATIONS = 0, PROBE_RATE = 1, PROBE_LIGHTS = 2, PROBE_WASTED = 3, PROBE_LOG = 4;
// What the rate probe records for more than one invocation per pixel.
const uint RATE_SUPERSAMPLED = 255;
const uint MAX_LOGGED_FRAGMENTS = 131072;
