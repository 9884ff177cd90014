//! The recipe steps that scatter many small objects. Where two overlap, the higher one shows.

use std::f32::consts::TAU;

use glam::{FloatExt, IVec2, UVec2, Vec2, Vec3};

use super::canvas::{ColourGradient, TextureCanvas};
use super::noise_field::{self, SIZE};
use super::recipe::{Blades, Stones};
use crate::math::hash::Random;

const FACES: usize = 7;

fn random_position(random: &mut Random) -> Vec2 {
    Vec2::new(random.range(0.0, SIZE as f32), random.range(0.0, SIZE as f32))
}

impl TextureCanvas {
    pub(super) fn scatter_stones(&mut self, stones: &Stones, seed: u64) {
        let mut random = Random::new(seed);
        let gradient = ColourGradient::new(&stones.colours);
        let ground = self.heights.clone();
        let grain = noise_field::fractal_noise(UVec2::splat(64), 2, 0.8, seed);
        for _ in 0..stones.count {
            let metres = stones.radius.0.lerp(stones.radius.1, random.range(0.0, 1.0).powi(3));
            let centre = random_position(&mut random);
            let radius = metres * self.texels_per_metre();
            let colour = gradient.at(random.range(0.0, 1.0));
            // A stone is the space under a few sloping faces and a tilted top.
            let turn = random.range(0.0, 1.0);
            let faces: [Vec2; FACES] = std::array::from_fn(|face| {
                let angle = TAU * (turn + (face as f32 + random.range(-0.35, 0.35)) / FACES as f32);
                Vec2::from_angle(angle) * random.range(1.0, 1.7)
            });
            let tilt = Vec2::from_angle(random.range(0.0, TAU)) * 0.35;
            let foot = ground[noise_field::index(centre.as_ivec2())]
                + random.range(-0.1, 0.2) * metres * stones.height;
            let half_side = (1.3 * radius) as i32 + 1;
            for offset in
                (-half_side..=half_side).flat_map(|y| (-half_side..=half_side).map(move |x| IVec2::new(x, y)))
            {
                let texel = centre.as_ivec2() + offset;
                let index = noise_field::index(texel);
                let at = (texel.as_vec2() - centre) / radius;
                let inside = 1.0 - faces.iter().map(|face| face.dot(at)).fold(0.8 * at.length(), f32::max);
                if inside <= 0.0 {
                    continue;
                }
                let dome = (inside * (2.0 - inside) * 1.25).min(0.85 + tilt.dot(at)) + 0.05 * grain[index];
                let height = foot + metres * stones.height * dome;
                let coverage = (inside * radius).min(1.0);
                self.blend_if_higher(index, height, colour * (1.0 + 0.22 * grain[index]), coverage);
            }
        }
    }

    pub(super) fn scatter_blades(&mut self, blades: &Blades, seed: u64) {
        let mut random = Random::new(seed);
        let gradient = ColourGradient::new(&blades.colours);
        let ground = self.heights.clone();
        let vigour = noise_field::fractal_noise(UVec2::splat(7), 3, 0.6, seed);
        for _ in 0..blades.tufts {
            let root = random_position(&mut random);
            let shade = random.range(0.15, 0.85);
            let growth = 1.0 + 0.5 * vigour[noise_field::index(root.as_ivec2())];
            for _ in 0..blades.per_tuft {
                let metres = blades.length * growth * random.range(0.5, 1.2);
                let colour = gradient.at(shade + random.range(-0.25, 0.25));
                let mut heading = Vec2::from_angle(random.range(0.0, TAU));
                let curl = random.range(-0.9, 0.9);
                let mut at = root + heading * random.range(0.0, 4.0);
                let steps = (metres * self.texels_per_metre() * 1.5) as u32 + 1;
                let bend = Vec2::from_angle(curl / steps as f32);
                for along in (1..=steps).map(|step| step as f32 / steps as f32) {
                    let index = noise_field::index(at.as_ivec2());
                    self.blend_if_higher(
                        index,
                        ground[index] + 0.07 * metres * along.sqrt(),
                        colour * (0.6 + 0.6 * along),
                        0.85,
                    );
                    at += heading / 1.5;
                    heading = heading.rotate(bend);
                }
            }
        }
    }

    fn blend_if_higher(&mut self, index: usize, height: f32, colour: Vec3, coverage: f32) {
        if height > self.heights[index] {
            self.heights[index] = self.heights[index].lerp(height, coverage);
            self.colours[index] = self.colours[index].lerp(colour, coverage);
        }
    }
}
