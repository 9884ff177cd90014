//! Where roads and rivers paint the ground.

use std::sync::OnceLock;

use super::bed::{SplineBed, lip_width};
use crate::lava::{Area, ShapeId};
use crate::math::interpolate::smoothstep;
use crate::world::{Contents, EntryKey, Grid, PatchCoord, Spline, SplineKind, StackPosition};

pub(in crate::edit) struct BedCover {
    /// Each spline that shows, with its bounds, and its bed once that is needed.
    splines: Vec<(Spline, Area, OnceLock<SplineBed>)>,
}

impl BedCover {
    /// The beds that paint on `layer` could cover.
    pub fn new(contents: &Contents, layer: ShapeId) -> Self {
        let height = |layer| StackPosition::of(EntryKey::hand(layer, 0), &contents.layers);
        let shown = contents.splines.list().iter().filter(|spline| {
            !contents.layers.is_hidden(spline.layer) && height(spline.layer) <= height(layer)
        });
        Self {
            splines: shown.map(|spline| (spline.clone(), spline.rough_bounds(), OnceLock::new())).collect(),
        }
    }

    /// Scales a patch's weights down to 0 on each bed, and by less across its verge.
    pub fn mask_out(&self, patch: PatchCoord, grid: Grid, weights: &mut [f32]) {
        for (spline, _, bed) in
            self.splines.iter().filter(|(_, bounds, _)| bounds.intersection(patch.area()).is_some())
        {
            let distances = bed.get_or_init(|| SplineBed::course(spline, grid)).distances(patch, grid);
            let verge = match spline.way {
                SplineKind::Road => 1.0,
                SplineKind::River { depth, .. } => lip_width(spline.points[0].banks, depth) + 1.0,
            };
            for (weight, distance) in weights.iter_mut().zip(distances.unwrap_or_default()) {
                *weight *= smoothstep(verge, verge + 1.5, distance);
            }
        }
    }
}
