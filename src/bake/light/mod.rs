//! A tile's lightmaps: sun visibility, sky visibility and lava glow.
//!
//! A texel depends only on its world position, so two tiles agree on their border. Near occluders are traced from every
//! texel, and distant ones from a coarse lattice.

mod far_horizon;
mod glow;
mod min_max;
mod model_occluder;
mod occluders;
mod receivers;
mod sky;
mod sun;
mod sun_ray;
mod visibility_bitmask;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use far_horizon::FarHorizon;
use glam::IVec2;
use model_occluder::ModelOccluder;
use occluders::{COARSE_METRES, NEAR_METRES, OCCLUSION_RANGE_TILES, OccluderMap};
use receivers::LightReceivers;
use sun_ray::SunRay;

use super::{BakeKey, SampleGrid, SunAngles, TerrainSamples};
use crate::error::Result;
use crate::formats::images;
use crate::lava::Area;
use crate::store::{MapSource, locked};
use crate::world::{ModelVariant, SampleRect, Sheet, TILE_METRES, TileCoord};

/// In metres. A smaller prop would darken far more ground than it covers, so it is ignored.
const MIN_OCCLUDER_RADIUS: f64 = 0.5;
/// This many cached tiles take 32 MB.
const MAX_COARSE_TILES: usize = 4096;

/// Sun, sky, glow, and a spare byte.
pub(crate) type Lightmap = SampleGrid<[u8; 4]>;

pub(super) fn encode_png(lightmap: &Lightmap) -> Result<Vec<u8>> {
    images::png(&lightmap.to_image_order(), lightmap.width() as u32, image::ExtendedColorType::Rgb8)
}

/// A cache whose values are each computed once, by the first thread that needs them.
type Memo<K, T> = Mutex<HashMap<K, Arc<OnceLock<T>>>>;

/// The state that all the tiles of one bake share.
pub(crate) struct LightBaker<'a> {
    source: MapSource<'a>,
    sun: SunAngles,
    coarse_tiles: Memo<TileCoord, Result<OccluderMap>>,
    model_occluders: Memo<ModelVariant, ModelOccluder>,
}

/// The receivers of one sheet, and what shades them.
struct SheetLightInputs {
    /// The first is for the sun and the second for the sky. For an underside's sky, the world is inverted.
    receivers: [LightReceivers; 2],
    sun_horizon: FarHorizon,
    sky_horizons: Vec<FarHorizon>,
    /// The surrounding terrain upside down. Only an underside has it.
    inverted: Option<OccluderMap>,
    lava: Option<SampleGrid<bool>>,
}

/// All that a tile's lightmaps depend on.
pub(crate) struct LightInputs {
    key: BakeKey,
    tile_rect: SampleRect,
    sun: SunRay,
    /// The terrain comes first, and then the props.
    occluders: Vec<OccluderMap>,
    sheets: [Option<SheetLightInputs>; 2],
}

impl<'a> LightBaker<'a> {
    pub fn new(source: MapSource<'a>, sun: SunAngles) -> Self {
        Self { source, sun, coarse_tiles: Memo::default(), model_occluders: Memo::default() }
    }

    /// All the terrain within occlusion range, sampled every [`COARSE_METRES`].
    fn coarse_occluders(&self, tile: TileCoord) -> Result<OccluderMap> {
        let grid = self.source.contents.grid();
        let side = (TILE_METRES / COARSE_METRES) as i32;
        let first = IVec2::new(tile.x, tile.y) * side;
        let mut coarse = OccluderMap::empty(
            SampleRect { min: first, max: first + side }.expanded(OCCLUSION_RANGE_TILES * side),
            1.0,
        );
        for coord in tile
            .offset(-OCCLUSION_RANGE_TILES, -OCCLUSION_RANGE_TILES)
            .range_to(tile.offset(OCCLUSION_RANGE_TILES, OCCLUSION_RANGE_TILES))
            .filter(|near| grid.contains(near.centre()))
        {
            let mut cache = locked(&self.coarse_tiles);
            if cache.len() > MAX_COARSE_TILES {
                cache.clear();
            }
            let entry = cache.entry(coord).or_default().clone();
            drop(cache);
            let downsample =
                || Ok(OccluderMap::downsampled(coord, &*self.source.tiles.load_uncached(coord)?, grid));
            coarse.paste(entry.get_or_init(downsample).as_ref().map_err(Clone::clone)?);
        }
        Ok(coarse)
    }

    /// The solid and the foliage occluders of the props that can shade a tile whose lowest point is `min_height`.
    fn prop_occluders(
        &self,
        tile: TileCoord,
        terrain: &TerrainSamples,
        sun: SunRay,
        min_height: f32,
    ) -> Result<Vec<OccluderMap>> {
        let near = tile.area().expanded(NEAR_METRES + 2.0);
        let towards_sun = |metres: f64| {
            let shift = sun.direction.as_dvec2() * metres.clamp(0.0, 1.5 * TILE_METRES);
            near.union(Area { min: near.min + shift, max: near.max + shift })
        };
        let mut occluders = [None, None];
        let step = terrain.grid.step.metres();
        for prop in self.source.props_near(tile, towards_sun(f64::MAX))? {
            let (centre, radius) = prop.bounding_sphere();
            let shadow = towards_sun(sun.shadow_length((centre.z + radius) as f32 - min_height).into());
            if radius > MIN_OCCLUDER_RADIUS && shadow.distance(centre.truncate()) <= radius {
                let model_occluder = locked(&self.model_occluders).entry(prop.variant).or_default().clone();
                model_occluder.get_or_init(|| ModelOccluder::of(&prop.model)).stamp(
                    prop.placement,
                    step,
                    neighbourhood_rect(terrain),
                    &mut occluders,
                );
            }
        }
        Ok(occluders.into_iter().flatten().collect())
    }

