//! The props that a scatter tries, and the tests of their ground. Each cell of a grid gets a fixed number of candidates,
//! hashed from the cell and the seed, so the result is repeatable and can be built piece by piece.

use std::collections::{HashMap, hash_map};

use glam::{DVec2, FloatExt, IVec2};

use super::obstacle_grid::ObstacleGrid;
use crate::assets::props::PlacementInfo;
use crate::edit::BrushMask;
use crate::error::{Result, ensure};
use crate::lava::{Area, SymmetricSampler};
use crate::math::hash;
use crate::world::{
    Contents, Ground, LavaQuery, ModelKey, Models, PatchCoord, PlacedProp, PropDetails, Wood,
};

/// The clearance in metres from a footprint to lava, a hole or the land's edge.
const MARGIN: f64 = 0.6;

/// A model of the mix. The first whose `cumulative_weight` reaches a random fraction is chosen.
struct WeightedModel {
    model: ModelKey,
    placement: PlacementInfo,
    cumulative_weight: f32,
}

pub(in crate::edit) struct Candidates<'a> {
    settings: &'a Wood,
    choices: Vec<WeightedModel>,
}

impl<'a> Candidates<'a> {
    /// More candidates would fill the last gaps, and the result would look planted.
    pub const PER_CELL: u64 = 5;
    const MAX_CELLS: f64 = 4e6;

    pub fn new(settings: &'a Wood, models: &Models) -> Self {
        let total = settings.mix.iter().map(|(_, weight)| weight).sum::<f32>();
        let mut sum = 0.0;
        let choice = |&(model, weight): &(ModelKey, f32)| {
            sum += weight;
            WeightedModel {
                model,
                placement: PlacementInfo::of(model, models),
                cumulative_weight: sum / total,
            }
        };
        Self { settings, choices: settings.mix.iter().map(choice).collect() }
    }

    pub fn check_count(square_metres: f64, spacing: f32) -> Result<()> {
        ensure!(
            square_metres / f64::from(spacing).powi(2) <= Self::MAX_CELLS,
            "too many props: the area may hold {} squares of `spacing` at most; scatter less at a time, or further apart",
            Self::MAX_CELLS
        );
        Ok(())
    }

    /// The random number that all of a candidate follows from.
    pub fn random(&self, cell: IVec2, number: u64) -> u64 {
        hash::mix(hash::of_cell(cell, self.settings.seed) ^ number)
    }

    pub fn position(&self, cell: IVec2, random: u64) -> DVec2 {
        (cell.as_dvec2() + DVec2::from([0, 1].map(|which| f64::from(hash::unit_float(random, which)))))
            * f64::from(self.settings.spacing)
    }

    /// A candidate prop and its radius.
    pub fn prop(&self, cell: IVec2, random: u64) -> (PlacedProp, f64) {
        let Wood { scale, turn, offset, stance, layer, .. } = *self.settings;
        let [kind, size, heading] = [0, 1, 2].map(|which| hash::unit_float(hash::mix(random), which));
        let chosen = self
            .choices
            .partition_point(|choice| choice.cumulative_weight < kind)
            .min(self.choices.len() - 1);
        let WeightedModel { model, placement, .. } = &self.choices[chosen];
        let prop = PlacedProp {
            turn: turn.0.lerp(turn.1, heading),
            scale: (placement.default_scale * scale.0.lerp(scale.1, size))
                .clamp(*PlacedProp::SCALE.start(), *PlacedProp::SCALE.end()),
            offset,
            stance: stance.unwrap_or(placement.alignment),
            layer,
            ..PlacedProp::new(*model, self.position(cell, random))
        };
        let radius = f64::from(placement.radius() * prop.scale);
        (prop.with_details(PropDetails { size: placement.size, ..PropDetails::default() }).rounded(), radius)
    }

    /// A grid for the obstacles to the candidates in an area, which has the roads and rivers already.
    pub fn obstacles<'b>(&self, area: Area, contents: &'b Contents) -> ObstacleGrid<'b> {
        let Wood { scale, spacing, .. } = *self.settings;
        let max_radius = self
            .choices
            .iter()
            .map(|choice| choice.placement.radius() * choice.placement.default_scale)
            .fold(0.0, f32::max)
            * scale.0.max(scale.1);
        ObstacleGrid::new(
            contents,
            self.choices.iter().map(|choice| choice.model).collect(),
            spacing.into(),
            max_radius.into(),
            area,
        )
    }
}

/// Tests a position against the mask, and against lava, holes and the land's edge.
pub(in crate::edit) struct PlacementFilter<'a> {
    contents: &'a Contents,
    mask: Option<BrushMask>,
    mask_weights: HashMap<PatchCoord, Vec<f32>>,
}

impl<'a> PlacementFilter<'a> {
    pub fn new(settings: &Wood, contents: &'a Contents) -> Self {
        let materials = [(settings.on, true), (settings.not_on, false)]
            .into_iter()
            .filter_map(|(key, is_required)| Some((key?, is_required)));
        let mask =
            BrushMask::new(settings.filter, materials.collect(), settings.seed, SymmetricSampler::new(None));
        Self { contents, mask, mask_weights: HashMap::new() }
    }

    pub fn forget_masks(&mut self) {
        self.mask_weights.clear();
    }

    pub fn is_in_mask(&mut self, at: DVec2, threshold: f32, ground: Ground) -> Result<bool> {
        let Some(mask) = &self.mask else { return Ok(true) };
        let (patch, index) = ground.grid.step.locate(ground.nearest_sample(at));
        let weights = match self.mask_weights.entry(patch) {
            hash_map::Entry::Occupied(entry) => entry.into_mut(),
            hash_map::Entry::Vacant(entry) => entry.insert(mask.weights(patch, 1, ground)?),
        };
        Ok(weights[index] >= threshold.max(0.01))
    }

    pub fn is_safe(&self, at: DVec2, radius: f64, ground: Ground) -> Result<bool> {
        for direction in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            let position = at + direction * (radius + MARGIN);
            let column = ground.column(position)?;
            if !column.is_solid() || LavaQuery::new(ground, self.contents).burns(position, column.top, 0.0) {
                return Ok(false);
            }
        }
        Ok(ground.grid.contains(at))
    }
}
