//! A tile's `.glb` files, as `docs/baking.md` describes them.

use glam::{Vec2, Vec3};
use image::ExtendedColorType::{Rgb8, Rgba8};
use serde_json::{Value, json};

use super::{DrawGroup, LOD_ERROR_FACTORS, MeshInputs, SheetMesh, SheetTextures};
use crate::bake::SampleGrid;
use crate::error::Result;
use crate::formats::gltf::GltfBuilder;
use crate::formats::images::png;
use crate::world::{Material, MaterialKey, Sheet, TILE_METRES, Tint};

impl SheetMesh {
    /// Adds the vertex attributes. The UVs suit an image `side` texels wide, with north at the top and the centres of
    /// its outermost texels on the tile's edges.
    pub fn attributes(&self, side: usize, builder: &mut GltfBuilder) -> Value {
        let uv = |position: &Vec3| {
            let fraction = Vec2::new(position.x, TILE_METRES as f32 - position.y) / TILE_METRES as f32;
            (fraction * (side - 1) as f32 + 0.5) / side as f32
        };
        builder.attributes(&self.positions, &self.normals, &Vec::from_iter(self.positions.iter().map(uv)))
    }
}

impl MeshInputs {
    /// A material's entry in a sheet's material table.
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

    /// One file for each LOD, from the finest to the coarsest.
    pub(in crate::bake) fn encode_glb_files(&self) -> Result<Vec<Vec<u8>>> {
        let sheet_textures = self.sheet_textures();
        let lods = Vec::from_iter(sheet_textures.iter().map(|textures| self.lods(textures)));
        let file = |(lod, error_factor): (usize, f32)| {
            let mut builder = GltfBuilder::default();
            let mut primitives = Vec::new();
            let mut sheets = json!({});
            for (textures, mesh) in sheet_textures
                .iter()
                .zip(lods.iter().map(|lods| &lods[lod]))
                .filter(|sheet| !sheet.1.groups.is_empty())
            {
                let attributes = mesh.attributes(textures.normal_map.width(), &mut builder);
                for group in &mesh.groups {
                    let indices = builder.indices(&group.triangles);
                    let material = builder.add("materials", self.gltf_material(textures, group));
                    primitives
                        .push(json!({ "attributes": attributes, "indices": indices, "material": material }));
                }
                let table = &mut sheets[sheet_name(textures.sheet)];
                table["materials"] =
                    textures.weights.iter().map(|plane| self.material_entry(plane.0)).collect();
                if lod == 0 {
                    (table["weights"], table["shape"]) = images(textures, &mut builder)?;
                    if let Some(tint) = &textures.tint {
                        table["tint"] = builder
                            .image(&png(
                                &tint.map(Tint::to_rgba).to_image_order(),
                                tint.width() as u32,
                                Rgba8,
                            )?)
                            .into();
                    }
                }
            }
            let extras = json!({ "max_error": self.max_error * error_factor, "sheets": sheets });
            let mut node =
                builder.node(&self.tile.to_string(), self.tile.south_west().extend(0.0), primitives);
            node["extras"] = extras;
            builder.finish(node)
        };
        LOD_ERROR_FACTORS.into_iter().enumerate().map(file).collect()
    }

    fn gltf_material(&self, textures: &SheetTextures, group: &DrawGroup) -> Value {
        let name_of = |&index: &u8| {
            self.material_entry(textures.weights[usize::from(index)].0)["name"].as_str().map(String::from)
        };
        let names = Vec::from_iter(group.materials.iter().filter_map(name_of)).join(" + ");
        json!({
            "name": if group.is_triplanar { format!("{names}, triplanar") } else { names },
            "pbrMetallicRoughness": { "metallicFactor": 0.0 },
            "extras": { "sheet": sheet_name(textures.sheet), "materials": group.materials, "triplanar": group.is_triplanar },
        })
    }
}

fn sheet_name(sheet: Sheet) -> &'static str {
    ["ground", "underside"][sheet as usize]
}

/// Adds the weight images and the normal map, and returns their glTF indices.
fn images(textures: &SheetTextures, builder: &mut GltfBuilder) -> Result<(Value, Value)> {
    let mut image = |texels: SampleGrid<[u8; 4]>, kind| {
        png(&texels.to_image_order(), texels.width() as u32, kind).map(|png| builder.image(&png))
    };
    let interleaved = |four: &[(MaterialKey, SampleGrid<u8>)]| {
        SampleGrid::from_fn(textures.normal_map.rect, |sample| {
            [0, 1, 2, 3].map(|channel| four.get(channel).map_or(0, |plane| plane.1.at(sample)))
        })
    };
    let weights =
        textures.weights.chunks(4).map(|four| image(interleaved(four), Rgba8)).collect::<Result<Value>>()?;
    Ok((
        weights,
        image(textures.normal_map.map(|[east, north, _, cavity]| [east, north, cavity, 0]), Rgb8)?.into(),
    ))
}
