//! The marker that a crop leaves in a tile.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::world::{SampleRect, SampleStep, TileCoord};

/// A crop writes this marker in both files of each tile that it cuts. Version control then sees that the files
/// changed, even if the tile was blank, and a merge sees which side cropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CropMark {
    /// Makes each tile's files unique, so that git's rename detection does not pair them up.
    pub tile: TileCoord,
    /// The map's west, south, east and north edges after the crop, in tiles.
    pub to: [i32; 4],
}

impl CropMark {
    /// The map's samples after the crop.
    pub fn kept_samples(self, step: SampleStep) -> SampleRect {
        let [west, south, east, north] = self.to.map(|edge| edge.saturating_mul(step.tile_side() as i32));
        SampleRect { min: IVec2::new(west, south), max: IVec2::new(east, north) }
    }

    /// The marks of ours and theirs, each only if that side has cropped since the base.
    pub fn new_since_base([base, ours, theirs]: [Option<Self>; 3]) -> [Option<Self>; 2] {
        [ours, theirs].map(|mark| if mark == base { None } else { mark })
    }
}
