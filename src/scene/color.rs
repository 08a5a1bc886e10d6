//! The sRGB transfer function.

use glam::Vec3;

/// Linear light from an sRGB value in 0..1.
pub fn to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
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
