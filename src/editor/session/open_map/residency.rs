//! The tiles of the active region, as they are committed and as they are shown.

use glam::DVec2;

use super::OpenMap;
use crate::editor::session::worker::WorkerState;
use crate::view::{ActiveRegion, ResidentTiles};

pub(super) fn no_tiles_yet(state: &WorkerState) -> ResidentTiles {
    let grid = state.contents.grid();
    ResidentTiles::empty(grid, ActiveRegion::around(grid.centre(), grid))
}

impl OpenMap {
    /// The resident tiles without the active stroke. Picking uses these, so a brush held still does not creep.
    pub fn committed(&self) -> &ResidentTiles {
        &self.committed
    }

    pub fn shown(&self) -> &ResidentTiles {
        &self.shown
    }

    pub(crate) fn return_to(&mut self, region: ActiveRegion) {
        self.committed.region = region;
        self.follow(region.centre());
    }

    /// Moves the active region towards `focus`, takes the resident tiles and requests the missing ones.
    pub(crate) fn follow(&mut self, focus: DVec2) {
        let region = self.committed.region.following(focus, self.committed.grid);
        let mut missing = self.committed.refresh(region, &self.state.tiles);
        let preview = self.state.preview.as_ref();
        let mut terrain = self.committed.clone();
        if let Some(grid) = self.state.preview_grid.filter(|&grid| grid != terrain.grid) {
            terrain.set_grid(grid);
            missing.extend(terrain.refresh(ActiveRegion::around(focus, grid), &self.state.tiles));
        }
        if let Some(preview) = preview {
            let is_spilled = |coord: &_| preview.tiles.contains_key(coord) && preview.peek(*coord).is_none();
            missing.extend(terrain.region.tiles_with_border(terrain.grid).filter(is_spilled));
            terrain = terrain.with_preview(preview);
        }
        self.loader.request(&self.state.tiles, preview, missing);
        self.shown = terrain;
    }
}
