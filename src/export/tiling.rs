//! An export cut into terrains of a size that an engine takes.

use glam::IVec2;

use super::region::ExportRegion;
use crate::world::SampleRect;

/// One terrain of an export.
#[derive(Clone, Copy)]
pub(super) struct TerrainChunk {
    /// Its column, and its row from the north.
    pub coord: IVec2,
    pub rect: SampleRect,
}

/// Pieces that share their edges, from the plot's north-west corner on; so padding falls east and south.
pub(super) struct Tiling {
    pub count: IVec2,
    /// The cells of each.
    pub cells: IVec2,
}

impl Tiling {
    pub fn covering(plot: &ExportRegion, cells: IVec2) -> Self {
        Self { count: (plot.rect.size() - 2 + cells) / cells, cells }
    }

    pub fn is_single(&self) -> bool {
        self.count == IVec2::ONE
    }

    pub fn chunks(&self, plot: &ExportRegion) -> Vec<TerrainChunk> {
        let piece = |place: IVec2| {
            let (west, north) =
                (plot.rect.min.x + place.x * self.cells.x, plot.rect.max.y - place.y * self.cells.y);
            let (min, max) = (IVec2::new(west, north - self.cells.y), IVec2::new(west + self.cells.x, north));
            TerrainChunk { coord: place, rect: SampleRect { min, max } }
        };
        SampleRect { min: IVec2::ZERO, max: self.count - 1 }.samples().map(piece).collect()
    }

    /// The cells that are added on the east and the south.
    pub fn padding(&self, plot: &ExportRegion) -> IVec2 {
        self.count * self.cells - (plot.rect.size() - 1)
    }
}
