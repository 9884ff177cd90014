//! Rebuilds each export's terrain as its engine would, from the export's own settings, and compares it with the map.

use glam::{DQuat, DVec2, DVec3, IVec2};
use serde_json::{from_value, json};
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use super::*;
use crate::formats::gltf::tests::TestModel;
use crate::testing::{edited, height, props, with_model};
use crate::world::{Grid, MaterialKey, SampleStep, TileCoord};

const SCENE: &str = r#"
    Stroke(brush: Paint("ash"), path: [(100, 200)], radius: 20, strength: 1, seconds: 20),
    Stroke(brush: CutHole, path: [(400, 60)], radius: 10),
    Prop(model: "house", at: (60, 30), turn: 30),
    Prop(model: "boulder", at: (300, 90), turn: 100, scale: 2, stance: Leaning),
    Lava(kind: Puddle, centre: (150, 80), radius: 12, level: 3),
    Spawn(at: (20, 40)),
"#;

/// A map of 512 m by 256 m.
fn scene() -> Document {
    edited(
        map(Template::Hills, Grid::new(TileCoord::default(), IVec2::new(2, 1), SampleStep::Metre).unwrap()),
        SCENE,
    )
}

/// A map wider than any engine's single terrain, with half-metre samples, away from the origin.
fn strip() -> Document {
    let grid = Grid::new(TileCoord::new(-3, 2), IVec2::new(17, 1), SampleStep::HalfMetre).unwrap();
    let ridge = "Stroke(brush: Raise, path: [(-700, 600), (3500, 720)], radius: 40, seconds: 30)";
    edited(map(Template::Flat, grid), ridge)
}

fn vector(value: &Value) -> DVec3 {
    from_value(value.clone()).unwrap()
}

/// A point outside the map, such as padding, must have the height of the nearest edge.
fn assert_on_ground(document: &Document, points: impl IntoIterator<Item = DVec3>, tolerance: f64) {
    for point in points {
        let nearest = document.contents.grid().nearest_point(point.truncate());
        let expected = height(document, nearest.x, nearest.y);
        assert!((point.z - expected).abs() <= tolerance, "{point} is not at height {expected}");
    }
}

fn terrains(out: &Out) -> Vec<Value> {
    from_value(out.json("settings.json")["terrains"].take()).unwrap()
}

fn unity_points(out: &Out) -> Vec<DVec3> {
    let settings = out.json("settings.json");
    let side = settings["resolution"].as_u64().unwrap() as usize;
    let size = vector(&settings["size"]);
    assert!((side - 1).is_power_of_two());
    assert!((33..=4097).contains(&side));
    assert!(out.says(&format!("Terrain Size: X {}, Y {}, Z {}", size.x, size.y, size.z)));
    let points = |terrain: &Value| {
        let raw = fs::read(out.path(terrain["heights"].as_str().unwrap())).unwrap();
        let corner = vector(&terrain["position"]);
        assert_eq!(raw.len(), 2 * side * side);
        Vec::from_iter(raw.as_chunks().0.iter().enumerate().step_by(97).map(|(index, &value)| {
            let fraction = DVec2::new((index % side) as f64, (index / side) as f64) / (side - 1) as f64;
            let point = corner
                + size * DVec3::new(fraction.x, f64::from(u16::from_le_bytes(value)) / 65_536.0, fraction.y);
            DVec3::new(point.x, point.z, point.y)
        }))
    };
    terrains(out).iter().flat_map(points).collect()
}

fn unreal_points(out: &Out) -> Vec<DVec3> {
    let settings = out.json("settings.json");
    let scale = vector(&settings["scale"]);
    let quads = settings["quads"].as_u64().unwrap() * settings["sections"].as_u64().unwrap();
    assert!(out.says(&format!("Scale: X {}, Y {}, Z {}", scale.x, scale.y, scale.z)));
    let points = |terrain: &Value| {
        let image = out.image(&terrain["heights"]).as_luma16().unwrap().clone();
        let actor = vector(&terrain["position"]);
        for side in [image.width(), image.height()].map(u64::from) {
            assert!((side - 1) % quads == 0);
            assert!((side - 1) / quads <= 32);
            assert!(side <= 8129);
        }
        Vec::from_iter(image.enumerate_pixels().step_by(97).map(|(x, y, value)| {
            let own = DVec3::new(x.into(), y.into(), (f64::from(value[0]) - 32_768.0) / 128.0);
            (actor + own * scale) * DVec3::new(0.01, -0.01, 0.01)
        }))
    };
    terrains(out).iter().flat_map(points).collect()
}

