//! The Virtual Terrain Project's binary terrain, versions 1.1 to 1.3.

use std::io::Read;

use glam::{BVec2, DAffine2, DVec2, UVec2};

use super::codes::{Number, Sample};
use super::crs::{Crs, Horizontal, Vertical};
use super::input::needs_converting;
use super::sidecars::Sidecars;
use super::{ByteOrder, Decoded, Input, Metadata, Scale, Unit, check_size, damaged};
use crate::error::{Error, Result, ensure};

const HEADER_BYTES: usize = 256;
const NO_DATA: f64 = -32_768.0;

struct Header([u8; HEADER_BYTES]);

impl Header {
    fn at<const N: usize>(&self, offset: usize) -> [u8; N] {
        std::array::from_fn(|index| self.0[offset + index])
    }

    fn short(&self, offset: usize) -> u16 {
        u16::from_le_bytes(self.at(offset))
    }

    fn horizontal(&self) -> Result<Horizontal> {
        Ok(match self.short(22) {
            0 => Horizontal::DEGREES,
            1 => Horizontal::plane(1.0),
            2 => Horizontal::plane(Unit::Foot.metres()),
            3 => Horizontal::plane(Unit::SurveyFoot.metres()),
            other => return Err(damaged(format_args!("{other} is not one of its units"))),
        })
    }
}

/// The format's extents run from the first sample to the last, but GDAL's go round the cells. A round number tells.
fn cell(extent: f64, samples: u32) -> f64 {
    let is_round = |cell: f64| cell >= 0.01 && (cell * 100.0 - (cell * 100.0).round()).abs() < 1e-6;
    let [between, around] = [samples - 1, samples].map(|cells| extent / f64::from(cells));
    if is_round(between) && !is_round(around) { between } else { around }
}

pub(super) fn decode(mut input: Input, sidecars: &mut Sidecars) -> Result<Decoded> {
    let mut header = Header([0; HEADER_BYTES]);
    input.stream.read_exact(&mut header.0).map_err(damaged)?;
    let version = header.0[9].wrapping_sub(b'0');
    if !header.0.starts_with(b"binterr1.") || !(1..=3).contains(&version) {
        return Err(needs_converting(&input.path, "it is not a BT file of version 1.1 to 1.3"));
    }
    let size = UVec2::from([10, 14].map(|offset| u32::from_le_bytes(header.at(offset))));
    let number = if header.short(20) == 1 { Number::Float } else { Number::Signed };
    let sample = Sample::new(number, 8 * usize::from(header.short(18)), ByteOrder::Little)?;
    check_size(size.as_usizevec2(), sample.bytes)?;
    let needed = (HEADER_BYTES + size.as_usizevec2().element_product() * sample.bytes) as u64;
    ensure!(input.length >= needed, "it is truncated: it has {} of its {needed} bytes", input.length);

    let [west, east, south, north] = [28, 36, 44, 52].map(|offset| f64::from_le_bytes(header.at(offset)));
    let (across, down) = (DVec2::X * cell(east - west, size.x), DVec2::NEG_Y * cell(north - south, size.y));
    let has_prj = version >= 2 && header.short(60) == 1 && sidecars.text("prj")?.is_some();
    let metres = Some(f32::from_le_bytes(header.at(62))).filter(|metres| version == 3 && metres.is_normal());
    // By way of text, so that the float nearest to 0.3048 gives 0.3048.
    let metres = metres.map_or(Ok(1.0), |metres| metres.to_string().parse()).map_err(Error::new)?;
    let metadata = Metadata {
        transform: Some(DAffine2::from_cols(across, down, DVec2::new(west, north))),
        crs: Crs {
            horizontal: (!has_prj).then(|| header.horizontal()).transpose()?,
            vertical: Some(Vertical { metres, is_depth: false }),
        },
        no_data: Some(NO_DATA),
        ..Metadata::default()
    };
    // It is stored column by column, each from the south.
    let mut raster = sample.read(UVec2::new(size.y, size.x).as_usizevec2(), input.stream)?;
    raster.reorient(true, BVec2::new(false, true));
    raster.scale = Some(Scale::METRES);
    Ok((raster, metadata))
}
