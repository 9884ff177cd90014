//! Exports heights in metres as a GeoTIFF, in the map's own coordinates.

use std::io::{Seek, Write};

use tiff::encoder::colortype::Gray32Float;
use tiff::encoder::{TiffEncoder, TiffKind};
use tiff::tags::Tag;

use super::axes::EngineAxes;
use super::markers;
use super::rasters::{self, RasterContent, RasterOutput};
use super::region::{ExportRegion, FirstRow};
use super::staged_output::StagedOutput;
use crate::error::{Error, Result};
use crate::progress::Progress;

const GEO_KEYS: [[u16; 4]; 5] = [
    // The version, and how many keys follow.
    [1, 1, 0, 4],
    // GTModelTypeGeoKey: user-defined.
    [1024, 0, 1, 32767],
    // GTRasterTypeGeoKey: PixelIsPoint.
    [1025, 0, 1, 2],
    // ProjLinearUnitsGeoKey and VerticalUnitsGeoKey: metres.
    [3076, 0, 1, 9001],
    [4099, 0, 1, 9001],
];
/// With more samples than this, a file exceeds 4 GB and must be a BigTIFF.
const BIGTIFF_THRESHOLD: u64 = 1_000_000_000;

fn write_heights(
    mut encoder: TiffEncoder<impl Write + Seek, impl TiffKind>,
    region: &ExportRegion,
    progress: &Progress,
) -> Result<()> {
    let size = region.rect.size().as_uvec2();
    let area = region.area();
    let mut image = encoder.new_image::<Gray32Float>(size.x, size.y).map_err(Error::new)?;
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[region.step(), region.step(), 1.0][..]).map_err(Error::new)?;
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, area.min.x, area.max.y, 0.0][..])
        .map_err(Error::new)?;
    tags.write_tag(Tag::GeoKeyDirectoryTag, GEO_KEYS.as_flattened()).map_err(Error::new)?;
    image.rows_per_strip(1).map_err(Error::new)?;
    region.for_each_row(region.rect, FirstRow::North, progress, |row| {
        image.write_strip(&Vec::from_iter(row.iter().map(|sample| sample.height()))).map_err(Error::new)
    })?;
    image.finish().map_err(Error::new)
}

pub(super) fn write(
    region: &ExportRegion,
    output: &StagedOutput,
    progress: &Progress,
) -> Result<Vec<String>> {
    let split = if region.stats.has_holes { 0.5 } else { 1.0 };
    output.write("heights.tif", |file| {
        let progress = progress.subrange(0.0..split);
        if region.rect.size().as_u64vec2().element_product() > BIGTIFF_THRESHOLD {
            write_heights(TiffEncoder::new_big(file).map_err(Error::new)?, region, &progress)
        } else {
            write_heights(TiffEncoder::new(file).map_err(Error::new)?, region, &progress)
        }
    })?;
    let mut notes =
        vec!["A GeoTIFF holds the ground's heights alone: no paint, tint, underside, props or lava.".into()];
    if region.source.contents.all_markers().next().is_some() {
        markers::write(region.source, region.area(), EngineAxes::MAP, output)?;
        notes.push("markers.json has the markers, in the same coordinates.".into());
    }
    if region.stats.has_holes {
        let holes = RasterOutput {
            name: "holes.png".into(),
            rect: region.rect,
            content: RasterContent::Holes { are_white: true },
        };
        rasters::write_all(&[holes], region, output, &progress.subrange(split..1.0))?;
        notes.push("holes.png is white in holes, and where there is no land.".into());
    }
    Ok(notes)
}
