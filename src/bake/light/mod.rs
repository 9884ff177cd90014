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

use super::{Key, Plane, Slab, Source, Sun};
use crate::error::Result;
use crate::formats::images;
use crate::lava::Area;
use crate::store::locked;
use crate::world::{ModelKey, SampleRect, Sheet, TILE_METRES, TileCoord};
use far_horizon::{Afar, COARSE_METRES};
use model_occluder::Silhouette;
use occluders::Layer;
use sun::Beam;

/// Land that is further off, in tiles, hides neither sun nor sky.
const REACH: i32 = 8;
/// The radius in metres under which a prop would darken far more ground than it covers.
const SMALLEST_PROP: f64 = 0.5;
/// Takes 32 MB.
const MOST_SKYLINES: usize = 4096;

/// Sun, sky, glow, and a spare byte.
pub(crate) type Lightmap = Plane<[u8; 4]>;

pub(super) fn png(lightmap: &Lightmap) -> Result<Vec<u8>> {
    images::png(&lightmap.north_first(), lightmap.width() as u32, image::ExtendedColorType::Rgb8)
}

/// Each is made once, by the first thread that needs it.
type Memo<K, T> = Mutex<HashMap<K, Arc<OnceLock<T>>>>;

/// What the tiles of one bake share.
pub(crate) struct Lighting<'a> {
    source: Source<'a>,
    sun: Sun,
    skylines: Memo<TileCoord, Result<Layer>>,
    silhouettes: Memo<ModelKey, Silhouette>,
}

/// The samples of one sheet, to be lit.
struct Receivers {
    heights: Plane<f32>,
    /// The rise per metre east and north.
    gradients: [Plane<f32>; 2],
    /// The metres between samples.
    step: f32,
}

/// A sheet, and all that shades it.
struct Lit {
    /// For the sun, and for the sky, which an underside sees with the world upside down.
    receivers: [Receivers; 2],
    sun_afar: Afar,
    sky_afar: Vec<Afar>,
    /// The land round it, if upside down.
    inverted: Option<Layer>,
    lava: Option<Plane<bool>>,
}

/// All that a tile's lightmaps depend on.
pub(crate) struct Scene {
    key: Key,
    own: SampleRect,
    beam: Beam,
    /// The land, and then the props.
    layers: Vec<Layer>,
    sheets: [Option<Lit>; 2],
}

impl<'a> Lighting<'a> {
    pub fn new(source: Source<'a>, sun: Sun) -> Self {
        Self { source, sun, skylines: Memo::default(), silhouettes: Memo::default() }
    }

    /// All the land within reach, with a sample for each [`COARSE_METRES`].
    fn skyline(&self, tile: TileCoord) -> Result<Layer> {
        let (grid, side) = (self.source.contents.grid(), (TILE_METRES / COARSE_METRES) as i32);
        let first = IVec2::new(tile.x, tile.y) * side;
        let mut skyline = Layer::void(SampleRect { min: first, max: first + side }.grown(REACH * side), 1.0);
        for coord in tile
            .offset(-REACH, -REACH)
            .through(tile.offset(REACH, REACH))
            .filter(|near| grid.contains(near.centre()))
        {
            let mut all = locked(&self.skylines);
            if all.len() > MOST_SKYLINES {
                all.clear();
            }
            let own = all.entry(coord).or_default().clone();
            drop(all);
            let coarsened = || Ok(Layer::coarsened(coord, &*self.source.tiles.glance(coord)?, grid));
            skyline.paste(own.get_or_init(coarsened).as_ref().map_err(Clone::clone)?);
        }
        Ok(skyline)
    }

    /// The solid parts and the leaves of the props that can shade a tile whose lowest land is at `lowest`.
    fn props(&self, tile: TileCoord, slab: &Slab, beam: Beam, lowest: f32) -> Result<Vec<Layer>> {
        let near = tile.area().grown(sky::NEAR_METRES + 2.0);
        let towards_sun = |metres: f64| {
            let shift = beam.way.as_dvec2() * metres.clamp(0.0, 1.5 * TILE_METRES);
            near.union(Area { min: near.min + shift, max: near.max + shift })
        };
        let (mut layers, step) = ([None, None], slab.grid.step.metres());
        for fixture in self.source.fixtures(tile, towards_sun(f64::MAX))? {
            let (centre, radius) = fixture.ball();
            let shadow = towards_sun(beam.shadow_of((centre.z + radius) as f32 - lowest).into());
            if radius > SMALLEST_PROP && shadow.distance(centre.truncate()) <= radius {
                let silhouette = locked(&self.silhouettes).entry(fixture.key).or_default().clone();
                silhouette.get_or_init(|| Silhouette::of(&fixture.model)).stamp(
                    fixture.placement,
                    step,
                    surroundings(slab),
                    &mut layers,
                );
            }
        }
        Ok(layers.into_iter().flatten().collect())
    }

