//! Reads SRTM's `.hgt`: a tile of one square degree, whose coordinates are in its name.

use glam::{DAffine2, DVec2, USizeVec2};

use super::crs::{Crs, HorizontalCrs};
use super::samples::{NumberKind, SampleFormat};
use super::{ByteOrder, DecodedRaster, RasterInput, RasterMetadata};
use crate::error::{Error, Result};
use crate::formats::ImportNote;
use crate::formats::note::CELL;

/// The latitude of the south edge, from a name such as `N44W072`.
fn latitude(name: &str) -> Option<f64> {
    name.to_ascii_uppercase().as_bytes().windows(4).rev().find_map(|code| {
        let &[side @ (b'N' | b'S'), tens @ b'0'..=b'8', ones @ b'0'..=b'9', b'E' | b'W'] = code else {
            return None;
        };
        let degrees = f64::from((tens - b'0') * 10 + ones - b'0');
        Some(if side == b'N' { degrees } else { -degrees })
    })
}

fn size(length: u64) -> Option<USizeVec2> {
    let side = (length / 2).isqrt();
    match length {
        // Beyond 50°, a tile of one arc second has half the columns.
        12_970_802 => Some(USizeVec2::new(1801, 3601)),
        _ => (side > 1 && side * side * 2 == length).then_some(USizeVec2::splat(side as usize)),
    }
}

/// Whether a file has the name and size of an SRTM tile, whatever its extension.
pub(super) fn is_tile(input: &RasterInput) -> bool {
    latitude(&input.name).is_some() && size(input.length).is_some_and(|size| [1201, 3601].contains(&size.y))
}

pub(super) fn decode(input: RasterInput) -> Result<DecodedRaster> {
    let length = input.length;
    let size = size(length).ok_or_else(|| {
        Error::new(format_args!("it is truncated: its {length} bytes are not a square of 16-bit samples"))
    })?;
    let mut raster = SampleFormat::new(NumberKind::Signed, 16, ByteOrder::Big)?.read(size, input.stream)?;
    let middle = latitude(&input.name).map(|south| south + 0.5).unwrap_or_else(|| {
        let assumed =
            "Its name gives no coordinates, as N44W072 would, so it is assumed to lie on the equator";
        raster.notes.push(ImportNote::with_option(CELL, assumed));
        0.0
    });
    let cell = (size - 1).as_dvec2().recip();
    let corner = DVec2::new(0.0, middle + cell.y * size.y as f64 / 2.0);
    let metadata = RasterMetadata {
        transform: Some(DAffine2::from_cols(DVec2::X * cell, DVec2::NEG_Y * cell, corner)),
        crs: Crs { horizontal: Some(HorizontalCrs::DEGREES), vertical: None },
        ..RasterMetadata::default()
    };
    Ok((raster, metadata))
}
