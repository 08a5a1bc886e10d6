//! The image formats: PNG, JPEG, WebP and KTX2 with Basis Universal.

use std::io::Cursor;

use anyhow::{Context, Result, anyhow, bail, ensure};
use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use image::{DynamicImage, ImageFormat, ImageReader, RgbImage, RgbaImage};
use ktx2::{Header, LevelIndex, SupercompressionScheme};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::container::part;

/// The longest history that Zstandard's highest level keeps.
const ZSTD_WINDOW: u64 = 128 << 20;

#[derive(Clone, Copy)]
pub enum Codec {
    Common(ImageFormat),
    Jpeg,
    Ktx2,
}

impl Codec {
    /// Goes by the bytes, since names and MIME types are often wrong.
    pub fn of(bytes: &[u8]) -> Result<Self> {
        match image::guess_format(bytes) {
            Ok(format @ (ImageFormat::Png | ImageFormat::WebP)) => Ok(Self::Common(format)),
            Ok(ImageFormat::Jpeg) => Ok(Self::Jpeg),
            _ if bytes.starts_with(&ktx2::MAGIC) => Ok(Self::Ktx2),
            _ => bail!("it is not PNG, JPEG, WebP or KTX2; convert it to one of them"),
        }
    }

    /// Width and height, from the header alone.
    pub fn size(self, bytes: &[u8]) -> Result<(u32, u32)> {
        match self {
            Self::Common(format) => ImageReader::with_format(Cursor::new(bytes), format)
                .into_dimensions()
                .context("its header is damaged or states an absurd size"),
            Self::Jpeg => {
                jpeg_decoder(bytes)?.info().map(|it| (it.width.into(), it.height.into())).context("it is damaged")
            }
            Self::Ktx2 => ktx2_size(bytes),
        }
    }

    /// The full-size level of an image whose [`size`](Self::size) is within the limits.
    pub fn decode(self, bytes: &[u8]) -> Result<RgbaImage> {
        match self {
            Self::Common(format) => {
                let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
                reader.no_limits();
                Ok(reader.decode().context("it is damaged")?.into_rgba8())
            }
            Self::Jpeg => jpeg(bytes),
            Self::Ktx2 => basis(bytes),
        }
    }
}

/// The `image` crate uses the same decoder, but has it paint what is missing grey.
fn jpeg_decoder(bytes: &[u8]) -> Result<JpegDecoder<ZCursor<&[u8]>>> {
    let options = DecoderOptions::default().set_strict_mode(false).set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.set_incremental_mode(true);
    decoder.decode_headers().map_err(jpeg_fault)?;
    Ok(decoder)
}

fn jpeg_fault(error: DecodeErrors) -> anyhow::Error {
    if error.is_recoverable_eof() {
        anyhow!("it is a JPEG that is cut short")
    } else {
        anyhow!("it is damaged: {error}")
    }
}

fn jpeg(bytes: &[u8]) -> Result<RgbaImage> {
    let mut decoder = jpeg_decoder(bytes)?;
    let texels = decoder.decode().map_err(jpeg_fault)?;
    let image = decoder.info().and_then(|info| RgbImage::from_raw(info.width.into(), info.height.into(), texels));
    Ok(DynamicImage::from(image.context("it is damaged")?).into_rgba8())
}

/// Also checks the ranges and lengths that the transcoder trusts.
fn ktx2_size(bytes: &[u8]) -> Result<(u32, u32)> {
    let cut = "it is damaged or cut short";
    let (header, rest) = bytes.split_first_chunk().context(cut)?;
    let header = Header::from_bytes(header).context("its header is damaged")?;
    let level = LevelIndex::from_bytes(rest.first_chunk().context(cut)?);
    part(bytes, header.index.sgd_byte_offset, header.index.sgd_byte_length).context(cut)?;
    let data = part(bytes, level.byte_offset, level.byte_length).context(cut)?;
    let (width, height) = (header.pixel_width, header.pixel_height);
    ensure!(header.format.is_none(), "it is KTX2 without Basis Universal; encode it as ETC1S or UASTC");
    ensure!(header.pixel_depth == 0 && header.layer_count <= 1 && header.face_count == 1, "it is not one 2D image");
    if header.supercompression_scheme == Some(SupercompressionScheme::Zstandard) {
        let blocks = u64::from(width.div_ceil(4)) * u64::from(height.div_ceil(4));
        let window = ruzstd::frame::read_frame_header(data).ok().and_then(|it| it.0.header.window_size().ok());
        let length = level.uncompressed_byte_length;
        ensure!(
            length / 16 == blocks && window.is_some_and(|window| window <= length.max(ZSTD_WINDOW)),
            "it is damaged: its Zstandard data does not suit {width}×{height} texels"
        );
    }
    Ok((width, height))
}

fn basis(bytes: &[u8]) -> Result<RgbaImage> {
    let damaged = "its Basis Universal data is damaged";
    let transcoder = Transcoder::new(bytes).ok().context(damaged)?;
    let format = transcoder.source_format();
    ensure!(
        matches!(format, SourceFormat::Etc1s | SourceFormat::UastcLdr),
        "it is {format:?}, which glTF does not allow; encode it as ETC1S or UASTC"
    );
    let (width, height) = transcoder.base_dimensions();
    let texels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).ok();
    texels.and_then(|texels| RgbaImage::from_raw(width, height, texels)).context(damaged)
}
