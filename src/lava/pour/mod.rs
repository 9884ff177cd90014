//! Poured lava. An edit simulates the flow once, and the map keeps the result, so a query is a lookup.

pub(super) mod field;
pub(super) mod record;
pub(super) mod vent;

use std::ops::RangeInclusive;

use field::{FlowCell, FlowField};
use glam::DVec2;
use record::FlowRecord;
use serde::{Deserialize, Serialize};
use vent::Vent;

use super::{Area, ShapeId, ShapeLabel};
use crate::error::{Error, Result, ensure, within};

/// A cell sets over this share of the pour's cooling time, so that the edge of the crust moves smoothly.
const SETTING_SHARE: f32 = 0.2;
const BISECTIONS: u32 = 18;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pour {
    pub id: ShapeId,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// This field and the next apply only in the editor.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub locked: bool,
    pub vent: Vent,
    /// When the vent opens, on the timeline.
    pub start: f32,
    /// The seconds from when lava stops moving until it is a crust that does not burn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cools: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub look: Option<ShapeId>,
    /// `None` until it has been simulated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flow: Option<FlowRecord>,
}

/// What a pour has at one place and time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PourSample {
    /// Whether lava lies there, molten or set.
    pub is_covered: bool,
    pub burns: bool,
    /// In metres; 0 where it is not covered.
    pub depth: f32,
}

impl Pour {
    pub const START: RangeInclusive<f32> = -1e6..=1e6;
    pub const COOLS: RangeInclusive<f32> = 1.0..=1e6;

    pub fn label(&self) -> &str {
        if self.name.is_empty() { "Pour" } else { &self.name }
    }

    fn check(&self) -> Result<()> {
        ShapeLabel::check_name(&self.name, 0)?;
        within("start", self.start, Self::START)?;
        within("cools", self.cools.unwrap_or(*Self::COOLS.start()), Self::COOLS)?;
        self.vent.check()
    }

    /// Whether the two differ at most in their simulated flows.
    pub fn is_alike(&self, other: &Self) -> bool {
        Self { flow: other.flow.clone(), ..self.clone() } == *other
    }

    /// The bounds of the vent and of all that the lava reaches.
    pub fn area(&self) -> Area {
        let vent = Area::from_points([self.vent.at]);
        self.flow.as_ref().and_then(|flow| flow.area).map_or(vent, |area| area.union(vent))
    }

    /// The time on the timeline after which nothing changes.
    pub fn end_time(&self) -> f64 {
        let moving = self.flow.as_ref().map_or(self.vent.seconds, |flow| flow.duration);
        f64::from(self.start) + f64::from(moving) + f64::from(self.cools.unwrap_or(0.0))
    }

    /// Whether it ends with its vent open and stays molten. It is then drawn as a steady flow, which never runs dry.
    pub fn is_endless(&self) -> bool {
        self.vent.runs_on == 0.0 && self.cools.is_none()
    }

    /// How strongly the vent is drawn as running, from 0 to 1. It opens and closes over a few seconds.
    pub fn eruption(&self, seconds: f64) -> f64 {
        let since = seconds - f64::from(self.start);
        let left = if self.is_endless() { f64::INFINITY } else { f64::from(self.vent.seconds) - since };
        (since.min(left) / 2.0).clamp(0.0, 1.0)
    }

    /// A time on the timeline, in the field's ticks.
    pub fn tick(&self, field: &FlowField, seconds: f64) -> f32 {
        ((seconds - f64::from(self.start)) / f64::from(field.tick)) as f32
    }

    /// How far a cell has cooled: 0 while lava moves through it, and 1 once it has set.
    pub fn cooled(&self, field: &FlowField, cell: FlowCell, tick: f32) -> f32 {
        self.cools.map_or(0.0, |cools| ((tick - f32::from(cell.stops)) * field.tick / cools).clamp(0.0, 1.0))
    }

    /// The share of a cell's lava that is still molten, once it has [`cooled`](Self::cooled) so far.
    pub fn molten(cooled: f32) -> f32 {
        ((1.0 - cooled) / SETTING_SHARE).min(1.0)
    }

    fn field_at(&self, position: DVec2) -> Option<&FlowField> {
        self.flow
            .as_ref()
            .filter(|flow| flow.area.is_some_and(|area| area.contains(position)))
            .map(FlowRecord::field)
    }

    pub fn sample(&self, position: DVec2, seconds: f64) -> PourSample {
        let Some(field) = self.field_at(position) else { return PourSample::default() };
        let tick = self.tick(field, seconds);
        let [mut cover, mut molten] = [0.0; 2];
        for (block, index, weight) in field.weighted_cells(position) {
            let cell = block.cells[index];
            let share = weight * cell.cover_at(tick);
            cover += share;
            molten += share * Self::molten(self.cooled(field, cell, tick));
        }
        let is_covered = cover > 0.5;
        let depth = if is_covered { field.depth_at(position, tick) } else { 0.0 };
        PourSample { is_covered, burns: molten > 0.5, depth }
    }

