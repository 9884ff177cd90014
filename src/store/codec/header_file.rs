//! `map.ron`: the map's format and its header.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::error::{ErrorKind, Result, ensure};
use crate::store::migrate::{self, FORMAT};
use crate::store::text;
use crate::world::{Grid, MapFloor, MapHeader, SampleStep, TileCoord};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Map")]
struct HeaderFile {
    format: u32,
    origin: (i32, i32),
    tiles: IVec2,
    step: SampleStep,
    material_limit: usize,
    #[serde(default = "migrate::missing_floor")]
    floor: MapFloor,
    #[serde(default = "migrate::missing_slope_limit")]
    slope_limit: f32,
}

/// The format version, which is parsed first and alone, because a newer file may have fields that this build does not
/// know.
#[derive(Deserialize)]
#[serde(rename = "Map")]
struct FormatOnly {
    format: u32,
}

pub(super) fn encode(header: MapHeader, format: u32) -> Result<String> {
    let MapHeader { grid: Grid { origin, size: tiles, step, floor }, material_limit, slope_limit } = header;
    let origin = (origin.x, origin.y);
    text::to_ron(&HeaderFile { format, origin, tiles, step, material_limit, floor, slope_limit }, 1)
}

/// Returns the header and the format.
pub(super) fn parse(text: &str) -> Result<(MapHeader, u32)> {
    let FormatOnly { format } = text::from_ron(text)?;
    ensure!(
        format <= FORMAT,
        ErrorKind::NewerFormat
            .error(format_args!("the map has format {format}, which needs a newer version of Caldera"))
    );
    let HeaderFile { origin: (x, y), tiles, step, material_limit, floor, slope_limit, .. } =
        text::from_ron(text)?;
    let header = MapHeader {
        grid: Grid { floor, ..Grid::new(TileCoord::new(x, y), tiles, step)? },
        material_limit,
        slope_limit,
    };
    header.check()?;
    Ok((header, format))
}
