//! `caldera new`

use std::path::PathBuf;

use glam::UVec2;

use super::info::MapSummary;
use super::{OutputFormat, numbers, output};
use crate::error::Result;
use crate::script::Template;
use crate::store::Document;
use crate::world::{Grid, SampleStep, TileCoord};

const EXAMPLES: &str = "\
Examples:
  caldera new plain
  caldera new highlands --tiles 40x40 --template hills --seed 7
  caldera new duel --tiles 2x2 --step 0.5 --template arena";

/// Create a new map
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct NewArgs {
    /// The folder to make
    map: PathBuf,
    /// Tiles of 256 m to the east and north, up to 256x256
    #[arg(long, default_value = "4x4", value_name = "WxH", value_parser = numbers::size)]
    tiles: [u32; 2],
    /// Metres between samples: 1 or 0.5
    #[arg(long, default_value_t = 1.0, allow_negative_numbers = true)]
    step: f64,
    #[arg(long, value_enum, default_value_t = Template::Flat)]
    template: Template,
    /// The same seed gives the same map
    #[arg(long, default_value_t = 0, allow_negative_numbers = true, value_parser = parse_seed)]
    seed: u64,
}

fn parse_seed(text: &str) -> Result<u64, std::num::ParseIntError> {
    text.parse().or_else(|_| text.parse().map(i64::cast_unsigned))
}

impl NewArgs {
    pub fn run(self, output: OutputFormat) -> Result<()> {
        let tiles = UVec2::from(self.tiles).map(|tiles| tiles.min(i32::MAX as u32)).as_ivec2();
        let grid = Grid::new(TileCoord::default(), tiles, SampleStep::try_from(self.step)?)?;
        Document::require_vacant(&self.map)?;
        let mut document = self.template.make(grid, self.seed, &output::progress_bar())?;
        document.save_as(&self.map)?;
        let made = format!("Made {}: {}×{} tiles", self.map.display(), tiles.x, tiles.y);
        output.print(&MapSummary::of(&document)?, |_| made)
    }
}
