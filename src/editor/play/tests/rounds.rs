//! The map's settings, safe starts, the cameras, bots and the push.

use super::*;

const DUEL: &str = "Spawn(at: (128, 100)), Spawn(at: (128, 115)), Play(bots: 1, walk_speed: 0.5, run_speed: 0.5, knock_back: 7)";

fn crucible(script: &str, seconds: f64) -> Runner {
    let document = Document::open("maps/crucible".as_ref()).unwrap();
    let at = document.contents.spawns.list()[0].at;
    Runner::at_time(edited(document, script), at.x, at.y, seconds)
}

#[test]
fn speed_jump_health_and_damage_are_the_maps() {
    let settings = "Play(run_speed: 15, jump_height: 4, health: 200, lava_damage: 50, healing: 0)";
    let mut runner = Runner::on(flat(1, settings), 128.0, 20.0);
    runner.run(DVec2::Y, 1.0);
    assert_eq!(runner.play.round.player.body.velocity.y, 15.0);
    let mut highest: f64 = 0.0;
    runner.play.wants_jump = true;
    runner.hold(DVec2::ZERO, false, 2.0, |runner| highest = highest.max(runner.feet().z));
    assert!((highest - 4.0).abs() < 0.02, "{highest}");
    runner.play.round.cast(Kind::Puddle, runner.feet().truncate()).unwrap();
    runner.rest(2.0);
    assert!((runner.play.health() - 0.5).abs() < 0.01);
}

#[test]
fn everybody_starts_on_safe_open_ground_at_any_playhead() {
    for seconds in [0.0, 17.0, 44.0, 66.5, 70.0, 99.0, 120.0] {
        let runner = crucible("", seconds);
        assert!((runner.play.seconds() - seconds - 0.5).abs() < 0.02);
        assert_eq!(runner.play.round.bots.len(), 5);
        for fighter in
            runner.play.round.bots.iter().map(|bot| &bot.fighter).chain([&runner.play.round.player])
        {
            assert!(
                fighter.health == 1.0 && runner.above_ground(fighter.body.feet) < 1.5,
                "at {seconds}: {}",
                fighter.body.feet
            );
        }
    }
    let gone = flat(1, "Lava(kind: Arena, centre: (128, 128), radius: 30, scale: [(0, 1), (9, 0)])");
    assert!(Runner::at_time(gone, 128.0, 128.0, 20.0).play.seconds() < 1.0);
}

#[test]
fn bots_outlive_the_hazards_and_the_closing_shore_and_each_phase_is_announced() {
    let mut runner = crucible("Play(bots: 5, knock_back: 0, health: 100, healing: 0, lava_damage: 45)", 0.0);
    let mut messages = Vec::new();
    let mut distance = 0.0;
    while runner.play.seconds() < 115.0 {
        runner.play.round.player.health = 1.0;
        runner.rest(0.1);
        messages.extend(runner.play.message().map(str::to_owned));
        distance += runner.play.round.bots[0].fighter.body.velocity.length() * 0.1;
    }
    messages.dedup();
    assert_eq!(messages, ["The rim falls", "The pillars fall", "Last stand"]);
    assert_eq!(runner.play.round.bots.len(), 5);
    assert!(distance > 100.0, "{distance}");
}

#[test]
fn a_push_throws_as_far_as_the_map_says_unless_a_wall_or_a_team_is_in_the_way() {
    let wall = r#"Prop(model: "wall", at: (128, 108))"#;
    let allies = r#"Marker(kind: "spawn", at: (128, 100), team: "a"), Marker(kind: "spawn", at: (128, 115), team: "a"), Play(bots: 1)"#;
    for (script, is_hit) in [(DUEL.into(), true), (format!("{DUEL}, {wall}"), false), (allies.into(), false)]
    {
        let mut runner = Runner::on(flat(1, &script), 128.0, 100.0);
        runner.play.round.push(runner.play.round.bots[0].fighter.chest());
        let mut slide = Vec::new();
        runner.hold(DVec2::ZERO, false, 2.0, |runner| {
            let body = runner.play.round.bots[0].fighter.body;
            slide.extend(body.is_thrown().then_some(body.feet));
        });
        let metres = slide.first().zip(slide.last()).map(|(from, to)| to.y - from.y);
        assert_eq!(metres.map(f64::round), is_hit.then_some(7.0), "{script}");
    }
}

#[test]
fn a_bot_pushes_back_and_one_pushed_into_lava_loses_the_round() {
    let mut runner = Runner::on(flat(1, DUEL), 128.0, 100.0);
    runner.rest(25.0);
    assert!(runner.feet().distance(DVec3::new(128.0, 100.0, 0.0)) > 5.0);

    let mut runner = Runner::on(
        flat(1, &format!("{DUEL}, Lava(kind: Puddle, centre: (128, 128), radius: 11, roughness: 0)")),
        128.0,
        100.0,
    );
    runner.play.round.push(runner.play.round.bots[0].fighter.chest());
    runner.rest(3.8);
    assert_eq!(runner.play.message(), Some("You win, at 0:03."));
    runner.rest(3.5);
    assert!(runner.play.seconds() < 1.5 && runner.play.opponents() == Some(1));
}

#[test]
fn north_is_up_from_above_and_first_person_looks_from_the_head() {
    let mut runner = Runner::on(flat(1, ""), 128.0, 128.0);
    runner.play.look(Vec2::X * 200.0);
    runner.play.camera_rig.toggle(PlayCamera::TopDown);
    runner.rest(0.1);
    runner.play.look(Vec2::X * 200.0);
    runner.run(DVec2::Y, 1.0);
    assert!(runner.play.camera().yaw == 0.0 && runner.feet().x == 128.0 && runner.feet().y > 134.0);
    runner.play.camera_rig.toggle(PlayCamera::FirstPerson);
    runner.rest(1.0);
    assert!(runner.play.camera().eye.abs_diff_eq(runner.feet() + DVec3::Z * 1.65, 1e-9));
    assert!((runner.play.camera().yaw - 1.2).abs() < 1e-6 && runner.play.character.limbs.is_empty());
}

#[test]
fn a_late_start_stays_in_the_arena_even_between_a_rotors_blades() {
    let script = "Lava(kind: Arena, centre: (128, 128), radius: 30, reach: 45, scale: [(0, 1), (60, 0.2)]), Play(bots: 3),
        Lava(kind: Puddle, centre: (131, 128), radius: 3, pivot: (128, 128), turn: [(0, 0), (4, 360)], repeat: 4)";
    let runner = Runner::at_time(flat(1, script), 128.0, 106.0, 110.0);
    let feet = runner.play.round.bots.iter().map(|bot| bot.fighter.body.feet).chain([runner.feet()]);
    assert_eq!(feet.filter(|feet| feet.truncate().distance(DVec2::splat(128.0)) < 9.0).count(), 4);
    assert!(runner.play.seconds() > 110.0);
}
