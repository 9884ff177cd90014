//! The numbers that a file holds, before they mean heights or paint.

use std::io::{BufRead, Seek};

use glam::{DVec2, USizeVec2};

use super::{Decoding, Note, ascii, exr, picture, raw, tiff};
use crate::error::{Error, Result, ensure};

/// 80 tiles at a sample a metre.
pub(crate) const MAX_SIDE: usize = 20_481;
const MAX_GIGABYTES: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Picture,
    Tiff,
    Exr,
    Ascii,
    Srtm,
    /// Of words, or else of bytes.
    Raw,
    RawWords,
    RawFloats,
}

impl Kind {
    pub const EXTENSIONS: [&str; 9] = ["png", "tif", "tiff", "exr", "asc", "hgt", "raw", "r16", "r32"];

    pub fn of(name: &str) -> Option<Self> {
        Some(match name.rsplit_once('.')?.1.to_lowercase().as_str() {
            "png" | "tga" | "jpg" | "jpeg" => Self::Picture,
            "tif" | "tiff" => Self::Tiff,
            "exr" => Self::Exr,
            "asc" => Self::Ascii,
            "hgt" => Self::Srtm,
            "raw" => Self::Raw,
            "r16" => Self::RawWords,
            "r32" => Self::RawFloats,
            _ => return None,
        })
    }

    pub fn is_raw(self) -> bool {
        matches!(self, Self::Raw | Self::RawWords | Self::RawFloats)
    }
}

/// Kept as narrow as the file has them, since a large heightmap is most of an import's memory.
#[derive(Clone)]
pub(super) enum Codes {
    Byte(Vec<u8>),
    Word(Vec<u16>),
    /// NaN in a void.
    Real(Vec<f32>),
}

impl Codes {
    pub fn len(&self) -> usize {
        match self {
            Self::Byte(codes) => codes.len(),
            Self::Word(codes) => codes.len(),
            Self::Real(codes) => codes.len(),
        }
    }

    pub fn at(&self, index: usize) -> f32 {
        match self {
            Self::Byte(codes) => codes[index].into(),
            Self::Word(codes) => codes[index].into(),
            Self::Real(codes) => codes[index],
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = f32> {
        (0..self.len()).map(|index| self.at(index))
    }

    /// Others of the same width.
    pub fn like(&self, codes: impl Iterator<Item = f32>) -> Self {
        match self {
            Self::Byte(_) => Self::Byte(codes.map(|code| (code + 0.5) as u8).collect()),
            Self::Word(_) => Self::Word(codes.map(|code| (code + 0.5) as u16).collect()),
            Self::Real(_) => Self::Real(codes.collect()),
        }
    }
}

/// From a code to metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scale {
    pub each: f64,
    pub zero: f64,
}

impl Scale {
    pub const METRES: Self = Self { each: 1.0, zero: 0.0 };

    pub fn of(self, code: f32) -> f64 {
        self.zero + self.each * f64::from(code)
    }
}

/// Rows run from the north, and a sample's channels lie together.
pub(crate) struct Raster {
    pub(super) size: USizeVec2,
    pub(super) codes: Codes,
    /// The largest possible code of integers, and 1 for floats.
    pub(super) full: f64,
    /// The file's own, as is `cell`.
    pub(super) scale: Option<Scale>,
    pub(super) cell: Option<DVec2>,
    pub(super) notes: Vec<Note>,
}

impl Raster {
    pub fn decode(name: &str, length: u64, file: impl BufRead + Seek, decoding: &Decoding) -> Result<Self> {
        let known = || Kind::EXTENSIONS.map(|extension| format!(".{extension}")).join(", ");
        let kind = Kind::of(name)
            .ok_or_else(|| Error::new(format_args!("a heightmap's name ends in one of {}", known())))?;
        ensure!(length > 0, "it is empty");
        match kind {
            Kind::Picture => picture::decode(name, file),
            Kind::Tiff => tiff::decode(file),
            Kind::Exr => exr::decode(file),
            Kind::Ascii => ascii::decode(length, file),
            Kind::Srtm => raw::decode_srtm(name, length, file),
            Kind::Raw | Kind::RawWords | Kind::RawFloats => raw::decode(kind, length, file, decoding),
        }
    }

    pub(super) fn new(size: USizeVec2, codes: Codes) -> Self {
        let full = match codes {
            Codes::Byte(_) => u8::MAX.into(),
            Codes::Word(_) => u16::MAX.into(),
            Codes::Real(_) => 1.0,
        };
        Self { size, codes, full, scale: None, cell: None, notes: Vec::new() }
    }

    pub fn channels(&self) -> usize {
        self.codes.len() / self.size.element_product()
    }

    pub(super) fn channel(&self, channel: usize) -> impl Iterator<Item = f32> {
        (channel..self.codes.len()).step_by(self.channels()).map(|index| self.codes.at(index))
    }

    /// Makes a void of each sample that has the file's no-data value, which its text may give rounded.
    pub(super) fn mark_voids(&mut self, no_data: f64) {
        let is_void = |code: f32| (f64::from(code) - no_data).abs() <= no_data.abs() * 1e-5;
        if self.codes.iter().any(is_void) {
            let marked = self.codes.iter().map(|code| if is_void(code) { f32::NAN } else { code });
            self.codes = Codes::Real(marked.collect());
        }
    }
}

/// To be asked of a header, before anything of that size is made.
pub(super) fn check_size(size: USizeVec2, bytes_per_sample: usize) -> Result<()> {
    let (width, height) = size.into();
    ensure!(
        size.max_element() <= MAX_SIDE,
        "it has {width}×{height} samples, and the limit is {MAX_SIDE} a side"
    );
    ensure!(size.min_element() >= 2, "it has {width}×{height} samples, and needs at least 2×2");
    ensure!(
        width * height * bytes_per_sample <= MAX_GIGABYTES << 30,
        "its {width}×{height} samples of {bytes_per_sample} bytes pass the limit of {MAX_GIGABYTES} GB"
    );
    Ok(())
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format_args!("it is truncated or damaged: {cause}"))
}
