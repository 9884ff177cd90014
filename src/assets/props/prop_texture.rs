//! The textures of the built-in models. They are pale, and take their colour from the vertices.

use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3, Vec4};
use serde::Deserialize;

use super::submesh::MeshMaterial;
use super::{blockout, foliage};
use crate::assets::canvas::TextureCanvas;
use crate::assets::recipe::RecipeStep;
use crate::assets::texture::{self, Texture};
use crate::store::text;

/// The recipes, in the order of [`PropTexture`]'s variants.
const RECIPES: [(&str, &str); 8] =
    embedded!("skins": "bark", "birch", "plaster", "planks", "tiles", "thatch", "masonry", "rock");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(super) enum PropTexture {
    Bark,
    Birch,
    Plaster,
    Planks,
    Tiles,
    Thatch,
    Masonry,
    Rock,
    Leaves,
    Needles,
    Grid,
    Plain,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PropTextureRecipe {
    /// The distance after which the texture repeats.
    metres: f32,
    layers: Vec<RecipeStep>,
}

impl PropTexture {
    pub fn is_foliage(self) -> bool {
        matches!(self, Self::Leaves | Self::Needles)
    }

    fn baked(self) -> &'static (Arc<Texture>, f32) {
        static BAKED: [OnceLock<(Arc<Texture>, f32)>; PropTexture::Plain as usize + 1] =
            [const { OnceLock::new() }; _];
        BAKED[self as usize].get_or_init(|| {
            let (texels, metres) = match self {
                Self::Leaves => (foliage::leaves(), 1.0),
                Self::Needles => (foliage::needles(), 1.0),
                Self::Grid => (blockout::grid_texels(), blockout::GRID_METRES),
                Self::Plain => (vec![Vec4::ONE], 1.0),
                _ => {
                    let PropTextureRecipe { metres, layers } =
                        text::from_ron(RECIPES[self as usize].1).expect("a built-in prop texture");
                    (embossed(&TextureCanvas::from_recipe(&layers, metres, self as u64)), metres)
                }
            };
            (Arc::new(Texture::of_colours(texels)), metres)
        })
    }

    pub fn repeat_metres(self) -> f32 {
        self.baked().1
    }

    pub fn material(self) -> MeshMaterial {
        let is_foliage = self.is_foliage();
        MeshMaterial {
            texture: self.baked().0.clone(),
            wrap: Default::default(),
            is_alpha_tested: is_foliage,
            is_two_sided: is_foliage,
            is_foliage,
        }
    }
}

/// Props have no normal maps, so lighting from above is baked into the colour.
fn embossed(canvas: &TextureCanvas) -> Vec<Vec4> {
    let lit = |(colour, gradient): (&Vec3, Vec2)| {
        (colour * (1.0 - gradient.dot(Vec2::new(0.25, 0.6)).clamp(-0.35, 0.5))).min(Vec3::ONE).extend(1.0)
    };
    canvas.colours.iter().zip(texture::gradients(canvas)).map(lit).collect()
}
