mod rounds;

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2};
use proptest::prelude::*;

use super::PlayTest;
use super::body::STEP_SECONDS;
use super::collision::{Level, TerrainSide};
use super::follow_camera::{FollowCamera, PlayCamera};
use super::round::{Round, Start};
use crate::lava::Kind;
use crate::map::Map;
use crate::script::Template;
use crate::store::Document;
use crate::testing::{edited, flat, grid, height, map, seeded};
use crate::view::{ActiveRegion, PropInstances, ResidentTiles};

/// A play-test without an editor. The camera starts looking north.
struct Runner {
    play: PlayTest,
    document: Document,
    terrain: ResidentTiles,
    props: PropInstances,
}

impl Runner {
    fn on(document: Document, x: f64, y: f64) -> Self {
        Self::at_time(document, x, y, 0.0)
    }

    /// Puts the character in lava, which a start never does.
    fn dropped_on(document: Document, x: f64, y: f64) -> Self {
        let mut runner = Self::on(document, x, y);
        runner.play.round.player.body.feet = DVec3::new(x, y, 0.5);
        runner.rest(0.5);
        runner
    }

    fn advance(&mut self, elapsed: f64, keys: DVec2, runs: bool) {
        let slope_limit = self.document.contents.header.slope_limit;
        self.play.advance(
            elapsed,
            keys,
            runs,
            Level { ground: self.terrain.ground(), props: &self.props, slope_limit },
        );
    }

    fn at_time(document: Document, x: f64, y: f64, seconds: f64) -> Self {
        let region = ActiveRegion::around(DVec2::new(x, y), document.contents.grid());
        let terrain = ResidentTiles::load(document.ground(), region).unwrap();
        let mut props = PropInstances::default();
        props.update(&terrain, &document.contents.models);
        let level = Level {
            ground: terrain.ground(),
            props: &props,
            slope_limit: document.contents.header.slope_limit,
        };
        let start = Start { feet: DVec3::new(x, y, height(&document, x, y)), yaw: 0.0, seconds };
        let round = Round::new(document.contents.clone(), start, level);
        let mut runner = Self {
            play: PlayTest::new(
                round,
                FollowCamera::new(0.0, PlayCamera::ThirdPerson),
                region,
                Arc::new(|| {}),
            ),
            document,
            terrain,
            props,
        };
        runner.rest(0.5);
        runner
    }

    /// `check` is called after every step.
    fn hold(&mut self, keys: DVec2, runs: bool, seconds: f64, mut check: impl FnMut(&Self)) {
        for _ in 0..(seconds / STEP_SECONDS).round() as u32 {
            self.advance(STEP_SECONDS, keys, runs);
            check(self);
        }
    }

    fn run(&mut self, keys: DVec2, seconds: f64) {
        self.hold(keys, true, seconds, |_| {});
    }

    fn rest(&mut self, seconds: f64) {
        self.run(DVec2::ZERO, seconds);
    }

    /// Sends the character to a position, as a click does.
    fn go_to(&mut self, x: f64, y: f64, mut check: impl FnMut(&Self)) {
        self.play.autorun.path = vec![DVec2::new(x, y)];
        while !self.play.autorun.path.is_empty() {
            self.hold(DVec2::ZERO, false, STEP_SECONDS, &mut check);
        }
        assert!(
            self.feet().truncate().distance(DVec2::new(x, y)) < 0.5,
            "stopped at {} on the way to {x},{y}",
            self.feet()
        );
    }

    fn feet(&self) -> DVec3 {
        self.play.feet()
    }

    fn above_ground(&self, position: DVec3) -> f64 {
        position.z - height(&self.document, position.x, position.y)
    }
}

