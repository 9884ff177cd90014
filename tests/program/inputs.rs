//! The program imports the files in `tests/inputs` correctly, and refuses them cleanly when they are truncated.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use caldera::Map;
use serde_json::Value;

use crate::common;
use crate::common::{PROGRAM, Sandbox, expect, in_project};

/// Creates a sandbox with a copy of one folder of `tests/inputs`.
fn with_inputs(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, bytes) in common::files(&in_project("tests/inputs").join(folder)) {
        sandbox.write(name.to_str().unwrap(), bytes);
    }
    sandbox
}

/// The 65×65 heights, in metres, of the hill that the test heightmaps hold, with rows from the north.
fn hill() -> Vec<f64> {
    let shape = |index: usize| {
        let (x, y) = ((index % 65) as f64, (index / 65) as f64);
        let peak = (-((x - 22.75).powi(2) + (y - 26.0).powi(2)) / 211.25).exp();
        peak + (0.3 * x + 0.15 * y) / 65.0 + 0.03 * (x * 0.4).sin() * (y * 0.31).cos()
    };
    let shapes = Vec::from_iter((0..65 * 65).map(shape));
    let [low, high] = [f64::min, f64::max].map(|pick| shapes.iter().copied().reduce(pick).unwrap());
    shapes.iter().map(|shape| 100.0 + 40.0 * (shape - low) / (high - low)).collect()
}

/// Imports a file and asserts that the map is the hill, with `heights` applied to it. `command` is the file's name
/// followed by options. Returns the warnings.
fn import_hill(sandbox: &Sandbox, command: &str, cell: f64, heights: impl Fn(f64) -> f64) -> String {
    let _ = fs::remove_dir_all(sandbox.path("map"));
    let words = Vec::from_iter(command.split(' '));
    let report = sandbox.json(&[&["import", words[0], "map"], &words[1..]].concat());
    let found = [0, 1].map(|axis| report["cell"][axis].as_f64().unwrap());
    assert!(found.iter().all(|found| (found / cell - 1.0).abs() < 0.004), "{command}: {report}");
    assert!(report["lowest"].as_f64().unwrap() > heights(100.0) - 0.7, "{command}: {report}");
    let map = Map::open(sandbox.path("map")).unwrap();
    for (index, expected) in
        hill().into_iter().enumerate().filter(|(index, _)| index % 65 > 20 || index / 65 > 20)
    {
        let (x, y) = ((index % 65) as f64 * found[0], (64 - index / 65) as f64 * found[1]);
        let height = map.height(x, y).unwrap();
        assert!((height - heights(expected)).abs() < 0.7, "{command}: {height} m at {x}, {y}");
    }
    Vec::from_iter(report["warnings"].as_array().unwrap().iter().filter_map(Value::as_str)).join("\n")
}

/// Each case is a command, and a phrase that its warnings must contain. An empty phrase means no warnings.
fn assert_all_import_the_hill(cases: &[(&str, &str)]) {
    let sandbox = with_inputs("heightmaps");
    for (command, words) in cases {
        let warnings = import_hill(&sandbox, command, 2.0, |height| height);
        assert!(warnings.contains(words), "{command}: {warnings}");
        assert_eq!(warnings.is_empty(), words.is_empty(), "{command}: {warnings}");
    }
}

#[test]
fn horizontal_and_vertical_units_are_read_separately() {
    assert_all_import_the_hill(&[
        ("utm_m__height_ft.tif", ""),
        ("plane_ft__height_m.tif", ""),
        ("nad27_ft_v11.tif", "assumed to be too; see --vertical-unit"),
        ("feet_prj.asc", "assumed to be too"),
        ("feet_prj.asc --vertical-unit us-ft", ""),
        ("unit_cm.tif", ""),
        ("scaled_with_vertical_crs.tif", ""),
    ]);
}

#[test]
fn a_grid_is_imported_at_its_true_size_with_north_up() {
    let corrected = "1.99 times as wide as it is, which is corrected";
    assert_all_import_the_hill(&[
        ("mercator.tif", corrected),
        ("mercator_esri.tif", corrected),
        ("mercator_prj.asc", corrected),
        ("westward.tif", ""),
        ("worldfile.tif", ""),
    ]);
}

#[test]
fn masks_alpha_and_black_mean_no_data() {
    let filled = "210 of 4225 samples";
    assert_all_import_the_hill(&[
        ("maskband.tif", filled),
        ("external_mask.tif", filled),
        ("alphaband_u16.tif", filled),
        ("sidecar_nodata.tif", filled),
        ("lerc_voids.tif", filled),
        ("sparse.tif", "256 of 4225 samples"),
        ("transparent.png --cell 2 --heights 60,140", filled),
        ("mapbox_black_void.png --cell 2", filled),
    ]);
}

