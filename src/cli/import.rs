//! `caldera import`

use std::path::{Path, PathBuf};

use glam::DVec2;
use serde_json::json;

use super::{OutputFormat, apply, numbers, output};
use crate::edit::{Edit, ImportLand};
use crate::error::{Error, InFile, Result};
use crate::formats::heightmap::Encoding;
use crate::formats::raster::{ByteOrder, Unit};
use crate::script::{self, from_heightmap, heightmap_file};
use crate::store::Document;
use crate::world::SampleStep;

const EXAMPLES: &str = "\
Examples:
  caldera import lidar.tif valley --auto-paint
  caldera import gaea.png peaks --cell 2 --heights 0,900 --paint snow=snow_mask.png
  caldera import crater.r16 valley --raw-size 800x600 --heights 0,120 --at 256,512 --feather 40";

/// Read a heightmap into a new map, or into an existing one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ImportArgs {
    /// An image, a GeoTIFF, RAW, .hgt, .asc, .bil, .flt or .bt, zipped or not. Naming one tile of a tiled heightmap,
    /// such as name_x0_y0.png, imports all of them
    file: String,
    /// The folder to make, or with --at the map to change
    map: PathBuf,
    /// The position of the heightmap's south-west corner in an existing map
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = numbers::list::<2>)]
    at: Option<[f64; 2]>,
    /// The heightmap's sample spacing in metres [default: the file's own, else the map's step]
    #[arg(long, value_name = "M", allow_negative_numbers = true, value_parser = numbers::single)]
    cell: Option<f64>,
    /// The heights of black and white in metres; or, if the file holds real heights, of its lowest and highest point
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true, value_parser = numbers::list::<2>)]
    heights: Option<[f64; 2]>,
    /// The unit of the file's heights [default: the file's own]
    #[arg(long, value_enum, value_name = "UNIT", ignore_case = true)]
    vertical_unit: Option<Unit>,
    /// Shift the heights so that the lowest point is at this height
    #[arg(long, value_name = "M", allow_negative_numbers = true, value_parser = numbers::single)]
    level: Option<f64>,
    /// Treat the file's first row as south
    #[arg(long)]
    flip_y: bool,
    /// How the image's colours encode heights
    #[arg(long, value_enum, ignore_case = true)]
    encoding: Option<Encoding>,
    /// The band or EXR channel that holds the heights, by name or by number from 1
    #[arg(long, value_name = "NAME")]
    band: Option<String>,
    /// The no-data value, as the file stores it
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    no_data: Option<f64>,
    /// The size of a RAW file in samples [default: a square]
    #[arg(long, value_name = "WxH", value_parser = numbers::size)]
    raw_size: Option<[u32; 2]>,
    /// The byte order of a RAW or .bil file [default: from its header, else the one that does not give noise]
    #[arg(long, value_enum, ignore_case = true)]
    byte_order: Option<ByteOrder>,
    /// Smooth the terraces of an 8-bit source
    #[arg(long)]
    smooth: bool,
    /// Read only this file, not the other tiles of a tiled heightmap
    #[arg(long)]
    alone: bool,
    /// The width in metres over which the heightmap fades into the map, inside its edge [default: 16]
    #[arg(long, value_name = "M", requires = "at", allow_negative_numbers = true, value_parser = numbers::single)]
    feather: Option<f64>,
    /// Metres between a new map's samples: 1 or 0.5 [default: 0.5 for cells as fine as that]
    #[arg(long, conflicts_with = "at", allow_negative_numbers = true)]
    step: Option<f64>,
    /// Paint the terrain by the map's rules, under any weight maps
    #[arg(long)]
    auto_paint: bool,
    /// A weight map, as snow=mask.png; or with a material for each channel, as grass,dirt,rock,snow=splat.png
    #[arg(long, value_name = "MATERIALS=FILE", value_parser = parse_weight_map)]
    paint: Vec<(String, Vec<String>)>,
}

fn parse_weight_map(text: &str) -> Result<(String, Vec<String>)> {
    let (materials, file) = text.split_once('=').ok_or_else(|| Error::new("write it as snow=mask.png"))?;
    Ok((file.into(), materials.split(',').map(|name| name.trim().into()).collect()))
}

impl ImportArgs {
    fn to_edit(&self) -> ImportLand {
        let &Self { cell, level, flip_y, encoding, byte_order, smooth, alone, feather, auto_paint, .. } =
            self;
        ImportLand {
            file: self.file.clone(),
            at: self.at.map(DVec2::from).unwrap_or_default(),
            heights: self.heights.map(Into::into),
            raw_size: self.raw_size.map(Into::into),
            paint: self.paint.clone(),
            band: self.band.clone(),
            no_data: self.no_data,
            vertical_unit: self.vertical_unit,
            cell,
            level,
            flip_y,
            encoding,
            byte_order,
            smooth,
            alone,
            feather,
            auto_paint,
            ..ImportLand::default()
        }
    }

    pub fn run(self, output: OutputFormat) -> Result<()> {
        let mut import = self.to_edit();
        let file = Path::new(&self.file);
        let bar = output::progress_bar();
        let step = self.step.map(SampleStep::try_from).transpose()?;
        let existing = self.at.map(|_| Document::open(&self.map)).transpose()?;
        if existing.is_none() {
            Document::require_vacant(&self.map)
                .map_err(|cause| Error::new(format_args!("{cause}. To import into a map, give --at X,Y")))?;
        }
        heightmap_file::load_import_sources(&mut import, Path::new(""), &bar.subrange(0.0..0.3))?;
        let (document, notes) = if let Some(mut document) = existing {
            let notes = import.notes(&document.contents, document.ground()).in_file(file)?;
            let edit = Edit::ImportLand(import.clone());
            let transaction = edit.prepare_with_progress(&document, bar.subrange(0.3..1.0))?;
            let effects = script::side_effects(&transaction, &document.contents)?;
            transaction.commit_without_undo(&mut document)?;
            apply::save_merged(&mut document, &self.map)?;
            for effect in &effects {
                eprintln!("warning: the import {effect}");
            }
            (document, notes)
        } else {
            let step = step.map_or_else(|| from_heightmap::step_for(&import), Ok).in_file(file)?;
            let mut document = from_heightmap::make(&import, step, &bar.subrange(0.3..1.0)).in_file(file)?;
            document.save_as(&self.map)?;
            (document, import.scaled_heightmap(step.metres())?.notes)
        };
        drop(bar);

        let grid = document.contents.grid();
        let relief = import.scaled_heightmap(grid.step.metres())?;
        let extent = relief.extent();
        let (lowest, highest) = relief.range();
        for note in &notes {
            eprintln!("warning: {}: {note}", self.file);
        }
        let result = json!({
            "samples": relief.samples().to_array(),
            "cell": relief.cell_size,
            "metres": extent,
            "lowest": lowest,
            "highest": highest,
            "tiles": grid.size,
            "warnings": Vec::from_iter(notes.iter().map(ToString::to_string)),
        });
        output.print(&result, |_| {
            let is_unpainted = self.at.is_none() && !self.auto_paint && self.paint.is_empty();
            format!(
                "Imported {:.0}×{:.0} m, from {lowest:.1} to {highest:.1} m high, into {}, which has {}×{} tiles{}",
                extent.x,
                extent.y,
                self.map.display(),
                grid.size.x,
                grid.size.y,
                if is_unpainted { "\nIt is all grass; --auto-paint paints it by slope and height" } else { "" },
            )
        })
    }
}