    pub fn scene(&self, tile: TileCoord) -> Result<Scene> {
        let slab = Slab::round(tile, TILE_METRES, self.source.ground())?;
        let (own, beam, mut key) = (slab.own, Beam::of(self.sun), Key::new());
        let has_land = own.samples().any(|sample| slab.thickness(sample) > 0.0);
        key.add(&[own.min, own.max]);
        if !has_land {
            return Ok(Scene { key, own, beam, layers: Vec::new(), sheets: [None, None] });
        }
        let (land, skyline) = (Layer::of_land(&slab, surroundings(&slab)), self.skyline(tile)?);
        let lit = |sheet: Sheet| {
            let is_under = sheet == Sheet::Underside;
            let receivers = [false, is_under].map(|is_inverted| Receivers::on(sheet, &slab, is_inverted));
            let inverted = is_under.then(|| [land.inverted(), skyline.inverted()]);
            let [near, far] = inverted.as_ref().map_or([&land, &skyline], <[_; 2]>::each_ref);
            Lit {
                sun_afar: Afar::towards_sun(beam, &receivers[0], &skyline),
                sky_afar: sky::ways().map(|way| Afar::towards_sky(way, &receivers[1], near, far)).into(),
                lava: glow::lava_round(tile, sheet, &slab, &self.source.contents.lava),
                inverted: inverted.map(|[near, _]| near),
                receivers,
            }
        };
        let sheets = [
            Some(lit(Sheet::Ground)),
            own.samples().any(|sample| slab.has_underside(sample)).then(|| lit(Sheet::Underside)),
        ];
        let heights = sheets.iter().flatten().flat_map(|lit| &lit.receivers[0].heights.values);
        let props = self.props(tile, &slab, beam, heights.copied().fold(f32::MAX, f32::min))?;
        let layers = Vec::from_iter([land].into_iter().chain(props));

        key.add(&[beam.way.x, beam.way.y, beam.rise]);
        let step = slab.grid.step.metres();
        let seen = own.grown((sky::NEAR_METRES / step) as i32 + 1).union(beam.corridor(own));
        layers.iter().for_each(|layer| layer.add_to(seen, &mut key));
        for Lit { receivers: [receivers, _], sun_afar, sky_afar, lava, .. } in sheets.iter().flatten() {
            receivers.gradients.iter().chain([&receivers.heights]).for_each(|plane| key.add(&plane.values));
            sky_afar.iter().chain([sun_afar]).for_each(|afar| afar.add_to(&mut key));
            key.add(lava.as_ref().map_or(&[][..], |lava| &lava.values));
        }
        Ok(Scene { key, own, beam, layers, sheets })
    }
}

/// A tile and the eight round it.
fn surroundings(slab: &Slab) -> SampleRect {
    slab.own.grown(slab.grid.step.tile_side() as i32)
}

impl Receivers {
    /// Keeps a surface from shading itself.
    const LIFT: f32 = 0.05;

    fn on(sheet: Sheet, slab: &Slab, is_inverted: bool) -> Self {
        let sign = if is_inverted { -1.0 } else { 1.0 };
        let (field, datum) = match sheet {
            Sheet::Ground => (&slab.tops, Self::LIFT),
            Sheet::Underside => (&slab.offsets, slab.grid.floor.height() - Self::LIFT),
        };
        let gradients: Plane<Vec2> = Plane::of(slab.own, |sample| field.gradient(sample, 1) * sign);
        Self {
            heights: Plane::of(slab.own, |sample| (field.at(sample) + datum) * sign),
            gradients: [gradients.map(|rise| rise.x), gradients.map(|rise| rise.y)],
            step: slab.grid.step.metres() as f32,
        }
    }
}

impl Scene {
    pub fn key(&self) -> Key {
        self.key
    }

    /// For the ground, and for the underside if the tile has any. A tile without land is all light.
    pub fn lightmaps(&self) -> [Option<Lightmap>; 2] {
        let lightmap = |lit: &Lit| {
            let sun = sun::visibility(self.beam, &lit.receivers[0], &self.layers, &lit.sun_afar);
            let layers = lit.inverted.as_ref().map_or(&self.layers[..], std::slice::from_ref);
            let sky = sky::visibility(&lit.receivers[1], layers, &lit.sky_afar);
            let glow =
                glow::strength(lit.lava.as_ref(), self.own, lit.receivers[0].step, lit.inverted.is_some());
            let texel = |index: usize| {
                [sun[index], sky[index], glow[index], 1.0].map(|share| (share * 255.0 + 0.5) as u8)
            };
            Plane { rect: self.own, values: (0..sun.len()).map(texel).collect() }
        };
        let [ground, underside] = self.sheets.each_ref().map(|lit| lit.as_ref().map(lightmap));
        [ground.or_else(|| Some(Plane::filled(self.own, [255, 255, 0, 255]))), underside]
    }
}

/// As `max` and `min`, but a single instruction, so that a loop vectorises.
fn greater(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}

fn lesser(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}
