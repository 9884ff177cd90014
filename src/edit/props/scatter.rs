//! Scattering props by Poisson-disc sampling (Cook's dart throwing). Here each cell of a grid gets a fixed number of
//! candidates, hashed from the cell and the seed, so the result is repeatable and can be built chunk by chunk.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::RangeInclusive;

use glam::{DVec2, FloatExt, IVec2};
use serde::{Deserialize, Serialize};

use super::obstacle_grid::ObstacleGrid;
use super::region::ScatterRegion;
use super::with_symmetry_copies;
use crate::assets::props::{self, PlacementInfo};
use crate::edit::kernels::tile_last_use::TileLastUse;
use crate::edit::{Brush, BrushMask, Stroke, Transaction};
use crate::error::{Result, ensure, within};
use crate::lava::{Area, Symmetry};
use crate::math::hash;
use crate::world::{
    Contents, Ground, LavaQuery, ModelKey, PatchCoord, Patchy, PlacedProp, PropAlignment, PropDetails,
    SampleRect, ValueRange, is_default,
};

/// More candidates would fill the last gaps, and the result would look planted.
const CANDIDATES_PER_CELL: u64 = 5;
const MAX_CELLS: f64 = 4e6;
const CHUNKS_PER_CACHE_FLUSH: usize = 1024;
/// The clearance in metres from a footprint to lava, a hole or the land's edge.
const MARGIN: f64 = 0.6;

fn default_scale_range() -> (f32, f32) {
    (0.8, 1.2)
}

