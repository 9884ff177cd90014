use std::io::Cursor;

use base64::Engine;
use glam::{Vec2, Vec3};
use image::{ImageFormat, RgbaImage};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{GltfScene, pack, read};
use crate::error::{Error, Result};
use crate::formats::mesh::{self, WrapMode};
use crate::testing::seeded;

/// A glTF model built by the tests. It starts as an upright 2 m square on the ground, facing south.
pub(crate) struct TestModel {
    pub json: Value,
    bytes: Vec<u8>,
}

pub(crate) fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn data_uri(bytes: &[u8]) -> String {
    format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    )
}

impl TestModel {
    pub fn square() -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }], "materials": [{}],
            "meshes": [{ "primitives": [{ "attributes": {}, "mode": 5, "material": 0 }] }], "accessors": [], "bufferViews": [],
        });
        let mut model = Self { json, bytes: Vec::new() };
        model.attribute("POSITION", "VEC3", &[-1.0, 0.0, 0.0, 1.0, 0.0, 0.0, -1.0, 2.0, 0.0, 1.0, 2.0, 0.0]);
        model.attribute("TEXCOORD_0", "VEC2", &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
        model
    }

    fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let number = self.json["accessors"].as_array().unwrap().len();
        let view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.json["bufferViews"].as_array_mut().unwrap().push(view);
        let accessor =
            json!({ "bufferView": number, "componentType": component, "count": count, "type": kind });
        self.json["accessors"].as_array_mut().unwrap().push(accessor);
        self.bytes.extend(bytes);
        number
    }

    fn attribute(&mut self, name: &str, kind: &str, values: &[f32]) {
        self.primitive()["attributes"][name] =
            self.accessor(kind, 5126, 4, bytemuck::cast_slice(values)).into();
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn textured_from(mut self, uri: &str) -> Self {
        self.json["images"] = json!([{ "uri": uri }]);
        self.json["textures"] = json!([{ "source": 0 }]);
        self.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
        self
    }

    pub fn textured(self, image: &RgbaImage) -> Self {
        self.textured_from(&data_uri(&png(image)))
    }

    /// The model as a `.gltf` file.
    pub fn text(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json["buffers"].is_null() {
            json["buffers"] = json!([{ "uri": data_uri(&self.bytes), "byteLength": self.bytes.len() }]);
        }
        json.to_string().into_bytes()
    }

    pub fn glb(&self) -> Vec<u8> {
        pack(&self.text(), &|_| Err(Error::new("no file is beside it"))).unwrap()
    }

    fn scene(&self) -> Result<GltfScene> {
        read(&pack(&self.text(), &|external| Err(Error::new(format_args!("asked for {}", external.name))))?)
    }

    fn error_message(&self) -> String {
        self.scene().err().expect("an error").to_string()
    }
}

fn assert_bounds(scene: &GltfScene, expected: [[f32; 3]; 2]) {
    let bounds = mesh::bounds(scene.parts.iter().map(|part| &part.0));
    assert!((0..2).all(|corner| bounds[corner].abs_diff_eq(expected[corner].into(), 1e-4)), "{bounds:?}");
}

#[test]
fn nodes_are_flattened_with_z_up_and_a_mirror_keeps_its_faces_outwards() {
    let mut model = TestModel::square();
    assert_bounds(&model.scene().unwrap(), [[-1.0, 0.0, 0.0], [1.0, 0.0, 2.0]]);
    model.json["nodes"] = json!([
        { "children": [1], "translation": [10, 0, 0], "rotation": [0, 0.707_106_77, 0, 0.707_106_77] },
        { "mesh": 0, "matrix": [-3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5, 0, 1] },
        { "mesh": 0, "translation": [99, 99, 99] },
    ]);
    let scene = model.scene().unwrap();
    assert_bounds(&scene, [[10.0, -3.0, 5.0], [10.0, 3.0, 7.0]]);
    assert!(scene.parts[0].0.vertices.iter().all(|vertex| vertex.normal.abs_diff_eq(Vec3::X, 1e-4)));
}