#[test]
fn an_unusual_no_data_value_is_named_with_the_option_that_fills_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.asc", "ncols 3 nrows 2 cellsize 2 -32000.5 100 110 120 130 140");
    assert!(refusal(&sandbox, "import a.asc map").contains("take -32000.5 for a void (--no-data VALUE)"));
    assert_eq!(sandbox.json(&["import", "a.asc", "map", "--no-data", "-32000.5"])["lowest"], 100.0);
}

#[test]
fn the_height_band_is_chosen_from_several_and_named() {
    assert_all_import_the_hill(&[
        ("three_u16.tif", "read from band 1; see --band"),
        ("named_bands.tif", "read from Elevation"),
        ("named_bands.tif --band 2", ""),
        ("layers.exr --cell 2", "(debris, height, mask, water), and the land is read from height"),
        ("view_layer.exr --cell 2 --heights 100,140", "read from ViewLayer.Combined"),
    ]);
    let sandbox = with_inputs("heightmaps");
    assert_eq!(sandbox.json(&["import", "layers.exr", "debris", "--band", "Debris"])["highest"], 3.0);
    assert!(refusal(&sandbox, "import layers.exr map --band flow").contains("only debris, height"));
}

#[test]
fn each_codec_and_container_is_read_under_any_name() {
    let grids = ["zstd.tif", "lerc.tif", "halves.tif", "twelve_bits.tif", "grid.bil", "grid.bt", "grid.txt"];
    assert_all_import_the_hill(&grids.map(|name| (name, "")));
    assert_all_import_the_hill(&[
        ("mapbox.webp --cell 2", "Terrain-RGB"),
        ("mapbox.bmp --cell 2", "Terrain-RGB"),
    ]);
    let sandbox = with_inputs("heightmaps");
    import_hill(&sandbox, "lzw_65.tif", 0.5, |height| height);
    for (file, name) in
        [("zstd.tif", "a.raw"), ("grid.bt", "b.png"), ("grid.txt", "c"), ("grid.bil", "GRID.DEM")]
    {
        fs::copy(sandbox.path(file), sandbox.path(name)).unwrap();
        import_hill(&sandbox, name, 2.0, |height| height);
    }
}

#[test]
fn the_heights_option_stretches_a_dem_and_sets_an_images_black_and_white() {
    let sandbox = with_inputs("heightmaps");
    for name in ["grid_metres.asc", "unit_cm.tif", "layers.exr --cell 2"] {
        import_hill(&sandbox, &format!("{name} --heights 0,50"), 2.0, |height| (height - 100.0) * 1.25);
    }
    import_hill(&sandbox, "overshoot.exr --cell 2 --heights 0,40", 2.0, |height| (height - 100.0) * 1.03);
    let report = sandbox.json(&["import", "overshoot.exr", "over"]);
    assert!(report["warnings"][0].as_str().unwrap().contains("1 as white; see --heights"), "{report}");
}

