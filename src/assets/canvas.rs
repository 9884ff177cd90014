//! A tiling canvas of colour and height, and the recipe steps that cover all of it.

use std::f32::consts::TAU;

use glam::{FloatExt, IVec2, UVec2, Vec2, Vec3};

use super::noise_field::{self, SIZE, ScalarField};
use super::recipe::{Clouds, Courses, Plates, RecipeStep, Ripples};
use crate::lava::Colour;
use crate::math::hash;

pub(super) struct TextureCanvas {
    /// Metres along a side.
    pub side_metres: f32,
    /// Linear colours.
    pub colours: Vec<Vec3>,
    /// In metres.
    pub heights: ScalarField,
}

/// Evenly spaced colours, in linear light.
pub(super) struct ColourGradient(Vec<Vec3>);

impl ColourGradient {
    pub fn new(colours: &[Colour]) -> Self {
        Self(colours.iter().map(|colour| colour.to_linear()).collect())
    }

    pub fn at(&self, fraction: f32) -> Vec3 {
        let last = self.0.len() - 1;
        let position = fraction.clamp(0.0, 1.0) * last as f32;
        let below = position as usize;
        self.0[below].lerp(self.0[(below + 1).min(last)], position - below as f32)
    }
}

impl TextureCanvas {
    pub fn mean_colour(&self) -> Vec3 {
        self.colours.iter().sum::<Vec3>() / self.colours.len() as f32
    }

    pub fn from_recipe(steps: &[RecipeStep], side_metres: f32, seed: u64) -> Self {
        let mut canvas =
            Self { side_metres, colours: vec![Vec3::ONE; SIZE * SIZE], heights: vec![0.0; SIZE * SIZE] };
        for (number, step) in (0..).zip(steps) {
            let seed = hash::mix(seed ^ number);
            match step {
                RecipeStep::Clouds(clouds) => canvas.apply_clouds(clouds, seed),
                RecipeStep::Plates(plates) => canvas.apply_plates(plates, seed),
                RecipeStep::Ripples(ripples) => canvas.apply_ripples(ripples, seed),
                RecipeStep::Courses(courses) => canvas.apply_courses(courses, seed),
                RecipeStep::Stones(stones) => canvas.scatter_stones(stones, seed),
                RecipeStep::Blades(blades) => canvas.scatter_blades(blades, seed),
                RecipeStep::Shade { reach, strength } => canvas.apply_cavity_shading(*reach, *strength),
            }
        }
        canvas
    }

    pub fn texels_per_metre(&self) -> f32 {
        SIZE as f32 / self.side_metres
    }

    fn apply_clouds(&mut self, clouds: &Clouds, seed: u64) {
        let noise = noise_field::fractal_noise(clouds.cells, clouds.octaves, clouds.persistence, seed);
        self.heights.iter_mut().zip(&noise).for_each(|(height, noise)| *height += noise * clouds.relief);
        if clouds.colours.is_empty() {
            return;
        }
        let gradient = ColourGradient::new(&clouds.colours);
        let threshold = 0.8 - 1.6 * clouds.cover;
        for (colour, noise) in self.colours.iter_mut().zip(noise) {
            let covered =
                if clouds.cover < 1.0 { ((noise - threshold) * 3.0 + 0.5).clamp(0.0, 1.0) } else { 1.0 };
            *colour =
                colour.lerp(gradient.at(f32::inverse_lerp(threshold, 0.9, noise)), covered * clouds.opacity);
        }
    }

    fn apply_plates(&mut self, plates: &Plates, seed: u64) {
        let [east, north, openness] =
            [1, 2, 3].map(|salt| noise_field::fractal_noise(plates.cells, 3, 0.5, seed ^ salt));
        let warp_texels = plates.warp * SIZE as f32 / plates.cells.as_vec2();
        let cells = noise_field::voronoi(plates.cells, seed, |index| {
            Vec2::new(east[index], north[index]) * warp_texels
        });
        for (index, cell) in cells.enumerate() {
            let random = |which| 2.0 * hash::unit_float(cell.random, which) - 1.0;
            let facet = 0.5 * random(0) + Vec2::new(random(1), random(2)).dot(cell.from_centre);
            // Cracks open and close along their length, as real ones do.
            let open = (0.45 + openness[index]).clamp(0.0, 1.0);
            let crack = open * (1.0 - cell.to_edge / (plates.crack * (0.4 + open))).max(0.0);
            let bevel = (cell.to_edge / (3.0 * plates.crack)).min(1.0);
            self.heights[index] += plates.relief * (facet * bevel + 0.35 * open * bevel - 0.3 * crack);
            self.colours[index] *=
                (1.0 + plates.contrast * random(3) * bevel.sqrt()) * (1.0 - plates.dark * crack);
        }
    }

    fn apply_ripples(&mut self, ripples: &Ripples, seed: u64) {
        let cells = UVec2::splat((ripples.crests.max_element() / 4).max(2));
        let [bend, strength] = [1, 2].map(|salt| noise_field::fractal_noise(cells, 2, 0.4, seed ^ salt));
        for (index, height) in self.heights.iter_mut().enumerate() {
            let crests = noise_field::texel(index).as_vec2().dot(ripples.crests.as_vec2()) / SIZE as f32;
            let phase = TAU * (crests + ripples.warp * bend[index]);
            // Skewing the wave gives it a gentle windward side and a steep lee.
            *height += ripples.relief * (0.65 + 0.5 * strength[index]) * (phase + 0.55 * phase.sin()).sin();
        }
    }

    fn apply_courses(&mut self, courses: &Courses, seed: u64) {
        let cells = courses.cells.as_vec2();
        let wobble = noise_field::fractal_noise(UVec2::splat(12), 2, 0.5, seed);
        for (index, wobble) in wobble.into_iter().enumerate() {
            let mut at = (noise_field::texel(index).as_vec2() + 0.5) / SIZE as f32 * cells;
            at.x += 0.5 * at.y.floor() + 0.3 * hash::unit_float(hash::mix(seed ^ at.y as u64), 0);
            let random = hash::of_cell(IVec2::new(at.x as i32 % cells.x as i32, at.y as i32), seed);
            let to_joint = ((0.5 - (at.fract() - 0.5).abs()) * self.side_metres / cells).min_element();
            let piece = (to_joint / (courses.joint * (1.0 + 0.6 * wobble).max(0.3))).min(1.0);
            let [tone, warmth] =
                [0, 1].map(|which| courses.contrast * (2.0 * hash::unit_float(random, which) - 1.0));
            let light = (1.0 - courses.dark * (1.0 - piece)) * (1.0 - courses.overlap * at.y.fract().powi(3));
            self.colours[index] *= (1.0 + tone + warmth * Vec3::new(0.25, 0.0, -0.25)) * light;
            self.heights[index] += courses.joint * piece;
        }
    }

    fn apply_cavity_shading(&mut self, radius: f32, strength: f32) {
        let around = noise_field::box_blur(&self.heights, (radius * self.texels_per_metre()).max(1.0) as i32);
        let above: ScalarField =
            self.heights.iter().zip(around).map(|(height, around)| height - around).collect();
        let (_, deviation) = noise_field::mean_and_deviation(&above);
        for (colour, above) in self.colours.iter_mut().zip(above) {
            *colour *= 1.0 + strength * (above / deviation / 2.0).clamp(-1.0, 0.5);
        }
    }
}
