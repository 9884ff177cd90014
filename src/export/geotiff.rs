//! Heights in metres as a GeoTIFF, in the map's own coordinates.

use std::io::{Seek, Write};

use tiff::encoder::colortype::Gray32Float;
use tiff::encoder::{TiffEncoder, TiffKind};
use tiff::tags::Tag;

use super::rasters::{self, Picture, Raster};
use super::region::{First, Plot};
use super::staged_output::Delivery;
use crate::error::{Error, Result};
use crate::progress::Monitor;

const GEO_KEYS: [[u16; 4]; 5] = [
    // The version, and how many keys follow.
    [1, 1, 0, 4],
    // A plane, in a projection of its own.
    [1024, 0, 1, 32767],
    // A pixel is a point.
    [1025, 0, 1, 2],
    // Metres across and up.
    [3076, 0, 1, 9001],
    [4099, 0, 1, 9001],
];
/// Beyond this a file passes 4 GB, and must be a BigTIFF.
const MOST_PLAIN_SAMPLES: u64 = 1_000_000_000;

fn write_heights(
    mut encoder: TiffEncoder<impl Write + Seek, impl TiffKind>,
    plot: &Plot,
    monitor: &Monitor,
) -> Result<()> {
    let (size, area) = (plot.rect.size().as_uvec2(), plot.area());
    let mut image = encoder.new_image::<Gray32Float>(size.x, size.y).map_err(Error::new)?;
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[plot.step(), plot.step(), 1.0][..])
        .and_then(|()| {
            tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, area.min.x, area.max.y, 0.0][..])
        })
        .and_then(|()| tags.write_tag(Tag::GeoKeyDirectoryTag, GEO_KEYS.as_flattened()))
        .map_err(Error::new)?;
    image.rows_per_strip(1).map_err(Error::new)?;
    plot.rows(plot.rect, First::North, monitor, |row| {
        image.write_strip(&Vec::from_iter(row.iter().map(|sample| sample.height()))).map_err(Error::new)
    })?;
    image.finish().map_err(Error::new)
}

pub(super) fn write(plot: &Plot, delivery: &Delivery, monitor: &Monitor) -> Result<Vec<String>> {
    let split = if plot.found.has_holes { 0.5 } else { 1.0 };
    delivery.write("heights.tif", |file| {
        let monitor = monitor.part(0.0..split);
        if plot.rect.size().as_u64vec2().element_product() > MOST_PLAIN_SAMPLES {
            write_heights(TiffEncoder::new_big(file).map_err(Error::new)?, plot, &monitor)
        } else {
            write_heights(TiffEncoder::new(file).map_err(Error::new)?, plot, &monitor)
        }
    })?;
    let mut notes =
        vec!["A GeoTIFF holds the ground's heights alone: no paint, underside, props or lava.".into()];
    if plot.found.has_holes {
        let holes =
            Raster { name: "holes.png".into(), rect: plot.rect, picture: Picture::Holes { are_white: true } };
        rasters::write_all(&[holes], plot, delivery, &monitor.part(split..1.0))?;
        notes.push("holes.png is white in holes, and where there is no land.".into());
    }
    Ok(notes)
}
