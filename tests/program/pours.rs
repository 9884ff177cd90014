//! Pours, named looks and clips, through the command line and the game library.

use std::fs;

use caldera::{Kind, Map, Message, Navigation, Shape};
use serde_json::json;

use crate::common::{PROGRAM, Sandbox, expect};

const POUR: &str = r##"[
    Look(name: "acid", ramp: [(0, "#0f0")]),
    Pour(name: "vent", at: (128, 128), rate: 20, seconds: 40, runs_on: 20, start: 10, cools: 100, look: "acid"),
]"##;

fn poured() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&["new", "map", "--tiles", "1x1"]);
    sandbox.apply("map", POUR);
    sandbox
}

fn refusal(sandbox: &Sandbox, arguments: &[&str]) -> String {
    String::from_utf8(expect(&mut sandbox.command(PROGRAM, arguments), 1).stderr).unwrap()
}

#[test]
fn the_library_navigation_and_the_exports_agree_on_when_a_pour_arrives() {
    let sandbox = poured();
    let map = Map::open(sandbox.path("map")).unwrap();
    let arrives = (0..700)
        .map(|tenths| f64::from(tenths) / 10.0)
        .find(|&time| map.is_lava(137.0, 128.0, time).unwrap())
        .unwrap();
    assert!((12.0..50.0).contains(&arrives) && map.lava_depth(137.0, 128.0, 60.0).unwrap() > 0.3);
    assert!(
        !map.is_lava(137.0, 128.0, 500.0).unwrap() && map.crust_depth(137.0, 128.0, 500.0).unwrap() > 0.3
    );

    sandbox.ok(&["bake", "map", "-o", "baked"]);
    let navigation = Navigation::open(sandbox.path("baked")).unwrap();
    assert!((arrives - 8.0..arrives).contains(&navigation.first_burn(137.0, 128.0).unwrap().unwrap()));
    let [before, after] = [0.0, 60.0]
        .map(|time| navigation.at_time(time).unwrap().route([90.0, 128.0], [170.0, 128.0]).unwrap().unwrap());
    assert!(after.length() > before.length() + 3.0);

    sandbox.ok(&["export", "map", "--for", "unreal", "-o", "out"]);
    let read = |name: &str| {
        serde_json::from_slice::<serde_json::Value>(&fs::read(sandbox.path(name)).unwrap()).unwrap()
    };
    let pour = &read("out/lava_kit/currents.json")["pours"][0];
    assert_eq!(pour["look"], read("out/lava_kit/looks.json")[0]["id"]);
    let [west, south, width] =
        [&pour["origin"][0], &pour["origin"][1], &pour["size"][0]].map(|number| number.as_f64().unwrap());
    let grid =
        fs::read(sandbox.path("out").join(read("out/lava.json")["pours"][0]["file"].as_str().unwrap()))
            .unwrap();
    let cell = &grid.as_chunks::<20>().0[((128.0 - south) * width + 137.0 - west) as usize];
    let [from, until, depth, east, _] =
        [0, 1, 2, 3, 4].map(|index| f64::from(f32::from_le_bytes(cell.as_chunks().0[index])));
    assert!((from - arrives).abs() < 0.15 && (150.0..175.0).contains(&until) && depth > 0.3 && east > 0.0);
}

