//! Materials and brush alphas from image files.

use std::fs;

use caldera::Map;
use image::{ColorType, DynamicImage, RgbImage};

use crate::common::{PROGRAM, Sandbox, differing, expect};

const PAINT: &str = r#"Stroke(brush: Paint("moss"), everywhere: true, radius: 9, strength: 1)"#;

fn gradient(width: u32, height: u32, colour: ColorType) -> DynamicImage {
    let image =
        DynamicImage::from(RgbImage::from_fn(width, height, |x, _| [(255 * x / width) as u8; 3].into()));
    match colour {
        ColorType::L8 => image.to_luma8().into(),
        ColorType::La16 => image.to_luma_alpha16().into(),
        ColorType::Rgba16 => image.to_rgba16().into(),
        ColorType::Rgb32F => image.to_rgb32f().into(),
        _ => image,
    }
}

#[test]
fn images_of_any_size_depth_and_channels_make_materials_and_stamps() {
    let sandbox = Sandbox::with_map("flat");
    let kinds = [
        ("one pixel.png", 1, 1, ColorType::Rgb8),
        ("серый.png", 33, 7, ColorType::L8),
        ("deep.png", 5, 300, ColorType::La16),
        ("wide.PNG", 3000, 2, ColorType::Rgba16),
        ("photo.jpg", 64, 64, ColorType::Rgb8),
        ("float.exr", 16, 16, ColorType::Rgb32F),
    ];
    for (number, (name, width, height, colour)) in (1..).zip(kinds) {
        gradient(width, height, colour).save(sandbox.path(name)).unwrap();
        let x = 70.0 * f64::from(number);
        sandbox.apply(
            "map",
            format!(
                r#"[ImportMaterial(name: "m{number}", colour: "{name}", normal: "{name}", height: "{name}"),
            Stroke(brush: Stamp(10), tip: Image("{name}"), path: [({x}, 99)], radius: 30, hardness: 1)]"#
            ),
        );
        let map = Map::open(sandbox.path("map")).unwrap();
        assert!(
            width == 1 || map.height(x + 15.0, 99.0).unwrap() > map.height(x - 15.0, 99.0).unwrap() + 2.0,
            "{name}"
        );
    }
    assert_eq!(sandbox.json(&["info", "map"])["materials"].as_array().unwrap().len(), 8 + kinds.len());
}

#[test]
fn a_bad_image_is_refused_by_name() {
    let sandbox = Sandbox::with_map("flat");
    gradient(21_000, 1, ColorType::L8).save(sandbox.path("huge.png")).unwrap();
    gradient(99, 99, ColorType::Rgb8).save(sandbox.path("whole.png")).unwrap();
    sandbox.write("cut.png", &fs::read(sandbox.path("whole.png")).unwrap()[..70]);
    sandbox.write("text.png", "no image");
    let before = sandbox.files("map");
    for name in ["huge.png", "cut.png", "text.png", "absent.png"] {
        sandbox.write(
            "script.ron",
            format!(r#"[ImportMaterial(name: "moss", colour: "whole.png", height: "{name}")]"#),
        );
        let output = expect(&mut sandbox.command(PROGRAM, &["apply", "map", "script.ron"]), 1);
        assert!(String::from_utf8(output.stderr).unwrap().contains(name));
        assert!(sandbox.files("map") == before);
    }
}

#[test]
fn images_travel_with_the_map_and_a_missing_one_loses_nothing() {
    let sandbox = Sandbox::with_map("flat");
    RgbImage::from_pixel(4, 4, [10, 10, 220].into()).save(sandbox.path("moss.png")).unwrap();
    sandbox.apply("map", format!(r#"[ImportMaterial(name: "moss", colour: "moss.png"), {PAINT}]"#));
    fs::remove_file(sandbox.path("moss.png")).unwrap();
    let render = || {
        let arguments = ["render", "map", "-o", "view.png", "--size", "32x32", "--top", "9,9,10,10"];
        let warnings =
            String::from_utf8(expect(&mut sandbox.command(PROGRAM, &arguments), 0).stderr).unwrap();
        (image::open(sandbox.path("view.png")).unwrap().into_rgb8(), warnings)
    };
    let (textured, _) = render();
    assert!(textured.pixels().all(|pixel| pixel[2] / 2 > pixel[0]));

    let saved = sandbox.files("map");
    let (name, bytes) = sandbox.files("map/images").pop_first().unwrap();
    let file = sandbox.path("map/images").join(&name);
    fs::remove_file(&file).unwrap();
    let (placeholder, warnings) = render();
    assert!(placeholder != textured);
    assert!(warnings.contains(name.to_str().unwrap()));
    assert!(warnings.contains("moss"));
    sandbox.apply("map", "[Spawn(at: (5, 5))]");
    fs::write(&file, bytes).unwrap();
    assert!(render().0 == textured);
    assert_eq!(differing(&saved, &sandbox.files("map")), [std::path::Path::new("spawns.ron")]);
}

#[test]
fn a_normal_maps_name_tells_its_convention_inside_a_work_area_too() {
    let sandbox = Sandbox::with_map("flat");
    gradient(8, 8, ColorType::Rgb8).save(sandbox.path("moss_normaldx.png")).unwrap();
    let import = r#"ImportMaterial(name: "moss", colour: "moss_normaldx.png", normal: "moss_normaldx.png")"#;
    sandbox.apply("map", format!("[Within(area: (0, 0, 64, 64), edit: {import})]"));
    assert!(fs::read_to_string(sandbox.path("map/materials.ron")).unwrap().contains("DirectX"));
}
