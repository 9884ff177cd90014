//! The classic lava mode's textures: Perlin noise, made to tile by sampling it on a torus in four dimensions.

use std::f64::consts::TAU;

use glam::{DVec2, Vec4};
use noise::{NoiseFn, Perlin};

use super::{Texture, cache, noise_field};
use crate::lava::CLASSIC_TEXTURES;

const SIDE: usize = 256;
/// For each texture, the number of features across it and the number of octaves.
const NOISE_SETTINGS: [(f64, u32); CLASSIC_TEXTURES] = [(6.0, 3), (11.0, 2), (13.0, 2), (16.0, 2)];

/// Greyscale noise textures with a mean of 0.5.
pub(crate) fn classic_noise_textures() -> [Texture; CLASSIC_TEXTURES] {
    cache::cached("classic lava", SIDE, make)
}

fn make() -> [Texture; CLASSIC_TEXTURES] {
    std::array::from_fn(|layer| {
        let noise = Perlin::new(layer as u32);
        let (features, octaves) = NOISE_SETTINGS[layer];
        let circle: Vec<DVec2> = (0..SIDE)
            .map(|step| DVec2::from_angle(TAU * step as f64 / SIDE as f64) * features / TAU)
            .collect();
        let value = |index: usize| {
            let (across, up) = (circle[index % SIDE], circle[index / SIDE]);
            let octave = |size: f64| {
                noise.get([across.x, across.y, up.x, up.y].map(|at| at * size + 7.3 * size)) / size
            };
            (0..octaves).map(|number| octave(f64::from(1 << number))).sum::<f64>() as f32
        };
        let values: Vec<f32> = (0..SIDE * SIDE).map(value).collect();
        let (mean, deviation) = noise_field::mean_and_deviation(&values);
        let grey = |value: &f32| Vec4::splat(0.5 + (value - mean) / (6.0 * deviation)).with_w(1.0);
        Texture::new(values.iter().map(grey).collect(), |texel| texel)
    })
}
