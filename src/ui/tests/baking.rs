use super::*;
use crate::editor::RouteResult;
use crate::testing::edits;

#[test]
fn a_bake_starts_from_the_menu_with_the_bakers_that_are_ticked() {
    let mut desk = Desk::new();
    for outcome in ["Baked 2 and reused 0", "Baked 1 and reused 2"] {
        desk.choose(&["Bake", "Bake…"]);
        desk.click("Lightmaps");
        desk.click("Choose a Folder…");
        desk.enter_path("out");
        desk.wait_to_show(outcome);
    }
    assert!(
        ["mesh/0_0.glb", "light/0_0.png", "nav/0_0.nav"]
            .iter()
            .all(|file| desk.path("out").join(file).is_file())
    );
}

#[test]
fn the_bake_preview_follows_an_edit_and_toggles_to_live_terrain() {
    let mut desk = Desk::new();
    let vertices = |desk: &mut Desk| {
        eventually(|| {
            desk.settle();
            desk.editor().scene().baked.map(|land| land.tiles[0].sheets[0].lods[0].positions.len())
        })
    };
    desk.choose(&["Bake", "Show the Baked Land"]);
    assert_eq!(vertices(&mut desk), 4);
    desk.sculpt();
    assert!(vertices(&mut desk) > 4);
    assert!(!desk.editor().scene().baked_stats_only);
    desk.click("Live");
    assert!(desk.editor().scene().baked_stats_only);
    desk.click("Close the bake preview");
    assert!(desk.editor().scene().baked.is_none());
}

#[test]
fn two_clicks_give_a_route_or_say_why_not_over_ground_in_two_colours() {
    let mut desk = Desk::new();
    let script = "Lava(kind: Puddle, centre: (128, 128), radius: 30),
        Lava(kind: Clearing, centre: (128, 128), radius: 12)";
    for edit in edits(script) {
        desk.harness.state_mut().editor.context.map.apply(edit);
    }
    desk.click("Walk tool");
    let mut route_to = |to: [f64; 2], expected: &str| {
        for point in [desk.over(80.0, 128.0), desk.over(to[0], to[1])] {
            for is_pressed in [true, false] {
                desk.button(point, PointerButton::Primary, is_pressed);
            }
        }
        desk.wait_to_show(expected);
        desk.editor().tools.walk.route.clone().unwrap()
    };
    let around = route_to([176.0, 128.0], "Corners");
    assert!(matches!(around, RouteResult::Found(route) if (105.0..135.0).contains(&route.length())));
    assert!(matches!(route_to([128.0, 128.0], "cut off from each other"), RouteResult::Blocked(_)));
    let overlay = desk.editor().scene().overlays.unwrap().texture.clone().unwrap();
    let [open, lava, island] = [40, 108, 128].map(|x| overlay.texels[128 * 256 + x]);
    assert!(open[2] > open[0]);
    assert_eq!(lava, [0; 4]);
    assert!(island[0] > island[1]);
}

#[test]
fn walkable_ground_follows_the_playhead() {
    let mut desk = Desk::new();
    let puddle =
        edits("Lava(kind: Puddle, centre: (128, 128), radius: 30, scale: [(4, 0.0), (5, 1.0)])").remove(0);
    desk.harness.state_mut().editor.context.map.apply(puddle);
    desk.choose(&["View", "Walkable Ground"]);
    for (seconds, is_walkable) in [(0.0, true), (6.0, false), (3.0, true)] {
        desk.harness.state_mut().editor.context.timeline.seconds = seconds;
        eventually(|| {
            desk.settle();
            let overlay = desk.editor().scene().overlays?.texture.clone()?;
            ((overlay.texels[128 * 256 + 128] != [0; 4]) == is_walkable).then_some(())
        });
    }
}
