//! Benchmarks importing a large heightmap and exporting a large world.

use std::fs;
use std::hint::black_box;

use glam::DVec2;
use image::{ImageBuffer, Luma};

use super::process::run_subprocess;
use super::{Measurement, timed};
use crate::error::{Error, InFile, Result};
use crate::math::hash::value_noise;
use crate::store::{Document, TileFileKind};

const SIDE: u32 = 8193;

/// Hills with detail down to a few samples, so that neither the PNG nor the tiles compress unduly well.
fn heightmap_pixel(x: u32, y: u32) -> Luma<u16> {
    let octave = |number: u64| {
        let size = f64::from(2048 >> (2 * number));
        value_noise(DVec2::new(x.into(), y.into()) / size, number) * size as f32
    };
    Luma([(22.0 * (0..6).map(octave).sum::<f32>()) as u16])
}

pub(super) fn import() -> Result<Vec<Measurement>> {
    let folder = tempfile::tempdir().map_err(Error::new)?;
    let png = folder.path().join("land.png");
    ImageBuffer::from_fn(SIDE, SIDE, heightmap_pixel).save(&png).in_file(&png)?;
    let importing = run_subprocess(folder.path(), &["import", "land.png", "map", "--heights", "0,900"])?;

    let (decoded_bytes, mut baseline) =
        timed(|| image::open(&png).in_file(&png).map(|image| image.as_bytes().len()))?;
    let map = Document::open(&folder.path().join("map"))?;
    let grid = map.contents.grid();
    for coord in grid.stored_tiles() {
        let tile = map.ground().tiles.tile(coord)?;
        baseline += timed(|| TileFileKind::Land.encode(&tile, grid.step).map(black_box))?.1;
    }
    let note = format!("{}, and the image is {} MB", importing.peak_memory_text(), decoded_bytes >> 20);
    Ok(vec![Measurement::new(
        "import 8193²",
        importing.milliseconds,
        ("decoding and compressing", baseline),
        note,
    )])
}

pub(super) fn export() -> Result<Vec<Measurement>> {
    let folder = tempfile::tempdir().map_err(Error::new)?;
    run_subprocess(folder.path(), &["new", "map", "--tiles", "40x40", "--template", "hills"])?;
    let map = Document::open(&folder.path().join("map"))?;
    let read = |coord| map.ground().tiles.tile(coord).map(drop);
    let ((), baseline) = timed(|| map.contents.grid().stored_tiles().try_for_each(read))?;
    let measure = |target| {
        let exporting = run_subprocess(folder.path(), &["export", "map", "--for", target, "-o", "out"])?;
        fs::remove_dir_all(folder.path().join("out")).in_file(folder.path())?;
        Ok(Measurement::new(
            format!("export {target}"),
            exporting.milliseconds,
            ("reading the tiles", baseline),
            exporting.peak_memory_text(),
        ))
    };
    ["unity", "unreal", "godot", "geotiff"].into_iter().map(measure).collect()
}
