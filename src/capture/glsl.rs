//! A pattern as a function to paste into a shader.

use super::Capture;
use crate::features::alpha_to_coverage::{AlphaPattern, Step};

/// The text of `uint alpha_to_mask(float alpha, ivec2 pixel)`, which needs nothing else.
pub fn glsl(capture: &Capture) -> String {
    let AlphaPattern { samples, block: [width, height], steps } = &capture.pattern;
    // Nothing in the name may end the comment that it stands in.
    let device = capture.device_name().replace(|c: char| !matches!(c, ' '..='~') || c == '\\', "?");
    // Rust prints the shortest decimal that reads back as the same float.
    let thresholds = Vec::from_iter(steps.iter().map(|step| format!("{:?}", step.alpha)));
    let thresholds = Vec::from_iter(thresholds.chunks(8).map(|line| line.join(", "))).join(",\n        ");
    let masks = |step: &Step| Vec::from_iter(step.masks.iter().map(|mask| format!("{mask:#x}u"))).join(", ");
    let masks = Vec::from_iter(steps.iter().map(masks)).join(",\n        ");
    let (count, cells) = (steps.len(), width * height);
    format!(
        "\
// Alpha-to-coverage at {samples} samples, as measured on {device}.
// Use: gl_SampleMask[0] = int(alpha_to_mask(alpha, ivec2(gl_FragCoord.xy)));
uint alpha_to_mask(float alpha, ivec2 pixel) {{
    const float THRESHOLDS[{count}] = float[](
        {thresholds});
    // One line per step: a block of {width}x{height} pixels, row by row.
    const uint MASKS[{count} * {cells}] = uint[](
        {masks});
    int level = 0;
    while (level + 1 < {count} && alpha >= THRESHOLDS[level + 1]) {{
        level++;
    }}
    return MASKS[level * {cells} + pixel.y % {height} * {width} + pixel.x % {width}];
}}"
    )
}
