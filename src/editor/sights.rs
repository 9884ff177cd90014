//! The overlays on the land, and what is said of the patch under the brush.

use std::sync::Arc;

use glam::DVec2;

use super::{Editor, Held, Painting, Spread, Tool};
use crate::edit::{Brush, Mask, Side, Stroke, doomed};
use crate::lava::Area;
use crate::view::{Marks, Resident, Wash};
use crate::world::{MaterialKey, PatchCoord, Sheet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sight {
    Contours,
    Slope,
    Grid,
    Materials,
    Walkable,
}

impl Sight {
    pub const ALL: [Self; 5] = [Self::Contours, Self::Slope, Self::Grid, Self::Materials, Self::Walkable];
}

#[derive(PartialEq)]
enum Tint {
    Mask(Box<Stroke>),
    Room { limit: usize, sheet: Sheet },
    Conflicts,
}

#[derive(Default)]
pub(super) struct Sights {
    pub are_on: [bool; Sight::ALL.len()],
    pub marks: Marks,
    /// What the wash was made of.
    washed: Option<(Tint, Resident)>,
}

impl Editor {
    pub fn shows(&self, sight: Sight) -> bool {
        self.sights.are_on[sight as usize]
    }

    fn tint(&self) -> Option<Tint> {
        let (contents, sheet) = (self.map.settled(), self.sheet());
        if self.shows(Sight::Materials) {
            return Some(Tint::Room { limit: contents.header.material_limit, sheet });
        }
        // The hatching would hide the very difference that a flip shows.
        let is_flipping = self.choice.as_ref().is_some_and(|choice| choice.side != Side::AsItIs);
        if !is_flipping && self.map.committed().tiles().any(|(_, tile)| !tile.disputes.is_empty()) {
            return Some(Tint::Conflicts);
        }
        if self.tool == Tool::Scatter {
            return self.brush.shows_mask.then(|| Tint::Mask(Box::new(self.scatter().masked())));
        }
        let stroke = self.brush.stroke(self.tool, Held::default(), 0.0, &contents.materials)?;
        let Stroke { slope, height, curvature, patchy, softness, on, not_on, .. } = stroke;
        let seed = self.rehearsed().is_some().then_some(self.landforms.seed);
        let symmetry = self.symmetry.get().filter(|_| self.spread() == Some(Spread::Pointer));
        let plain = Stroke { sheet, seed, symmetry, ..Stroke::new(Brush::Raise, 1.0, Vec::new()) };
        let masked = Stroke { slope, height, curvature, patchy, softness, on, not_on, ..plain };
        self.brush.shows_mask.then(|| Tint::Mask(Box::new(masked)))
    }

    pub(super) fn refresh_sights(&mut self) {
        let [contours, slope, grid, ..] = self.sights.are_on;
        let walkable = self.walkable_wash();
        let (tint, land) = (self.tint().filter(|_| walkable.is_none()), self.map.committed());
        let is_current = self.sights.washed.as_ref().is_some_and(|(old, of)| {
            // During long work the threads that would make it are taken.
            Some(old) == tint.as_ref()
                && (of.is_same_as(land) || (self.map.is_busy() && of.window == land.window))
        });
        let wash = match &tint {
            _ if is_current => self.sights.marks.wash.take(),
            None => walkable,
            Some(Tint::Conflicts) => Some(Arc::new(Wash::of_conflicts(land))),
            Some(Tint::Room { limit, sheet }) => Some(Arc::new(Wash::of_room(*limit, *sheet, land))),
            Some(Tint::Mask(stroke)) => {
                let mask = Mask::of(stroke, &self.map.settled().materials).ok().flatten();
                mask.map(|mask| Arc::new(Wash::of_mask(&mask, stroke.sheet, land)))
            }
        };
        if !is_current {
            self.sights.washed = tint.map(|tint| (tint, land.clone()));
        }
        let from_window = |Area { min, max }| Area {
            min: min - land.window.south_west(),
            max: max - land.window.south_west(),
        };
        let area = self.shown_area().map(|area| from_window(area.area()));
        self.sights.marks = Marks { contours, slope, grid, wash, area };
    }

    pub(super) fn patch_at(&self, place: DVec2) -> PatchCoord {
        let ground = self.map.committed().ground();
        ground.grid.step.locate(ground.nearest_sample(place)).0
    }

    /// The heaviest first.
    pub(super) fn materials_of(&self, patch: PatchCoord) -> Vec<MaterialKey> {
        let Ok(splat) = self.map.shown().ground().on(self.sheet()).splat(patch) else { return Vec::new() };
        let mut planes: Vec<_> = splat.planes().iter().collect();
        planes.sort_by_cached_key(|(_, weights)| -weights.iter().copied().map(i32::from).sum::<i32>());
        planes.into_iter().map(|plane| plane.0).collect()
    }

    /// The full patches that Paint reaches from a place, each with what it would lose.
    pub(super) fn evictions(&self, centre: DVec2) -> Vec<(PatchCoord, MaterialKey)> {
        if self.tool.with(self.held) != Tool::Paint || self.brush.painting(self.held) == Painting::Erase {
            return Vec::new();
        }
        let (ground, radius) = (self.map.shown().ground().on(self.sheet()), f64::from(self.brush.radius));
        let replaced = (self.brush.painting(self.held) == Painting::Replace)
            .then_some(self.brush.of(Tool::Paint).replaced);
        let lost = |patch: PatchCoord| {
            let nearest = centre.clamp(patch.south_west(), patch.offset(1, 1).south_west());
            let splat = ground.splat(patch).ok().filter(|_| nearest.distance(centre) < radius)?;
            let is_brought = !splat.holds(self.brush.material) && replaced.is_none_or(|old| splat.holds(old));
            Some((patch, *is_brought.then(|| doomed(patch, ground, self.map.settled()).ok())??.first()?))
        };
        self.patch_at(centre - radius).through(self.patch_at(centre + radius)).filter_map(lost).collect()
    }
}
