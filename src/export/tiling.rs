//! Splits an export into terrains of a size that an engine accepts.

use glam::IVec2;

use super::region::ExportRegion;
use crate::world::SampleRect;

/// One terrain of an export.
#[derive(Clone, Copy)]
pub(super) struct TerrainChunk {
    /// Its column from the west, and its row from the north.
    pub coord: IVec2,
    pub rect: SampleRect,
}

/// A grid of chunks that share their edges. It starts at the region's north-west corner, so padding falls on the east
/// and south.
pub(super) struct Tiling {
    pub count: IVec2,
    /// The size of each chunk, in cells.
    pub cells: IVec2,
}

impl Tiling {
    pub fn covering(region: &ExportRegion, cells: IVec2) -> Self {
        Self { count: (region.rect.size() - 2 + cells) / cells, cells }
    }

    pub fn is_single(&self) -> bool {
        self.count == IVec2::ONE
    }

    pub fn chunks(&self, region: &ExportRegion) -> Vec<TerrainChunk> {
        let chunk = |coord: IVec2| {
            let (west, north) =
                (region.rect.min.x + coord.x * self.cells.x, region.rect.max.y - coord.y * self.cells.y);
            let (min, max) = (IVec2::new(west, north - self.cells.y), IVec2::new(west + self.cells.x, north));
            TerrainChunk { coord, rect: SampleRect { min, max } }
        };
        SampleRect { min: IVec2::ZERO, max: self.count - 1 }.samples().map(chunk).collect()
    }

    /// The cells that are added on the east and the south.
    pub fn padding(&self, region: &ExportRegion) -> IVec2 {
        self.count * self.cells - (region.rect.size() - 1)
    }
}
