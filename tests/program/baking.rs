//! `bake` and `path`, as a build machine runs them.

use std::process::Stdio;

use crate::common::{PROGRAM, Sandbox, differing, expect};

fn stderr(sandbox: &Sandbox, arguments: &[&str], status: i32) -> String {
    String::from_utf8(expect(&mut sandbox.command(PROGRAM, arguments), status).stderr).unwrap()
}

#[test]
fn three_shards_at_once_give_the_bytes_of_one_bake_on_one_thread() {
    let sandbox = Sandbox::with_map("hills");
    sandbox.apply("map", r#"[Prop(model: "house", at: (256, 256)), Lava(kind: Puddle, centre: (250, 100), radius: 20, scale: [(0, 1.0), (3, 2.0)])]"#);
    let start = |shard| {
        sandbox
            .command(PROGRAM, &["bake", "map", "-o", "shared", "--shard", shard, "--json"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let baked = ["1/3", "2/3", "3/3"].map(start).map(|child| {
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["baked"].as_u64().unwrap()
    });
    assert_eq!(baked, [3, 3, 6]);
    expect(sandbox.command(PROGRAM, &["bake", "map", "-o", "alone"]).env("RAYON_NUM_THREADS", "1"), 0);
    assert_eq!(
        differing(&sandbox.files("shared"), &sandbox.files("alone")),
        Vec::<std::path::PathBuf>::new()
    );
    assert_eq!(sandbox.json(&["bake", "map", "-o", "shared"])["reused"], 12);

    let length = |time| {
        sandbox.json(&["path", "shared", "190,100", "310,100", "--time", time])["length"].as_f64().unwrap()
    };
    assert!(length("0") > 121.0);
    assert!(length("5") > length("0") + 10.0);
    assert!(
        stderr(&sandbox, &["path", "shared", "190,100", "256,256"], 1)
            .contains("the goal, 256,256, is not walkable")
    );
    assert!(
        stderr(&sandbox, &["path", "shared", "-90,100", "310,100"], 1).contains("outside the baked tiles")
    );
}

#[test]
fn bad_options_are_explained_and_write_nothing() {
    let sandbox = Sandbox::with_map("flat");
    for (option, value, words) in [
        ("--max-error", "0", "above zero"),
        ("--max-error", "-1", "above zero"),
        ("--sun", "-120,-5", "not above the horizon"),
        ("--sun", "120", "2 numbers"),
        ("--shard", "0/3", "count from 1"),
        ("--shard", "4/3", "no shard 4"),
        ("--shard", "2", "I/N"),
        ("--only", "mesh,lights", "lights"),
        ("--agent-radius", "11", "from 0.0 to 10.0"),
    ] {
        let message = stderr(&sandbox, &["bake", "map", "-o", "out", option, value], 2);
        assert!(message.contains(words), "{message}");
        assert!(!sandbox.path("out").exists(), "{message}");
    }
}

#[test]
fn a_damaged_tile_fails_the_status_and_the_rest_is_baked() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["new", "map", "--tiles", "3x1"]);
    sandbox.write("map/tiles/0_0.tile", "nonsense");
    assert!(stderr(&sandbox, &["bake", "map", "-o", "out"], 1).contains("0_0.tile"));
    assert!(sandbox.path("out/mesh/2_0.glb").exists());
    assert!(!sandbox.path("out/mesh/0_0.glb").exists());
}