    pub fn gather_inputs(&self, tile: TileCoord) -> Result<LightInputs> {
        let terrain = TerrainSamples::around(tile, TILE_METRES, self.source.ground())?;
        let tile_rect = terrain.tile_rect;
        let sun = SunRay::of(self.sun);
        let mut key = BakeKey::new();
        let has_land = tile_rect.samples().any(|sample| terrain.thickness(sample) > 0.0);
        key.add(&[tile_rect.min, tile_rect.max]);
        if !has_land {
            return Ok(LightInputs { key, tile_rect, sun, occluders: Vec::new(), sheets: [None, None] });
        }
        let fine = OccluderMap::from_terrain(&terrain, neighbourhood_rect(&terrain));
        let coarse = self.coarse_occluders(tile)?;
        let sheet_inputs = |sheet: Sheet| {
            let is_underside = sheet == Sheet::Underside;
            let receivers = [false, is_underside]
                .map(|is_inverted| LightReceivers::for_sheet(sheet, &terrain, is_inverted));
            let inverted = is_underside.then(|| [fine.inverted(), coarse.inverted()]);
            let [near, far] = inverted.as_ref().map_or([&fine, &coarse], <[_; 2]>::each_ref);
            SheetLightInputs {
                sun_horizon: FarHorizon::towards_sun(sun, &receivers[0], &coarse),
                sky_horizons: sky::sample_directions()
                    .map(|direction| FarHorizon::towards_sky(direction, &receivers[1], near, far))
                    .into(),
                lava: glow::nearby_lava(tile, sheet, &terrain, self.source.contents),
                inverted: inverted.map(|[near, _]| near),
                receivers,
            }
        };
        let sheets = [
            Some(sheet_inputs(Sheet::Ground)),
            tile_rect
                .samples()
                .any(|sample| terrain.has_underside(sample))
                .then(|| sheet_inputs(Sheet::Underside)),
        ];
        let heights = sheets.iter().flatten().flat_map(|inputs| &inputs.receivers[0].heights.values);
        let props = self.prop_occluders(tile, &terrain, sun, heights.copied().fold(f32::MAX, f32::min))?;
        let occluders = Vec::from_iter([fine].into_iter().chain(props));

        key.add(&[sun.direction.x, sun.direction.y, sun.slope]);
        let step = terrain.grid.step.metres();
        let read_rect =
            tile_rect.expanded((NEAR_METRES / step) as i32 + 1).union(sun.march_bounds(tile_rect));
        for map in &occluders {
            map.hash_into(read_rect, &mut key);
        }
        for SheetLightInputs { receivers: [receivers, _], sun_horizon, sky_horizons, lava, .. } in
            sheets.iter().flatten()
        {
            for plane in receivers.gradients.iter().chain([&receivers.heights]) {
                key.add(&plane.values);
            }
            for horizon in sky_horizons.iter().chain([sun_horizon]) {
                horizon.hash_into(&mut key);
            }
            key.add(lava.as_ref().map_or(&[][..], |lava| &lava.values));
        }
        Ok(LightInputs { key, tile_rect, sun, occluders, sheets })
    }
}

/// The samples of a tile and its eight neighbours.
fn neighbourhood_rect(terrain: &TerrainSamples) -> SampleRect {
    terrain.tile_rect.expanded(terrain.grid.step.tile_side() as i32)
}

impl LightInputs {
    pub fn key(&self) -> BakeKey {
        self.key
    }

    /// The lightmaps of the ground and, if the tile has one, of the underside. A tile without land is fully lit.
    pub fn bake_lightmaps(&self) -> [Option<Lightmap>; 2] {
        let lightmap = |inputs: &SheetLightInputs| {
            let sun = sun::visibility(self.sun, &inputs.receivers[0], &self.occluders, &inputs.sun_horizon);
            let occluders = inputs.inverted.as_ref().map_or(&self.occluders[..], std::slice::from_ref);
            let sky = sky::visibility(&inputs.receivers[1], occluders, &inputs.sky_horizons);
            let glow = glow::strength(
                inputs.lava.as_ref(),
                self.tile_rect,
                inputs.receivers[0].step,
                inputs.inverted.is_some(),
            );
            let texel = |index: usize| {
                [sun[index], sky[index], glow[index], 1.0].map(|fraction| (fraction * 255.0 + 0.5) as u8)
            };
            SampleGrid { rect: self.tile_rect, values: (0..sun.len()).map(texel).collect() }
        };
        let [ground, underside] = self.sheets.each_ref().map(|inputs| inputs.as_ref().map(lightmap));
        [ground.or_else(|| Some(SampleGrid::filled(self.tile_rect, [255, 255, 0, 255]))), underside]
    }
}
