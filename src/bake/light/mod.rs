//! A tile's lightmaps: sun visibility, sky visibility and lava glow.
//!
//! A texel is a function of its place in the world alone, so two tiles agree on their border. What is near is
//! looked at from every texel, and what is far from a coarse lattice.

mod far_horizon;
mod glow;
mod model_occluder;
mod occluders;
mod sky;
mod sun;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use glam::{IVec2, Vec2};

use super::{BakeKey, MapSource, SampleGrid, SunAngles, TerrainSamples};
use crate::error::Result;
use crate::formats::images;
use crate::lava::Area;
use crate::store::locked;
use crate::world::{ModelKey, SampleRect, Sheet, TILE_METRES, TileCoord};
use far_horizon::{COARSE_METRES, FarHorizon};
use model_occluder::ModelOccluder;
use occluders::OccluderMap;
use sun::SunRay;

/// Land that is further off, in tiles, hides neither sun nor sky.
const OCCLUSION_RANGE_TILES: i32 = 8;
/// The radius in metres under which a prop would darken far more ground than it covers.
const MIN_OCCLUDER_RADIUS: f64 = 0.5;
/// Takes 32 MB.
const MAX_COARSE_TILES: usize = 4096;

/// Sun, sky, glow, and a spare byte.
pub(crate) type Lightmap = SampleGrid<[u8; 4]>;

pub(super) fn encode_png(lightmap: &Lightmap) -> Result<Vec<u8>> {
    images::png(&lightmap.north_first(), lightmap.width() as u32, image::ExtendedColorType::Rgb8)
}

/// Each is made once, by the first thread that needs it.
type Memo<K, T> = Mutex<HashMap<K, Arc<OnceLock<T>>>>;

/// What the tiles of one bake share.
pub(crate) struct LightBaker<'a> {
    source: MapSource<'a>,
    sun: SunAngles,
    coarse_tiles: Memo<TileCoord, Result<OccluderMap>>,
    model_occluders: Memo<ModelKey, ModelOccluder>,
}

/// The samples of one sheet, to be lit.
struct LightReceivers {
    heights: SampleGrid<f32>,
    /// The rise per metre east and north.
    gradients: [SampleGrid<f32>; 2],
    /// The metres between samples.
    step: f32,
}

/// A sheet, and all that shades it.
struct SheetLightInputs {
    /// For the sun, and for the sky, which an underside sees with the world upside down.
    receivers: [LightReceivers; 2],
    sun_horizon: FarHorizon,
    sky_horizons: Vec<FarHorizon>,
    /// The land round it, if upside down.
    inverted: Option<OccluderMap>,
    lava: Option<SampleGrid<bool>>,
}

/// All that a tile's lightmaps depend on.
pub(crate) struct LightInputs {
    key: BakeKey,
    tile_rect: SampleRect,
    sun: SunRay,
    /// The land, and then the props.
    occluders: Vec<OccluderMap>,
    sheets: [Option<SheetLightInputs>; 2],
}

impl<'a> LightBaker<'a> {
    pub fn new(source: MapSource<'a>, sun: SunAngles) -> Self {
        Self { source, sun, coarse_tiles: Memo::default(), model_occluders: Memo::default() }
    }

    /// All the land within reach, with a sample for each [`COARSE_METRES`].
    fn coarse_occluders(&self, tile: TileCoord) -> Result<OccluderMap> {
        let (grid, side) = (self.source.contents.grid(), (TILE_METRES / COARSE_METRES) as i32);
        let first = IVec2::new(tile.x, tile.y) * side;
        let mut skyline = OccluderMap::empty(
            SampleRect { min: first, max: first + side }.expanded(OCCLUSION_RANGE_TILES * side),
            1.0,
        );
        for coord in tile
            .offset(-OCCLUSION_RANGE_TILES, -OCCLUSION_RANGE_TILES)
            .range_to(tile.offset(OCCLUSION_RANGE_TILES, OCCLUSION_RANGE_TILES))
            .filter(|near| grid.contains(near.centre()))
        {
            let mut all = locked(&self.coarse_tiles);
            if all.len() > MAX_COARSE_TILES {
                all.clear();
            }
            let own = all.entry(coord).or_default().clone();
            drop(all);
            let coarsened =
                || Ok(OccluderMap::downsampled(coord, &*self.source.tiles.load_uncached(coord)?, grid));
            skyline.paste(own.get_or_init(coarsened).as_ref().map_err(Clone::clone)?);
        }
        Ok(skyline)
    }

    /// The solid parts and the leaves of the props that can shade a tile whose lowest land is at `lowest`.
    fn prop_occluders(
        &self,
        tile: TileCoord,
        slab: &TerrainSamples,
        beam: SunRay,
        lowest: f32,
    ) -> Result<Vec<OccluderMap>> {
        let near = tile.area().expanded(sky::NEAR_METRES + 2.0);
        let towards_sun = |metres: f64| {
            let shift = beam.direction.as_dvec2() * metres.clamp(0.0, 1.5 * TILE_METRES);
            near.union(Area { min: near.min + shift, max: near.max + shift })
        };
        let (mut layers, step) = ([None, None], slab.grid.step.metres());
        for fixture in self.source.props_near(tile, towards_sun(f64::MAX))? {
            let (centre, radius) = fixture.bounding_sphere();
            let shadow = towards_sun(beam.shadow_length((centre.z + radius) as f32 - lowest).into());
            if radius > MIN_OCCLUDER_RADIUS && shadow.distance(centre.truncate()) <= radius {
                let silhouette = locked(&self.model_occluders).entry(fixture.key).or_default().clone();
                silhouette.get_or_init(|| ModelOccluder::of(&fixture.model)).stamp(
                    fixture.placement,
                    step,
                    neighbourhood_rect(slab),
                    &mut layers,
                );
            }
        }
        Ok(layers.into_iter().flatten().collect())
    }

