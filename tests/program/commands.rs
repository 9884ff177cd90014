//! The command line's contract.

use std::fs::File;
use std::path::Path;

use serde_json::json;

use crate::common::{PROGRAM, Sandbox, differing, expect, in_project};

const DAB: &str = "[Stroke(brush: Raise, path: [(100, 400)], radius: 10, strength: 1)]";

#[test]
fn info_and_probe_describe_the_map() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["new", "map", "--tiles", "2x3", "--step", "0.5"]);
    sandbox.apply("map", DAB);
    sandbox.apply("map", "[Lava(kind: Puddle, centre: (9, 9), radius: 5, scale: [(0, 0), (2, 1)])]");
    let info = sandbox.json(&["info", "map"]);
    assert_eq!(
        json!([info["format"], info["tiles"], info["origin"], info["step"]]),
        json!([6, [2, 3], [0, 0], 0.5])
    );
    assert_eq!(
        json!([info["materials"][4], info["lava"][0]["kind"], info["lava"][0]["wire_bytes"]]),
        json!(["rock", "Puddle", 50])
    );

    let peak = json!({ "x": 100.0, "y": 400.0, "height": 10.0, "underside": null, "solid": true, "tint": null, "warning": false, "zones": [], "lava": false, "lava_depth": 0.0, "crust_depth": 0.0, "layers": { "grass": 255 } });
    assert_eq!(sandbox.json(&["probe", "map", "100,400", "512,768"])[0], peak);
    assert_eq!(
        ["-1", "2"].map(|time| sandbox.json(&["probe", "map", "--time", time, "9,9"])[0]["lava"].clone()),
        [false, true]
    );
}

#[test]
fn probe_reads_standard_input_as_notepad_writes_it() {
    let sandbox = Sandbox::with_map("hills");
    sandbox.write("points.txt", "\u{feff}300, 20\r\n\r\n1.5,2\r\n");
    let piped = expect(
        sandbox.command(PROGRAM, &["probe", "map"]).stdin(File::open(sandbox.path("points.txt")).unwrap()),
        0,
    );
    assert_eq!(String::from_utf8(piped.stdout).unwrap(), sandbox.ok(&["probe", "map", "300,20", "1.5,2"]));
}

#[test]
fn the_same_seed_gives_the_same_bytes_and_another_does_not() {
    let sandbox = Sandbox::new();
    for template in ["hills", "arena"] {
        let [first, again, other] = [("a", "7"), ("b", "7"), ("c", "-7")].map(|(name, seed)| {
            let map = format!("{template} {name}");
            sandbox.ok(&["new", &map, "--tiles", "1x2", "--template", template, "--seed", seed]);
            sandbox.files(&map)
        });
        assert!(first == again);
        assert!(first != other);
    }
}

#[test]
fn a_save_touches_only_what_changed() {
    let sandbox = Sandbox::with_map("hills");
    let before = sandbox.files("map");
    let modified = || {
        ["map/map.ron", "map/tiles/0_0.tile"]
            .map(|name| sandbox.path(name).metadata().unwrap().modified().unwrap())
    };
    let times = modified();
    sandbox.apply("map", "[]");
    sandbox.apply("map", DAB);
    assert_eq!(differing(&before, &sandbox.files("map")), [Path::new("tiles/0_1.tile")]);
    assert_eq!(times, modified());
}

