//! What `export --for lava` writes.
#![cfg(all(feature = "editor", target_os = "linux"))]

mod common;

use common::{Sandbox, expect};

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
    for mode in ["simplex", "classic"] {
        let (glsl, entry_point) = (format!("my kit/lava_{mode}.glsl"), format!("{mode}_lava"));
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
    assert!(hlsl.contains("register(s5)") && hlsl.contains("register(s7)") && !hlsl.contains("Heap"));
}

#[test]
fn the_ramp_is_256_srgb_texels_and_the_classic_textures_tile() {
    let sandbox = exported(r#"[RampFile("grey.ggr")]"#);
    let ramp = image::open(sandbox.path("my kit/ramp.png")).unwrap().into_rgb8();
    assert!(
        ramp.dimensions() == (256, 1)
            && (0..=255).zip(ramp.pixels()).all(|(grey, texel)| texel.0 == [grey; 3])
    );
    for number in 0..4 {
        let sheet = image::open(sandbox.path(&format!("my kit/classic_{number}.png"))).unwrap().into_luma8();
        let step = |from: u32, to: u32| -> u32 {
            let change = |one, other| u32::from(sheet[one][0].abs_diff(sheet[other][0]));
            (0..sheet.width())
                .map(|along| change((from, along), (to, along)) + change((along, from), (along, to)))
                .sum()
        };
        assert!(step(sheet.width() - 1, 0) < 2 * step(100, 101) && step(0, 128) > 3 * step(100, 101));
    }
}
