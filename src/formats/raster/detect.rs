//! Detects a file's format from its signature, or else from its name.

use image::ImageFormat;

use super::input::{RasterInput, needs_converting, split_name};
use super::raw::RawDepth;
use super::{ascii, srtm};
use crate::error::{Error, Result, ensure};
use crate::store::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RasterFormat {
    Image(ImageFormat),
    Tiff,
    Exr,
    Ascii,
    /// A binary grid described by an ESRI `.hdr`.
    Ehdr,
    Bt,
    Srtm,
    /// Headerless samples, with the depth that the extension implies, if any.
    Raw(Option<RawDepth>),
    Zip,
    Gzip,
}

const EXTENSIONS: [(&str, RasterFormat); 23] = [
    ("png", RasterFormat::Image(ImageFormat::Png)),
    ("jpg", RasterFormat::Image(ImageFormat::Jpeg)),
    ("jpeg", RasterFormat::Image(ImageFormat::Jpeg)),
    ("tga", RasterFormat::Image(ImageFormat::Tga)),
    ("webp", RasterFormat::Image(ImageFormat::WebP)),
    ("bmp", RasterFormat::Image(ImageFormat::Bmp)),
    ("tif", RasterFormat::Tiff),
    ("tiff", RasterFormat::Tiff),
    ("exr", RasterFormat::Exr),
    ("asc", RasterFormat::Ascii),
    ("bil", RasterFormat::Ehdr),
    ("bip", RasterFormat::Ehdr),
    ("bsq", RasterFormat::Ehdr),
    ("flt", RasterFormat::Ehdr),
    ("bt", RasterFormat::Bt),
    ("hgt", RasterFormat::Srtm),
    ("raw", RasterFormat::Raw(None)),
    ("r8", RasterFormat::Raw(Some(RawDepth::U8))),
    ("r16", RasterFormat::Raw(Some(RawDepth::U16))),
    ("r32", RasterFormat::Raw(Some(RawDepth::F32))),
    ("f32", RasterFormat::Raw(Some(RawDepth::F32))),
    ("zip", RasterFormat::Zip),
    ("gz", RasterFormat::Gzip),
];
const SIDECARS: [&str; 12] =
    ["hdr", "prj", "xml", "msk", "ovr", "stx", "wld", "tfw", "tifw", "pgw", "jgw", "blw"];
const SUPPORTED_FORMATS: &str = "PNG, JPEG, TGA, WebP, BMP, TIFF, EXR, RAW, .asc, .bil, .flt, .bt and .hgt";

impl RasterFormat {
    pub fn extensions() -> impl Iterator<Item = (&'static str, Self)> {
        EXTENSIONS.into_iter()
    }

    pub fn image_extensions() -> Vec<&'static str> {
        Self::extensions().filter(|(_, format)| format.is_image()).map(|(extension, _)| extension).collect()
    }

    pub fn from_file_name(name: &str) -> Option<Self> {
        let extension = split_name(name).1;
        Self::extensions().find(|(known, _)| *known == extension).map(|(_, format)| format)
    }

    /// Whether this format is used for textures.
    pub fn is_image(self) -> bool {
        matches!(self, Self::Image(_) | Self::Tiff | Self::Exr)
    }

    pub fn is_sidecar(name: &str) -> bool {
        SIDECARS.contains(&split_name(name).1.as_str())
    }

    /// Each signature is long enough that the first samples of a RAW file are not taken for it.
    pub fn from_signature(start: &[u8]) -> Option<Self> {
        Some(match start {
            [0x89, b'P', b'N', b'G', b'\r', b'\n', ..] => Self::Image(ImageFormat::Png),
            [0xff, 0xd8, 0xff, 0xdb | 0xe0..=0xef | 0xfe, 0..0xc0, ..] => Self::Image(ImageFormat::Jpeg),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => {
                Self::Image(ImageFormat::WebP)
            }
            [b'B', b'M', _, _, _, _, _, _, _, _, _, _, 0, 0, 12..=124, 0, 0, 0, ..] => {
                Self::Image(ImageFormat::Bmp)
            }
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::Tiff,
            [0x76, 0x2f, 0x31, 0x01, 2, ..] => Self::Exr,
            [b'P', b'K', 3, 4, _, 0 | 3, ..] => Self::Zip,
            [0x1f, 0x8b, 8, 0..32, _, _, _, _, 0 | 2 | 4, 0..14 | 19 | 255, ..] => Self::Gzip,
            _ if start.starts_with(b"binterr") => Self::Bt,
            _ if ascii::is_header(&text::decode(start)) => Self::Ascii,
            _ => return None,
        })
    }

    /// An unrecognised file is assumed to be [`Self::Ehdr`], whose reader rejects it if it has no header.
    pub fn detect(input: &mut RasterInput) -> Result<Self> {
        ensure!(input.length > 0, "it is empty");
        let start = input.peek(1024)?;
        ensure!(!text::is_lfs_pointer(&start), text::lfs_pointer_error());
        ensure!(
            !Self::is_sidecar(&input.name) || start.starts_with(b"#?"),
            "it only describes the file of the same name beside it. Choose that one"
        );
        let by_name = || Self::from_file_name(&input.name).or(srtm::is_tile(input).then_some(Self::Srtm));
        Ok(Self::from_signature(&start).or_else(by_name).unwrap_or(Self::Ehdr))
    }
}

pub(super) fn unknown(input: &RasterInput) -> Error {
    needs_converting(
        &input.path,
        format_args!("it is none of the kinds that Caldera reads: {SUPPORTED_FORMATS}"),
    )
}