fn any_turn() -> (f32, f32) {
    (0.0, 360.0)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scatter {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Several models, each with its weight, as an alternative to `model`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mix: Vec<(String, f32)>,
    /// The minimum distance between two scattered props.
    pub spacing: f32,
    #[serde(default)]
    pub seed: u64,
    /// This field and `turn` each give a minimum and a maximum.
    #[serde(default = "default_scale_range")]
    pub scale: (f32, f32),
    #[serde(default = "any_turn")]
    pub turn: (f32, f32),
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: f32,
    /// Defaults to each model's alignment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stance: Option<PropAlignment>,
    /// This field and the next six are a mask, as on a stroke.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slope: Option<ValueRange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<ValueRange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub curvature: Option<ValueRange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patchy: Option<Patchy>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub softness: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_on: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outline: Vec<DVec2>,
    /// The brush radius along `path`, as an alternative to `outline`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub radius: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: Vec<DVec2>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symmetry: Option<Symmetry>,
}

/// A model of the mix. The first whose `cumulative_weight` reaches a random fraction is chosen.
struct WeightedModel {
    model: ModelKey,
    placement: PlacementInfo,
    cumulative_weight: f32,
}

impl Scatter {
    pub const SPACING: RangeInclusive<f32> = 0.5..=500.0;

    fn weighted_models(&self, contents: &Contents) -> Result<Vec<WeightedModel>> {
        ensure!(self.model.is_some() == self.mix.is_empty(), "a Scatter has either a `model` or a `mix`");
        within("number of models in the mix", self.mix.len(), 0..=100)?;
        let mix: Vec<_> = self
            .model
            .iter()
            .map(|model| (model, 1.0))
            .chain(self.mix.iter().map(|(model, weight)| (model, *weight)))
            .collect();
        let total = mix.iter().map(|(_, weight)| weight).sum::<f32>();
        let mut sum = 0.0;
        let choice = |(name, weight): (&String, f32)| {
            within("weight", weight, 0.001..=1e6)?;
            let model = props::key_named(name, &contents.models)?;
            sum += weight;
            Ok(WeightedModel {
                model,
                placement: PlacementInfo::of(model, &contents.models),
                cumulative_weight: sum / total,
            })
        };
        mix.into_iter().map(choice).collect()
    }

    /// A placeholder stroke that carries only this scatter's mask settings.
    pub fn mask_stroke(&self) -> Stroke {
        let Self { slope, height, curvature, patchy, softness, on, not_on, seed, .. } = self.clone();
        Stroke {
            slope,
            height,
            curvature,
            patchy,
            softness,
            on,
            not_on,
            seed: Some(seed),
            ..Stroke::new(Brush::Raise, 1.0, Vec::new())
        }
    }

    fn region(&self, contents: &Contents) -> Result<ScatterRegion> {
        ScatterRegion::new(&self.outline, &self.path, self.radius, contents.grid())
    }

    pub(in crate::edit) fn check(&self, contents: &Contents) -> Result<()> {
        self.weighted_models(contents)?;
        self.symmetry.map_or(Ok(()), Symmetry::check)?;
        within("spacing", self.spacing, Self::SPACING)?;
        for (scale, turn) in [(self.scale.0, self.turn.0), (self.scale.1, self.turn.1)] {
            let stance = self.stance.unwrap_or_default();
            PlacedProp {
                scale,
                turn,
                offset: self.offset,
                stance,
                ..PlacedProp::new(props::TREE, DVec2::ZERO)
            }
            .check()?;
        }
        self.mask_stroke().terrain_filter().check()?;
        BrushMask::from_stroke(&self.mask_stroke(), &contents.materials)?;
        ensure!(
            self.region(contents)?.square_metres() / f64::from(self.spacing).powi(2) <= MAX_CELLS,
            "too many props: the area may hold {MAX_CELLS} squares of `spacing` at most; scatter less at a time, or further apart"
        );
        Ok(())
    }

    /// A candidate prop and its radius. It depends only on its cell, its number and the seed.
    fn candidate(&self, cell: IVec2, number: u64, choices: &[WeightedModel]) -> (PlacedProp, f64) {
        let random = hash::mix(hash::of_cell(cell, self.seed) ^ number);
        let [east, north] = [0, 1].map(|which| f64::from(hash::unit_float(random, which)));
        let [kind, size, turn] = [0, 1, 2].map(|which| hash::unit_float(hash::mix(random), which));
        let WeightedModel { model, placement, .. } = &choices
            [choices.partition_point(|choice| choice.cumulative_weight < kind).min(choices.len() - 1)];
        let prop = PlacedProp {
            turn: self.turn.0.lerp(self.turn.1, turn),
            scale: (placement.default_scale * self.scale.0.lerp(self.scale.1, size))
                .clamp(*PlacedProp::SCALE.start(), *PlacedProp::SCALE.end()),
            offset: self.offset,
            stance: self.stance.unwrap_or(placement.alignment),
            ..PlacedProp::new(*model, (cell.as_dvec2() + DVec2::new(east, north)) * f64::from(self.spacing))
        };
        let radius = f64::from(placement.radius() * prop.scale);
        (prop.with_details(PropDetails { size: placement.size, ..PropDetails::default() }).rounded(), radius)
    }

    pub(in crate::edit) fn apply(&self, transaction: &mut Transaction) -> Result<()> {
        let contents = transaction.contents.clone();
        let region = self.region(&contents)?;
        let choices = self.weighted_models(&contents)?;
        let spacing = f64::from(self.spacing);
        let grid = contents.grid();
        let chunks = region.chunks(grid);
        let copies = Symmetry::copies_of(self.symmetry);
        let reach_of = |bounds: Area| {
            copies.iter().filter_map(move |copy| copy.transform_area(bounds).intersection(grid.area()))
        };
        let Some(area) = chunks.iter().flat_map(|chunk| reach_of(chunk.bounds)).reduce(Area::union) else {
            return Ok(());
        };
        let max_radius = choices
            .iter()
            .map(|choice| choice.placement.radius() * choice.placement.default_scale)
            .fold(0.0, f32::max)
            * self.scale.0.max(self.scale.1);
        let mut obstacles = ObstacleGrid::new(
            &contents,
            choices.iter().map(|choice| choice.model).collect(),
            spacing,
            max_radius.into(),
            area,
        );
        let mut filter = PlacementFilter {
            contents: &contents,
            mask: BrushMask::from_stroke(&self.mask_stroke(), &contents.materials)?,
            mask_weights: HashMap::new(),
        };
        let last_use = TileLastUse::from_steps(
            chunks
                .iter()
                .enumerate()
                .flat_map(|(step, chunk)| reach_of(chunk.bounds).map(move |area| (step, area))),
        );
        for (done, chunk) in chunks.iter().enumerate() {
            transaction.progress.report(done as f32 / chunks.len() as f32)?;
            if (done + 1) % CHUNKS_PER_CACHE_FLUSH == 0 {
                obstacles.retain(|area| last_use.is_needed_from(area, done));
                filter.mask_weights.clear();
            }
            for area in reach_of(chunk.bounds) {
                obstacles.add_existing_props(area, transaction.ground_before())?;
            }
            let [min, max] =
                [chunk.bounds.min, chunk.bounds.max].map(|corner| (corner / spacing).floor().as_ivec2());
            for (number, cell) in (0..CANDIDATES_PER_CELL)
                .flat_map(|number| SampleRect { min, max }.samples().map(move |cell| (number, cell)))
            {
                let (prop, radius) = self.candidate(cell, number, &choices);
                // All of a cell's candidates share one threshold, or later ones would fill in a mask's fade.
                let threshold = hash::unit_float(hash::of_cell(cell, !self.seed), 0);
                if !(chunk.holds(prop.at)
                    && obstacles.has_room(prop.at, radius)
                    && filter.is_in_mask(prop.at, threshold, transaction.ground_before())?)
                {
                    continue;
                }
                // Either all the copies stand or none does, so that the result is symmetric.
                let props = with_symmetry_copies(prop, self.symmetry, &contents);
                let mut all_fit = props[1..].iter().all(|copy| {
                    copy.at.distance(props[0].at) >= spacing && obstacles.has_room(copy.at, radius)
                });
                for prop in &props {
                    all_fit = all_fit && filter.is_safe(prop.at, radius, transaction.ground_before())?;
                }
                for prop in props.into_iter().filter(|_| all_fit) {
                    obstacles.add(&prop);
                    transaction.props_mut(prop.patch().tile())?.add(prop)?;
                }
            }
        }
        Ok(())
    }
}

/// Tests a position against the mask, and against lava, holes and the land's edge.
struct PlacementFilter<'a> {
    contents: &'a Contents,
    mask: Option<BrushMask>,
    mask_weights: HashMap<PatchCoord, Vec<f32>>,
}

impl PlacementFilter<'_> {
    fn is_in_mask(&mut self, at: DVec2, threshold: f32, ground: Ground) -> Result<bool> {
        let Some(mask) = &self.mask else { return Ok(true) };
        let (patch, index) = ground.grid.step.locate(ground.nearest_sample(at));
        let weights = match self.mask_weights.entry(patch) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(mask.weights(patch, 1, ground)?),
        };
        Ok(weights[index] >= threshold.max(0.01))
    }

    fn is_safe(&self, at: DVec2, radius: f64, ground: Ground) -> Result<bool> {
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