fn godot_points(out: &Out) -> Vec<DVec3> {
    let settings = out.json("settings.json");
    let (step, origin): (f64, DVec2) = from_value(json!([settings["step"], settings["origin"]])).unwrap();
    let region = settings["region_size"].as_f64().unwrap();
    let points = |terrain: &Value| {
        let image = out.image(&terrain["heights"]).as_rgb32f().unwrap().clone();
        let corner = vector(&terrain["position"]);
        let first = DVec2::new(corner.x, corner.z) / step / region;
        let past = first + DVec2::new(image.width().into(), image.height().into()) / region;
        assert!([first, past].iter().all(|at| at.fract() == DVec2::ZERO && at.abs().max_element() <= 16.0));
        Vec::from_iter(image.enumerate_pixels().step_by(97).map(|(x, y, metres)| {
            (origin + DVec2::new(corner.x + step * f64::from(x), -corner.z - step * f64::from(y)))
                .extend(metres[0].into())
        }))
    };
    terrains(out).iter().flat_map(points).collect()
}

/// Reads points of an export's terrain back, in the map's axes.
type ExportReader = fn(&Out) -> Vec<DVec3>;

const ENGINES: [(ExportTarget, ExportReader); 3] = [
    (ExportTarget::Unity, unity_points),
    (ExportTarget::Unreal, unreal_points),
    (ExportTarget::Godot, godot_points),
];

#[test]
fn terrain_keeps_its_position_in_each_engine_whole_or_tiled() {
    for (document, is_tiled) in [(scene(), false), (strip(), true)] {
        for (target, points) in ENGINES {
            let out = Out::of(&document, target, None);
            assert_eq!(terrains(&out).len() > 1, is_tiled, "{target:?}");
            let points = points(&out);
            let map = document.contents.grid().area();
            assert!(
                Area::from_points(points.iter().map(|point| point.truncate()))
                    .expanded(3.0)
                    .contains_area(map)
            );
            assert_on_ground(&document, points, if target == ExportTarget::Godot { 0.0 } else { 0.002 });
        }
    }
}