#[test]
fn scripts_from_notepad_and_cyrillic_paths_just_work() {
    let sandbox = Sandbox::with_map("flat");
    sandbox.apply("map", DAB);
    let typed = format!("\u{feff}// холм\r\n{DAB}\r\n");
    let encodings = [
        typed.as_bytes().to_vec(),
        typed.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        typed.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for (number, script) in encodings.iter().enumerate() {
        let map = format!("мои карты/вулкан {number}");
        sandbox.ok(&["new", &map, "--tiles", "2x2"]);
        sandbox.apply(&map, script);
        assert!(sandbox.files(&map) == sandbox.files("map"));
    }
}

#[test]
fn render_takes_negative_coordinates_and_keeps_north_up() {
    let sandbox = Sandbox::with_map("flat");
    sandbox.apply("map", "[Lava(kind: Puddle, centre: (30, 70), radius: 15)]");
    sandbox.ok(&[
        "render",
        "map",
        "-o",
        "вид.png",
        "--size",
        "30x20",
        "--top",
        "-50,0,100,100",
        "--view",
        "mask",
    ]);
    let rendered = image::open(sandbox.path("вид.png")).unwrap().into_rgb8();
    assert_eq!(
        [(5, 6), (16, 6), (16, 14)].map(|(x, y)| rendered.get_pixel(x, y).0),
        [[0, 0, 0], [255, 0, 0], [255, 255, 255]]
    );
}

#[test]
fn bench_gives_a_ratio_to_its_baseline() {
    let measurement = &Sandbox::new().json(&["bench", "dab"])[0];
    let [time, baseline, ratio] =
        ["milliseconds", "baseline_milliseconds", "ratio"].map(|field| measurement[field].as_f64().unwrap());
    assert!((time / baseline / ratio - 1.0).abs() < 1e-6);
}

#[test]
fn every_help_shows_examples_and_wrong_usage_has_its_own_status() {
    let sandbox = Sandbox::new();
    for command in ["new", "apply", "info", "probe", "render", "bench", "check", "diff", "vcs"] {
        assert!(sandbox.ok(&[command, "--help"]).contains(&format!("Examples:\n  caldera {command}")));
    }
    for wrong in [
        &["new"][..],
        &["new", "map", "--tiles", "four"],
        &["render", "map", "-o", "a.png", "--eye", "1,2,3"],
        &["map", "info", "map"],
    ] {
        expect(&mut sandbox.command(PROGRAM, wrong), 2);
    }
}

#[test]
fn the_manuals_example_script_runs() {
    let manual = std::fs::read_to_string(in_project("docs/scripts.md")).unwrap();
    let sandbox = Sandbox::with_map("flat");
    sandbox.apply("map", manual.split("```").find_map(|block| block.strip_prefix("ron")).unwrap());
    assert_eq!(sandbox.json(&["probe", "map", "400,400"])[0]["lava"], true);
}

#[cfg(unix)]
#[test]
fn render_writes_through_a_link_and_leaves_it_one() {
    let sandbox = Sandbox::with_map("flat");
    std::os::unix::fs::symlink("target.png", sandbox.path("link.png")).unwrap();
    sandbox.ok(&["render", "map", "-o", "link.png", "--size", "8x8", "--view", "mask"]);
    assert!(sandbox.path("link.png").is_symlink());
    assert!(image::open(sandbox.path("target.png")).is_ok());
}

#[test]
fn bash_completes_commands_and_their_options() {
    let sandbox = Sandbox::new();
    sandbox.write("completions", sandbox.ok(&["completions", "bash"]));
    let complete = |words: &str, last: usize| {
        let script = format!(
            r#"source completions; COMP_WORDS=({words}); COMP_CWORD={last}
            _caldera caldera "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[*]}}""#
        );
        String::from_utf8(expect(&mut sandbox.command("bash", &["-c", &script]), 0).stdout).unwrap()
    };
    assert_eq!(complete("caldera ren", 1), "render\n");
    assert_eq!(complete("caldera new --template h", 3), "hills\n");
}

#[test]
#[cfg(target_os = "linux")]
fn the_desktop_entry_starts_this_program_and_has_its_icon() {
    let sandbox = Sandbox::new();
    let entry = std::fs::read_to_string(sandbox.json(&["desktop-entry"])["file"].as_str().unwrap()).unwrap();
    assert!(entry.contains(&format!("Exec=\"{PROGRAM}\" %f")), "{entry}");
    assert!(entry.contains("Icon=caldera"), "{entry}");
    assert!(sandbox.path("icons/hicolor/scalable/apps/caldera.svg").exists());
}

#[test]
fn terrain_at_the_lowest_height_opens_again() {
    let sandbox = Sandbox::new();
    sandbox.write("deep.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n");
    sandbox.ok(&["import", "deep.asc", "map", "--level=-15900"]);
    assert_eq!(sandbox.json(&["probe", "map", "0,1"])[0]["height"], -15900.0);
}
