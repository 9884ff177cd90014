//! Meshes to a `.glb`.

use glam::Vec3;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::formats::mesh::{self, Mesh, Vertex, Wrap};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;

/// A mesh with z up, and what covers it.
pub(crate) struct Surface<'a> {
    pub mesh: &'a Mesh,
    pub png: Vec<u8>,
    pub wrap: [Wrap; 2],
    pub is_cut: bool,
    pub is_two_sided: bool,
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    fn accessor<T: bytemuck::Pod>(
        &mut self,
        component: u32,
        kind: &str,
        values: impl Iterator<Item = T>,
    ) -> usize {
        let values = Vec::from_iter(values);
        let view = self.view(bytemuck::cast_slice(&values));
        self.accessors.push(
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": values.len() }),
        );
        self.accessors.len() - 1
    }

    fn primitive(&mut self, mesh: &Mesh, material: usize) -> Value {
        let (vertices, y_up) = (|| mesh.vertices.iter(), |own: Vec3| Vec3::new(own.x, own.z, -own.y));
        let position = self.accessor(FLOAT, "VEC3", vertices().map(|vertex| y_up(vertex.position)));
        let [one, other] = mesh::bounds([mesh]).map(y_up);
        (self.accessors[position]["min"], self.accessors[position]["max"]) =
            (json!(one.min(other)), json!(one.max(other)));
        let colour = |vertex: &Vertex| {
            vertex.colour.extend(vertex.opacity).to_array().map(|part| part.clamp(0.0, 1.0))
        };
        json!({
            "attributes": {
                "POSITION": position,
                "NORMAL": self.accessor(FLOAT, "VEC3", vertices().map(|vertex| y_up(vertex.normal.normalize_or(Vec3::Z)))),
                "TEXCOORD_0": self.accessor(FLOAT, "VEC2", vertices().map(|vertex| vertex.uv)),
                "COLOR_0": self.accessor(FLOAT, "VEC4", vertices().map(colour)),
            },
            "indices": self.accessor(UNSIGNED_INT, "SCALAR", mesh.triangles.as_flattened().iter().copied()),
            "material": material,
        })
    }
}

pub(crate) fn write(surfaces: &[Surface]) -> Result<Vec<u8>> {
    let mut buffer = Buffer::default();
    let [mut primitives, mut materials, mut textures, mut samplers, mut images] = [const { Vec::new() }; 5];
    for (number, surface) in surfaces.iter().filter(|surface| !surface.mesh.triangles.is_empty()).enumerate()
    {
        let [across, down] = surface.wrap.map(|wrap| match wrap {
            Wrap::Repeat => 10497,
            Wrap::Mirror => 33648,
            Wrap::Clamp => 33071,
        });
        primitives.push(buffer.primitive(surface.mesh, number));
        images.push(json!({ "bufferView": buffer.view(&surface.png), "mimeType": "image/png" }));
        samplers.push(json!({ "wrapS": across, "wrapT": down }));
        textures.push(json!({ "source": number, "sampler": number }));
        materials.push(json!({
            "pbrMetallicRoughness": { "baseColorTexture": { "index": number }, "metallicFactor": 0.0, "roughnessFactor": 0.9 },
            "alphaMode": if surface.is_cut { "MASK" } else { "OPAQUE" },
            "doubleSided": surface.is_two_sided,
        }));
    }
    let description = json!({
        "asset": { "version": "2.0", "generator": "Caldera" },
        "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }], "meshes": [{ "primitives": primitives }],
        "materials": materials, "textures": textures, "samplers": samplers, "images": images,
        "accessors": buffer.accessors, "bufferViews": buffer.views, "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    glb(&description, buffer.bytes)
}

pub(super) fn glb(description: &Value, binary: Vec<u8>) -> Result<Vec<u8>> {
    // The library works out the length as it writes.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let json = description.to_string().into_bytes().into();
    gltf::Glb { header, json, bin: Some(binary.into()) }.to_vec().map_err(Error::new)
}