#[test]
fn each_material_keeps_its_colour_texture_and_cut_off() {
    let mut model = TestModel::square().textured(&RgbaImage::from_pixel(3, 5, [9, 8, 7, 6].into()));
    model.primitive()["attributes"]["COLOR_0"] =
        model.accessor("VEC4", 5121, 4, &[255, 51, 0, 255].repeat(4)).into();
    model.json["accessors"][2]["normalized"] = true.into();
    let second = json!({ "attributes": { "POSITION": 0 }, "mode": 6, "material": 1 });
    model.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(second);
    model.json["samplers"] = json!([{ "wrapS": 33071 }]);
    model.json["textures"][0]["sampler"] = 0.into();
    let transform = json!({ "KHR_texture_transform": { "offset": [2, 0], "scale": [0.5, 0.5] } });
    model.json["materials"] = json!([
        { "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true, "pbrMetallicRoughness": {
            "baseColorFactor": [0.5, 1, 1, 1], "baseColorTexture": { "index": 0, "extensions": transform } } },
        { "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 1, 1] } },
    ]);
    let GltfScene { parts, images } = model.scene().unwrap();
    let [(leaf, masked), (wall, plain)] = &parts[..] else { panic!("two materials") };
    assert!(masked.is_alpha_tested);
    assert!(masked.is_two_sided);
    assert_eq!(masked.wrap, [WrapMode::Clamp, WrapMode::Repeat]);
    assert_eq!(images[&0].dimensions(), (3, 5));
    assert_eq!((leaf.vertices[0].colour, leaf.vertices[0].opacity), (Vec3::new(0.5, 0.2, 0.0), 2.0));
    assert_eq!(leaf.vertices[0].uv, Vec2::new(2.0, 0.5));
    assert!(!plain.is_alpha_tested);
    assert!(plain.image.is_none());
    assert_eq!(wall.vertices[0].colour, Vec3::Z);
}

#[test]
fn a_skinned_model_takes_its_rest_pose_and_ignores_its_own_node() {
    let mut model = TestModel::square();
    model.primitive()["attributes"]["JOINTS_0"] =
        model.accessor("VEC4", 5121, 4, &[0, 1, 0, 0].repeat(4)).into();
    model.attribute(
        "WEIGHTS_0",
        "VEC4",
        &[[1.0, 0.0, 0.0, 0.0].repeat(2), [0.0, 1.0, 0.0, 0.0].repeat(2)].concat(),
    );
    let inverse_binds = [glam::Mat4::IDENTITY, glam::Mat4::from_translation(Vec3::NEG_Y)];
    let matrices = model.accessor("MAT4", 5126, 2, bytemuck::cast_slice(&inverse_binds));
    model.json["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": matrices }]);
    model.json["scenes"] = json!([{ "nodes": [0, 1] }]);
    model.json["nodes"] = json!([
        { "mesh": 0, "skin": 0, "scale": [100, 100, 100] }, { "children": [2], "translation": [5, 0, 0] }, { "translation": [0, 4, 0] },
    ]);
    assert_bounds(&model.scene().unwrap(), [[4.0, 0.0, 0.0], [6.0, 0.0, 5.0]]);
}

#[test]
fn quantised_and_sparse_positions_are_read() {
    let mut model = TestModel::square();
    let corners: [i16; 12] = [-3, 0, 0, 3, 0, 0, -3, 1, 0, 3, 1, 0];
    let positions = model.accessor("VEC3", 5122, 4, bytemuck::cast_slice(&corners));
    let target = model.accessor("SCALAR", 5121, 1, &[3]);
    let value = model.accessor("VEC3", 5122, 1, &[3, 0, 9, 0, 0, 0]);
    model.json["accessors"][positions]["sparse"] = json!({ "count": 1, "indices": { "bufferView": target, "componentType": 5121 }, "values": { "bufferView": value } });
    model.primitive()["attributes"]["POSITION"] = positions.into();
    model.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    assert_bounds(&model.scene().unwrap(), [[-3.0, 0.0, 0.0], [3.0, 0.0, 9.0]]);
}

