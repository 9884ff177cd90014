//! Meshes to a `.glb`.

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

/// A mesh with z up, and what covers it.
pub(crate) struct GltfSurface<'a> {
    pub mesh: &'a Mesh,
    pub png: Vec<u8>,
    pub wrap: [WrapMode; 2],
    pub is_alpha_tested: bool,
    pub is_two_sided: bool,
}

/// From the map's axes to glTF's.
pub(crate) fn y_up(own: DVec3) -> DVec3 {
    DVec3::new(own.x, own.z, 0.0 - own.y)
}

/// All of a file but its nodes. It takes places with z up.
#[derive(Default)]
pub(crate) struct GltfBuilder {
    bytes: Vec<u8>,
    /// How many came before those.
    drained: usize,
    lists: BTreeMap<&'static str, Vec<Value>>,
}

impl GltfBuilder {
    /// Returns its number in the list.
    pub fn add(&mut self, list: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(entry);
        list.len() - 1
    }

    pub fn entry_count(&self) -> usize {
        self.lists.values().map(Vec::len).sum()
    }

    fn view(&mut self, bytes: &[u8], mut view: Value) -> usize {
        (view["buffer"], view["byteOffset"], view["byteLength"]) =
            (0.into(), (self.drained + self.bytes.len()).into(), bytes.len().into());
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
            .map(|own| Vec::from_iter(own.iter().map(|own| y_up(own.as_dvec3()).as_vec3())));
        let mut placed = self.accessor(FLOAT, "VEC3", &positions);
        [placed["min"], placed["max"]] =
            [Vec3::min, Vec3::max].map(|extreme| json!(positions.iter().copied().reduce(extreme)));
        json!({ "POSITION": self.add("accessors", placed), "NORMAL": self.floats("VEC3", &normals), "TEXCOORD_0": self.floats("VEC2", uvs) })
    }

    pub fn indices(&mut self, triangles: &[[u32; 3]]) -> usize {
        // A type's largest value is reserved.
        let short = |&index: &u32| u16::try_from(index).ok().filter(|&index| index < u16::MAX);
        let accessor = match triangles.as_flattened().iter().map(short).collect::<Option<Vec<u16>>>() {
            Some(shorts) => self.accessor(UNSIGNED_SHORT, "SCALAR", &shorts),
            None => self.accessor(UNSIGNED_INT, "SCALAR", triangles.as_flattened()),
        };
        self.add("accessors", accessor)
    }

    /// A PNG or a JPEG.
    pub fn image(&mut self, file: &[u8]) -> usize {
        let kind = image::guess_format(file).map_or("image/png", |format| format.to_mime_type());
        let view = self.view(file, json!({}));
        self.add("images", json!({ "bufferView": view, "mimeType": kind }))
    }

    pub fn texture(&mut self, file: &[u8], wrap: [WrapMode; 2]) -> usize {
        let [across, down] = wrap.map(|wrap| match wrap {
            WrapMode::Repeat => 10497,
            WrapMode::Mirror => 33648,
            WrapMode::Clamp => 33071,
        });
        let (source, sampler) =
            (self.image(file), self.add("samplers", json!({ "wrapS": across, "wrapT": down })));
        self.add("textures", json!({ "source": source, "sampler": sampler }))
    }

    /// Returns their primitives.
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
            let (indices, texture) =
                (self.indices(&surface.mesh.triangles), self.texture(&surface.png, surface.wrap));
            let material = json!({
                "pbrMetallicRoughness": { "baseColorTexture": { "index": texture }, "metallicFactor": 0.0, "roughnessFactor": 0.9 },
                "alphaMode": if surface.is_alpha_tested { "MASK" } else { "OPAQUE" },
                "doubleSided": surface.is_two_sided,
            });
            json!({ "attributes": attributes, "indices": indices, "material": self.add("materials", material) })
        };
        surfaces.iter().filter(|surface| !surface.mesh.triangles.is_empty()).map(primitive).collect()
    }

    /// None without primitives, which glTF does not allow.
    pub fn mesh(&mut self, name: &str, primitives: Vec<Value>) -> Option<usize> {
        (!primitives.is_empty())
            .then(|| self.add("meshes", json!({ "name": name, "primitives": primitives })))
    }

    pub fn node(&mut self, name: &str, position: DVec3, primitives: Vec<Value>) -> Value {
        let mut node = json!({ "name": name, "translation": y_up(position) });
        self.mesh(name, primitives).into_iter().for_each(|mesh| node["mesh"] = mesh.into());
        node
    }

    /// The binary part so far, for a caller that writes the file itself.
    pub fn drain(&mut self) -> Vec<u8> {
        self.drained += self.bytes.len();
        std::mem::take(&mut self.bytes)
    }

    /// Without the list of nodes, of which the scene has this many.
    pub fn root_json(&self, nodes: usize) -> Value {
        let mut description = json!(self.lists);
        description["asset"] = json!({ "version": "2.0", "generator": "Caldera" });
        (description["scene"], description["scenes"]) =
            (0.into(), json!([{ "nodes": Vec::from_iter(0..nodes) }]));
        if self.drained + self.bytes.len() > 0 {
            description["buffers"] = json!([{ "byteLength": self.drained + self.bytes.len() }]);
        }
        description
    }

    /// A file with this one node.
    pub fn finish(self, node: Value) -> Result<Vec<u8>> {
        let mut description = self.root_json(1);
        description["nodes"] = json!([node]);
        glb(&description, self.bytes)
    }
}

pub(crate) fn write(surfaces: &[GltfSurface]) -> Result<Vec<u8>> {
    let mut builder = GltfBuilder::default();
    let primitives = builder.surfaces(surfaces);
    let node = builder.node("model", DVec3::ZERO, primitives);
    builder.finish(node)
}

pub(super) fn glb(description: &Value, binary: Vec<u8>) -> Result<Vec<u8>> {
    // The library works out the length as it writes.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let json = description.to_string().into_bytes().into();
    gltf::Glb { header, json, bin: (!binary.is_empty()).then(|| binary.into()) }.to_vec().map_err(Error::new)
}
