use super::*;
use crate::editor::RouteResult;
use crate::testing::edits;

#[test]
fn a_bake_starts_from_the_menu_with_the_bakers_that_are_ticked() {
    let mut app = TestApp::new();
    for outcome in ["Baked 2 and reused 0", "Baked 1 and reused 2"] {
        app.choose(&["Bake", "Bake…"]);
        app.click("Lightmaps");
        app.click("Choose a Folder…");
        app.enter_path("out");
        app.wait_to_show(outcome);
    }
    assert!(
        ["mesh/0_0.glb", "light/0_0.png", "nav/0_0.nav"]
            .iter()
            .all(|file| app.path("out").join(file).is_file())
    );
}

#[test]
fn the_bake_preview_follows_an_edit_and_toggles_to_live_terrain() {
    let mut app = TestApp::new();
    let vertices = |app: &mut TestApp| {
        eventually(|| {
            app.settle();
            app.editor().scene().baked.map(|land| land.tiles[0].sheets[0].lods[0].positions.len())
        })
    };
    app.choose(&["Bake", "Preview the Bake"]);
    assert_eq!(vertices(&mut app), 4);
    app.sculpt();
    assert!(vertices(&mut app) > 4);
    assert!(!app.editor().scene().baked_stats_only);
    app.click("Live");
    assert!(app.editor().scene().baked_stats_only);
    app.click("Close the bake preview");
    assert!(app.editor().scene().baked.is_none());
}

#[test]
fn two_clicks_give_a_route_or_say_why_not_over_ground_in_two_colours() {
    let mut app = TestApp::new();
    let script = "Lava(kind: Puddle, centre: (128, 128), radius: 30),
        Lava(kind: Clearing, centre: (128, 128), radius: 12)";
    for edit in edits(script) {
        app.harness.state_mut().editor.context.map.apply(edit);
    }
    app.click("Walk tool");
    let mut route_to = |to: [f64; 2], expected: &str| {
        for point in [app.over(88.0, 128.0), app.over(to[0], to[1])] {
            assert!(app.app().viewport.rect.contains(point), "{point} is out of view");
            for is_pressed in [true, false] {
                app.button(point, PointerButton::Primary, is_pressed);
            }
        }
        app.wait_to_show(expected);
        app.editor().tools.walk.route.clone().unwrap()
    };
    let around = route_to([176.0, 128.0], "Corners");
    assert!(matches!(around, RouteResult::Found(route) if (98.0..128.0).contains(&route.length())));
    assert!(matches!(route_to([128.0, 128.0], "cut off from each other"), RouteResult::Blocked(_)));
    let overlay = app.editor().scene().overlays.unwrap().texture.clone().unwrap();
    let [open, lava, island] = [40, 108, 128].map(|x| overlay.texels[128 * 256 + x]);
    assert!(open[2] > open[0]);
    assert_eq!(lava, [0; 4]);
    assert!(island[0] > island[1]);
}

#[test]
fn walkable_ground_follows_the_playhead() {
    let mut app = TestApp::new();
    let puddle =
        edits("Lava(kind: Puddle, centre: (128, 128), radius: 30, scale: [(4, 0.0), (5, 1.0)])").remove(0);
    app.harness.state_mut().editor.context.map.apply(puddle);
    app.choose(&["View", "Walkable Ground"]);
    for (seconds, is_walkable) in [(0.0, true), (6.0, false), (3.0, true)] {
        app.harness.state_mut().editor.context.timeline.seconds = seconds;
        eventually(|| {
            app.settle();
            let overlay = app.editor().scene().overlays?.texture.clone()?;
            ((overlay.texels[128 * 256 + 128] != [0; 4]) == is_walkable).then_some(())
        });
    }
}
