//! Files that are nothing but samples: RAW, and SRTM's `.hgt`.

use std::io::Read;

use glam::{DVec2, USizeVec2, UVec2};

use super::raster::{Codes, Kind, Raster, Scale, check_size, damaged};
use super::relief::CELL;
use super::{ByteOrder, Decoding, Note, geo};
use crate::error::{Error, Result};

pub(super) const BYTE_ORDER: &str = "--byte-order big";

fn square(length: u64, width: u64) -> Option<USizeVec2> {
    let side = (length / width).isqrt();
    (side * side * width == length).then_some(USizeVec2::splat(side as usize))
}

fn words(size: USizeVec2, mut file: impl Read) -> Result<Vec<u16>> {
    check_size(size, size_of::<u16>())?;
    let mut words = vec![0; size.element_product()];
    file.read_exact(bytemuck::cast_slice_mut(&mut words)).map_err(damaged)?;
    Ok(words)
}

/// The size, and the bytes of a sample.
fn layout(kind: Kind, length: u64, given: Option<(u32, u32)>) -> Result<(USizeVec2, u64)> {
    let (widths, bits): (&[u64], _) = match kind {
        Kind::RawFloats => (&[4], 32),
        Kind::RawWords => (&[2], 16),
        // A square of even side in bytes is also a square of floats, and a cut file of words may be one too.
        _ if given.is_none() && length.is_multiple_of(2) => (&[2], 16),
        _ => (&[2, 1, 4], 16),
    };
    let Some((columns, rows)) = given else {
        let fitting = widths.iter().find_map(|&width| Some((square(length, width)?, width)));
        return fitting.ok_or_else(|| {
            Error::new(format_args!(
                "its {length} bytes are not a square of {bits}-bit samples. Unless it is truncated, give its size \
                 (--raw-size WxH)"
            ))
        });
    };
    let size = UVec2::new(columns, rows).as_usizevec2();
    check_size(size, 1)?;
    let samples = size.element_product() as u64;
    let width = widths.iter().find(|&width| samples * width == length).ok_or_else(|| {
        Error::new(format_args!(
            "it has {length} bytes, but {columns}×{rows} samples of {bits} bits take {}. It is truncated, or of \
             another size (--raw-size WxH)",
            samples * widths[0]
        ))
    })?;
    Ok((size, *width))
}

/// Land changes little from one sample to the next, and so do the bits of a float that holds it.
fn roughness(codes: impl Iterator<Item = u32> + Clone) -> u64 {
    codes.clone().zip(codes.skip(1)).map(|(one, next)| u64::from(one.abs_diff(next))).sum()
}

pub(super) fn decode(kind: Kind, length: u64, mut file: impl Read, decoding: &Decoding) -> Result<Raster> {
    let (size, width) = layout(kind, length, decoding.raw_size)?;
    check_size(size, width as usize)?;
    let is_big = decoding.byte_order == Some(ByteOrder::Big);
    let (codes, as_read, swapped) = match width {
        1 => {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).map_err(damaged)?;
            (Codes::Byte(bytes), 0, 0)
        }
        2 => {
            let mut words = words(size, file)?;
            words.iter_mut().for_each(|word| *word = if is_big { word.to_be() } else { word.to_le() });
            let as_read = roughness(words.iter().map(|&word| word.into()));
            let swapped = roughness(words.iter().map(|word| word.swap_bytes().into()));
            (Codes::Word(words), as_read, swapped)
        }
        _ => {
            let mut bits = vec![0_u32; size.element_product()];
            file.read_exact(bytemuck::cast_slice_mut(&mut bits)).map_err(damaged)?;
            bits.iter_mut().for_each(|bits| *bits = if is_big { bits.to_be() } else { bits.to_le() });
            // Round floats have empty low bytes, and so look smooth when swapped; but then they are also tiny.
            let is_odd = |bits: u32| bits != 0 && !(1e-9..1e9).contains(&f32::from_bits(bits).abs());
            let as_read = bits.iter().filter(|&&bits| is_odd(bits)).count() as u64;
            let swapped = bits.iter().filter(|bits| is_odd(bits.swap_bytes())).count() as u64;
            (Codes::Real(bytemuck::cast_vec(bits)), as_read, swapped)
        }
    };
    let mut raster = Raster::new(size, codes);
    if decoding.raw_size.is_none() {
        let assumed = format!("It is assumed to be {}×{} samples of {} bits", size.x, size.y, 8 * width);
        raster.notes.push(Note::settled_by("--raw-size WxH", assumed));
    }
    if decoding.byte_order.is_none() && width > 1 {
        let said = if swapped * 4 < as_read {
            "As little-endian it comes out as noise: it is very likely big-endian"
        } else {
            "It is read as little-endian"
        };
        raster.notes.push(Note::settled_by(BYTE_ORDER, said));
    }
    Ok(raster)
}

/// Of the south edge, from a name such as `N44W072`.
fn latitude(name: &str) -> Option<f64> {
    name.to_ascii_uppercase().as_bytes().windows(4).find_map(|code| {
        let &[side @ (b'N' | b'S'), tens @ b'0'..=b'8', ones @ b'0'..=b'9', b'E' | b'W'] = code else {
            return None;
        };
        let degrees = f64::from((tens - b'0') * 10 + ones - b'0');
        Some(if side == b'N' { degrees } else { -degrees })
    })
}

pub(super) fn decode_srtm(name: &str, length: u64, file: impl Read) -> Result<Raster> {
    let size = square(length, 2).ok_or_else(|| {
        Error::new(format_args!("it is truncated: its {length} bytes are not a square of 16-bit samples"))
    })?;
    let heights =
        words(size, file)?.into_iter().map(|word| f32::from(u16::from_be(word).cast_signed())).collect();
    let mut raster = Raster {
        full: i16::MAX.into(),
        scale: Some(Scale::METRES),
        ..Raster::new(size, Codes::Real(heights))
    };
    let middle = latitude(name).map(|south| south + 0.5).unwrap_or_else(|| {
        let assumed = "Its name gives no place, as N44W072 would, so it is assumed to lie on the equator";
        raster.notes.push(Note::settled_by(CELL, assumed));
        0.0
    });
    raster.cell = Some(geo::metres(DVec2::splat(1.0 / (size.x - 1) as f64), middle));
    Ok(raster)
}
