//! Decompresses the buffer views of `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use std::ffi::c_void;

use anyhow::{Context, Result, ensure};
use gltf::json::{self, Index};
use meshopt::ffi;
use serde::Deserialize;

use super::extension;
use super::primitive::reserve;

/// Where a view's compressed bytes are, and what they stand for.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Compressed {
    pub buffer: Index<json::Buffer>,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: u16,
    count: u32,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Compressed {
    pub fn of(view: &json::buffer::View) -> Result<Option<Self>> {
        let all = view.extensions.as_ref().map(|all| &all.others);
        Ok(extension(all, "KHR_meshopt_compression")?.or(extension(all, "EXT_meshopt_compression")?))
    }

    /// In bytes, once decompressed.
    pub fn size(&self) -> u64 {
        u64::from(self.count) * u64::from(self.byte_stride)
    }

    pub fn decode(&self, source: &[u8]) -> Result<Vec<u8>> {
        let (count, stride) = (self.count as usize, usize::from(self.byte_stride));
        let suits = match (self.mode, self.filter) {
            (Mode::Attributes, Filter::None | Filter::Exponential) => stride % 4 == 0 && (4..=256).contains(&stride),
            (Mode::Attributes, Filter::Octahedral | Filter::Color) => matches!(stride, 4 | 8),
            (Mode::Attributes, Filter::Quaternion) => stride == 8,
            (Mode::Triangles, Filter::None) => matches!(stride, 2 | 4) && count % 3 == 0,
            (Mode::Indices, Filter::None) => matches!(stride, 2 | 4),
            _ => false,
        };
        ensure!(suits, "{count} elements of {stride} bytes do not suit its meshopt mode and filter");
        let decode = match self.mode {
            Mode::Attributes => ffi::meshopt_decodeVertexBuffer,
            Mode::Triangles => ffi::meshopt_decodeIndexBuffer,
            Mode::Indices => ffi::meshopt_decodeIndexSequence,
        };
        let filter: Option<unsafe extern "C" fn(*mut c_void, usize, usize)> = match self.filter {
            Filter::None => None,
            Filter::Octahedral => Some(ffi::meshopt_decodeFilterOct),
            Filter::Quaternion => Some(ffi::meshopt_decodeFilterQuat),
            Filter::Exponential => Some(ffi::meshopt_decodeFilterExp),
            Filter::Color => Some(ffi::meshopt_decodeFilterColor),
        };
        let size = usize::try_from(self.size()).context("it is too large")?;
        let mut bytes: Vec<u8> = reserve(size)?;
        let target = bytes.as_mut_ptr().cast::<c_void>();
        ensure!(size == 0 || target.cast::<u32>().is_aligned(), "its memory is not aligned");
        // SAFETY: `target` has aligned room for `count` elements of `stride` bytes, which a decoder fills if it returns
        // 0. Both numbers are as the mode and the filter demand, and the decoders check all that they read from
        // `source`. The crate's safe wrappers need the stride at compile time.
        unsafe {
            ensure!(decode(target, count, stride, source.as_ptr(), source.len()) == 0, "its meshopt data is damaged");
            if let Some(filter) = filter {
                filter(target, count, stride);
            }
            bytes.set_len(size);
        }
        Ok(bytes)
    }
}
