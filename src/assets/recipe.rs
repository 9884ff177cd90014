//! The format of the files in `assets/materials`. Lengths are in metres, and `cells` count across the whole texture.

use glam::UVec2;
use serde::Deserialize;

use crate::lava::Colour;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MaterialRecipe {
    /// From 0, a mirror, to 1.
    pub roughness: f32,
    /// Covers 32 m, and sets the material's colour.
    pub far: Vec<RecipeStep>,
    /// Covers 4 m. Only its variation from its own mean colour is used.
    pub near: Vec<RecipeStep>,
}

/// One step of a recipe, applied over the steps before it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum RecipeStep {
    Clouds(Clouds),
    Plates(Plates),
    Ripples(Ripples),
    Courses(Courses),
    Stones(Stones),
    Blades(Blades),
    /// Darkens whatever lies lower than its surroundings within `reach`.
    Shade {
        reach: f32,
        strength: f32,
    },
}

fn whole() -> f32 {
    1.0
}

/// Fractal noise that runs through `colours` and adds `relief`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Clouds {
    pub cells: UVec2,
    pub octaves: u32,
    /// Each octave's weight relative to the previous one.
    pub persistence: f32,
    #[serde(default)]
    pub colours: Vec<Colour>,
    #[serde(default = "whole")]
    pub opacity: f32,
    /// The approximate fraction of the texture that is coloured.
    #[serde(default = "whole")]
    pub cover: f32,
    #[serde(default)]
    pub relief: f32,
}

/// Tilted facets with cracks between them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Plates {
    pub cells: UVec2,
    /// How far the cracks wander, in cells.
    pub warp: f32,
    /// The width of a crack, in cells.
    pub crack: f32,
    /// How dark a crack is, from 0 to 1.
    pub dark: f32,
    /// How much facets differ in brightness.
    pub contrast: f32,
    pub relief: f32,
}

/// Rows of tiles, stones or planks, each row shifted against the last.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Courses {
    pub cells: UVec2,
    /// The width of a joint, and how dark it is from 0 to 1.
    pub joint: f32,
    pub dark: f32,
    /// How much the pieces differ in brightness.
    pub contrast: f32,
    /// How far each row lies in the shade of the one above.
    #[serde(default)]
    pub overlap: f32,
}

/// Wind ripples.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ripples {
    /// Crests along each side.
    pub crests: UVec2,
    /// How far the crests wander, in wavelengths.
    pub warp: f32,
    pub relief: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stones {
    pub count: u32,
    /// The minimum and maximum radius. Most stones are small.
    pub radius: (f32, f32),
    /// The height as a fraction of the radius.
    pub height: f32,
    pub colours: Vec<Colour>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Blades {
    pub tufts: u32,
    pub per_tuft: u32,
    pub length: f32,
    pub colours: Vec<Colour>,
}
