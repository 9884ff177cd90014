//! Markers, their kinds and the arena's settings: edits, limits, merges and resizing.

use glam::DVec2;
use proptest::prelude::*;

use super::refusal;
use crate::store::Document;
use crate::testing::{edited, flat, merged, props, same_map, seeded};
use crate::world::{PlacedMarker, Property};

const SIX: &str = "symmetry: Fold(centre: (128, 128), count: 6)";
const BASE: &str = r#"Marker(kind: "pickup", name: "heal", at: (50, 50), properties: {"heal": 25}), Phase(name: "one", start: 10)"#;

fn marker<'a>(document: &'a Document, name: &str) -> &'a PlacedMarker {
    document.contents.marker_named(name).unwrap()
}

#[test]
fn copies_face_alike_take_teams_in_turn_and_are_not_stacked_on_the_centre() {
    let script = format!(
        r#"Marker(kind: "spawn", at: (128, 108), turn: 180, teams: ["red", "blue"], {SIX}),
        Marker(kind: "zone", at: (128, 128), radius: 5, {SIX}), Prop(model: "pillar", at: (128, 128), {SIX})"#
    );
    let document = flat(1, &script);
    let spawns = document.contents.spawns.list();
    assert_eq!(Vec::from_iter(spawns.iter().map(|spawn| &spawn.team)), ["red", "blue"].repeat(3));
    assert!(
        spawns.iter().all(|spawn| (spawn.at + spawn.facing() * 20.0).distance(DVec2::splat(128.0)) < 0.05)
    );
    assert_eq!((document.contents.markers.iter().count(), props(&document).len()), (1, 1));
}

