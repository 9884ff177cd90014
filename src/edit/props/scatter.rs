//! Scattering props, by throwing darts at each cell of a grid in turn (after Cook's Poisson disc sampling), and
//! clearing them away.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::RangeInclusive;

use glam::{DVec2, FloatExt, IVec2};
use serde::{Deserialize, Serialize};

use super::obstacle_grid::Crowd;
use super::region::Region;
use crate::assets::props::{self, Habit};
use crate::edit::kernels::tile_last_use::Itinerary;
use crate::edit::{Brush, Mask, Stroke, Transaction};
use crate::error::{Result, ensure, within};
use crate::lava::Area;
use crate::math::hash;
use crate::world::{
    Band, Contents, Ground, ModelKey, PatchCoord, Patchy, Prop, SampleRect, Stance, is_default,
};

/// More darts fill the last gaps, and the result looks planted.
const DARTS_PER_CELL: u64 = 5;
const MAX_CELLS: f64 = 4e6;
const PIECES_REMEMBERED: usize = 1024;
/// From a footprint to lava, a hole or the land's edge.
const MARGIN: f64 = 0.6;

fn usual_scale() -> (f32, f32) {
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
    /// In place of one model: several, each with its weight.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mix: Vec<(String, f32)>,
    /// The least distance between two props of the mix.
    pub spacing: f32,
    #[serde(default)]
    pub seed: u64,
    /// These two give the least and the greatest.
    #[serde(default = "usual_scale")]
    pub scale: (f32, f32),
    #[serde(default = "any_turn")]
    pub turn: (f32, f32),
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: f32,
    /// Without one, each model's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stance: Option<Stance>,
    /// These seven are a stroke's limits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slope: Option<Band>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<Band>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub curvature: Option<Band>,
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
    /// With a path, in place of an outline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub radius: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: Vec<DVec2>,
}

/// A model of the mix, which is chosen where a random share is under `until`.
struct Choice {
    model: ModelKey,
    habit: Habit,
    until: f32,
}

impl Scatter {
    pub const SPACING: RangeInclusive<f32> = 0.5..=500.0;

    fn choices(&self, contents: &Contents) -> Result<Vec<Choice>> {
        ensure!(self.model.is_some() == self.mix.is_empty(), "a Scatter has either a `model` or a `mix`");
        within("number of models in the mix", self.mix.len(), 0..=100)?;
        let mix: Vec<_> = self
            .model
            .iter()
            .map(|model| (model, 1.0))
            .chain(self.mix.iter().map(|(model, weight)| (model, *weight)))
            .collect();
        let (total, mut sum) = (mix.iter().map(|(_, weight)| weight).sum::<f32>(), 0.0);
        let choice = |(name, weight): (&String, f32)| {
            within("weight", weight, 0.001..=1e6)?;
            let model = props::key_named(name, &contents.models)?;
            sum += weight;
            Ok(Choice { model, habit: Habit::of(model, &contents.models), until: sum / total })
        };
        mix.into_iter().map(choice).collect()
    }

