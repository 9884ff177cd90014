//! What a map keeps of its arena besides shapes and markers: its symmetry, its timeline and phases, and how it plays.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Contents;
use super::item::{Item, ItemId};
use super::part::{MapObject, Part, Settings};
use crate::error::{Error, Result, ensure, within};
use crate::lava::{Area, Kind, ShapeId, ShapeLabel, Symmetry};
use crate::world::is_default;

/// The symmetry that the editor's tools follow. It is kept while it is switched off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Symmetry")]
pub(crate) struct SavedSymmetry {
    pub layout: Symmetry,
    #[serde(default = "is_on_by_default")]
    pub on: bool,
}

fn is_on_by_default() -> bool {
    true
}

/// A named part of the timeline. It lasts until the next one starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Phase {
    pub(crate) id: ShapeId,
    pub(crate) name: String,
    pub(crate) start: f32,
}

impl Phase {
    /// The name that the designer gave it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// When it begins, in seconds after the arena's start.
    pub fn start(&self) -> f64 {
        self.start.into()
    }
}

/// How characters move and are hurt. The editor's play-test follows these, and a game may.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Play")]
#[non_exhaustive]
pub struct PlaySettings {
    /// In metres a second.
    pub walk_speed: f32,
    /// In metres a second.
    pub run_speed: f32,
    /// In metres.
    pub jump_height: f32,
    /// The points of health that a character starts with.
    pub health: f32,
    /// The points that lava takes each second.
    pub lava_damage: f32,
    /// The points that come back each second, out of lava.
    pub healing: f32,
    /// How far the knock-back spell throws a character over level ground, in metres.
    pub knock_back: f32,
    /// How many bots join a play-test.
    pub bots: u8,
}

impl Default for PlaySettings {
    fn default() -> Self {
        Self {
            walk_speed: 3.2,
            run_speed: 8.0,
            jump_height: 1.3,
            health: 100.0,
            lava_damage: 45.0,
            healing: 15.0,
            knock_back: 9.0,
            bots: 0,
        }
    }
}

impl PlaySettings {
    pub(crate) const SPEED: RangeInclusive<f32> = 0.5..=20.0;
    pub(crate) const JUMP_HEIGHT: RangeInclusive<f32> = 0.0..=10.0;
    pub(crate) const HEALTH: RangeInclusive<f32> = 1.0..=100_000.0;
    pub(crate) const RATE: RangeInclusive<f32> = 0.0..=100_000.0;
    pub(crate) const KNOCK_BACK: RangeInclusive<f32> = 0.0..=30.0;
    pub(crate) const MAX_BOTS: u8 = 7;

