//! `caldera info`

use std::path::PathBuf;

use glam::{DVec2, IVec2};
use serde::Serialize;

use super::Output;
use crate::error::Result;
use crate::lava::{Kind, Placed, ShapeId};
use crate::store::{Document, FORMAT};
use crate::world::{Contents, Grid, TILE_METRES};

const EXAMPLES: &str = "\
Examples:
  caldera info maps/arena
  caldera info maps/arena --json";

/// Describe a map: its size, materials and lava
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Info {
    /// The map's folder
    map: PathBuf,
}

#[derive(Serialize)]
pub(super) struct Summary {
    format: u32,
    tiles: IVec2,
    origin: [i32; 2],
    step: f64,
    materials: Vec<String>,
    lava: Vec<ShapeSummary>,
}

#[derive(Serialize)]
struct ShapeSummary {
    id: ShapeId,
    kind: Kind,
    centre: DVec2,
    level: Option<f64>,
    outline: Vec<DVec2>,
    wire_bytes: usize,
}

impl Summary {
    pub fn of(contents: &Contents) -> Self {
        let Grid { origin, size, step } = contents.grid();
        let shape = |placed: &Placed| ShapeSummary {
            id: placed.id,
            kind: placed.shape.kind,
            centre: placed.shape.centre,
            level: placed.shape.level,
            outline: placed.outline_at(0.0).collect(),
            wire_bytes: placed.to_wire().len(),
        };
        Self {
            format: FORMAT,
            tiles: size,
            origin: [origin.x, origin.y],
            step: step.metres(),
            materials: contents.materials.list().iter().map(|material| material.name.clone()).collect(),
            lava: contents.lava.iter().map(shape).collect(),
        }
    }

    fn in_words(&self) -> String {
        let Self { format, tiles, origin: [x, y], step, .. } = self;
        let metres = tiles.as_dvec2() * TILE_METRES;
        let mut lines = vec![
            format!("Format     {format}"),
            format!(
                "Size       {}×{} tiles from {x},{y} ({} m × {} m)",
                tiles.x, tiles.y, metres.x, metres.y
            ),
            format!("Step       {step} m"),
            format!("Materials  {}", self.materials.join(", ")),
            format!("Lava       {} shape{}", self.lava.len(), if self.lava.len() == 1 { "" } else { "s" }),
        ];
        lines.extend(self.lava.iter().map(|ShapeSummary { id, kind, centre, level, wire_bytes, .. }| {
            let lies = level.map_or("on the ground".to_owned(), |level| format!("level {level} m"));
            format!("  {id}  {kind:?} at {},{}, {lies}, {wire_bytes} bytes", centre.x, centre.y)
        }));
        lines.join("\n")
    }
}

impl Info {
    pub fn run(self, output: Output) -> Result<()> {
        output.give(&Summary::of(&Document::open(&self.map)?.contents), Summary::in_words)
    }
}
