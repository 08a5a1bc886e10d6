//! Typed, bounds-checked reading of buffers.
//!
//! Access is random, so a primitive pays only for the vertices that it uses of an accessor that many share.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use glam::Vec4;
use gltf::json::accessor::ComponentType;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::{self, Index};

use super::container::{Asset, part};
use super::{item, known, limits};

/// Elements of one or more numbers. Any index below `count` can be read.
pub struct Accessor<'a> {
    pub count: usize,
    /// Numbers in each element.
    pub width: usize,
    component: ComponentType,
    normalized: bool,
    /// Empty when the elements are implied zeros.
    bytes: &'a [u8],
    stride: usize,
    substitutes: Option<Substitutes<'a>>,
}

/// A sparse accessor's replacements, by rising index.
struct Substitutes<'a> {
    indices: &'a [u8],
    index_size: usize,
    values: &'a [u8],
}

impl<'a> Accessor<'a> {
    /// Opens an accessor whose elements must have one of these widths.
    pub fn open(asset: &'a Asset, index: Index<json::Accessor>, widths: RangeInclusive<usize>) -> Result<Self> {
        let source = item(&asset.root.accessors, index, "accessor")?;
        Self::checked(asset, source, widths).with_context(|| format!("accessor {index}"))
    }

    fn checked(asset: &'a Asset, source: &json::Accessor, widths: RangeInclusive<usize>) -> Result<Self> {
        let component = known(source.component_type, "componentType")?.0;
        let kind = known(source.type_, "type")?;
        let (width, count) = (kind.multiplicity(), source.count.0);
        ensure!(widths.contains(&width), "its type, {kind:?}, does not suit this use");
        let size = width * component.size();
        let (bytes, stride) = match source.buffer_view {
            None => limits::IMPLIED.check(count).map(|()| (&[][..], size))?,
            Some(view) => {
                let (bytes, stride) = asset.view(view)?;
                let stride = stride.unwrap_or(size);
                ensure!(stride >= size, "its elements of {size} bytes overlap at a stride of {stride}");
                let span = count
                    .checked_sub(1)
                    .map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
                let bytes = part(bytes, source.byte_offset.map_or(0, |offset| offset.0), span);
                (
                    bytes.with_context(|| format!("its count of {count} runs past the end of buffer view {view}"))?,
                    stride,
                )
            }
        };
        let substitutes =
            source.sparse.as_ref().map(|sparse| Substitutes::open(asset, sparse, size, count)).transpose()?;
        Ok(Self { count: count as usize, width, component, normalized: source.normalized, bytes, stride, substitutes })
    }

    /// The bytes from the start of an element.
    fn element(&self, index: usize) -> &[u8] {
        let substitute = self.substitutes.as_ref().and_then(|substitutes| {
            Some(&substitutes.values[substitutes.find(index)? * self.width * self.component.size()..])
        });
        substitute.unwrap_or_else(|| if self.bytes.is_empty() { &[0; 64] } else { &self.bytes[index * self.stride..] })
    }

    /// Whether the file gives no values, so that all are zero.
    pub fn is_blank(&self) -> bool {
        self.count > 0 && self.bytes.is_empty() && self.substitutes.is_none()
    }

    /// Whether the numbers are unsigned integers, as indices must be.
    pub fn is_unsigned(&self) -> bool {
        matches!(self.component, ComponentType::U8 | ComponentType::U16 | ComponentType::U32)
    }

    /// A scalar element as an unsigned integer.
    pub fn integer(&self, index: usize) -> u32 {
        unsigned(self.element(index), self.component.size())
    }

    /// An element's numbers, followed by those of `rest`.
    pub fn numbers<const N: usize>(&self, index: usize, mut rest: [f32; N]) -> [f32; N] {
        let (element, size) = (self.element(index), self.component.size());
        for (i, number) in rest.iter_mut().enumerate().take(self.width) {
            let bits = unsigned(&element[i * size..], size);
            let (value, full) = match self.component {
                ComponentType::F32 => (f32::from_bits(bits), None),
                ComponentType::U32 => (bits as f32, None),
                ComponentType::U16 => (bits as f32, Some(65535.0)),
                ComponentType::U8 => (bits as f32, Some(255.0)),
                ComponentType::I16 => (f32::from(bits as i16), Some(32767.0)),
                ComponentType::I8 => (f32::from(bits as i8), Some(127.0)),
            };
            *number = full.filter(|_| self.normalized).map_or(value, |full| (value / full).max(-1.0));
        }
        rest
    }

    /// An element, padded with zeros.
    pub fn vector(&self, index: usize) -> Vec4 {
        self.numbers(index, [0.0; 4]).into()
    }
}

impl<'a> Substitutes<'a> {
    fn open(asset: &'a Asset, sparse: &Sparse, size: usize, elements: u64) -> Result<Self> {
        let index_size = known(sparse.indices.component_type, "sparse componentType")?.0.size();
        let take = |view, offset, size: usize| {
            part(asset.view(view)?.0, offset, sparse.count.0.saturating_mul(size as u64))
                .with_context(|| format!("its sparse data runs past the end of buffer view {view}"))
        };
        let indices = take(sparse.indices.buffer_view, sparse.indices.byte_offset.0, index_size)?;
        let values = take(sparse.values.buffer_view, sparse.values.byte_offset.0, size)?;
        let all = indices.chunks_exact(index_size).map(|bytes| u64::from(unsigned(bytes, index_size)));
        ensure!(
            all.chain([elements]).is_sorted_by(|a, b| a < b),
            "its sparse indices are out of range or out of order"
        );
        Ok(Self { indices, index_size, values })
    }

    fn find(&self, index: usize) -> Option<usize> {
        fn search<const N: usize>(indices: &[u8], index: usize) -> Option<usize> {
            indices.as_chunks::<N>().0.binary_search_by_key(&index, |bytes| unsigned(bytes, N) as usize).ok()
        }
        match self.index_size {
            1 => search::<1>(self.indices, index),
            2 => search::<2>(self.indices, index),
            _ => search::<4>(self.indices, index),
        }
    }
}

fn unsigned(bytes: &[u8], size: usize) -> u32 {
    match size {
        1 => bytes[0].into(),
        2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
    }
}
