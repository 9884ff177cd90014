//! One tile of a glTF scene.

use glam::{DVec2, IVec2, Vec2, Vec3};
use image::ExtendedColorType::Rgba8;
use serde_json::{Value, json};

use super::colours::SceneColours;
use crate::bake::lava_raster::{self, LavaRasteriser};
use crate::bake::mesh::{MeshInputs, SheetMesh};
use crate::bake::{BakeSettings, MapSource, SampleGrid};
use crate::error::Result;
use crate::formats::gltf::GltfBuilder;
use crate::formats::images::{jpeg, png};
use crate::formats::mesh::WrapMode;
use crate::lava::{Area, Kind, PlacedShape};
use crate::world::{PlacedProp, PropTransform, SampleRect, Sheet, TileCoord};

/// The metres between the texels of land, and of anything with lava.
const LAND_TEXEL: f64 = 0.5;
const LAVA_TEXEL: f64 = 0.25;

struct TexturedSheet {
    mesh: SheetMesh,
    /// Of its images.
    side: usize,
    colour: Vec<u8>,
    /// The lava's light, and the triangles that have some.
    lava: Option<(Vec<u8>, Vec<[u32; 3]>)>,
    triangles: Vec<[u32; 3]>,
}

/// A level square with the pool's outline in its image's alpha.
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
        palette: &SceneColours,
    ) -> Option<Result<Self>> {
        let level = placed.shape.pose(0.0).level.filter(|_| placed.shape.kind != Kind::Clearing)?;
        let rect = texels_over(placed.bounds(0.0, 0.0).intersection(tile.area())?, LAVA_TEXEL);
        // Where the land is higher it hides the pool by itself.
        let bed = LavaRasteriser::new(rect, DVec2::ZERO, LAVA_TEXEL, |_| f32::MIN);
        let clearings = above.iter().copied().filter(|other| other.shape.kind == Kind::Clearing);
        let burning = bed.rasterise(&Vec::from_iter([placed].into_iter().chain(clearings)), 0.0);
        (burning.values.contains(&true) && rect.size().min_element() > 1).then(|| {
            let texel = |at: IVec2| {
                let [red, green, blue, _] = palette.lava(at.as_dvec2() * LAVA_TEXEL);
                [red, green, blue, u8::MAX * u8::from(burning.at(at))]
            };
            let image = png(&SampleGrid::from_fn(rect, texel).north_first(), rect.size().x as u32, Rgba8)?;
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
    pub fn of(tile: TileCoord, source: MapSource, palette: &SceneColours) -> Result<Self> {
        let (land, ground) =
            (MeshInputs::of(tile, source, BakeSettings::DEFAULT_MAX_ERROR)?, source.ground());
        let (shapes, fine) = (
            lava_raster::shapes_overlapping(&source.contents.lava, tile.area(), 0.0),
            texels_over(tile.area(), LAVA_TEXEL),
        );
        let burning = (!shapes.is_empty()).then(|| {
            LavaRasteriser::new(fine, DVec2::ZERO, LAVA_TEXEL, |place| land.terrain.surface_height(place))
                .rasterise(&shapes, 0.0)
        });
        let mut surfaces = Vec::new();
        for coat in land.sheet_textures() {
            let (mesh, burning) = (
                land.mesh(&coat),
                burning.as_ref().filter(|lava| coat.sheet == Sheet::Ground && lava.values.contains(&true)),
            );
            let burns = |place: DVec2| {
                burning
                    .is_some_and(|lava| lava.at(fine.closest_sample((place / LAVA_TEXEL).round().as_ivec2())))
            };
            let encoded = |texels: SampleGrid<[u8; 4]>| jpeg(&texels.north_first(), texels.width() as u32);
            let spacing = if burning.is_some() { LAVA_TEXEL } else { LAND_TEXEL };
            let image = |texel: &dyn Fn(DVec2) -> [u8; 4]| {
                SampleGrid::from_fn(texels_over(tile.area(), spacing), |at| texel(at.as_dvec2() * spacing))
            };
            let colour = image(&|place| {
                if burns(place) { SceneColours::CRUST } else { palette.land(&coat, place, ground.grid.step) }
            });
            let light = burning
                .map(|_| encoded(image(&|place| if burns(place) { palette.lava(place) } else { [0; 4] })))
                .transpose()?;
            let is_hot = |triangle: &[u32; 3]| {
                let corners = triangle
                    .map(|index| tile.south_west() + mesh.positions[index as usize].truncate().as_dvec2());
                let under = burning
                    .and_then(|_| texels_over(Area::from_points(corners), LAVA_TEXEL).intersection(fine));
                under.is_some_and(|under| under.samples().any(|at| burns(at.as_dvec2() * LAVA_TEXEL)))
            };
            let (hot, triangles) =
                mesh.groups.iter().flat_map(|group| &group.triangles).copied().partition(is_hot);
            surfaces.push(TexturedSheet {
                side: colour.width(),
                colour: encoded(colour)?,
                lava: light.map(|light| (light, hot)),
                triangles,
                mesh,
            });
        }
        surfaces.retain(|surface| !surface.mesh.groups.is_empty());
        let pools = (0..shapes.len())
            .filter_map(|index| LavaPoolQuad::of(shapes[index], &shapes[index + 1..], tile, palette));
        // Props on the map's north and east edges belong to the tiles beyond.
        let is_ours = |other: &TileCoord| {
            ground.grid.stores_tile(*other)
                && TileCoord::containing(other.centre().min(ground.grid.north_east() - 1.0)) == tile
        };
        let mut props = Vec::new();
        for owner in tile.range_to(tile.offset(1, 1)).filter(is_ours) {
            for prop in ground.tiles.tile(owner)?.props.clone()?.iter() {
                props.push((*prop, prop.transform(ground)?));
            }
        }
        Ok(Self { tile, surfaces, pools: pools.collect::<Result<_>>()?, props })
    }

    /// The land's, and each pool's.
    pub fn nodes(&self, builder: &mut GltfBuilder) -> Vec<Value> {
        let mut primitives = Vec::new();
        for TexturedSheet { mesh, side, colour, lava, triangles } in &self.surfaces {
            let (attributes, texture) =
                (mesh.attributes(*side, builder), builder.texture(colour, [WrapMode::Clamp; 2]));
            let land = json!({
                "name": format!("land {}", self.tile),
                "pbrMetallicRoughness": { "baseColorTexture": { "index": texture }, "metallicFactor": 0.0 },
            });
            let hot = lava.iter().map(|(light, triangles)| {
                let mut material = land.clone();
                material["name"] = format!("lava {}", self.tile).into();
                material["emissiveTexture"] =
                    json!({ "index": builder.texture(light, [WrapMode::Clamp; 2]) });
                material["emissiveFactor"] = json!([1.0, 1.0, 1.0]);
                (material, triangles)
            });
            let parts = Vec::from_iter([(land.clone(), triangles)].into_iter().chain(hot));
            for (material, triangles) in parts.into_iter().filter(|part| !part.1.is_empty()) {
                let (indices, material) = (builder.indices(triangles), builder.add("materials", material));
                primitives
                    .push(json!({ "attributes": attributes, "indices": indices, "material": material }));
            }
        }
        let land =
            builder.node(&format!("land {}", self.tile), self.tile.south_west().extend(0.0), primitives);
        [land].into_iter().chain(self.pools.iter().map(|pool| pool.node(builder))).collect()
    }
}
