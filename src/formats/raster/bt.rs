//! Reads the Virtual Terrain Project's binary terrain (`.bt`), versions 1.1 to 1.3.

use std::io::Read;

use glam::{BVec2, DAffine2, DVec2, UVec2};

use super::crs::{Crs, HorizontalCrs, VerticalCrs};
use super::input::needs_converting;
use super::samples::{NumberKind, SampleFormat};
use super::sidecars::Sidecars;
use super::{ByteOrder, DecodedRaster, HeightScale, RasterInput, RasterMetadata, Unit, check_size, damaged};
use crate::error::{Result, ensure};
use crate::formats::ImportNote;
use crate::formats::note::VERTICAL_UNIT;

const HEADER_BYTES: usize = 256;
const NO_DATA: f64 = -32_768.0;

struct BtHeader([u8; HEADER_BYTES]);

impl BtHeader {
    fn at<const N: usize>(&self, offset: usize) -> [u8; N] {
        std::array::from_fn(|index| self.0[offset + index])
    }

    fn short(&self, offset: usize) -> u16 {
        u16::from_le_bytes(self.at(offset))
    }

    fn horizontal(&self) -> Result<HorizontalCrs> {
        Ok(match self.short(22) {
            0 => HorizontalCrs::DEGREES,
            1 => HorizontalCrs::plane(1.0),
            2 => HorizontalCrs::plane(Unit::Foot.metres()),
            3 => HorizontalCrs::plane(Unit::SurveyFoot.metres()),
            other => return Err(damaged(format_args!("{other} is not one of its units"))),
        })
    }
}

/// The cell size. The format's extents run from the first sample to the last, but GDAL writes the outer edges of the
/// cells. The first reading is used only if it alone gives a round number.
fn cell(extent: f64, samples: u32) -> f64 {
    let is_round = |cell: f64| cell >= 0.01 && (cell * 100.0 - (cell * 100.0).round()).abs() < 1e-6;
    let [between, around] = [samples - 1, samples].map(|cells| extent / f64::from(cells));
    if is_round(between) && !is_round(around) { between } else { around }
}

pub(super) fn decode(mut input: RasterInput, sidecars: &mut Sidecars) -> Result<DecodedRaster> {
    let mut header = BtHeader([0; HEADER_BYTES]);
    input.stream.read_exact(&mut header.0).map_err(damaged)?;
    let version = header.0[9].wrapping_sub(b'0');
    if !header.0.starts_with(b"binterr1.") || !(1..=3).contains(&version) {
        return Err(needs_converting(&input.path, "it is not a BT file of version 1.1 to 1.3"));
    }
    let size = UVec2::from([10, 14].map(|offset| u32::from_le_bytes(header.at(offset))));
    let number = if header.short(20) == 1 { NumberKind::Float } else { NumberKind::Signed };
    let sample = SampleFormat::new(number, 8 * usize::from(header.short(18)), ByteOrder::Little)?;
    check_size(size.as_usizevec2(), sample.bytes)?;
    let needed = (HEADER_BYTES + size.as_usizevec2().element_product() * sample.bytes) as u64;
    ensure!(input.length >= needed, "it is truncated: it has {} of its {needed} bytes", input.length);

    let [west, east, south, north] = [28, 36, 44, 52].map(|offset| f64::from_le_bytes(header.at(offset)));
    let (across, down) = (DVec2::X * cell(east - west, size.x), DVec2::NEG_Y * cell(north - south, size.y));
    let prj = if version >= 2 && header.short(60) == 1 { sidecars.text("prj")? } else { None };
    let prj = prj.and_then(|prj| Crs::parse(&prj.text)).unwrap_or_default();
    let horizontal = prj.horizontal.map_or_else(|| header.horizontal(), Ok)?;
    // GDAL writes a vertical scale of 1 whatever the unit is, so that value is ignored.
    let scale = Some(f32::from_le_bytes(header.at(62)))
        .filter(|scale| version == 3 && scale.is_normal() && *scale != 1.0);
    // Convert through text, so that the `f32` nearest to 0.3048 becomes exactly 0.3048.
    let scale = scale.and_then(|scale| scale.to_string().parse().ok());
    let vertical = scale.map(|metres| VerticalCrs { metres, is_depth: false }).or(prj.vertical);
    let is_unit_uncertain =
        vertical.is_none() && matches!(horizontal, HorizontalCrs::Projected { metres, .. } if metres != 1.0);
    let metadata = RasterMetadata {
        transform: Some(DAffine2::from_cols(across, down, DVec2::new(west, north))),
        crs: Crs {
            horizontal: Some(horizontal),
            vertical: vertical.or(Some(VerticalCrs { metres: 1.0, is_depth: false })),
        },
        no_data: Some(NO_DATA),
        ..RasterMetadata::default()
    };
    // Samples are stored column by column, each from south to north.
    let mut raster = sample.read(UVec2::new(size.y, size.x).as_usizevec2(), input.stream)?;
    raster.reorient(true, BVec2::new(false, true));
    raster.scale = Some(HeightScale::METRES);
    if is_unit_uncertain {
        let warning = "Its cells are not in metres, but its heights are taken to be, as its header says";
        raster.notes.push(ImportNote::with_option(VERTICAL_UNIT, warning));
    }
    Ok((raster, metadata))
}