/// Runs a command that must fail, within 1 GB of memory and without leaving a file behind. Returns its message.
fn refusal(sandbox: &Sandbox, arguments: &str) -> String {
    let before = sandbox.files("");
    let capped = format!(r#"ulimit -d 1000000; exec "$0" {arguments}"#);
    let output = expect(&mut sandbox.command("sh", &["-c", &capped, PROGRAM]), 1);
    assert!(before == sandbox.files(""), "{arguments}");
    assert!(!sandbox.path("map").exists(), "{arguments}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn an_unsupported_format_gets_the_command_that_converts_it() {
    let sandbox = with_inputs("heightmaps");
    sandbox.write("-it's $HOME.img", "EHFA_HEADER_TAG");
    let message = refusal(&sandbox, r#"import -- "-it's \$HOME.img" map"#);
    let words = message.split_once("gdal_translate").unwrap().1;
    let echoed = expect(&mut sandbox.command("sh", &["-c", &format!(r"printf '%s|' {words}")]), 0).stdout;
    assert_eq!(
        String::from_utf8(echoed).unwrap(),
        "-of|GTiff|./-it's $HOME.img|./-it's $HOME_converted.tif|"
    );
    assert!(refusal(&sandbox, "import lzma.tif map").contains("gdal_translate -of GTiff lzma.tif lzma_conv"));
    assert!(refusal(&sandbox, "import grid.hdr map").contains("only describes the file"));
    fs::remove_file(sandbox.path("grid.hdr")).unwrap();
    assert!(refusal(&sandbox, "import grid.bil map").contains("needs its header, grid.hdr"));
}

fn zip(path: &Path, name: &str, chunks: impl Iterator<Item = Vec<u8>>) {
    let mut zip = zip::ZipWriter::new(File::create(path).unwrap());
    zip.start_file(name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    for chunk in chunks {
        zip.write_all(&chunk).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn a_truncated_file_of_each_kind_is_refused() {
    let sandbox = with_inputs("heightmaps");
    let bytes = |name: &str| fs::read(sandbox.path(name)).unwrap();
    zip(&sandbox.path("packed.zip"), "a.tif", [bytes("zstd.tif")].into_iter());
    let names = "lzw_65.tif zstd.tif lerc.tif halves.tif grid.bil grid.bt mapbox.webp mapbox.bmp layers.exr packed.zip";
    for name in names.split(' ') {
        let whole = bytes(name);
        for length in [9, whole.len() / 2, whole.len() - 20] {
            sandbox.write(name, &whole[..length]);
            let message = refusal(&sandbox, &format!("import {name} map"));
            assert!(message.contains(name), "{length}: {message}");
            assert!(message.contains("truncated"), "{length}: {message}");
        }
    }
}

#[test]
fn a_file_that_claims_gigabytes_is_refused_under_a_cap_on_memory() {
    let sandbox = with_inputs("heightmaps");
    let patch = |name: &str, offset: usize, new: &[u8]| {
        let mut bytes = fs::read(sandbox.path(name)).unwrap();
        bytes[offset..][..new.len()].copy_from_slice(new);
        sandbox.write(name, bytes);
    };
    let sides = [20_000_u32; 2].map(u32::to_le_bytes).concat();
    patch("grid.bt", 10, &sides);
    patch("mapbox.bmp", 18, &sides);
    patch("mapbox.webp", 21, &[0xfe, 0xbf, 0xff, 0x0f]);
    // The width and the height are the first two entries of each TIFF's image file directory.
    for name in ["zstd.tif", "lerc.tif", "halves.tif"] {
        for offset in [18, 30] {
            patch(name, offset, &sides[..2]);
        }
    }
    sandbox.write("grid.hdr", "nrows 20000\nncols 20000\nnbits 32");
    zip(&sandbox.path("bomb.zip"), "N00E000.hgt", (0..300).map(|_| vec![0; 1 << 20]));
    sandbox.write("worldfile.tif.aux.xml", "<a>".repeat(500_000));
    for (name, cause) in [
        ("grid.bt", "truncated"),
        ("grid.bil", "truncated"),
        ("mapbox.bmp", "no memory"),
        ("mapbox.webp", "no memory"),
        ("zstd.tif", "damaged"),
        ("lerc.tif", "damaged"),
        ("halves.tif", "damaged"),
        ("bomb.zip", "limit of 256 MB"),
        ("worldfile.tif", "aux.xml beside it: its elements are nested"),
    ] {
        let message = refusal(&sandbox, &format!("import {name} map"));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn any_heightmap_is_also_a_stamp_a_mask_and_a_materials_height() {
    let sandbox = with_inputs("heightmaps");
    sandbox.write("c.webp", fs::read(in_project("tests/inputs/images/c.webp")).unwrap());
    let names = "westward.tif unit_cm.tif three_u16.tif grid.bt grid.bil grid.txt layers.exr view_layer.exr mapbox.webp";
    for name in names.split(' ') {
        let map = format!("{name} map");
        sandbox.ok(&["new", &map, "--tiles", "1x1", "--template", "flat"]);
        let script = format!(
            r#"[ImportMaterial(name: "a", colour: "c.webp", height: "{name}"),
                Stroke(brush: Stamp(40), tip: Image("{name}"), path: [(190, 190)], radius: 32.5),
                ImportLand(file: "grid.bt", feather: 0, paint: [("{name}", ["snow"])])]"#
        );
        sandbox.apply(&map, script);
        let map = Map::open(sandbox.path(&map)).unwrap();
        for (column, row) in [(22, 26), (30, 40), (40, 25)] {
            let fraction = (hill()[65 * row + column] - 100.0) / 40.0;
            let (x, y) = (column as f64, 64.0 - row as f64);
            let stamped = map.height(158.0 + x, 158.0 + y).unwrap();
            assert!((stamped - 40.0 * fraction).abs() < 1.0, "{name}: {stamped} m, not {}", 40.0 * fraction);
            let materials = map.materials(2.0 * x, 2.0 * y).unwrap();
            let snow = materials.iter().find(|(name, _)| *name == "snow").unwrap().1;
            assert!(
                (f64::from(snow) / 255.0 - fraction).abs() < 0.04,
                "{name}: {materials:?}, not {fraction}"
            );
        }
    }
}

#[test]
fn a_raw_mask_has_the_size_that_its_heightmap_is_given() {
    let sandbox = Sandbox::new();
    sandbox.write("land.r16", [0; 2 * 30 * 20]);
    sandbox.write("snow.raw", [[255; 15], [0; 15]].concat().repeat(20));
    sandbox.ok(&["import", "land.r16", "map", "--raw-size", "30x20", "--paint", "snow=snow.raw"]);
    let map = Map::open(sandbox.path("map")).unwrap();
    assert_eq!([5.0, 25.0].map(|x| map.materials(x, 9.0).unwrap()), [[("snow", 255)], [("grass", 255)]]);
}

#[test]
fn a_mask_may_be_in_its_alpha() {
    let sandbox = with_inputs("images");
    let black = image::RgbaImage::from_fn(64, 64, |x, _| [0, 0, 0, if x < 32 { 255 } else { 0 }].into());
    black.save(sandbox.path("black.png")).unwrap();
    for name in ["grey_alpha_mask.png", "rgba_white_mask.png", "black.png"] {
        let map = format!("{name} map");
        sandbox.ok(&["import", "level.png", &map, "--heights", "0,10", "--paint", &format!("snow={name}")]);
        let map = Map::open(sandbox.path(&map)).unwrap();
        let materials = [8.0, 56.0].map(|x| map.materials(x, 32.0).unwrap());
        assert_eq!(materials, [[("snow", 255)], [("grass", 255)]], "{name}");
    }
}

#[test]
fn a_normal_maps_convention_is_told_by_its_name_or_its_pixels() {
    let sandbox = with_inputs("images");
    let mut flipped = image::open(sandbox.path("b_DX_Normal.png")).unwrap().into_rgb8();
    flipped.save(sandbox.path("down.png")).unwrap();
    for pixel in flipped.pixels_mut() {
        pixel[1] = 255 - pixel[1];
    }
    flipped.save(sandbox.path("up.png")).unwrap();
    flipped.save(sandbox.path("T_Rock_N.png")).unwrap();
    for normal in ["b_DX_Normal", "b_NormalDirectX", "T_Rock_N", "down", "up"] {
        sandbox.ok(&["new", normal, "--tiles", "1x1"]);
        let edit = format!(
            r#"[ImportMaterial(name: "a", colour: "c.png", height: "h_y.exr", normal: "{normal}.png")]"#
        );
        sandbox.apply(normal, edit);
        let materials = fs::read_to_string(sandbox.path(normal).join("materials.ron")).unwrap();
        assert_eq!(materials.contains("DirectX"), normal != "up", "{normal}");
    }
}

#[test]
fn a_ramp_comes_from_a_strip_a_palette_or_a_list() {
    let sandbox = with_inputs("ramps");
    sandbox.ok(&["new", "arena", "--tiles", "1x1"]);
    fs::copy(sandbox.path("p.gpl"), sandbox.path("palette.txt")).unwrap();
    for (name, green) in [("p.png", 127), ("p.gpl", 136), ("p.hex", 136), ("palette.txt", 136)] {
        sandbox.apply("arena", format!(r##"[Ramp([(0, "#00f"), (1, "#00f")]), RampFile("{name}")]"##));
        sandbox.ok(&["export", "arena", "--for", "lava", "-o", "kit"]);
        let ramp = image::open(sandbox.path("kit/ramp.png")).unwrap().into_rgb8();
        let ends = [ramp[(0, 0)].0, ramp[(ramp.width() - 1, 0)].0].concat();
        assert!(
            ends.iter().zip([0, 0, 0, 255, green, 0]).all(|(end, expected)| end.abs_diff(expected) <= 2),
            "{name}"
        );
    }
    sandbox.write("script.ron", r#"[RampFile("p.cpt")]"#);
    let message = refusal(&sandbox, "apply arena script.ron");
    assert!([".png", ".ggr", ".gpl", ".hex"].iter().all(|kind| message.contains(kind)), "{message}");
}

#[test]
fn probe_takes_a_table_of_points() {
    let sandbox = Sandbox::with_map("flat");
    for file in fs::read_dir(in_project("tests/inputs/points")).unwrap() {
        let mut probe = sandbox.command(PROGRAM, &["probe", "map"]);
        let printed = expect(probe.stdin(File::open(file.unwrap().path()).unwrap()), 0).stdout;
        let printed = String::from_utf8(printed).unwrap();
        assert!(printed.starts_with("10.5,20.25 "), "{printed}");
        assert_eq!(printed.lines().count(), 1, "{printed}");
    }
}
