//! A tile's `.glb` files, as `docs/baking.md` describes them.

use glam::{Vec2, Vec3};
use image::ExtendedColorType::{Rgb8, Rgba8};
use serde_json::{Value, json};

use super::{DrawGroup, LOD_ERROR_FACTORS, MeshInputs, SheetMesh, SheetTextures};
use crate::bake::SampleGrid;
use crate::error::Result;
use crate::formats::gltf::GltfBuilder;
use crate::formats::images::png;
use crate::world::{Material, MaterialKey, Sheet, TILE_METRES};

impl SheetMesh {
    /// Its vertices' attributes. The texture coordinates suit an image of `side` texels whose outermost lie on the
    /// tile's edges, with north at the top.
    pub fn attributes(&self, side: usize, builder: &mut GltfBuilder) -> Value {
        let uv = |position: &Vec3| {
            let share = Vec2::new(position.x, TILE_METRES as f32 - position.y) / TILE_METRES as f32;
            (share * (side - 1) as f32 + 0.5) / side as f32
        };
        builder.attributes(&self.positions, &self.normals, &Vec::from_iter(self.positions.iter().map(uv)))
    }
}

impl MeshInputs {
    /// An entry of a material table.
    pub(super) fn material_entry(&self, key: MaterialKey) -> Value {
        let rock = Material::built_in("rock");
        let Material { name, finish, images, .. } =
            self.materials.iter().find(|listed| listed.key == key).unwrap_or(&rock);
        let mut entry = json!({ "key": key, "name": name, "scale": finish.scale, "tint": finish.tint, "sharpness": finish.sharpness });
        if let Some(images) = images {
            entry["images"] = json!(images);
        }
        entry
    }

    /// From the finest level to the coarsest.
    pub(in crate::bake) fn encode_glb_files(&self) -> Result<Vec<Vec<u8>>> {
        let coats = self.sheet_textures();
        let levels = Vec::from_iter(coats.iter().map(|coat| self.lods(coat)));
        let file = |(level, coarseness): (usize, f32)| {
            let mut builder = GltfBuilder::default();
            let (mut primitives, mut sheets) = (Vec::new(), json!({}));
            for (coat, mesh) in coats
                .iter()
                .zip(levels.iter().map(|levels| &levels[level]))
                .filter(|sheet| !sheet.1.groups.is_empty())
            {
                let attributes = mesh.attributes(coat.normal_map.width(), &mut builder);
                for group in &mesh.groups {
                    let (indices, material) = (
                        builder.indices(&group.triangles),
                        builder.add("materials", self.gltf_material(coat, group)),
                    );
                    primitives
                        .push(json!({ "attributes": attributes, "indices": indices, "material": material }));
                }
                let table = &mut sheets[sheet_name(coat.sheet)];
                table["materials"] = coat.weights.iter().map(|plane| self.material_entry(plane.0)).collect();
                if level == 0 {
                    (table["weights"], table["shape"]) = images(coat, &mut builder)?;
                }
            }
            let extras = json!({ "max_error": self.max_error * coarseness, "sheets": sheets });
            let mut node =
                builder.node(&self.tile.to_string(), self.tile.south_west().extend(0.0), primitives);
            node["extras"] = extras;
            builder.finish(node)
        };
        LOD_ERROR_FACTORS.into_iter().enumerate().map(file).collect()
    }

    fn gltf_material(&self, coat: &SheetTextures, group: &DrawGroup) -> Value {
        let name_of = |&place: &u8| {
            self.material_entry(coat.weights[usize::from(place)].0)["name"].as_str().map(String::from)
        };
        let names = Vec::from_iter(group.materials.iter().filter_map(name_of)).join(" + ");
        json!({
            "name": if group.is_triplanar { format!("{names}, triplanar") } else { names },
            "pbrMetallicRoughness": { "metallicFactor": 0.0 },
            "extras": { "sheet": sheet_name(coat.sheet), "materials": group.materials, "triplanar": group.is_triplanar },
        })
    }
}

fn sheet_name(sheet: Sheet) -> &'static str {
    ["ground", "underside"][sheet as usize]
}

/// The numbers of the weights' images, and of the shape's.
fn images(coat: &SheetTextures, builder: &mut GltfBuilder) -> Result<(Value, Value)> {
    let mut image = |texels: SampleGrid<[u8; 4]>, kind| {
        png(&texels.north_first(), texels.width() as u32, kind).map(|png| builder.image(&png))
    };
    let interleaved = |four: &[(MaterialKey, SampleGrid<u8>)]| {
        SampleGrid::from_fn(coat.normal_map.rect, |sample| {
            [0, 1, 2, 3].map(|channel| four.get(channel).map_or(0, |plane| plane.1.at(sample)))
        })
    };
    let weights =
        coat.weights.chunks(4).map(|four| image(interleaved(four), Rgba8)).collect::<Result<Value>>()?;
    Ok((
        weights,
        image(coat.normal_map.map(|[east, north, _, hollow]| [east, north, hollow, 0]), Rgb8)?.into(),
    ))
}
