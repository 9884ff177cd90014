//! One tile of a glTF scene.

use glam::{DVec2, IVec2, Vec2, Vec3};
use image::ExtendedColorType::Rgba8;
use serde_json::{Value, json};

use super::colours::SceneColours;
use crate::bake::lava_raster::{self, LavaRasteriser};
use crate::bake::mesh::{MeshInputs, SheetMesh};
use crate::bake::{BakeSettings, SampleGrid};
use crate::error::Result;
use crate::formats::gltf::GltfBuilder;
use crate::formats::images::{jpeg, png};
use crate::formats::mesh::WrapMode;
use crate::lava::{Area, Kind, PlacedShape};
use crate::store::MapSource;
use crate::world::{PlacedProp, PropTransform, SampleRect, Sheet, TileCoord};

/// The texel size in metres for plain terrain, and for anything with lava.
const LAND_TEXEL: f64 = 0.5;
const LAVA_TEXEL: f64 = 0.25;

struct TexturedSheet {
    mesh: SheetMesh,
    /// The side of its images, in texels.
    side: usize,
    colour: Vec<u8>,
    /// The emissive image, and the triangles that touch lava.
    lava: Option<(Vec<u8>, Vec<[u32; 3]>)>,
    triangles: Vec<[u32; 3]>,
}

/// A horizontal quad, with the pool's outline in its image's alpha.
struct LavaPoolQuad {
    area: Area,
    level: f64,
    image: Vec<u8>,
    texels: Vec2,
}

pub(super) struct SceneTile {
    tile: TileCoord,
    surfaces: Vec<TexturedSheet>,
    pools: Vec<LavaPoolQuad>,
    pub props: Vec<(PlacedProp, PropTransform)>,
}

fn texels_over(area: Area, spacing: f64) -> SampleRect {
    SampleRect { min: (area.min / spacing).floor().as_ivec2(), max: (area.max / spacing).ceil().as_ivec2() }
}

impl LavaPoolQuad {
    fn of(
        placed: &PlacedShape,
        above: &[&PlacedShape],
        tile: TileCoord,
        colours: &SceneColours,
    ) -> Option<Result<Self>> {
        if placed.shape.kind == Kind::Clearing {
            return None;
        }
        let level = placed.shape.pose(0.0).level?;
        let rect = texels_over(placed.bounds(0.0, 0.0).intersection(tile.area())?, LAVA_TEXEL);
        // Terrain heights can be ignored, since higher terrain occludes the quad.
        let rasteriser = LavaRasteriser::new(rect, DVec2::ZERO, LAVA_TEXEL, |_| f32::MIN);
        let clearings = above.iter().copied().filter(|other| other.shape.kind == Kind::Clearing);
        let lava_mask = rasteriser.rasterise(&Vec::from_iter([placed].into_iter().chain(clearings)), 0.0);
        (lava_mask.values.contains(&true) && rect.size().min_element() > 1).then(|| {
            let texel = |at: IVec2| {
                let [red, green, blue, _] = colours.lava(at.as_dvec2() * LAVA_TEXEL, placed.shape.look);
                [red, green, blue, u8::MAX * u8::from(lava_mask.at(at))]
            };
            let image = png(&SampleGrid::from_fn(rect, texel).to_image_order(), rect.size().x as u32, Rgba8)?;
            let area = Area { min: rect.min.as_dvec2() * LAVA_TEXEL, max: rect.max.as_dvec2() * LAVA_TEXEL };
            Ok(Self { area, level, image, texels: rect.size().as_vec2() })
        })
    }

    fn node(&self, builder: &mut GltfBuilder) -> Value {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        let positions = corners.map(|corner| (corner * self.area.size().as_vec2()).extend(0.0));
        let uvs =
            corners.map(|corner| (corner.with_y(1.0 - corner.y) * (self.texels - 1.0) + 0.5) / self.texels);
        let texture = json!({ "index": builder.texture(&self.image, [WrapMode::Clamp; 2]) });
        let material = json!({
            "name": "lava",
            "pbrMetallicRoughness": { "baseColorTexture": texture, "baseColorFactor": [0.02, 0.02, 0.02, 1.0], "metallicFactor": 0.0 },
            "emissiveTexture": texture, "emissiveFactor": [1.0, 1.0, 1.0], "alphaMode": "MASK", "doubleSided": true,
        });
        let primitive = json!({
            "attributes": builder.attributes(&positions, &[Vec3::Z; 4], &uvs),
            "indices": builder.indices(&[[0, 1, 2], [0, 2, 3]]),
            "material": builder.add("materials", material),
        });
        builder.node("lava pool", self.area.min.extend(self.level), vec![primitive])
    }
}

