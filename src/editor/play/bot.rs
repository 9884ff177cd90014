//! A simple opponent. It wanders over safe ground, looks ahead to keep out of lava, and pushes whoever it can see.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DVec2, DVec3};

use super::body::{MoveInput, STEP_SECONDS};
use super::fighter::{Fighter, Surroundings};
use super::spells::{BOLT_RANGE, BOLT_SPEED, Bolt};
use crate::lava::Kind;
use crate::math::hash::Random;
use crate::view::Ray;

/// How far round it a bot needs to know the props, in metres.
pub(super) const SIGHT: f64 = 4.0;
const THINK_SECONDS: f64 = 0.15;
const DIRECTIONS: u32 = 16;
/// A course is judged at these times from now. It runs for the first `RUN_SECONDS`, and then stands.
const LOOKAHEAD_SECONDS: [f64; 8] = [0.15, 0.3, 0.5, 0.75, 1.0, 1.4, 1.9, 2.5];
const RUN_SECONDS: f64 = 0.75;
const WANDER_METRES: f32 = 14.0;
const WANDER_SECONDS: Range<f32> = 2.0..4.5;
const PUSH_SECONDS: Range<f32> = 3.5..8.0;
/// How far its aim may be off, as a share of the distance.
const AIM_ERROR: f32 = 0.09;

pub(super) struct Bot {
    pub fighter: Fighter,
    random: Random,
    /// Where it heads for when nothing near it is safe.
    home: DVec2,
    goal: DVec2,
    velocity: DVec2,
    until_thinking: f64,
    until_new_goal: f64,
    until_push: f64,
}

impl Bot {
    pub fn new(fighter: Fighter, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let home = fighter.body.feet.truncate();
        let until_push = random.range(PUSH_SECONDS.start, PUSH_SECONDS.end).into();
        Self {
            fighter,
            random,
            home,
            goal: home,
            velocity: DVec2::ZERO,
            until_thinking: 0.0,
            until_new_goal: 0.0,
            until_push,
        }
    }

    fn within(&mut self, metres: f32) -> DVec2 {
        [0; 2].map(|_| f64::from(self.random.range(-metres, metres))).into()
    }

    fn choose_goal(&mut self, around: Surroundings) {
        let here = self.fighter.body.feet.truncate();
        let arenas = around.contents.lava.iter().filter(|placed| placed.shape.kind == Kind::Arena);
        let middles = arenas.map(|placed| placed.shape.pose(around.seconds).centre);
        let home = middles.min_by(|a, b| a.distance(here).total_cmp(&b.distance(here))).unwrap_or(self.home);
        let tries = [0; 12].map(|_| here.move_towards(home, 4.0) + self.within(WANDER_METRES));
        let stays_safe = |goal: &DVec2| [0.0, 3.0, 6.0].into_iter().all(|later| around.is_safe(*goal, later));
        self.goal = tries.into_iter().find(stays_safe).unwrap_or(home);
        self.until_new_goal = self.random.range(WANDER_SECONDS.start, WANDER_SECONDS.end).into();
    }

    /// The less the better: time in lava counts most, then a prop in the way, then the distance to the goal.
    fn cost(&self, velocity: DVec2, around: Surroundings) -> f64 {
        let here = self.fighter.body.feet;
        let direction = velocity.normalize_or_zero();
        let clear = |side: f64| {
            let origin = here + (direction.perp() * side).extend(0.6);
            around
                .world
                .hit(Ray { origin, direction: direction.extend(0.0) }, SIGHT)
                .map_or(f64::MAX, |hit| hit.distance)
        };
        let room =
            if velocity == DVec2::ZERO { f64::MAX } else { (clear(-0.3).min(clear(0.3)) - 0.4).max(0.0) };
        let position =
            |later: f64| here.truncate() + (velocity * later.min(RUN_SECONDS)).clamp_length_max(room);
        let is_unsafe = |later: &f64| !around.is_safe(position(*later), *later);
        let danger: f64 =
            LOOKAHEAD_SECONDS.into_iter().filter(is_unsafe).map(|later| 30.0 / (0.5 + later)).sum();
        danger + 4.0 * f64::from(room < 1.5) + position(0.4).distance(self.goal)
    }

    pub fn steer(&mut self, around: Surroundings) -> MoveInput {
        let settings = around.contents.arena.play;
        self.until_thinking -= STEP_SECONDS;
        self.until_new_goal -= STEP_SECONDS;
        if self.until_thinking <= 0.0 {
            self.until_thinking = THINK_SECONDS;
            if self.until_new_goal <= 0.0 {
                self.choose_goal(around);
            }
            let courses =
                (0..DIRECTIONS).map(|step| DVec2::from_angle(TAU * f64::from(step) / f64::from(DIRECTIONS)));
            let courses = courses.flat_map(|direction| {
                [settings.walk_speed, settings.run_speed].map(|speed| direction * f64::from(speed))
            });
            let costs = [DVec2::ZERO]
                .into_iter()
                .chain(courses)
                .map(|velocity| (self.cost(velocity, around), velocity));
            self.velocity = costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(DVec2::ZERO, |best| best.1);
        }
        let body = &self.fighter.body;
        let is_safe = |later: f64| around.is_safe((body.feet + body.velocity * later).truncate(), later);
        let can_clear_it = !is_safe(0.1) && is_safe(0.7);
        MoveInput { velocity: self.velocity, jump: can_clear_it.then_some(settings.jump_height.into()) }
    }

    /// `enemies` are chests, each with its velocity.
    pub fn push(
        &mut self,
        enemies: &[(DVec3, DVec3)],
        is_in_sight: impl Fn(DVec3, DVec3) -> bool,
    ) -> Option<Bolt> {
        self.until_push -= STEP_SECONDS;
        if self.until_push > 0.0 || self.fighter.body.is_thrown() {
            return None;
        }
        self.until_push = 0.5;
        let from = self.fighter.chest();
        let seen = enemies
            .iter()
            .filter(|enemy| enemy.0.distance(from) < 0.7 * BOLT_RANGE && is_in_sight(from, enemy.0));
        let &(chest, velocity) = seen.min_by(|a, b| a.0.distance(from).total_cmp(&b.0.distance(from)))?;
        let distance = chest.distance(from);
        let target = chest
            + (velocity.truncate() * distance / BOLT_SPEED + self.within(AIM_ERROR) * distance).extend(0.0);
        self.until_push = self.random.range(PUSH_SECONDS.start, PUSH_SECONDS.end).into();
        Bolt::cast(&mut self.fighter, target)
    }
}
