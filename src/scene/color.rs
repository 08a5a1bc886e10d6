//! The sRGB transfer function, and colours as users write them.

use std::sync::LazyLock;

use glam::Vec3;

/// Linear light from an sRGB value in 0..1.
pub fn to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// [`to_linear`] of each 8-bit value.
pub(super) static TO_LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|i| to_linear(i as f32 / 255.0)));

/// The nearest 8-bit value to one from 0 to 1.
pub(super) fn byte(unit: f32) -> u8 {
    (unit * 255.0 + 0.5) as u8
}

/// An sRGB value from linear light in 0..1.
pub fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// The linear colour that `0xRRGGBB` names.
pub fn rgb(hex: u32) -> Vec3 {
    let [_, channels @ ..] = hex.to_be_bytes();
    Vec3::from(channels.map(|channel| to_linear(f32::from(channel) / 255.0)))
}

/// The linear colour of `#RRGGBB` or `#RGB` in sRGB, with or without the `#`, of linear `R,G,B`, or of a name.
pub fn parse(text: &str) -> Option<Vec3> {
    /// Half floats end at 65504.
    const BRIGHTEST: f32 = 60000.0;
    let text = text.trim().to_ascii_lowercase();
    let digits = match text.as_str() {
        "black" => "000000",
        "grey" | "gray" => "808080",
        "white" => "ffffff",
        other => other.strip_prefix('#').unwrap_or(other),
    };
    if digits.bytes().all(|digit| digit.is_ascii_hexdigit()) && matches!(digits.len(), 3 | 6) {
        let six = String::from_iter(digits.chars().flat_map(|digit| std::iter::repeat_n(digit, 6 / digits.len())));
        return u32::from_str_radix(&six, 16).ok().map(rgb);
    }
    let channel = |text: &str| text.trim().parse().ok().filter(|light| (0.0..=BRIGHTEST).contains(light));
    let channels: Vec<f32> = text.split(',').map(channel).collect::<Option<_>>()?;
    <[f32; 3]>::try_from(channels).ok().map(Vec3::from)
}
