//! A designer's first minutes, by mouse, in the real window under Xvfb. Controls are found by name.
#![cfg(all(feature = "editor", target_os = "linux"))]

mod accessibility;
#[path = "../common/mod.rs"]
mod common;
mod desktop;

use std::fs;
use std::time::Duration;

use caldera::Map;
use common::{Sandbox, expect, in_project};
use desktop::{Desktop, InView, eventually};

/// Parts of the sample arena, from its starting camera.
const RIDGE: [InView; 2] = [InView(-46, 322), InView(44, 322)];
const PUDDLE: [InView; 2] = [InView(-176, 370), InView(-136, 370)];
const LAKE: [InView; 2] = [InView(-510, 530), InView(460, 640)];

fn lake_is_red(desktop: &Desktop) -> bool {
    let [red, _, blue] = desktop.colour_in_view(LAKE);
    red > blue + 30
}

fn wait_for_grass(desktop: &Desktop) {
    eventually(
        "the grass shows",
        || matches!(desktop.colour_in_view(LAKE), [red, green, _] if green > red + 10),
    );
}

#[test]
fn a_newcomer_sculpts_paints_pours_recolours_undoes_saves_and_reopens() {
    let mut desktop = Desktop::open(Sandbox::new(), &[]);
    eventually("the arena shows", || lake_is_red(&desktop));
    desktop.drag_in_view(RIDGE);
    desktop.wait_for_title("Untitled* - Caldera");
    desktop.click(&["Paint mode", "snow"]);
    desktop.drag_in_view(RIDGE);
    desktop.click(&["Lava mode", "Lava tool"]);
    desktop.drag_in_view(PUDDLE);

    desktop.click(&["Look tool"]);
    let hue = desktop.control("Hue slider");
    desktop.drag([hue.along(0.1), hue.along(0.6)]);
    eventually("the lava changes colour", || !lake_is_red(&desktop));
    desktop.click(&["Undo button"]);
    eventually("undo brings the red back", || lake_is_red(&desktop));

    desktop.click(&["Save button"]);
    desktop.wait_for_title("my map - Caldera");
    let saved = Map::open(desktop.sandbox.path("my map")).unwrap();
    let sample = Map::open(in_project("maps/arena")).unwrap();
    let island = || (400..620).flat_map(|y| (400..620).map(move |x| (f64::from(x), f64::from(y))));
    let is_snowy_ridge = |&(x, y): &(f64, f64)| {
        saved.height(x, y).unwrap() > sample.height(x, y).unwrap() + 1.0
            && saved.materials(x, y).unwrap()[0].0 == "snow"
    };
    assert!(island().filter(is_snowy_ridge).count() > 200);
    assert!(
        island()
            .filter(|&(x, y)| saved.is_lava(x, y, 0.0).unwrap() && !sample.is_lava(x, y, 0.0).unwrap())
            .count()
            > 200
    );

    // A change made outside the editor shows that Open reads the folder again.
    desktop.sandbox.apply("my map", r##"[Ramp([(0, "#000020"), (1, "#2060ff")])]"##);
    desktop.click(&["File", "Open…"]);
    eventually("the map is opened again", || !lake_is_red(&desktop));

    let window = &desktop.window;
    desktop.xdotool(&format!("windowsize --sync {window} 920 540 sleep 1 windowunmap --sync {window} sleep 1 windowmap --sync {window}"));
    desktop.send(&format!("windowsize --sync {window} 1440 900 windowfocus --sync {window}"));
    desktop.xdotool("key ctrl+q");
    eventually("the editor quits", || desktop.editor.0.try_wait().unwrap().is_some());
    assert!(desktop.editor.0.wait().unwrap().success());
}

#[test]
fn a_designer_keys_four_puddles_at_once_in_classic_mode() {
    let desktop = Desktop::open(Sandbox::new(), &["--lava", "classic"]);
    eventually("the arena shows", || lake_is_red(&desktop));
    desktop.click(&["Lava mode", "Lava tool", "Radial"]);
    desktop.drag_in_view(PUDDLE);
    desktop.click(&["Select tool", "Auto key"]);
    desktop.click_at(desktop.control("Ruler").along(0.5));
    desktop.drag_in_view([PUDDLE[0], RIDGE[0]]);
    desktop.click(&["Save button"]);
    desktop.wait_for_title("my map - Caldera");

    let saved = Map::open(desktop.sandbox.path("my map")).unwrap();
    let sample = Map::open(in_project("maps/arena")).unwrap();
    let from_middle = |[x, y]: [f64; 2]| (x - 512.0).hypot(y - 512.0);
    let added = saved.shapes().skip(sample.shapes().count());
    let journeys: Vec<[f64; 2]> =
        added.map(|(_, puddle)| [0.0, 60.0].map(|seconds| from_middle(puddle.centre(seconds)))).collect();
    assert_eq!(journeys.len(), 4);
    for [from, to] in &journeys {
        assert!(*from > 60.0, "{journeys:?}");
        assert!(*to < 40.0, "{journeys:?}");
        assert!((to - journeys[0][1]).abs() < 0.1, "{journeys:?}");
    }
}

#[test]
fn a_map_named_on_the_command_line_is_sculpted_and_saved_by_key() {
    let desktop = Desktop::open(Sandbox::with_map("flat"), &["map"]);
    wait_for_grass(&desktop);
    let (x, y) = desktop.pixel(InView(0, 420));
    desktop.xdotool(&format!("mousemove {x} {y} sleep 0.5 mousedown 1 sleep 0.5 mouseup 1"));
    desktop.wait_for_title("map* - Caldera");
    desktop.xdotool("key ctrl+s");
    desktop.wait_for_title("map - Caldera");
    assert!(desktop.sandbox.files("map/tiles").keys().next().is_some());
}

#[test]
fn a_mountain_is_clicked_out_previewed_and_applied() {
    const SKY: [InView; 2] = [InView(-20, 120), InView(20, 140)];
    let desktop = Desktop::open(Sandbox::with_map("flat"), &["map"]);
    wait_for_grass(&desktop);
    let [_, _, blue] = desktop.colour_in_view(SKY);
    for name in ["Landforms mode", "Mountain tool", "Fit the height to the outline"] {
        desktop.click_at_rest(desktop.control(name).along(0.5));
    }
    for corner in [InView(-190, 370), InView(210, 370), InView(160, 220), InView(-160, 220)] {
        desktop.click_at_rest(desktop.pixel(corner));
    }
    eventually("the preview hides the sky", || desktop.colour_in_view(SKY)[2] + 30 < blue);
    desktop.wait_for_title("map - Caldera");
    desktop.xdotool("key Return");
    desktop.wait_for_title("map* - Caldera");
    desktop.xdotool("key ctrl+s");
    desktop.wait_for_title("map - Caldera");
    assert!(Map::open(desktop.sandbox.path("map")).unwrap().height(256.0, 290.0).unwrap() > 10.0);
}

#[test]
fn a_designer_builds_a_village_with_a_cave_and_runs_into_it() {
    const WHOLE_VIEW: [InView; 2] = [InView(-440, 70), InView(460, 570)];
    let sandbox = Sandbox::new();
    sandbox.ok(&["new", "map", "--tiles", "1x1"]);
    let desktop = Desktop::open(sandbox, &["map"]);
    wait_for_grass(&desktop);
    let choose_and_click = |name: &str, points: &[InView]| {
        desktop.click_at_rest(desktop.control(name).along(0.5));
        for &point in points {
            desktop.click_at_rest(desktop.pixel(point));
        }
    };
    choose_and_click("Objects mode", &[]);
    choose_and_click("Place tool", &[]);
    choose_and_click("house", &[InView(-190, 400), InView(180, 400)]);
    choose_and_click("cave", &[InView(0, 350)]);
    choose_and_click("Scatter tool", &[InView(-340, 350), InView(360, 350)]);
    desktop.wait_for_title("map* - Caldera");
    eventually("the village is saved", || {
        desktop.xdotool("key ctrl+s sleep 1");
        let props = Map::open(desktop.sandbox.path("map")).unwrap().props([0.0; 2], [256.0; 2]).unwrap();
        matches!(
            ["house", "cave", "tree"].map(|model| props.iter().filter(|prop| prop.model() == model).count()),
            [2, 1, 30..1000]
        )
    });

    let (x, y) = desktop.pixel(InView(0, 380));
    desktop.xdotool(&format!("mousemove {x} {y} sleep 0.7 key p sleep 1 keydown shift keydown w"));
    eventually(
        "crystals light the view",
        || matches!(desktop.colour_in_view(WHOLE_VIEW), [red, green, blue] if blue > red + 12 && green < 120),
    );
    desktop.xdotool("keyup w keyup shift key Escape");
    eventually(
        "the editor is back",
        || matches!(desktop.colour_in_view(LAKE), [red, green, blue] if green > red && red > blue),
    );
    desktop.wait_for_title("map - Caldera");
}

#[test]
fn an_arena_designer_plays_and_the_lava_closes_in() {
    let desktop = Desktop::open(Sandbox::new(), &[]);
    eventually("the arena shows", || lake_is_red(&desktop));
    desktop.click(&["Lava mode", "Select tool"]);
    desktop.click_at(desktop.control("Ruler").along(0.45));
    let (x, y) = desktop.control("Play-test button").along(0.5);
    desktop.xdotool(&format!("mousemove {x} {y} sleep 0.5 click 1"));
    let health = desktop.control("Health");
    let health_is = |is_red: bool| matches!(desktop.colour([health.along(0.04), health.along(0.1)]), [red, green, _] if if is_red { red > green + 80 } else { green > red + 50 });
    eventually("it stands unhurt", || health_is(false));
    eventually("the lava reaches it", || health_is(true));
    eventually("the round begins again", || health_is(false));
    desktop.xdotool("key Escape");
    eventually("the editor is back", || lake_is_red(&desktop));
    desktop.wait_for_title("Untitled - Caldera");
}

#[test]
fn without_lava_the_editor_rests_and_it_comes_back_at_its_last_size() {
    let desktop = Desktop::open(Sandbox::with_map("hills"), &["map"]);
    desktop.wait_for_title("map - Caldera");
    let (x, y) = desktop.pixel(InView(0, 270));
    desktop.xdotool(&format!("windowsize --sync {} 1280 720 mousemove {x} {y}", desktop.window));
    desktop.wait_to_rest(Duration::from_secs(2));
    assert!(
        fs::read_to_string(desktop.sandbox.path("caldera/caldera.log")).unwrap().contains("drawing with")
    );

    let desktop = desktop.restart(&["map"]);
    assert!(desktop.xdotool(&format!("getwindowgeometry {}", desktop.window)).contains("1280x720"));
}

#[test]
fn shortcuts_work_on_hungarian_and_russian_keyboards() {
    // X11's codes for the keys that type Z and S: by position in Russian, and by letter in Hungarian.
    const S: u8 = 39;
    for (layout, z) in [("hu", 29), ("ru", 52)] {
        let desktop = Desktop::open(Sandbox::with_map("flat"), &["map"]);
        expect(desktop.sandbox.command("setxkbmap", &[layout]).env("DISPLAY", &desktop.display), 0);
        let before = desktop.sandbox.files("map");
        for key in [z, S] {
            desktop.wait_to_rest(Duration::from_secs(2));
            let (x, y) = desktop.pixel(InView(60, 470));
            desktop.xdotool(&format!("mousemove {x} {y} sleep 1 mousedown 1 sleep 1 mouseup 1"));
            desktop.wait_for_title("map* - Caldera");
            desktop.xdotool(&format!("keydown 37 key {key} keyup 37"));
            desktop.wait_for_title("map - Caldera");
            assert_eq!(desktop.sandbox.files("map") != before, key == S, "{layout}");
        }
    }
}
