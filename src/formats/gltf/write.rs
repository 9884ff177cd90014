//! Writes meshes to a `.glb`.

use std::collections::BTreeMap;

use glam::{DVec3, Vec2, Vec3};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::formats::mesh::{Mesh, Vertex, WrapMode};

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// A z-up mesh with its texture and render state.
pub(crate) struct GltfSurface<'a> {
    pub mesh: &'a Mesh,
    pub png: Vec<u8>,
    pub wrap: [WrapMode; 2],
    pub is_alpha_tested: bool,
    pub is_two_sided: bool,
}

/// Converts from the map's z-up axes to glTF's y-up axes.
pub(crate) fn y_up(z_up: DVec3) -> DVec3 {
    DVec3::new(z_up.x, z_up.z, 0.0 - z_up.y)
}

/// Builds everything in a glTF file except its nodes. Input positions are z-up.
#[derive(Default)]
pub(crate) struct GltfBuilder {
    bytes: Vec<u8>,
    /// The number of bytes that [`Self::drain`] has already handed out.
    drained: usize,
    lists: BTreeMap<&'static str, Vec<Value>>,
}

impl GltfBuilder {
    /// Appends an entry to a top-level array and returns its index.
    pub fn add(&mut self, list: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(entry);
        list.len() - 1
    }

    pub fn entry_count(&self) -> usize {
        self.lists.values().map(Vec::len).sum()
    }