#[test]
fn files_beside_a_model_are_packed_in_and_packing_again_changes_nothing() {
    let mut model = TestModel::square().textured_from("..\\skins/old%20wall.png");
    model.json["buffers"] = json!([{ "uri": "data/mesh.bin", "byteLength": model.bytes.len() }]);
    let fetch = |external: &super::ExternalFile| match external.name.as_str() {
        "../skins/old wall.png" => Ok(png(&RgbaImage::new(2, 2))),
        "data/mesh.bin" => Ok(model.bytes.clone()),
        other => panic!("asked for {other}"),
    };
    let glb = pack(&[b"\xef\xbb\xbf", &model.text()[..]].concat(), &fetch).unwrap();
    assert_eq!(read(&glb).unwrap().images.len(), 1);
    assert_eq!(pack(&glb, &|_| unreachable!()).unwrap(), glb);
}

#[test]
fn no_reference_reaches_a_network_or_an_absolute_path() {
    for uri in [
        "http://example.invalid/a.png",
        "file:///a.png",
        "/a.png",
        "%2Fa.png",
        "C:\\a.png",
        "\\\\server\\a.png",
    ] {
        assert!(
            TestModel::square().textured_from(uri).error_message().contains("only files beside it"),
            "{uri}"
        );
    }
    let mut model = TestModel::square();
    model.json["buffers"] = json!([{ "uri": "a/../../secret", "byteLength": 80 }]);
    assert!(model.error_message().contains("in its own folder"));
    assert!(
        TestModel::square()
            .textured_from(&data_uri(b"not a picture"))
            .error_message()
            .contains("is not an image")
    );
}

#[test]
fn a_broken_or_oversized_model_is_refused_by_its_cause() {
    for (pointer, value, cause) in [
        ("/asset/version", json!("1.0"), "glTF 2.0"),
        ("/nodes/0", json!({ "mesh": 0, "children": [0] }), "contains itself"),
        ("/nodes/0/mesh", json!(7), "it has no mesh 7"),
        ("/accessors/0/count", json!(5), "runs past the end"),
        ("/accessors/0/count", json!(900_000), "limit of 500000 triangles"),
        ("/accessors/1/count", json!(2), "too few values"),
        ("/bufferViews/0/byteLength", json!(u64::MAX), "runs past the end"),
        ("/meshes/0/primitives/0/mode", json!(1), "no triangles"),
    ] {
        let mut model = TestModel::square();
        *model.json.pointer_mut(pointer).unwrap() = value;
        assert!(model.error_message().contains(cause), "{pointer}: {}", model.error_message());
    }
    let mut model = TestModel::square();
    model.json["extensionsRequired"] = json!(["KHR_texture_transform", "KHR_draco_mesh_compression"]);
    assert!(model.error_message().contains("requires KHR_draco_mesh_compression,"));
    assert!(TestModel::square().textured(&RgbaImage::new(8193, 1)).error_message().contains("limit is 8192"));
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_file_is_refused_or_gives_finite_triangles(damage in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![b'0'..=b'9', any::<u8>()]), 1..4)) {
        let mut glb = TestModel::square().textured(&RgbaImage::new(1, 1)).glb();
        for (index, byte) in damage {
            *index.get_mut(&mut glb) = byte;
        }
        if let Ok(scene) = pack(&glb, &|_| Err(Error::new("missing"))).and_then(|glb| read(&glb)) {
            prop_assert!(scene.parts.iter().all(|(mesh, _)| mesh.triangle_vertices().flatten().all(|corner| corner.position.is_finite())));
        }
    }
}
