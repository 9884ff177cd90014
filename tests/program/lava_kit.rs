//! What `export --for lava` writes.

use crate::common::{Sandbox, expect};

fn exported(script: &str) -> Sandbox {
    let sandbox = Sandbox::with_map("flat");
    sandbox.write("grey.ggr", "\u{feff}GIMP Gradient\r\nName: серый\r\n1\r\n0 0.5 1 0 0 0 1 1 1 1 1 0 0\r\n");
    sandbox.apply("map", script);
    sandbox.ok(&["export", "map", "--for", "lava", "-o", "my kit"]);
    sandbox
}

#[test]
fn an_independent_compiler_accepts_the_glsl_and_the_hlsl() {
    let sandbox = exported("[]");
    for (prefix, mode) in [("", "simplex"), ("", "classic"), ("flowing_", "simplex"), ("flowing_", "classic")]
    {
        let glsl = format!("my kit/{prefix}lava_{mode}.glsl");
        let entry_point = format!("{prefix}{mode}_lava");
        expect(&mut sandbox.command("glslangValidator", &["-S", "frag", &glsl]), 0);
        expect(
            &mut sandbox.command(
                "glslangValidator",
                &["-D", "-V", "-S", "frag", "-e", &entry_point, "my kit/lava.hlsl"],
            ),
            0,
        );
    }
    let hlsl = std::fs::read_to_string(sandbox.path("my kit/lava.hlsl")).unwrap();
    assert!(hlsl.contains("register(s5)"));
    assert!(hlsl.contains("register(s7)"));
    assert!(!hlsl.contains("Heap"));
}

#[test]
fn the_ramp_is_256_srgb_texels_and_the_classic_textures_tile() {
    let sandbox = exported(r#"[RampFile("grey.ggr")]"#);
    let ramp = image::open(sandbox.path("my kit/ramp.png")).unwrap().into_rgb8();
    assert_eq!(ramp.dimensions(), (256, 1));
    assert!((0..=255).zip(ramp.pixels()).all(|(grey, texel)| texel.0 == [grey; 3]));
    for number in 0..4 {
        let texture =
            image::open(sandbox.path(&format!("my kit/classic_{number}.png"))).unwrap().into_luma8();
        let difference = |from: u32, to: u32| -> u32 {
            let change = |one, other| u32::from(texture[one][0].abs_diff(texture[other][0]));
            (0..texture.width())
                .map(|along| change((from, along), (to, along)) + change((along, from), (along, to)))
                .sum()
        };
        // The seam differs about as little as neighbouring texels do, and distant texels differ much more.
        assert!(difference(texture.width() - 1, 0) < 2 * difference(100, 101));
        assert!(difference(0, 128) > 3 * difference(100, 101));
    }
}