#[test]
fn a_look_in_use_cannot_go_missing_and_crosses_the_network() {
    let sandbox = poured();
    sandbox.write("remove.ron", r#"[RemoveLook("acid")]"#);
    assert!(refusal(&sandbox, &["apply", "map", "remove.ron"]).contains("in use"));
    sandbox.apply("map", r#"[RenameLook(look: "ACID", name: "slime")]"#);
    assert_eq!(sandbox.json(&["info", "map"])["pours"][0]["look"], json!("slime"));

    let [mut server, mut client] = [(); 2].map(|()| Map::open(sandbox.path("map")).unwrap());
    let shape = server.with_look(Shape::new(Kind::Puddle, 9.0, 9.0, 3.0), "slime").unwrap();
    client.apply(&Message::decode(&server.add_shape(shape).unwrap().encode()).unwrap()).unwrap();
    assert_eq!(client.look_of(client.shapes().next().unwrap().1), Some("slime"));

    let many =
        String::from_iter((0..15).map(|number| format!(r##"Look(name: "{number}", ramp: [(0, "#00f")]),"##)));
    sandbox.write("many.ron", format!("[{many}]"));
    assert!(refusal(&sandbox, &["apply", "map", "many.ron"]).contains("at most 15 looks"));

    fs::remove_file(sandbox.path("map/looks.ron")).unwrap();
    let report = expect(&mut sandbox.command(PROGRAM, &["check", "map"]), 1);
    assert!(String::from_utf8(report.stdout).unwrap().contains("looks.ron does not list"));
}

#[test]
fn a_pour_on_ground_that_changed_behind_its_back_is_reported_and_poured_again() {
    let sandbox = poured();
    let old = fs::read(sandbox.path("map/pours.ron")).unwrap();
    sandbox.apply("map", "[Stroke(brush: Raise, path: [(137, 128)], radius: 5, strength: 1, seconds: 2)]");
    let new = fs::read(sandbox.path("map/pours.ron")).unwrap();
    sandbox.write("map/pours.ron", &old);
    assert!(sandbox.ok(&["check", "map"]).contains("has changed since it was poured"));
    assert_eq!(sandbox.json(&["probe", "map", "137,128", "--time", "60"])[0]["lava"], json!(false));
    sandbox.apply("map", "[Spawn(at: (9, 9))]");
    assert!(fs::read(sandbox.path("map/pours.ron")).unwrap() == new);
}

#[test]
fn render_writes_a_gif_or_numbered_pngs_and_refuses_what_makes_no_clip() {
    let sandbox = poured();
    let render = [
        "render",
        "map",
        "--size",
        "64x48",
        "--view",
        "mask",
        "--eye",
        "128,80,40",
        "--target",
        "128,128,0",
        "--time",
        "10",
    ];
    let with = |more: &[&'static str]| [&render[..], more].concat();
    sandbox.ok(&with(&["-o", "clip.gif", "--until", "50", "--speed", "20", "--fps", "3"]));
    let mut gif =
        gif::DecodeOptions::new().read_info(fs::File::open(sandbox.path("clip.gif")).unwrap()).unwrap();
    let delays = Vec::from_iter(std::iter::from_fn(|| Some(gif.read_next_frame().unwrap()?.delay)));
    assert_eq!((delays.len(), delays.iter().sum::<u16>()), (6, 200));

    let written = sandbox.json(&with(&["-o", "a.b.png", "--until", "50", "--fps", "0.1", "--turntable"]));
    assert_eq!(written["files"], json!(["a.b_0000.png", "a.b_0001.png", "a.b_0002.png", "a.b_0003.png"]));
    let frames = [0, 1, 3]
        .map(|number| image::open(sandbox.path(&format!("a.b_000{number}.png"))).unwrap().into_rgb8());
    let lava = frames.each_ref().map(|frame| frame.pixels().filter(|pixel| pixel.0 == [255, 0, 0]).count());
    assert!(
        lava[0] == 0 && lava[1] > 0 && lava[2] > lava[1] && frames[2][(32, 24)].0 == [255, 0, 0],
        "{lava:?}"
    );

    for (more, cause) in [
        (&["-o", "x.gif"][..], "needs `--until`"),
        (&["-o", "x.gif", "--until", "10"], "must end after it starts"),
        (&["-o", "x.gif", "--until", "11", "--fps", "60"], "at most 50"),
        (&["-o", "x.png", "--until", "9999"], "the limit is 10000"),
        (&["-o", "x.mp4", "--until", "11"], ".gif"),
    ] {
        let message = refusal(&sandbox, &with(more));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_work_area_keeps_the_looks_and_any_pour_that_crosses_its_border() {
    let sandbox = poured();
    let files = || ["map/pours.ron", "map/looks.ron"].map(|name| fs::read(sandbox.path(name)).unwrap());
    let apply_within = |edit: &str| {
        sandbox.write("edit.ron", format!("[{edit}]"));
        sandbox.ok(&["apply", "map", "edit.ron", "--area", "128,0,256,256"]);
    };
    let before = files();
    for edit in [
        "Pour(at: (132, 40))",
        r#"SetPour(pour: "vent", rate: 2)"#,
        r#"RemovePour("vent")"#,
        r#"Solidify("vent")"#,
        r##"Look(name: "acid", ramp: [(0, "#00f")])"##,
        "Stroke(brush: Raise, path: [(140, 128)], radius: 8, strength: 1, seconds: 2)",
    ] {
        apply_within(edit);
        assert!(files() == before, "{edit}");
    }
    assert!(sandbox.ok(&["check", "map"]).contains("has changed since it was poured"));
    apply_within("Pour(at: (200, 40), rate: 2, seconds: 20)");
    assert_eq!(sandbox.json(&["probe", "map", "200,40", "--time", "20"])[0]["lava"], json!(true));
}