    fn check(&self) -> Result<()> {
        within("walk_speed", self.walk_speed, Self::SPEED)?;
        within("run_speed", self.run_speed, Self::SPEED)?;
        within("jump_height", self.jump_height, Self::JUMP_HEIGHT)?;
        within("health", self.health, Self::HEALTH)?;
        within("lava_damage", self.lava_damage, Self::RATE)?;
        within("healing", self.healing, Self::RATE)?;
        within("knock_back", self.knock_back, Self::KNOCK_BACK)?;
        within("bots", self.bots, 0..=Self::MAX_BOTS)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ArenaSettings {
    #[serde(skip_serializing_if = "is_default")]
    pub symmetry: Option<SavedSymmetry>,
    /// The timeline is this many seconds long, unless something happens later.
    pub length: f32,
    pub play: PlaySettings,
    pub phases: Vec<Phase>,
}

impl Default for ArenaSettings {
    fn default() -> Self {
        Self { symmetry: None, length: 120.0, play: PlaySettings::default(), phases: Vec::new() }
    }
}

impl ArenaSettings {
    pub const LENGTH: RangeInclusive<f32> = 1.0..=36_000.0;
    pub const MAX_PHASES: usize = 100;

    pub fn phases_in_order(&self) -> Vec<&Phase> {
        let mut phases = Vec::from_iter(&self.phases);
        phases.sort_by(|a, b| a.start.total_cmp(&b.start).then(a.id.cmp(&b.id)));
        phases
    }

    pub fn phase_at(&self, seconds: f64) -> Option<&Phase> {
        let begun = self.phases.iter().filter(|phase| phase.start() <= seconds);
        begun.max_by(|a, b| a.start.total_cmp(&b.start).then(a.id.cmp(&b.id)))
    }

    /// Finds a phase by id, or by name, ignoring case.
    pub fn phase_named(&self, name: &str) -> Result<&Phase> {
        let wanted = name.trim().to_lowercase();
        let matches = |phase: &&Phase| phase.name.to_lowercase() == wanted || phase.id.to_string() == wanted;
        match self.phases.iter().filter(matches).collect::<Vec<_>>()[..] {
            [] => Err(Error::new(format_args!("there is no phase {name:?}"))),
            [only] => Ok(only),
            [first, ..] => Err(Error::new(format_args!(
                "several phases are named {name:?}; use an id, such as \"{}\"",
                first.id
            ))),
        }
    }
}

impl MapObject for Phase {
    fn item_id(&self) -> ItemId {
        ItemId::Phase(self.id)
    }

    fn describe(&self) -> String {
        format!("the phase {:?}", self.name)
    }

    fn into_item(self) -> Item {
        Item::Phase(self)
    }

    fn from_item(item: Item) -> Option<Self> {
        if let Item::Phase(object) = item { Some(object) } else { None }
    }
}

impl Part for ArenaSettings {
    fn items(&self) -> Vec<Item> {
        let Self { symmetry, length, play, phases } = self;
        let settings = [Item::Symmetry(*symmetry), Item::TimelineLength(*length), Item::Play(*play)];
        settings.into_iter().chain(phases.iter().cloned().map(Item::Phase)).collect()
    }

    fn set(&mut self, id: &ItemId, item: Option<Item>) -> Result<()> {
        self.phases.retain(|phase| phase.item_id() != *id);
        match (id, item) {
            (_, Some(Item::Symmetry(symmetry))) => self.symmetry = symmetry,
            (_, Some(Item::TimelineLength(seconds))) => self.length = seconds,
            (_, Some(Item::Play(play))) => self.play = play,
            (_, Some(Item::Phase(phase))) => self.phases.push(phase),
            (ItemId::Phase(_), None) => {}
            _ => return Err(id.cannot_be_removed()),
        }
        self.phases = self.phases_in_order().into_iter().cloned().collect();
        self.validate()
    }
}

impl Settings for ArenaSettings {
    fn validate(&self) -> Result<()> {
        self.symmetry.map_or(Ok(()), |saved| saved.layout.check())?;
        within("length", self.length, Self::LENGTH)?;
        self.play.check()?;
        ensure!(self.phases.len() <= Self::MAX_PHASES, "a map holds at most {} phases", Self::MAX_PHASES);
        for (index, Phase { id, name, start }) in self.phases.iter().enumerate() {
            ShapeLabel::check_name(name.trim(), 1)?;
            within("start", *start, 0.0..=*Self::LENGTH.end())?;
            ensure!(
                self.phases[..index].iter().all(|other| other.id != *id),
                "two phases have the id \"{id}\""
            );
        }
        Ok(())
    }
}

impl Contents {
    /// The symmetry that the editor's tools follow, unless it is off.
    pub fn symmetry(&self) -> Option<Symmetry> {
        self.arena.symmetry.filter(|saved| saved.on).map(|saved| saved.layout)
    }

    /// The timeline's length in seconds. It reaches at least to the last keyframe and the last phase.
    pub fn timeline_length(&self) -> f64 {
        let phases = self.arena.phases.iter().map(Phase::start);
        phases.fold(self.lava_end_time().max(self.arena.length.into()), f64::max)
    }

    /// The bounds of the arenas' shores at the start.
    pub fn shore_bounds(&self) -> Option<Area> {
        let shores = self.lava.iter().filter(|placed| placed.shape.kind == Kind::Arena);
        shores.map(|placed| placed.outline_bounds(0.0, 0.0)).reduce(Area::union)
    }

    /// Where the arena is: inside its shores at the start, and round its spawn points.
    pub fn arena_bounds(&self) -> Option<Area> {
        /// The ground round a spawn point that counts as part of the arena, in metres.
        const SPAWN_MARGIN: f64 = 4.0;
        let spawns = self.spawns.list().iter().map(|spawn| spawn.bounds().expanded(SPAWN_MARGIN));
        spawns.chain(self.shore_bounds()).reduce(Area::union)
    }
}