/// A ramp that rises northwards from y = 100, at this many degrees.
fn ramp(degrees: f64, more: &str) -> Document {
    let top = 40.0 * degrees.to_radians().tan();
    flat(1, &format!("Stroke(brush: Flatten({top}), path: [(128, 140)], radius: 3, hardness: 1, strength: 1, seconds: 9),
        Stroke(brush: Ramp, path: [(128, 100), (128, 140)], radius: 30, hardness: 1), {more}"))
}

#[test]
fn it_walks_runs_and_jumps_and_its_legs_move() {
    let mut runner = Runner::on(flat(1, ""), 128.0, 20.0);
    let mut strides = Vec::new();
    for (runs, speed) in [(false, 3.2), (true, 8.0)] {
        runner.hold(DVec2::Y, runs, 1.0, |_| {});
        let from = runner.feet();
        runner.hold(DVec2::Y, runs, 2.0, |runner| {
            strides.push((runner.play.character.limbs[1].placement.rotation * DVec3::NEG_Z).y)
        });
        assert!((runner.feet() - from).abs_diff_eq(DVec3::Y * 2.0 * speed, 1e-5));
    }
    assert!(strides.iter().any(|&ahead| ahead > 0.5));
    assert!(strides.iter().any(|&ahead| ahead < -0.5));
    let mut highest: f64 = 0.0;
    runner.play.wants_jump = true;
    runner.hold(DVec2::ZERO, false, 2.0, |runner| highest = highest.max(runner.feet().z));
    assert!((1.1..1.4).contains(&highest));
    assert_eq!(runner.feet().z, 0.0);
    assert!(!runner.play.is_moving());
}

#[test]
fn the_frame_rate_changes_nothing() {
    let [slow, quick] = [0.25, 1.0 / 256.0].map(|frame: f64| {
        let mut runner = Runner::on(map(Template::Hills, grid(1)), 100.0, 60.0);
        runner.play.accumulator = STEP_SECONDS / 2.0;
        for _ in 0..(6.0 / frame) as u32 {
            runner.advance(frame, DVec2::ONE, true);
        }
        runner.play.round.player.body
    });
    assert!(slow == quick);
    assert!(slow.feet.y > 80.0);
}

#[test]
fn it_climbs_up_to_the_maps_limit_and_slides_off_anything_steeper() {
    for (degrees, limit, climbs) in
        [(43.0, "", true), (47.0, "", false), (47.0, "SlopeLimit(50)", true), (22.0, "SlopeLimit(20)", false)]
    {
        let mut runner = Runner::on(ramp(degrees, limit), 128.0, 95.0);
        for _ in 0..4 {
            runner.play.wants_jump = true;
            runner.run(DVec2::Y, 1.0);
        }
        runner.run(DVec2::Y, 1.0);
        assert_eq!(runner.feet().y > 106.0, climbs, "{degrees}° {limit}: {}", runner.feet());
        let mut dropped = Runner::on(ramp(degrees, limit), 128.0, 125.0);
        dropped.rest(5.0);
        assert!(
            if climbs { dropped.feet().y == 125.0 } else { dropped.feet().y <= 100.0 },
            "{degrees}° {limit}"
        );
    }
}

#[test]
fn houses_and_trunks_stop_it_and_a_bush_does_not() {
    for (model, reached) in [("house", 120.0..125.0), ("tree", 126.0..127.6), ("bush", 140.0..160.0)] {
        let mut runner = Runner::on(
            flat(1, &format!(r#"Prop(model: "{model}", at: (128, 128), turn: 180)"#)),
            128.0,
            110.0,
        );
        // Steer for the middle, so that the character cannot slip around a trunk.
        for _ in 0..300 {
            runner.run(DVec2::new(4.0 * (128.0 - runner.feet().x), 1.0), STEP_SECONDS);
        }
        assert!(reached.contains(&runner.feet().y), "{model}: {}", runner.feet());
        assert_eq!(runner.feet().z, 0.0, "{model}: {}", runner.feet());
    }
}

#[test]
fn it_falls_off_an_island_and_respawns() {
    let sky = edited(
        map(Template::Sky, grid(1)),
        "Island(outline: [(100, 100), (160, 100), (160, 160), (100, 160)], depth: 20, height: 10)",
    );
    let mut runner = Runner::on(sky, 130.0, 130.0);
    let mut lowest = 0.0_f64;
    let start = runner.feet();
    while runner.play.message().is_none() {
        runner.hold(DVec2::Y, true, STEP_SECONDS, |runner| lowest = lowest.min(runner.feet().z));
        assert!(runner.play.seconds() < 20.0);
    }
    assert_eq!(runner.play.message(), Some("Fell off the land."));
    runner.rest(1.0);
    assert!(lowest < -40.0);
    assert_eq!(runner.feet(), start);
}

#[test]
fn it_waits_for_a_tile_that_is_not_loaded() {
    let mut runner = Runner::on(flat(1, ""), 128.0, 128.0);
    let before = (runner.play.round.player.body, runner.play.seconds());
    runner.terrain = ResidentTiles::empty(runner.terrain.grid, runner.terrain.region);
    runner.run(DVec2::Y, 1.0);
    assert_eq!((runner.play.round.player.body, runner.play.seconds()), before);
}

#[test]
fn a_pool_burns_under_its_surface_and_a_jump_clears_a_puddle() {
    let pond = "Stroke(brush: Flatten(-2), path: [(128, 128)], radius: 14, strength: 1), Lava(kind: Puddle, centre: (128, 128), radius: 20, level: -1)";
    assert!(Runner::dropped_on(flat(1, pond), 128.0, 128.0).play.is_burning());
    assert!(!Runner::on(flat(1, pond), 128.0, 143.0).play.is_burning());
    for (jumps, is_hurt) in [(false, true), (true, false)] {
        let mut runner =
            Runner::on(flat(1, "Lava(kind: Puddle, centre: (128, 110), radius: 1.5)"), 128.0, 100.0);
        runner.run(DVec2::Y, 1.0);
        runner.play.wants_jump = jumps;
        runner.run(DVec2::Y, 0.8);
        assert_eq!(runner.play.health() < 1.0, is_hurt);
    }
}

#[test]
fn it_wades_in_a_deep_pool_with_the_camera_above_and_can_run_out() {
    let lake = "Stroke(brush: Flatten(-9), path: [(128, 128)], radius: 14, strength: 1), Lava(kind: Puddle, centre: (128, 128), radius: 20, level: -0.2)";
    let mut runner = Runner::dropped_on(flat(1, lake), 128.0, 136.0);
    assert!(runner.play.is_burning());
    assert!((runner.feet().z + 0.8).abs() < 1e-2);
    assert!(runner.play.camera().eye.z > 0.0);
    runner.run(DVec2::Y, 2.0);
    assert_eq!(runner.feet().z, 0.0);
    assert!(runner.play.message().is_none());
}

#[test]
fn spells_spread_and_end() {
    let mut runner = Runner::on(flat(1, ""), 128.0, 128.0);
    for (kind, burns) in [(Kind::Puddle, true), (Kind::Clearing, false)] {
        runner.play.round.cast(kind, DVec2::new(128.0, 130.0)).unwrap();
        runner.rest(0.7);
        assert_eq!(runner.play.is_burning(), burns);
    }
    runner.run(DVec2::X, 16.0);
    runner.play.round.cast(Kind::Puddle, DVec2::ZERO).unwrap();
    assert_eq!(
        (runner.play.contents().lava.iter().len(), runner.document.contents.lava.iter().len()),
        (1, 0)
    );
}

/// Follows the sample's lane from its spawn point to the end of the cave and out again.
#[test]
fn a_designer_runs_over_the_bridge_through_the_village_and_into_the_cave() {
    let map = Map::open("maps/landscape").unwrap();
    let [x, y] = map.spawn_points()[0];
    let mut runner = Runner::on(map.document, x, y);
    let mut was_over_lava = false;
    let lane = [
        (486.0, 324.0),
        (515.0, 340.0),
        (544.0, 356.0),
        (566.0, 380.0),
        (590.0, 396.0),
        (622.0, 398.0),
        (648.0, 404.0),
        (666.0, 404.0),
    ];
    for (x, y) in lane.into_iter().chain([(684.0, 405.0), (693.0, 403.0)]) {
        runner.go_to(x, y, |runner| {
            was_over_lava |= runner.document.lava_query().is_lava(runner.feet().truncate(), 0.0).unwrap();
            assert!(!runner.play.is_burning());
        });
    }
    assert!(was_over_lava);
    assert_eq!(runner.play.round.player.body.side, TerrainSide::Inside);
    assert!(runner.above_ground(runner.feet()) < -8.0);
    // Neither the character nor the camera gets through the walls.
    for turn in 0..8 {
        runner.play.look(Vec2::new(130.0, if turn % 2 == 0 { 200.0 } else { -200.0 }));
        runner.play.wants_jump = true;
        runner.hold(DVec2::Y, true, 1.5, |runner| {
            let eye = runner.play.camera().eye;
            assert!(runner.play.message().is_none(), "{eye}");
            assert!((eye.y - 403.5).abs() < 7.5, "{eye}");
            assert!(eye.x < 701.5, "{eye}");
        });
    }
    for (x, y) in [(690.0, 404.0), (684.0, 405.0), (660.0, 404.0)] {
        runner.go_to(x, y, |_| {});
    }
    assert_eq!(runner.above_ground(runner.feet()), 0.0);
}

#[test]
fn an_arena_designer_feels_the_lava_close_in_just_when_a_game_would() {
    let game = Map::open("maps/arena").unwrap();
    let [x, y] = game.spawn_points()[0];
    let mut runner = Runner::on(Document::open("maps/arena".as_ref()).unwrap(), x, y);
    let mut first_burn = None;
    while runner.play.message().is_none() {
        let seconds = runner.play.seconds();
        runner.rest(STEP_SECONDS);
        assert!(
            runner.play.message().is_some()
                || runner.play.is_burning() == game.is_lava(x, y, seconds).unwrap()
        );
        first_burn = first_burn.or(runner.play.is_burning().then_some(seconds));
        assert!(seconds < 120.0);
    }
    assert!((first_burn.unwrap() - 64.0).abs() < 0.5);
    assert_eq!(runner.play.message(), Some("Burnt at 1:06."));
    assert!(runner.play.seconds() > 66.0 && !game.is_lava(runner.feet().x, runner.feet().y, 70.0).unwrap());
    assert_eq!(runner.play.health(), 1.0);
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn it_stays_on_the_drawn_surface_and_no_camera_enters_the_ground(
        seed in 0..99, moves in prop::collection::vec((0.0..TAU, -300.0..300.0_f32, -300.0..300.0_f32, any::<[bool; 2]>()), 24),
    ) {
        let crags = format!(r#"Stroke(brush: Noise, everywhere: true, radius: 9, size: 22, strength: 1, seconds: 1.5, seed: {seed}),
            Scatter(mix: [("tree", 3), ("boulder", 2), ("cottage", 1)], spacing: 14, radius: 90, path: [(256, 256)])"#);
        let mut runner = Runner::on(edited(map(Template::Hills, grid(2)), &crags), 256.0, 256.0);
        for (heading, right, down, [jumps, is_top_down]) in moves {
            runner.play.look(Vec2::new(right, down));
            runner.play.wants_jump = jumps;
            runner.play.camera_rig.mode = if is_top_down { PlayCamera::TopDown } else { PlayCamera::ThirdPerson };
            runner.hold(DVec2::from_angle(heading), true, 1.0, |runner| {
                let clearance = runner.above_ground(runner.feet());
                let floor = runner.play.round.player.body.floor;
                assert!(if floor.is_some_and(|floor| floor.is_ground) { clearance.abs() < 1e-9 } else { clearance > -1e-9 }, "{clearance} m");
                assert!(runner.above_ground(runner.play.camera().eye) > 0.1);
            });
        }
    }
}

impl PlayTest {
    pub(crate) fn is_finding_route(&self) -> bool {
        self.autorun.is_searching()
    }
}