    pub fn gather_inputs(&self, tile: TileCoord) -> Result<LightInputs> {
        let slab = TerrainSamples::around(tile, TILE_METRES, self.source.ground())?;
        let (own, beam, mut key) = (slab.tile_rect, SunRay::of(self.sun), BakeKey::new());
        let has_land = own.samples().any(|sample| slab.thickness(sample) > 0.0);
        key.add(&[own.min, own.max]);
        if !has_land {
            return Ok(LightInputs {
                key,
                tile_rect: own,
                sun: beam,
                occluders: Vec::new(),
                sheets: [None, None],
            });
        }
        let (land, skyline) =
            (OccluderMap::from_terrain(&slab, neighbourhood_rect(&slab)), self.coarse_occluders(tile)?);
        let lit = |sheet: Sheet| {
            let is_under = sheet == Sheet::Underside;
            let receivers =
                [false, is_under].map(|is_inverted| LightReceivers::on(sheet, &slab, is_inverted));
            let inverted = is_under.then(|| [land.inverted(), skyline.inverted()]);
            let [near, far] = inverted.as_ref().map_or([&land, &skyline], <[_; 2]>::each_ref);
            SheetLightInputs {
                sun_horizon: FarHorizon::towards_sun(beam, &receivers[0], &skyline),
                sky_horizons: sky::sample_directions()
                    .map(|way| FarHorizon::towards_sky(way, &receivers[1], near, far))
                    .into(),
                lava: glow::nearby_lava(tile, sheet, &slab, &self.source.contents.lava),
                inverted: inverted.map(|[near, _]| near),
                receivers,
            }
        };
        let sheets = [
            Some(lit(Sheet::Ground)),
            own.samples().any(|sample| slab.has_underside(sample)).then(|| lit(Sheet::Underside)),
        ];
        let heights = sheets.iter().flatten().flat_map(|lit| &lit.receivers[0].heights.values);
        let props = self.prop_occluders(tile, &slab, beam, heights.copied().fold(f32::MAX, f32::min))?;
        let layers = Vec::from_iter([land].into_iter().chain(props));

        key.add(&[beam.direction.x, beam.direction.y, beam.slope]);
        let step = slab.grid.step.metres();
        let seen = own.expanded((sky::NEAR_METRES / step) as i32 + 1).union(beam.march_bounds(own));
        layers.iter().for_each(|layer| layer.hash_into(seen, &mut key));
        for SheetLightInputs {
            receivers: [receivers, _],
            sun_horizon: sun_afar,
            sky_horizons: sky_afar,
            lava,
            ..
        } in sheets.iter().flatten()
        {
            receivers.gradients.iter().chain([&receivers.heights]).for_each(|plane| key.add(&plane.values));
            sky_afar.iter().chain([sun_afar]).for_each(|afar| afar.hash_into(&mut key));
            key.add(lava.as_ref().map_or(&[][..], |lava| &lava.values));
        }
        Ok(LightInputs { key, tile_rect: own, sun: beam, occluders: layers, sheets })
    }
}

/// A tile and the eight round it.
fn neighbourhood_rect(slab: &TerrainSamples) -> SampleRect {
    slab.tile_rect.expanded(slab.grid.step.tile_side() as i32)
}

impl LightReceivers {
    /// Keeps a surface from shading itself.
    const BIAS: f32 = 0.05;

    fn on(sheet: Sheet, slab: &TerrainSamples, is_inverted: bool) -> Self {
        let sign = if is_inverted { -1.0 } else { 1.0 };
        let (field, datum) = match sheet {
            Sheet::Ground => (&slab.tops, Self::BIAS),
            Sheet::Underside => (&slab.underside_offsets, slab.grid.floor.height() - Self::BIAS),
        };
        let gradients: SampleGrid<Vec2> =
            SampleGrid::from_fn(slab.tile_rect, |sample| field.gradient(sample, 1) * sign);
        Self {
            heights: SampleGrid::from_fn(slab.tile_rect, |sample| (field.at(sample) + datum) * sign),
            gradients: [gradients.map(|rise| rise.x), gradients.map(|rise| rise.y)],
            step: slab.grid.step.metres() as f32,
        }
    }
}

impl LightInputs {
    pub fn key(&self) -> BakeKey {
        self.key
    }

    /// For the ground, and for the underside if the tile has any. A tile without land is all light.
    pub fn bake_lightmaps(&self) -> [Option<Lightmap>; 2] {
        let lightmap = |lit: &SheetLightInputs| {
            let sun = sun::visibility(self.sun, &lit.receivers[0], &self.occluders, &lit.sun_horizon);
            let layers = lit.inverted.as_ref().map_or(&self.occluders[..], std::slice::from_ref);
            let sky = sky::visibility(&lit.receivers[1], layers, &lit.sky_horizons);
            let glow = glow::strength(
                lit.lava.as_ref(),
                self.tile_rect,
                lit.receivers[0].step,
                lit.inverted.is_some(),
            );
            let texel = |index: usize| {
                [sun[index], sky[index], glow[index], 1.0].map(|share| (share * 255.0 + 0.5) as u8)
            };
            SampleGrid { rect: self.tile_rect, values: (0..sun.len()).map(texel).collect() }
        };
        let [ground, underside] = self.sheets.each_ref().map(|lit| lit.as_ref().map(lightmap));
        [ground.or_else(|| Some(SampleGrid::filled(self.tile_rect, [255, 255, 0, 255]))), underside]
    }
}

/// As `max` and `min`, but a single instruction, so that a loop vectorises.
fn fast_max(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}

fn fast_min(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}