#[test]
fn scatter_and_clearing_follow_symmetry() {
    let scatter = format!(r#"Scatter(model: "boulder", spacing: 6, radius: 25, path: [(150, 128)], {SIX})"#);
    let document = flat(1, &scatter);
    let places = Vec::from_iter(props(&document).into_iter().map(|(prop, _)| prop.at - 128.0));
    let sixth = DVec2::from_angle(60_f64.to_radians());
    assert!(places.len() > 30);
    for (index, at) in places.iter().enumerate() {
        assert!(places.iter().any(|other| other.distance(sixth.rotate(*at)) < 0.01), "{at}");
        assert!(places[..index].iter().all(|other| other.distance(*at) > 5.99), "{at}");
    }
    assert!(
        props(&edited(document, &format!("ClearProps(radius: 26, path: [(150, 128)], {SIX})"))).is_empty()
    );
}

#[test]
fn a_kinds_defaults_reach_its_markers_and_a_rename_keeps_them() {
    let script = r#"MarkerKind(name: "Chest", properties: {"gold": 5, "locked": true}),
        Marker(kind: "chest", name: "a", at: (9, 9), properties: {"gold": 7}), RenameMarkerKind(kind: "CHEST", name: "crate")"#;
    let document = flat(1, script);
    let properties = document.contents.properties_of(marker(&document, "a")).0;
    assert_eq!(marker(&document, "a").kind, "crate");
    assert_eq!(Vec::from_iter(properties.into_values()), [Property::Number(7.0), Property::Bool(true)]);
    assert!(refusal(&document, r#"RemoveMarkerKind("crate")"#).contains("still have"));
}

#[test]
fn bad_markers_are_refused_with_their_cause() {
    let document = flat(1, BASE);
    let many = String::from_iter((0..33).map(|number| format!(r#""{number}": 1,"#)));
    for (edit, cause) in [
        (r#"Marker(kind: "zone", outline: [(0, 0), (9, 9), (9, 0), (0, 9)])"#, "crosses itself"),
        (r#"Marker(kind: "zone", outline: [(0, 0), (9, 0), (5, 9)], radius: 2)"#, "not both"),
        (r#"Marker(kind: "zone", at: (1, 1), radius: 0)"#, "radius"),
        (r#"Marker(kind: " ", at: (1, 1))"#, "kind"),
        (r#"Marker(kind: "a")"#, "needs `at`"),
        (&format!(r#"Marker(kind: "a", at: (1, 1), properties: {{{many}}})"#), "32"),
        (r#"SetMarker(marker: "nobody", turn: 1)"#, "nobody"),
        (r#"Prop(model: "tree", at: (1, 1), size: (1, 1, 1))"#, "use `scale`"),
        (r#"Phase(name: " ", start: 1)"#, "name"),
        ("Play(health: 0)", "health"),
    ] {
        let message = refusal(&document, edit);
        assert!(message.contains(cause), "{edit}: {message}");
    }
}

#[test]
fn different_fields_and_different_objects_merge() {
    let ours = r#"SetMarker(marker: "heal", at: (60, 60), properties: {"heal": 25, "a": 1}), Phase(name: "two", start: 20), Play(bots: 2),
        Marker(kind: "flag", at: (9, 9)), Symmetry(layout: Fold(centre: (1, 1), count: 3))"#;
    let theirs = r#"SetMarker(marker: "heal", team: "red", properties: {"heal": 30}), SetPhase(phase: "one", start: 5), Play(health: 50),
        Marker(kind: "camera", at: (9, 9)), TimelineLength(200), MarkerKind(name: "door")"#;
    let document = merged(BASE, ours, theirs);
    let heal = marker(&document, "heal");
    let arena = &document.contents.arena;
    assert!(document.contents.conflicts.is_empty());
    assert_eq!(
        (heal.at.x, &*heal.team, heal.properties.0["heal"].as_number(), heal.properties.0.len()),
        (60.0, "red", Some(30.0), 2)
    );
    assert_eq!(Vec::from_iter(arena.phases.iter().map(|phase| phase.start)), [5.0, 20.0]);
    assert_eq!((arena.play.bots, arena.play.health, arena.length), (2, 50.0, 200.0));
    assert_eq!(document.contents.markers.iter().count(), 3);
    assert!(arena.symmetry.is_some() && document.contents.marker_kinds.defined("door").is_some());
}

#[test]
fn two_changes_to_one_thing_conflict_through_a_save_until_a_side_is_taken() {
    let side = |number: u8| {
        format!(
            r#"SetMarker(marker: "heal", turn: {number}), SetPhase(phase: "one", start: {number}), Play(bots: {number}),
            Symmetry(layout: Fold(centre: (1, 1), count: {number})), TimelineLength({number}), MarkerKind(name: "door", radius: {number})"#
        )
    };
    let (folder, _) = crate::testing::saved(merged(BASE, &side(2), &side(3)));
    let reopened = Document::open(folder.path()).unwrap();
    // The longer timeline wins without a conflict.
    assert_eq!(reopened.contents.conflicts.len(), 5);
    let [resolved, theirs] =
        [edited(reopened, "Resolve(take: Theirs)"), edited(flat(1, BASE), &side(3))].map(|map| map.contents);
    assert_eq!(
        (resolved.markers, resolved.arena, resolved.marker_kinds),
        (theirs.markers, theirs.arena, theirs.marker_kinds)
    );
}

#[test]
fn a_work_area_confines_markers_and_their_copies() {
    let document = flat(1, BASE);
    let within = |edit: &str| format!("Within(area: (128, 0, 256, 256), edit: {edit})");
    for edit in [
        r#"Marker(kind: "flag", at: (9, 9))"#,
        r#"SetMarker(marker: "heal", at: (200, 200))"#,
        r#"RemoveMarker("heal")"#,
        &format!(r#"Marker(kind: "flag", at: (150, 128), {SIX})"#),
        &format!(r#"Prop(model: "pillar", at: (150, 128), {SIX})"#),
    ] {
        assert!(same_map(&edited(flat(1, BASE), &within(edit)), &document), "{edit}");
    }
    assert_eq!(
        edited(document, &within(r#"Marker(kind: "flag", at: (200, 9))"#)).contents.markers.iter().count(),
        2
    );
}

#[test]
fn growing_and_cropping_lose_no_marker_and_keep_a_props_details() {
    let prop = r#"Prop(model: "block", name: "cover", size: (1, 2, 3), at: (9, 9), properties: {"hp": 4})"#;
    let document = flat(1, &format!(r#"{BASE}, {prop}, Symmetry(layout: Fold(centre: (1, 1), count: 3))"#));
    let (before, placed) = (document.contents.clone(), props(&document));
    let resized =
        edited(document, r#"Grow(west: 1), Marker(kind: "flag", name: "far", at: (-99, 9)), Crop(west: 1)"#);
    assert_eq!(marker(&resized, "heal"), before.marker_named("heal").unwrap());
    assert_eq!(
        (marker(&resized, "far").at.x, &resized.contents.arena, props(&resized)),
        (-99.0, &before.arena, placed)
    );
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn the_zone_index_finds_just_what_holds_a_place(zones in prop::collection::vec((-300.0..300.0, -300.0..300.0, 0.0..6.0_f64, any::<bool>()), 60)) {
        let mut contents = flat(1, "").contents;
        for (x, y, size, is_round) in zones {
            let (mut zone, radius) = (PlacedMarker::new("zone", DVec2::new(x, y)), size.exp());
            if is_round {
                zone.radius = Some(radius);
            } else {
                zone.outline = [DVec2::X, DVec2::Y, DVec2::ZERO, DVec2::NEG_ONE].map(|corner| zone.at + corner * radius).into();
                zone.outline[2].x -= radius / 4.0;
            }
            contents.add_marker(zone).unwrap();
        }
        for point in (0..900).map(|index| DVec2::new((index % 30).into(), (index / 30).into()) * 21.3 - 320.0) {
            let mut found = Vec::from_iter(contents.zones_at(point).map(|zone| zone.id));
            found.sort();
            prop_assert_eq!(found, Vec::from_iter(contents.markers.iter().filter(|zone| zone.holds(point)).map(|zone| zone.id)));
        }
    }
}