impl SceneTile {
    pub fn of(tile: TileCoord, source: MapSource, colours: &SceneColours) -> Result<Self> {
        let land = MeshInputs::of(tile, source, BakeSettings::DEFAULT_MAX_ERROR)?;
        let ground = source.ground();
        let shapes = lava_raster::shapes_overlapping(&source.contents.lava, tile.area(), 0.0);
        let lava_rect = texels_over(tile.area(), LAVA_TEXEL);
        let pours = Vec::from_iter(source.contents.pours.overlapping(tile.area()));
        let pour_at = |position| pours.iter().find(|pour| pour.sample(position, 0.0).is_covered);
        let has_named_looks = source.contents.look_uses().next().is_some();
        let look_at = |position| {
            let shape = || {
                source.contents.lava.lava_shape_at(
                    position,
                    land.terrain.surface_height(position).into(),
                    0.0,
                )
            };
            has_named_looks
                .then(|| pour_at(position).map_or_else(|| shape()?.shape.look, |pour| pour.look))?
        };
        let lava_mask = (!shapes.is_empty() || !pours.is_empty()).then(|| {
            LavaRasteriser::new(lava_rect, DVec2::ZERO, LAVA_TEXEL, |position| {
                land.terrain.surface_height(position)
            })
            .rasterise_start(&shapes, &pours)
        });
        let mut surfaces = Vec::new();
        for textures in land.sheet_textures() {
            let mesh = land.mesh(&textures);
            let lava_mask = lava_mask
                .as_ref()
                .filter(|lava| textures.sheet == Sheet::Ground && lava.values.contains(&true));
            let is_lava = |position: DVec2| {
                lava_mask.is_some_and(|lava| {
                    lava.at(lava_rect.closest_sample((position / LAVA_TEXEL).round().as_ivec2()))
                })
            };
            let encoded = |texels: SampleGrid<[u8; 4]>| jpeg(&texels.to_image_order(), texels.width() as u32);
            let spacing = if lava_mask.is_some() { LAVA_TEXEL } else { LAND_TEXEL };
            let image = |texel: &dyn Fn(DVec2) -> [u8; 4]| {
                SampleGrid::from_fn(texels_over(tile.area(), spacing), |at| texel(at.as_dvec2() * spacing))
            };
            let colour = image(&|position| {
                if is_lava(position) || textures.sheet == Sheet::Ground && pour_at(position).is_some() {
                    SceneColours::CRUST
                } else {
                    colours.terrain(&textures, position, ground.grid.step)
                }
            });
            let emission = lava_mask
                .map(|_| {
                    encoded(image(&|position| {
                        if is_lava(position) { colours.lava(position, look_at(position)) } else { [0; 4] }
                    }))
                })
                .transpose()?;
            let has_lava = |triangle: &[u32; 3]| {
                let corners = triangle
                    .map(|index| tile.south_west() + mesh.positions[index as usize].truncate().as_dvec2());
                let under = lava_mask.and_then(|_| {
                    texels_over(Area::from_points(corners), LAVA_TEXEL).intersection(lava_rect)
                });
                under.is_some_and(|under| under.samples().any(|at| is_lava(at.as_dvec2() * LAVA_TEXEL)))
            };
            let (emissive, triangles) =
                mesh.groups.iter().flat_map(|group| &group.triangles).copied().partition(has_lava);
            surfaces.push(TexturedSheet {
                side: colour.width(),
                colour: encoded(colour)?,
                lava: emission.map(|emission| (emission, emissive)),
                triangles,
                mesh,
            });
        }
        surfaces.retain(|surface| !surface.mesh.groups.is_empty());
        let pools = (0..shapes.len())
            .filter_map(|index| LavaPoolQuad::of(shapes[index], &shapes[index + 1..], tile, colours));
        // Props on the map's north and east edges belong to the tiles beyond.
        let is_ours = |other: &TileCoord| {
            ground.grid.stores_tile(*other)
                && TileCoord::containing(other.centre().min(ground.grid.north_east() - 1.0)) == tile
        };
        let mut props = Vec::new();
        for owner in tile.range_to(tile.offset(1, 1)).filter(is_ours) {
            for prop in ground.tiles.tile(owner)?.props.clone()?.iter() {
                props.push((prop.clone(), prop.transform(ground)?));
            }
        }
        Ok(Self { tile, surfaces, pools: pools.collect::<Result<_>>()?, props })
    }

    /// Returns the terrain's node, followed by one for each lava pool.
    pub fn nodes(&self, builder: &mut GltfBuilder) -> Vec<Value> {
        let mut primitives = Vec::new();
        for TexturedSheet { mesh, side, colour, lava, triangles } in &self.surfaces {
            let attributes = mesh.attributes(*side, builder);
            let texture = builder.texture(colour, [WrapMode::Clamp; 2]);
            let land = json!({
                "name": format!("land {}", self.tile),
                "pbrMetallicRoughness": { "baseColorTexture": { "index": texture }, "metallicFactor": 0.0 },
            });
            let mut parts = vec![(land.clone(), triangles)];
            if let Some((emission, triangles)) = lava {
                let mut material = land.clone();
                material["name"] = format!("lava {}", self.tile).into();
                material["emissiveTexture"] =
                    json!({ "index": builder.texture(emission, [WrapMode::Clamp; 2]) });
                material["emissiveFactor"] = json!([1.0, 1.0, 1.0]);
                parts.push((material, triangles));
            }
            for (material, triangles) in parts.into_iter().filter(|part| !part.1.is_empty()) {
                let indices = builder.indices(triangles);
                let material = builder.add("materials", material);
                primitives
                    .push(json!({ "attributes": attributes, "indices": indices, "material": material }));
            }
        }
        let land =
            builder.node(&format!("land {}", self.tile), self.tile.south_west().extend(0.0), primitives);
        [land].into_iter().chain(self.pools.iter().map(|pool| pool.node(builder))).collect()
    }
}