#[test]
fn an_area_exports_only_its_own_terrain_and_props() {
    let document = scene();
    let area = [40.5, 10.0, 140.0, 70.0];
    let own = Area { min: DVec2::new(40.0, 10.0), max: DVec2::new(140.0, 70.0) };
    for (target, points) in ENGINES {
        let out = Out::of(&document, target, Some(area));
        let points = points(&out);
        assert!(points.iter().all(|point| point.x > 39.99 && point.y < 70.01));
        assert!(out.says("padded"));
        assert_on_ground(
            &document,
            points.iter().map(|point| own.closest_point(point.truncate()).extend(point.z)),
            0.002,
        );
        assert_eq!(out.json("props.json")["props"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn paint_and_holes_lie_where_they_were_made() {
    let document = scene();
    let [unity, unreal, godot] = ENGINES.map(|(target, _)| Out::of(&document, target, None));
    let key = |out: &Out, layer: usize| {
        MaterialKey::built_in(out.json("settings.json")["layers"][layer]["name"].as_str().unwrap())
    };
    let images = |out: &Out| {
        Vec::from_iter(
            terrains(out)[0]["weights"].as_array().unwrap().iter().map(|name| out.image(name).into_rgba8()),
        )
    };
    let splats = images(&unity);
    let masks = images(&unreal);
    let control = godot.image(&json!("control.exr")).into_rgb32f();
    let holes = [&unity, &unreal].map(|out| out.image(&json!("holes.png")).into_luma8());
    for (x, y) in
        [(100, 200), (400, 60), (400, 80)].into_iter().chain((1..250).step_by(3).map(|at| (2 * at, at)))
    {
        let position = DVec2::new(x.into(), y.into());
        let row = 256 - y;
        let layers = document.ground().splat_weights(position).unwrap();
        let weight = |key| layers.iter().find(|layer| layer.0 == key).map_or(0, |layer| layer.1);
        for layer in 0..document.contents.materials.list().len() {
            assert_eq!(splats[layer / 4][(x, row)][layer % 4], weight(key(&unity, layer)));
        }
        assert!(
            masks.iter().enumerate().all(|(layer, mask)| mask[(x, row)][0] == weight(key(&unreal, layer)))
        );
        let bits = control[(x, row)][0].to_bits();
        let [base, overlay] =
            [27, 22].map(|shift| f64::from(weight(key(&godot, (bits >> shift & 31) as usize))));
        assert_eq!(Some(base as u8), layers.iter().map(|layer| layer.1).max());
        let blend = if layers.len() > 1 { 255.0 * overlay / (base + overlay) } else { 0.0 };
        assert!((f64::from(bits >> 14 & 255) - blend).abs() <= 0.5);
        let is_hole = document.ground().column(position).unwrap().is_hole;
        assert_eq!(
            [holes[0][(x, row - 1)][0] == 0, holes[1][(x, row)][0] == 255, bits & 4 != 0],
            [is_hole; 3]
        );
        assert!(is_hole || (x, y) != (400, 60));
    }
    let [red, green, blue] =
        unity.image(&unity.json("settings.json")["layers"][0]["colour"]).thumbnail(1, 1).into_rgb8()[(0, 0)]
            .0;
    assert!(green > red, "grass is {red}, {green}, {blue}");
    assert!(red > blue, "grass is {red}, {green}, {blue}");
}

#[test]
fn props_and_lava_are_in_each_engines_axes() {
    /// The conversions to the engine's axes from the map's, and from glTF's.
    type Mappings = [fn(DVec3) -> DVec3; 2];
    let engines: [(ExportTarget, Mappings); 3] = [
        (ExportTarget::Unity, [|at| DVec3::new(at.x, at.z, at.y), |at| DVec3::new(-at.x, at.y, at.z)]),
        (
            ExportTarget::Unreal,
            [|at| DVec3::new(at.x, -at.y, at.z) * 100.0, |at| DVec3::new(at.x, at.z, at.y) * 100.0],
        ),
        (ExportTarget::Godot, [|at| DVec3::new(at.x, at.z, -at.y), |at| at]),
    ];
    let document = scene();
    for (target, [from_map, from_gltf]) in engines {
        let out = Out::of(&document, target, None);
        let listed = out.json("props.json");
        let tolerance = from_map(DVec3::X).x / 500.0;
        for (prop, transform) in props(&document) {
            let entry = listed["props"]
                .as_array()
                .unwrap()
                .iter()
                .find(|entry| entry["id"] == json!(prop.id))
                .unwrap();
            let model = listed["models"]
                .as_array()
                .unwrap()
                .iter()
                .find(|model| model["name"] == entry["model"])
                .unwrap();
            let glb = gltf::Gltf::from_slice(&fs::read(out.path(model["file"].as_str().unwrap())).unwrap())
                .unwrap();
            let first: [u8; 12] = glb.blob.unwrap()[..12].try_into().unwrap();
            let in_file = glam::Vec3::from_array(bytemuck::cast(first)).as_dvec3();
            let own = crate::assets::props::model(prop.model, &document.contents.models).lods[0][0]
                .mesh
                .vertices[0]
                .position;
            let rotation: DQuat = from_value(entry["rotation"].clone()).unwrap();
            let placed =
                vector(&entry["position"]) + rotation * from_gltf(in_file) * entry["scale"].as_f64().unwrap();
            assert!(
                placed.abs_diff_eq(from_map(transform.local_to_world(own.as_dvec3())), tolerance),
                "{target:?}: {placed}"
            );
        }
        let lava = out.json("lava.json");
        let spawn = from_map(DVec3::new(20.0, 40.0, height(&document, 20, 40)));
        assert!(vector(&lava["spawns"][0]).abs_diff_eq(spawn, tolerance));
        let distance =
            vector(&lava["shapes"][0]["outline"][0]).distance(from_map(DVec3::new(150.0, 80.0, 3.0)));
        assert!((6.0..18.0).contains(&(distance / from_map(DVec3::X).x)));
        assert!(out.path("lava_kit/ramp.png").exists());
    }
}

#[test]
fn file_names_are_sanitised_and_omissions_are_reported() {
    let name = "../\"a\": {b}";
    let sky = edited(
        map(Template::Sky, grid(1)),
        "Island(outline: [(40, 40), (200, 50), (120, 200)], height: 30, depth: 40)",
    );
    let document = edited(
        with_model(sky, name, TestModel::square().glb()),
        &format!("Prop(model: {name:?}, at: (120, 90))"),
    );
    let out = Out::of(&document, ExportTarget::Unreal, None);
    assert_eq!(
        out.json("props.json")["models"],
        json!([{ "name": name, "file": "models/00_____a____b_.glb" }])
    );
    assert!(out.exported.files.iter().all(|file| out.path(file).is_file()));
    assert!(out.says("the underside is left out"));
    let holes = out.image(&json!("holes.png")).into_luma8();
    assert_eq!([holes[(5, 5)][0], holes[(120, 160)][0]], [255, 0]);
}

#[test]
fn a_geotiff_has_exact_heights_at_the_maps_coordinates() {
    let document = strip();
    let out = Out::of(&document, ExportTarget::Geotiff, Some([-700.0, 580.0, -600.0, 640.0]));
    let mut tiff = Decoder::new(fs::File::open(out.path("heights.tif")).unwrap()).unwrap();
    let [scale, tie] =
        [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag].map(|tag| tiff.get_tag_f64_vec(tag).unwrap());
    assert_eq!(tiff.dimensions().unwrap(), (201, 121));
    let DecodingResult::F32(heights) = tiff.read_image().unwrap() else { panic!("it does not hold floats") };
    let point = |(index, &height): (usize, &f32)| {
        DVec3::new(
            tie[3] + scale[0] * (index % 201) as f64,
            tie[4] - scale[1] * (index / 201) as f64,
            height.into(),
        )
    };
    assert!(heights.iter().any(|&height| height > 0.1));
    assert_on_ground(&document, heights.iter().enumerate().map(point), 0.0);
}
