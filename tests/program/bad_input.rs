//! Whatever goes wrong, the message names the cause and no file changes.

use std::fs;
use std::process::Command;

use crate::common::{PROGRAM, Sandbox, differing, expect};

const VALID_EDIT: &str = "Stroke(brush: Raise, path: [(200, 200), (300, 300)], radius: 40)";

/// Asserts that the command fails with all of `words` in its message, and changes no file.
fn assert_refused(sandbox: &Sandbox, command: &mut Command, words: &[&str]) {
    let before = sandbox.files("");
    let message = String::from_utf8(expect(command, 1).stderr).unwrap();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
    assert_eq!(differing(&before, &sandbox.files("")), Vec::<std::path::PathBuf>::new());
}

fn assert_script_refused(sandbox: &Sandbox, edits: &str, words: &[&str]) {
    sandbox.write("script.ron", format!("[\n{VALID_EDIT},\n{edits}]"));
    assert_refused(sandbox, &mut sandbox.command(PROGRAM, &["apply", "map", "script.ron"]), words);
}

#[test]
fn a_bad_edit_is_named_by_its_number_or_its_line() {
    let sandbox = Sandbox::with_map("hills");
    sandbox.write("broken.ggr", "GIMP Gradient\n1\n0 0.5 1 red\n");
    sandbox.write("broken.ron", "(ramp: [(0, \"#000\")],\n octaves: 0)");
    let cases = [
        (r#"Stroke(brush: Paint("grss"), path: [(1, 1)], radius: 5)"#, ["edit 2", "grss"]),
        ("Stroke(brush: Raise, path: [(1, 1)], radius: 5, strenght: 1)", ["line 3", "strenght"]),
        ("Stroke(brush: Rase, path: [(1, 1)], radius: 5)", ["line 3", "Rase"]),
        ("Stroke(brush: Raise, path: [(1, 1)], radius: NaN)", ["edit 2", "radius"]),
        ("Stroke(brush: Raise, path: [(1, 1)], radius: 513)", ["edit 2", "512"]),
        ("Stroke(brush: Raise, path: [(inf, 1)], radius: 5)", ["edit 2", "path"]),
        ("Stroke(brush: Raise, path: [], radius: 5)", ["edit 2", "path"]),
        ("Stroke(brush: Raise, path: [(0, 0), (30000, 0)], radius: 5)", ["edit 2", "20000 m"]),
        ("Stroke(brush: Raise, path: [(1, 1)], radius: 5, seconds: 1e9)", ["edit 2", "seconds"]),
        ("Stroke(brush: Raise, path: [(1, 1), (2, 2)], radius: 5, times: [1, 0])", ["edit 2", "times"]),
        ("Stroke(brush: Raise, everywhere: true, radius: 5, times: [])", ["edit 2", "times"]),
        ("Stroke(brush: Raise, path: [(1, 1)], radius: 5, slope: (60, 30))", ["edit 2", "slope"]),
        ("Stroke(brush: Flatten(1e9), path: [(1, 1)], radius: 5)", ["edit 2", "Flatten"]),
        ("Lava(kind: Puddle, centre: (1, 1), radius: 5, points: 4000000000)", ["edit 2", "points"]),
        ("Lava(kind: Puddle, centre: (1, NaN), radius: 5)", ["edit 2", "centre"]),
        ("Lava(kind: Arena, centre: (1, 1), radius: 5, scale: [(0, -1)])", ["edit 2", "scale"]),
        (r#"RemoveLava("0badf00d")"#, ["edit 2", "0badf00d"]),
        (r#"Ramp([(0, "red")])"#, ["line 3", "red"]),
        ("Lava(kind: Puddle, centre: (1, 1), radius: 5, pulls: {12: [(0, 1)]})", ["edit 2", "pulled point"]),
        ("Lava(kind: Puddle, centre: (1, 1), radius: 5, rise: [(0, 1)])", ["edit 2", "level"]),
        ("Lava(kind: Puddle, centre: (1, 1), radius: 5, appears: 9, ends: 3)", ["edit 2", "ends"]),
        ("Lava(kind: Puddle, centre: (1, 1), radius: 5, scale: [(0, 1, Bounce)])", ["line 3", "Bounce"]),
        (
            "Stroke(brush: Raise, path: [(1, 1)], radius: 5, symmetry: Fold(centre: (0, 0), count: 9))",
            ["edit 2", "count"],
        ),
        ("Together([Stroke(brush: Raise, path: [(1, 1)], radius: 5)])", ["edit 2", "Together"]),
        ("Lavva(kind: Puddle)", ["line 3", "Lavva"]),
        (r#"RampFile("missing.ggr")"#, ["edit 2", "missing.ggr"]),
        (r#"RampFile("broken.ggr")"#, ["edit 2", "broken.ggr: line 3"]),
        (r#"LookFile("broken.ron")"#, ["edit 2", "broken.ron: line 2"]),
    ];
    for (edit, [location, cause]) in cases {
        assert_script_refused(&sandbox, edit, &["script.ron", location, cause]);
    }
    assert_script_refused(&sandbox, &" ".repeat(17 << 20), &["script.ron", "16 MB"]);
}

#[test]
fn a_bad_argument_is_named() {
    let sandbox = Sandbox::with_map("flat");
    fs::create_dir_all(sandbox.path("kit/shapes.json")).unwrap();
    let cases: [(&[&str], &str); 11] = [
        (&["export", "map", "--for", "lava", "-o", "kit"], "shapes.json"),
        (&["new", "map"], "already"),
        (&["new", "huge", "--tiles", "257x1"], "256"),
        (&["new", "fine", "--step", "0.25"], "step"),
        (&["info", "nowhere"], "nowhere"),
        (&["apply", "map", "missing.ron"], "missing.ron"),
        (&["probe", "map", "-5,10"], "outside the map"),
        (&["render", "map", "-o", "a.png", "--size", "99999x9"], "--size"),
        (&["render", "map", "-o", "map/map.ron"], ".png"),
        (&["render", "map", "-o", "no/a.png", "--size", "8x8"], "no such folder"),
        (&["map/tiles"], "not a map"),
    ];
    for (arguments, cause) in cases {
        assert_refused(&sandbox, &mut sandbox.command(PROGRAM, arguments), &[cause]);
    }
}

#[test]
fn a_damaged_truncated_or_newer_file_is_named() {
    let sandbox = Sandbox::with_map("hills");
    let tile = fs::read(sandbox.path("map/tiles/1_1.tile")).unwrap();
    let with_byte = |offset: usize, byte: u8| [&tile[..offset], &[byte], &tile[offset + 1..]].concat();
    let cases = [
        ("tiles/1_1.tile", with_byte(900, !tile[900]), "damaged"),
        ("tiles/1_1.tile", tile[..tile.len() / 2].to_vec(), "truncated"),
        ("tiles/1_1.tile", Vec::new(), "truncated"),
        ("tiles/1_1.tile", with_byte(8, 9), "newer"),
        ("map.ron", "(format: 7, wind: 3)".into(), "newer"),
        ("materials.ron", "[(shine: 1)]".into(), "shine"),
        ("lava.ron", "[\n<<<<<<< ours".into(), "line"),
    ];
    for (name, contents, cause) in cases {
        let file = format!("map/{name}");
        let original = fs::read(sandbox.path(&file)).unwrap();
        sandbox.write(&file, contents);
        assert_script_refused(&sandbox, "", &[name.trim_start_matches("tiles/"), cause]);
        sandbox.write(&file, original);
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_or_file_is_named() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with_map("hills");
    for name in ["map", "map/tiles", "map/tiles/1_1.tile"] {
        fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(0o555)).unwrap();
        assert_script_refused(&sandbox, "", &[name, "read-only"]);
        fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
}

/// A limit on the size of files fails a write as a full disk does, and needs no privileges.
#[cfg(unix)]
#[test]
fn a_disk_that_fills_during_a_save_leaves_everything_as_it_was() {
    let sandbox = Sandbox::with_map("hills");
    sandbox.write("script.ron", format!("[Lava(kind: Puddle, centre: (9, 9), radius: 5), {VALID_EDIT}]"));
    for arguments in ["apply map script.ron", "new other --template hills --tiles 1x1"] {
        let limited = format!(r#"trap '' XFSZ; ulimit -f 8; exec "$0" {arguments}"#);
        assert_refused(
            &sandbox,
            &mut sandbox.command("sh", &["-c", &limited, PROGRAM]),
            &["0_0.tile", "too large"],
        );
    }
    assert!(!sandbox.path("other").exists());
}

#[test]
fn a_kill_during_a_save_leaves_the_old_map_or_the_new() {
    let finished = Sandbox::with_map("hills");
    let old = finished.files("map");
    finished.apply("map", format!("[{VALID_EDIT}]"));
    for stage in ["staging/tiles/0_1.tile", "committed"] {
        let sandbox = Sandbox::with_map("hills");
        sandbox.write("script.ron", format!("[{VALID_EDIT}]"));
        let mut saving = sandbox
            .command(PROGRAM, &["apply", "map", "script.ron"])
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap();
        while !sandbox.path("map/.caldera").join(stage).exists() && saving.try_wait().unwrap().is_none() {}
        saving.kill().unwrap();
        saving.wait().unwrap();
        sandbox.ok(&["info", "map"]);
        assert!([&old, &finished.files("map")].contains(&&sandbox.files("map")), "killed at {stage}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn without_an_adapter_or_a_display_the_message_says_what_is_missing() {
    let sandbox = Sandbox::with_map("flat");
    let mut render = sandbox.command(PROGRAM, &["render", "map", "-o", "a.png"]);
    assert_refused(&sandbox, render.env("WGPU_BACKEND", "metal"), &["mesa-vulkan-drivers"]);
    assert_refused(&sandbox, &mut sandbox.command(PROGRAM, &["map"]), &["display"]);
}
