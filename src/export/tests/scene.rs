use glam::{DVec2, Vec3};

use super::*;
use crate::testing::height;

#[test]
fn a_scene_has_coloured_land_with_props_and_lava_in_position() {
    let script = r#"Stroke(brush: Paint("snow"), path: [(60, 200)], radius: 25, strength: 1, seconds: 9), Stroke(brush: Raise, path: [(200, 60)], radius: 30),
        Prop(model: "house", at: (200, 60)), Prop(model: "tree", at: (256, 256)), Prop(model: "tree", at: (300, 40)),
        Lava(kind: Puddle, centre: (60, 60), radius: 20), Lava(kind: Puddle, centre: (180, 180), radius: 20, level: 2)"#;
    let document = flat(2, script);
    let out = Out::of(&document, ExportTarget::Gltf, Some([10.0, 10.0, 256.0, 100.0]));
    let file = gltf::Gltf::from_slice(&fs::read(out.path("scene.glb")).unwrap()).unwrap();
    let nodes = Vec::from_iter(file.scenes().next().unwrap().nodes());
    let [land, pool, house] = &nodes[..] else { panic!("it has {} nodes", nodes.len()) };
    let position = |node: &gltf::Node| Vec3::from(node.transform().decomposed().0);
    assert!(position(house).abs_diff_eq(Vec3::new(200.0, height(&document, 200, 60) as f32, -60.0), 1e-3));
    assert_eq!(position(pool).y, 2.0);
    let pixel = |texture: gltf::texture::Info, at: DVec2| {
        let gltf::image::Source::View { view, .. } = texture.texture().source().source() else {
            panic!("an image is not in the file")
        };
        let image =
            image::load_from_memory(&file.blob.as_ref().unwrap()[view.offset()..][..view.length()]).unwrap();
        image.thumbnail(32, 32).into_rgb8()[((at.x / 8.0) as u32, ((256.0 - at.y) / 8.0) as u32)].0
    };
    let emissive = land.mesh().unwrap().primitives().last().unwrap().material();
    let [snow, grass] = [(60.0, 200.0), (130.0, 130.0)]
        .map(|at| pixel(emissive.pbr_metallic_roughness().base_color_texture().unwrap(), at.into()));
    assert!(snow.iter().all(|&part| part > 150), "{snow:?}, {grass:?}");
    assert!(grass[1] > grass[0], "{snow:?}, {grass:?}");
    assert!(grass[1] > grass[2], "{snow:?}, {grass:?}");
    let [lava, cold] =
        [(60.0, 60.0), (130.0, 130.0)].map(|at| pixel(emissive.emissive_texture().unwrap(), at.into()));
    assert!(lava[0] > 2 * lava[2].max(15), "{lava:?}, {cold:?}");
    assert_eq!(cold, [0; 3], "{lava:?}, {cold:?}");
}

#[test]
fn a_scene_that_would_be_too_large_is_refused_after_its_first_tiles() {
    let folder = tempfile::tempdir().unwrap();
    let document = flat(200, "");
    let progress = Progress::default();
    let error =
        export_to(&folder.path().join("out"), &document, ExportTarget::Gltf, None, &progress).unwrap_err();
    assert!(error.to_string().contains("limit for a .glb is 2 GB"));
    assert!(progress.fraction() < 0.001);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}
