//! The simulation at a fixed timestep: the player, the bots, their spells and the arena's clock.

use glam::{DVec2, DVec3};

use super::body::{MoveInput, STEP_SECONDS};
use super::bot::{self, Bot};
use super::collision::Level;
use super::fighter::{DeathCause, Fighter, Surroundings};
use super::safe_ground::{self, surface_at};
use super::spells::{Bolt, LavaSpells};
use crate::error::Result;
use crate::lava::Kind;
use crate::view::Ray;
use crate::world::{Contents, NAMED_COLOURS, PlacedMarker, colour_for};

/// A bot without a spawn point of its own starts this many metres from the player.
const BOT_DISTANCE: f64 = 10.0;
/// A spawn point further from the player than this, in metres, is not part of the same fight.
const MAX_SPAWN_DISTANCE: f64 = 400.0;

/// Where the player wants to start, on the surface.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub feet: DVec3,
    pub yaw: f64,
    pub seconds: f64,
}

pub(super) struct Round {
    /// The map's contents, plus the spells that have been cast.
    pub contents: Contents,
    pub player: Fighter,
    /// Those that are still in the round.
    pub bots: Vec<Bot>,
    pub bolts: Vec<Bolt>,
    /// The time on the arena's timeline.
    pub seconds: f64,
    /// Whether it began with a bot that is against the player.
    pub has_opponents: bool,
    start: Start,
    lava_spells: LavaSpells,
    /// Counts the restarts, so that the bots do not play one round again and again.
    number: u64,
}

/// The camera's yaw that looks along a marker's facing.
pub(super) fn yaw_of(marker: &PlacedMarker) -> f64 {
    marker.facing().x.atan2(marker.facing().y)
}

impl Round {
    pub fn new(contents: Contents, start: Start, level: Level) -> Self {
        let mut round = Self {
            contents,
            player: Fighter::new(start.feet, start.yaw, String::new(), None),
            bots: Vec::new(),
            bolts: Vec::new(),
            seconds: start.seconds,
            has_opponents: false,
            start,
            lava_spells: LavaSpells::default(),
            number: 0,
        };
        round.restart(level);
        round
    }

    pub fn opponents(&self) -> usize {
        self.bots.iter().filter(|bot| bot.fighter.is_against(&self.player.team)).count()
    }

    fn safe_ground_near(&self, wanted: DVec3, taken: &[DVec3], level: Level) -> Option<DVec3> {
        let world = level.near(wanted, f64::MAX);
        safe_ground::near(
            wanted,
            taken,
            Surroundings { world: &world, contents: &self.contents, seconds: self.seconds },
        )
    }

    /// Puts the player on safe ground at or near the start. Returns whether there is any.
    pub fn respawn(&mut self, level: Level) -> bool {
        let Start { feet, yaw, .. } = self.start;
        let safe = self.safe_ground_near(feet, &[], level);
        let own = self
            .contents
            .spawns
            .list()
            .iter()
            .min_by(|a, b| a.at.distance(feet.truncate()).total_cmp(&b.at.distance(feet.truncate())));
        let team = own.map_or(String::new(), |spawn| spawn.team.clone());
        let colour = (!team.is_empty()).then(|| colour_for(&team));
        self.player = Fighter::new(safe.unwrap_or(feet), yaw, team, colour);
        safe.is_some()
    }

    /// Begins again at the time of the start, or at 0 if nothing is safe by then.
    pub fn restart(&mut self, level: Level) {
        self.lava_spells.remove(&mut self.contents, |_| true);
        self.bolts.clear();
        self.number += 1;
        self.seconds = self.start.seconds;
        if !self.respawn(level) {
            self.seconds = 0.0;
            self.respawn(level);
        }
        self.place_bots(level);
    }

    /// They take the other spawn points, the opposing teams' and the furthest first.
    pub fn place_bots(&mut self, level: Level) {
        let origin = self.start.feet.truncate();
        let mut spawns = Vec::from_iter(
            self.contents.spawns.list().iter().filter(|spawn| spawn.at.distance(origin) < MAX_SPAWN_DISTANCE),
        );
        spawns.sort_by(|a, b| b.at.distance(origin).total_cmp(&a.at.distance(origin)));
        spawns.pop();
        spawns.sort_by_key(|spawn| !self.player.is_against(&spawn.team));
        let world = level.near(self.start.feet, f64::MAX);
        let mut taken = vec![self.player.body.feet];
        let mut bots = Vec::new();
        for index in 0..usize::from(self.contents.arena.play.bots) {
            let spawn = spawns.get(index);
            let at = spawn.map_or(
                taken[0].truncate() + DVec2::from_angle(0.9 * index as f64) * BOT_DISTANCE,
                |spawn| spawn.at,
            );
            let Some(feet) = self.safe_ground_near(surface_at(at, &world).unwrap_or(taken[0]), &taken, level)
            else {
                continue;
            };
            taken.push(feet);
            let team = spawn.map_or(String::new(), |spawn| spawn.team.clone());
            let colour = if team.is_empty() {
                NAMED_COLOURS[(index + 2) % NAMED_COLOURS.len()].1
            } else {
                colour_for(&team)
            };
            let fighter = Fighter::new(feet, spawn.map_or(0.0, |spawn| yaw_of(spawn)), team, Some(colour));
            bots.push(Bot::new(fighter, self.number << 8 | index as u64));
        }
        self.bots = bots;
        self.has_opponents = self.opponents() > 0;
    }

    /// Advances by one timestep. It fails, and the clock waits, while a tile that the player needs is not loaded.
    pub fn step(&mut self, input: MoveInput, level: Level) -> Result<Option<DeathCause>> {
        let Self { contents, player, bots, bolts, seconds, .. } = self;
        let world = level.near(player.body.feet, 3.0);
        let death = player.step(input, Surroundings { world: &world, contents, seconds: *seconds })?;
        bots.retain_mut(|bot| {
            let world = level.near(bot.fighter.body.feet, bot::SIGHT);
            let around = Surroundings { world: &world, contents, seconds: *seconds };
            let input = bot.steer(around);
            !matches!(bot.fighter.step(input, around), Ok(Some(_)))
        });
        let is_in_sight = |from: DVec3, to: DVec3| {
            let ray = Ray { origin: from, direction: (to - from).normalize_or(DVec3::Z) };
            level.near(from, from.distance(to)).hit(ray, from.distance(to)).is_none()
        };
        for index in 0..bots.len() {
            let others = bots
                .iter()
                .enumerate()
                .filter(|other| other.0 != index)
                .map(|other| &other.1.fighter)
                .chain([&*player]);
            let enemies = others.filter(|other| other.is_against(&bots[index].fighter.team));
            let enemies = Vec::from_iter(enemies.map(|enemy| (enemy.chest(), enemy.body.velocity)));
            bolts.extend(bots[index].push(&enemies, is_in_sight));
        }
        bolts.retain_mut(|bolt| {
            let fighters = bots.iter_mut().map(|bot| &mut bot.fighter).chain([&mut *player]);
            bolt.step(&level.near(bolt.ray.origin, 1.0), fighters, contents.arena.play.knock_back.into())
        });
        *seconds += STEP_SECONDS;
        Ok(death)
    }

    pub fn cast(&mut self, kind: Kind, at: DVec2) -> Result<()> {
        self.lava_spells.cast(kind, at, self.seconds, &mut self.contents)
    }

    pub fn push(&mut self, target: DVec3) {
        self.bolts.extend(Bolt::cast(&mut self.player, target));
    }
}
