//! The overlays on the land, and what is said of the patch under the brush.

use std::sync::Arc;

use glam::DVec2;

use super::{ApplyMode, Editor, Modifiers, PaintMode, ToolId};
use crate::edit::{Brush, BrushMask, ConflictSide, Stroke, eviction_candidates};
use crate::lava::Area;
use crate::view::{OverlayParams, OverlayTexture, ResidentTiles};
use crate::world::{MaterialKey, PatchCoord, Sheet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OverlayKind {
    Contours,
    Slope,
    Grid,
    Materials,
    Walkable,
}

impl OverlayKind {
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
    pub are_on: [bool; OverlayKind::ALL.len()],
    pub marks: OverlayParams,
    /// What the wash was made of.
    washed: Option<(Tint, ResidentTiles)>,
}

impl Editor {
    pub fn shows(&self, sight: OverlayKind) -> bool {
        self.sights.are_on[sight as usize]
    }

    fn tint(&self) -> Option<Tint> {
        let (contents, sheet) = (self.map.settled(), self.sheet());
        if self.shows(OverlayKind::Materials) {
            return Some(Tint::Room { limit: contents.header.material_limit, sheet });
        }
        // The hatching would hide the very difference that a flip shows.
        let is_flipping = self.choice.as_ref().is_some_and(|choice| choice.side != ConflictSide::AsItIs);
        if !is_flipping && self.map.committed().tiles().any(|(_, tile)| !tile.conflicts.is_empty()) {
            return Some(Tint::Conflicts);
        }
        if self.tool == ToolId::Scatter {
            return self.brush.shows_mask.then(|| Tint::Mask(Box::new(self.scatter().mask_stroke())));
        }
        let stroke = self.brush.stroke(self.tool, Modifiers::default(), 0.0, &contents.materials)?;
        let Stroke { slope, height, curvature, patchy, softness, on, not_on, .. } = stroke;
        let seed = self.rehearsed().is_some().then_some(self.landforms.seed);
        let symmetry = self.symmetry.get().filter(|_| self.spread() == Some(ApplyMode::Pointer));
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
                && (of.is_same_as(land) || (self.map.is_busy() && of.region == land.region))
        });
        let wash = match &tint {
            _ if is_current => self.sights.marks.texture.take(),
            None => walkable,
            Some(Tint::Conflicts) => Some(Arc::new(OverlayTexture::from_conflicts(land))),
            Some(Tint::Room { limit, sheet }) => {
                Some(Arc::new(OverlayTexture::from_free_material_slots(*limit, *sheet, land)))
            }
            Some(Tint::Mask(stroke)) => {
                let mask = BrushMask::from_stroke(stroke, &self.map.settled().materials).ok().flatten();
                mask.map(|mask| Arc::new(OverlayTexture::from_mask(&mask, stroke.sheet, land)))
            }
        };
        if !is_current {
            self.sights.washed = tint.map(|tint| (tint, land.clone()));
        }
        let from_window = |Area { min, max }| Area {
            min: min - land.region.south_west(),
            max: max - land.region.south_west(),
        };
        let area = self.shown_area().map(|area| from_window(area.area()));
        self.sights.marks = OverlayParams { contours, slope, grid, texture: wash, work_area: area };
    }

    pub(super) fn patch_at(&self, place: DVec2) -> PatchCoord {
        let ground = self.map.committed().ground();
        ground.grid.step.locate(ground.nearest_sample(place)).0
    }

    /// The heaviest first.
    pub(super) fn materials_of(&self, patch: PatchCoord) -> Vec<MaterialKey> {
        let Ok(splat) = self.map.shown().ground().with_sheet(self.sheet()).splat(patch) else {
            return Vec::new();
        };
        let mut planes: Vec<_> = splat.planes().iter().collect();
        planes.sort_by_cached_key(|(_, weights)| -weights.iter().copied().map(i32::from).sum::<i32>());
        planes.into_iter().map(|plane| plane.0).collect()
    }

    /// The full patches that Paint reaches from a place, each with what it would lose.
    pub(super) fn evictions(&self, centre: DVec2) -> Vec<(PatchCoord, MaterialKey)> {
        if self.tool.with(self.held) != ToolId::Paint || self.brush.painting(self.held) == PaintMode::Erase {
            return Vec::new();
        }
        let (ground, radius) =
            (self.map.shown().ground().with_sheet(self.sheet()), f64::from(self.brush.radius));
        let replaced = (self.brush.painting(self.held) == PaintMode::Replace)
            .then_some(self.brush.of(ToolId::Paint).replaced);
        let lost = |patch: PatchCoord| {
            let nearest = centre.clamp(patch.south_west(), patch.offset(1, 1).south_west());
            let splat = ground.splat(patch).ok().filter(|_| nearest.distance(centre) < radius)?;
            let is_brought =
                !splat.contains(self.brush.material) && replaced.is_none_or(|old| splat.contains(old));
            Some((
                patch,
                *is_brought.then(|| eviction_candidates(patch, ground, self.map.settled()).ok())??.first()?,
            ))
        };
        self.patch_at(centre - radius).range_to(self.patch_at(centre + radius)).filter_map(lost).collect()
    }
}