    fn view(&mut self, bytes: &[u8], mut view: Value) -> usize {
        view["buffer"] = 0.into();
        view["byteOffset"] = (self.drained + self.bytes.len()).into();
        view["byteLength"] = bytes.len().into();
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn accessor<T: bytemuck::Pod>(&mut self, component: u32, kind: &str, values: &[T]) -> Value {
        let target = if component == FLOAT { ARRAY_BUFFER } else { ELEMENT_ARRAY_BUFFER };
        let view = self.view(bytemuck::cast_slice(values), json!({ "target": target }));
        json!({ "bufferView": view, "componentType": component, "type": kind, "count": values.len() })
    }

    fn floats<T: bytemuck::Pod>(&mut self, kind: &str, values: &[T]) -> usize {
        let accessor = self.accessor(FLOAT, kind, values);
        self.add("accessors", accessor)
    }

    pub fn attributes(&mut self, positions: &[Vec3], normals: &[Vec3], uvs: &[Vec2]) -> Value {
        let [positions, normals] = [positions, normals]
            .map(|vectors| Vec::from_iter(vectors.iter().map(|z_up| y_up(z_up.as_dvec3()).as_vec3())));
        let mut accessor = self.accessor(FLOAT, "VEC3", &positions);
        [accessor["min"], accessor["max"]] =
            [Vec3::min, Vec3::max].map(|extreme| json!(positions.iter().copied().reduce(extreme)));
        json!({ "POSITION": self.add("accessors", accessor), "NORMAL": self.floats("VEC3", &normals), "TEXCOORD_0": self.floats("VEC2", uvs) })
    }

    pub fn indices(&mut self, triangles: &[[u32; 3]]) -> usize {
        // glTF reserves an index type's largest value for primitive restart.
        let short = |&index: &u32| u16::try_from(index).ok().filter(|&index| index < u16::MAX);
        let accessor = match triangles.as_flattened().iter().map(short).collect::<Option<Vec<u16>>>() {
            Some(shorts) => self.accessor(UNSIGNED_SHORT, "SCALAR", &shorts),
            None => self.accessor(UNSIGNED_INT, "SCALAR", triangles.as_flattened()),
        };
        self.add("accessors", accessor)
    }

    /// Embeds a PNG or JPEG file and returns its index.
    pub fn image(&mut self, file: &[u8]) -> usize {
        let kind = image::guess_format(file).map_or("image/png", |format| format.to_mime_type());
        let view = self.view(file, json!({}));
        self.add("images", json!({ "bufferView": view, "mimeType": kind }))
    }

    pub fn texture(&mut self, file: &[u8], wrap: [WrapMode; 2]) -> usize {
        let [wrap_s, wrap_t] = wrap.map(|wrap| match wrap {
            WrapMode::Repeat => 10497,
            WrapMode::Mirror => 33648,
            WrapMode::Clamp => 33071,
        });
        let source = self.image(file);
        let sampler = self.add("samplers", json!({ "wrapS": wrap_s, "wrapT": wrap_t }));
        self.add("textures", json!({ "source": source, "sampler": sampler }))
    }

    /// Adds the surfaces and returns their primitives.
    pub fn surfaces(&mut self, surfaces: &[GltfSurface]) -> Vec<Value> {
        let primitive = |surface: &GltfSurface| {
            let vertices = || surface.mesh.vertices.iter();
            let colour = |vertex: &Vertex| {
                vertex.colour.extend(vertex.opacity).to_array().map(|part| part.clamp(0.0, 1.0))
            };
            let mut attributes = self.attributes(
                &Vec::from_iter(vertices().map(|vertex| vertex.position)),
                &Vec::from_iter(vertices().map(|vertex| vertex.normal.normalize_or(Vec3::Z))),
                &Vec::from_iter(vertices().map(|vertex| vertex.uv)),
            );
            attributes["COLOR_0"] = self.floats("VEC4", &Vec::from_iter(vertices().map(colour))).into();
            let indices = self.indices(&surface.mesh.triangles);
            let texture = self.texture(&surface.png, surface.wrap);
            let material = json!({
                "pbrMetallicRoughness": { "baseColorTexture": { "index": texture }, "metallicFactor": 0.0, "roughnessFactor": 0.9 },
                "alphaMode": if surface.is_alpha_tested { "MASK" } else { "OPAQUE" },
                "doubleSided": surface.is_two_sided,
            });
            json!({ "attributes": attributes, "indices": indices, "material": self.add("materials", material) })
        };
        surfaces.iter().filter(|surface| !surface.mesh.triangles.is_empty()).map(primitive).collect()
    }

    /// Returns `None` if there are no primitives, since glTF does not allow an empty mesh.
    pub fn mesh(&mut self, name: &str, primitives: Vec<Value>) -> Option<usize> {
        if primitives.is_empty() {
            return None;
        }
        Some(self.add("meshes", json!({ "name": name, "primitives": primitives })))
    }

    pub fn node(&mut self, name: &str, position: DVec3, primitives: Vec<Value>) -> Value {
        let mut node = json!({ "name": name, "translation": y_up(position) });
        if let Some(mesh) = self.mesh(name, primitives) {
            node["mesh"] = mesh.into();
        }
        node
    }

    /// Takes the binary data added so far, for a caller that streams the file itself.
    pub fn drain(&mut self) -> Vec<u8> {
        self.drained += self.bytes.len();
        std::mem::take(&mut self.bytes)
    }

    /// The root JSON without its `nodes` array. The scene refers to the first `nodes` nodes.
    pub fn root_json(&self, nodes: usize) -> Value {
        let mut document = json!(self.lists);
        document["asset"] = json!({ "version": "2.0", "generator": "Caldera" });
        document["scene"] = 0.into();
        document["scenes"] = json!([{ "nodes": Vec::from_iter(0..nodes) }]);
        if self.drained + self.bytes.len() > 0 {
            document["buffers"] = json!([{ "byteLength": self.drained + self.bytes.len() }]);
        }
        document
    }

    /// Finishes a `.glb` that contains this single node.
    pub fn finish(self, node: Value) -> Result<Vec<u8>> {
        let mut document = self.root_json(1);
        document["nodes"] = json!([node]);
        glb(&document, self.bytes)
    }
}

pub(crate) fn write(surfaces: &[GltfSurface]) -> Result<Vec<u8>> {
    let mut builder = GltfBuilder::default();
    let primitives = builder.surfaces(surfaces);
    let node = builder.node("model", DVec3::ZERO, primitives);
    builder.finish(node)
}

pub(super) fn glb(document: &Value, binary: Vec<u8>) -> Result<Vec<u8>> {
    // The library works out the length as it writes.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let json = document.to_string().into_bytes().into();
    gltf::Glb { header, json, bin: (!binary.is_empty()).then(|| binary.into()) }.to_vec().map_err(Error::new)
}