    /// The times on the timeline between which a position burns. The first is never late, nor the second early.
    pub fn burn_span(&self, position: DVec2) -> Option<[f64; 2]> {
        let field = self.field_at(position)?;
        let mut cells = [(FlowCell::default(), 0.0); 9];
        for (slot, (block, index, weight)) in cells.iter_mut().zip(field.weighted_cells(position)) {
            *slot = (block.cells[index], weight);
        }
        let wet = || cells.iter().filter(|(cell, _)| cell.cover > 0);
        let cover_at = |tick: f32| wet().map(|(cell, weight)| weight * cell.cover_at(tick)).sum::<f32>();
        let mut dry = f32::from(wet().map(|(cell, _)| cell.arrives).min()?);
        let mut covered = f32::from(wet().map(|(cell, _)| cell.filled.max(cell.arrives)).max()?) + 1.0;
        if cover_at(covered) <= 0.5 {
            return None;
        }
        for _ in 0..BISECTIONS {
            let between = dry.midpoint(covered);
            *(if cover_at(between) > 0.5 { &mut covered } else { &mut dry }) = between;
            if covered - dry < 0.5 {
                break;
            }
        }
        let seconds = |tick: f32| f64::from(self.start) + f64::from(tick) * f64::from(field.tick);
        let stops = wet().map(|(cell, _)| cell.stops).max()?;
        Some([
            seconds(dry),
            self.cools.map_or(f64::INFINITY, |cools| seconds(stops.into()) + f64::from(cools)),
        ])
    }
}

/// A map's pours, sorted by id. They lie over its shapes, and do not affect one another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Pour>", into = "Vec<Pour>")]
pub(crate) struct Pours(Vec<Pour>);

impl Pours {
    pub const MAX: usize = 64;
    /// The limit for all of them together, in m².
    pub const MAX_AREA: usize = 4_000_000;

    pub fn list(&self) -> &[Pour] {
        &self.0
    }

    /// In the order of a list: "Pour 2" comes before "Pour 10".
    pub fn by_name(&self) -> Vec<&Pour> {
        let mut pours = Vec::from_iter(&self.0);
        pours.sort_by_cached_key(|pour| {
            (pour.label().trim_end_matches(char::is_numeric).to_lowercase(), pour.label().len(), pour.label())
        });
        pours
    }

    pub fn get(&self, id: ShapeId) -> Option<&Pour> {
        self.0.iter().find(|pour| pour.id == id)
    }

    /// Finds a pour by name, ignoring case, or by id.
    pub fn named(&self, name: &str) -> Result<&Pour> {
        let wanted = name.trim().to_lowercase();
        let matches = |pour: &&Pour| {
            !wanted.is_empty() && (pour.label().to_lowercase() == wanted || pour.id.to_string() == wanted)
        };
        match self.0.iter().filter(matches).collect::<Vec<_>>()[..] {
            [] => Err(Error::new(format_args!("there is no pour {name:?}"))),
            [only] => Ok(only),
            [first, ..] => Err(Error::new(format_args!(
                "several pours are named {name:?}; use an id, such as \"{}\"",
                first.id
            ))),
        }
    }

    /// Adds a pour, or replaces the one with its id. On failure nothing changes.
    pub fn put(&mut self, pour: Pour) -> Result<()> {
        pour.check()?;
        let others = || self.0.iter().filter(|other| other.id != pour.id);
        ensure!(others().count() < Self::MAX, "a map holds at most {} pours", Self::MAX);
        let area: usize = others().chain([&pour]).flat_map(|pour| &pour.flow).map(|flow| flow.wet_area).sum();
        ensure!(area <= Self::MAX_AREA, "a map's pours may cover at most {} km²", Self::MAX_AREA / 1_000_000);
        self.remove(pour.id);
        self.0.insert(self.0.partition_point(|other| other.id < pour.id), pour);
        Ok(())
    }

    pub fn remove(&mut self, id: ShapeId) {
        self.0.retain(|pour| pour.id != id);
    }

    /// The pours that reach into an area at some time.
    pub fn overlapping(&self, area: Area) -> impl Iterator<Item = &Pour> {
        self.0.iter().filter(move |pour| pour.area().intersection(area).is_some())
    }

    /// All the pours together: the deepest, which burns if any does.
    pub fn sample(&self, position: DVec2, seconds: f64) -> PourSample {
        self.0.iter().map(|pour| pour.sample(position, seconds)).fold(PourSample::default(), |one, other| {
            PourSample {
                is_covered: one.is_covered || other.is_covered,
                burns: one.burns || other.burns,
                depth: one.depth.max(other.depth),
            }
        })
    }

    /// The time after which nothing changes. It is never negative.
    pub fn end_time(&self) -> f64 {
        self.0.iter().map(Pour::end_time).fold(0.0, f64::max)
    }

    /// A copy in which the flows that `in_use` lacks are compressed.
    pub fn compressed_unless_in(&self, in_use: &Self) -> Self {
        let compressed = |pour: &Pour| match in_use.get(pour.id) {
            Some(used) if used.flow == pour.flow => Pour { flow: used.flow.clone(), ..pour.clone() },
            _ => Pour { flow: pour.flow.as_ref().map(FlowRecord::compressed), ..pour.clone() },
        };
        Self(self.0.iter().map(compressed).collect())
    }
}

impl TryFrom<Vec<Pour>> for Pours {
    type Error = Error;

    fn try_from(list: Vec<Pour>) -> Result<Self> {
        let mut pours = Self::default();
        for pour in list {
            let id = pour.id;
            ensure!(pours.get(id).is_none(), "two pours have the id \"{id}\"");
            pours.put(pour).map_err(|cause| cause.context(format_args!("pour \"{id}\"")))?;
        }
        Ok(pours)
    }
}

impl From<Pours> for Vec<Pour> {
    fn from(pours: Pours) -> Self {
        pours.0
    }
}
