//! Where roads and rivers paint the ground.

use std::sync::OnceLock;

use super::bed::SplineBed;
use crate::lava::{Area, ShapeId};
use crate::world::{Contents, EntryKey, Grid, PatchCoord, Spline, StackPosition};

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

    /// The opacity of the beds' paint at each sample of a patch.
    pub fn opacity(&self, patch: PatchCoord, grid: Grid) -> Vec<f32> {
        let mut opacity = vec![0.0_f32; grid.step.patch_samples()];
        for (spline, _, bed) in
            self.splines.iter().filter(|(_, bounds, _)| bounds.intersection(patch.area()).is_some())
        {
            let own = bed.get_or_init(|| SplineBed::course(spline, grid)).paint_opacity(patch, grid);
            for (opacity, own) in opacity.iter_mut().zip(own) {
                *opacity = opacity.max(own);
            }
        }
        opacity
    }
}
