//! Decodes the images that materials use.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use gltf::json::{self, Index};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::codecs::Codec;
use super::container::Asset;
use super::{Progress, item, limits};
use crate::scene::Texture;

pub fn decode(asset: &Asset, used: &[Index<json::Image>], progress: Progress) -> Result<Vec<Texture>> {
    // Headers first, so that a model past the limits is refused before anything is decoded.
    let (mut files, mut bytes, mut texels) = (Vec::new(), 0, 0);
    for &index in used {
        let source = item(&asset.root.images, index, "image")?;
        let file = Encoded::open(asset, source).with_context(|| name(index, source))?;
        bytes += file.bytes.len() as u64;
        texels += file.texels;
        limits::BUFFER_BYTES.check(bytes).and(limits::TEXELS.check(texels))?;
        files.push((name(index, source), file));
    }
    let done = Mutex::new(0);
    let decode = |(name, file): (String, Encoded)| {
        let image = file.codec.decode(&file.bytes).context(name)?;
        let mut done = done.lock();
        *done += file.texels;
        progress(*done as f32 / texels as f32);
        Ok(Texture { image: Arc::new(image) })
    };
    files.into_par_iter().map(decode).collect()
}

fn name(index: Index<json::Image>, image: &json::Image) -> String {
    let file = image.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
    file.map_or_else(|| format!("image {index}"), |uri| format!("image {index} ({uri})"))
}

struct Encoded<'a> {
    bytes: Cow<'a, [u8]>,
    codec: Codec,
    texels: u64,
}

impl<'a> Encoded<'a> {
    fn open(asset: &'a Asset, source: &json::Image) -> Result<Self> {
        let bytes: Cow<[u8]> = match (source.buffer_view, &source.uri) {
            (Some(view), _) => asset.view(view)?.0.into(),
            (None, Some(uri)) => asset.fetch(uri, u64::MAX, &|_| {})?.into(),
            (None, None) => bail!("it has neither a URI nor a buffer view"),
        };
        let codec = Codec::of(&bytes)?;
        let (width, height) = codec.size(&bytes)?;
        limits::IMAGE_SIDE.check(width.max(height).into())?;
        anyhow::ensure!(width.min(height) > 0, "it has no texels");
        Ok(Self { bytes, codec, texels: u64::from(width) * u64::from(height) })
    }
}