    /// A stroke that has its limits, and nothing else of it.
    pub fn masked(&self) -> Stroke {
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

    fn region(&self, contents: &Contents) -> Result<Region> {
        Region::new(&self.outline, &self.path, self.radius, contents.grid())
    }

    pub(in crate::edit) fn check(&self, contents: &Contents) -> Result<()> {
        self.choices(contents)?;
        within("spacing", self.spacing, Self::SPACING)?;
        for (scale, turn) in [(self.scale.0, self.turn.0), (self.scale.1, self.turn.1)] {
            let stance = self.stance.unwrap_or_default();
            Prop { scale, turn, offset: self.offset, stance, ..Prop::new(props::TREE, DVec2::ZERO) }
                .check()?;
        }
        self.masked().limits().check()?;
        Mask::of(&self.masked(), &contents.materials)?;
        ensure!(
            self.region(contents)?.square_metres() / f64::from(self.spacing).powi(2) <= MAX_CELLS,
            "the area may hold {MAX_CELLS} squares of `spacing` at most; scatter less at a time, or further apart"
        );
        Ok(())
    }

    /// The prop that a dart would be. It depends on nothing but its cell, its number and the seed.
    fn dart(&self, cell: IVec2, number: u64, choices: &[Choice]) -> (Prop, f64) {
        let random = hash::mix(hash::of_cell(cell, self.seed) ^ number);
        let [east, north] = [0, 1].map(|which| f64::from(hash::fraction(random, which)));
        let [kind, size, turn] = [0, 1, 2].map(|which| hash::fraction(hash::mix(random), which));
        let Choice { model, habit, .. } =
            &choices[choices.partition_point(|choice| choice.until < kind).min(choices.len() - 1)];
        let prop = Prop {
            turn: self.turn.0.lerp(self.turn.1, turn),
            scale: (habit.scale * self.scale.0.lerp(self.scale.1, size))
                .clamp(*Prop::SCALE.start(), *Prop::SCALE.end()),
            offset: self.offset,
            stance: self.stance.unwrap_or(habit.stance),
            ..Prop::new(*model, (cell.as_dvec2() + DVec2::new(east, north)) * f64::from(self.spacing))
        };
        (prop.rounded(), f64::from(habit.radius() * prop.scale))
    }

    pub(in crate::edit) fn apply(&self, transaction: &mut Transaction) -> Result<()> {
        let contents = transaction.contents.clone();
        let (region, choices, spacing) =
            (self.region(&contents)?, self.choices(&contents)?, f64::from(self.spacing));
        let pieces = region.pieces(contents.grid());
        let Some(area) = pieces.iter().map(|piece| piece.area).reduce(Area::union) else { return Ok(()) };
        let widest =
            choices.iter().map(|choice| choice.habit.radius() * choice.habit.scale).fold(0.0, f32::max)
                * self.scale.0.max(self.scale.1);
        let mut crowd = Crowd::new(
            &contents,
            choices.iter().map(|choice| choice.model).collect(),
            spacing,
            widest.into(),
            area,
        );
        let mut site = Site {
            contents: &contents,
            mask: Mask::of(&self.masked(), &contents.materials)?,
            shares: HashMap::new(),
        };
        let itinerary = Itinerary::of(pieces.iter().map(|piece| piece.area).enumerate());
        for (done, piece) in pieces.iter().enumerate() {
            transaction.monitor.report(done as f32 / pieces.len() as f32)?;
            if (done + 1) % PIECES_REMEMBERED == 0 {
                crowd.keep(|area| itinerary.comes_to(area, done));
                site.shares.clear();
            }
            crowd.notice(piece.area, transaction.before())?;
            let [min, max] =
                [piece.area.min, piece.area.max].map(|corner| (corner / spacing).floor().as_ivec2());
            for (number, cell) in (0..DARTS_PER_CELL)
                .flat_map(|number| SampleRect { min, max }.samples().map(move |cell| (number, cell)))
            {
                let (prop, radius) = self.dart(cell, number, &choices);
                // One threshold for all of a cell's darts, or a mask's fade would be filled up by later ones.
                let threshold = hash::fraction(hash::of_cell(cell, !self.seed), 0);
                if piece.holds(prop.at)
                    && crowd.has_room(prop.at, radius)
                    && site.suits(prop.at, radius, threshold, transaction.before())?
                {
                    transaction.props_mut(prop.patch().tile())?.add(prop)?;
                    crowd.add(&prop);
                }
            }
        }
        Ok(())
    }
}

/// What the land says of a place.
struct Site<'a> {
    contents: &'a Contents,
    mask: Option<Mask>,
    shares: HashMap<PatchCoord, Vec<f32>>,
}

impl Site<'_> {
    fn suits(&mut self, at: DVec2, radius: f64, threshold: f32, ground: Ground) -> Result<bool> {
        if let Some(mask) = &self.mask {
            let (patch, index) = ground.grid.step.locate(ground.nearest_sample(at));
            let shares = match self.shares.entry(patch) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(mask.over(patch, 1, ground)?),
            };
            if shares[index] < threshold.max(0.01) {
                return Ok(false);
            }
        }
        for aside in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            let place = at + aside * (radius + MARGIN);
            let column = ground.column(place)?;
            if !column.is_solid() || self.contents.lava.burns(place, column.top, 0.0) {
                return Ok(false);
            }
        }
        Ok(ground.grid.contains(at))
    }
}
