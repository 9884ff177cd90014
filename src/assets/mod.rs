//! Built-in assets: recipes, the textures and models generated from them, and shader sources. Knows nothing of the GPU.

macro_rules! embedded {
    ($folder:literal: $($name:literal),+) => {
        [$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $folder, "/", $name, ".ron")))),+]
    };
}

mod cache;
mod canvas;
mod classic_lava;
pub(super) mod hillshade;
mod imported;
mod noise_field;
pub(crate) mod props;
mod recipe;
mod scatter;
pub(crate) mod shaders;
mod texture;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

pub(crate) use cache::set_cache_dir;
pub(crate) use classic_lava::classic_noise_textures;
use glam::Vec3;
use imported::ImportedTextureSource;
use rayon::prelude::*;
pub(crate) use texture::{MaterialTexel, MaterialTextures, Texture};

use crate::error::Error;
use crate::lava::Look;
use crate::store::{locked, text};
use crate::world::{Contents, Grid, Material, MaterialKey, Materials};

const MATERIALS: [(&str, &str); 8] =
    embedded!("materials": "grass", "dirt", "sand", "gravel", "rock", "basalt", "ash", "snow");
/// The built-in lava looks. New maps use the first.
const LOOKS: [(&str, &str); 8] =
    embedded!("looks": "magma", "inferno", "ember", "gold", "sulphur", "acid", "arcane", "toon");

/// Generated on first use, which takes a moment. Never call it from a rayon job: the job would wait for its own pool.
pub(crate) fn built_in_textures() -> &'static [Arc<MaterialTextures>] {
    static TEXTURES: LazyLock<Vec<Arc<MaterialTextures>>> = LazyLock::new(|| {
        let bake = |&(name, source)| {
            let [far, near, far_relief, near_relief] = cache::cached(name, noise_field::SIZE, || {
                let MaterialTextures {
                    colour: [far, near], normal_roughness: [far_relief, near_relief], ..
                } = MaterialTextures::bake(name, &text::from_ron(source).expect("a built-in recipe"));
                [far, near, far_relief, near_relief]
            });
            Arc::new(MaterialTextures {
                colour: [far, near],
                normal_roughness: [far_relief, near_relief],
                problem: None,
            })
        };
        MATERIALS.par_iter().map(bake).collect()
    });
    &TEXTURES
}

pub(crate) fn macro_variation_texture() -> &'static Texture {
    static VARIATION: LazyLock<[Texture; 1]> = LazyLock::new(|| {
        cache::cached("variation", noise_field::SIZE, || [texture::generate_macro_variation()])
    });
    &VARIATION[0]
}

/// The textures of each material in the list. The last list's textures are cached, so a repeated call is quick. A
/// material with neither images nor a recipe is drawn as grass.
pub(crate) fn textures_of(materials: &Materials) -> Vec<Arc<MaterialTextures>> {
    static IMPORTED: Mutex<Vec<(ImportedTextureSource, Arc<MaterialTextures>)>> = Mutex::new(Vec::new());
    let lock_cache = || locked(&IMPORTED);
    let built_in = built_in_textures();
    let earlier = lock_cache().clone();
    let textures_for = |material: &Material| {
        let Some(source) = ImportedTextureSource::of(material) else {
            let recipe = MATERIALS.iter().position(|(name, _)| MaterialKey::built_in(name) == material.key);
            return (None, built_in[recipe.unwrap_or(0)].clone());
        };
        let baked = earlier.iter().find(|(other, _)| *other == source).map(|(_, baked)| baked.clone());
        let textures = baked.unwrap_or_else(|| Arc::new(source.bake()));
        (Some((source, textures.clone())), textures)
    };
    let (imported, textures): (Vec<_>, _) = materials.list().par_iter().map(textures_for).unzip();
    *lock_cache() = imported.into_iter().flatten().collect();
    textures
}

/// Each material's mean linear colour, including its tint.
pub(crate) fn mean_colours(materials: &Materials) -> HashMap<MaterialKey, Vec3> {
    let colour = |(material, textures): (&Material, Arc<MaterialTextures>)| {
        (material.key, textures.mean_colour() * material.finish.tint.to_linear())
    };
    materials.list().iter().zip(textures_of(materials)).map(colour).collect()
}

/// An error for each material that is drawn with a placeholder.
pub(crate) fn image_problems(materials: &Materials) -> Vec<Error> {
    let problem = |(material, textures): (&Material, Arc<MaterialTextures>)| {
        Some(Error::new(format_args!(
            "{}, so {:?} is drawn with a placeholder",
            textures.problem.as_ref()?,
            material.name
        )))
    };
    materials.list().iter().zip(textures_of(materials)).filter_map(problem).collect()
}

pub(crate) fn built_in_looks() -> &'static [(&'static str, Look)] {
    static PARSED: LazyLock<[(&str, Look); LOOKS.len()]> = LazyLock::new(|| {
        LOOKS.map(|(name, source)| (name, text::from_ron(source).expect("a built-in look")))
    });
    &*PARSED
}

pub(crate) fn built_in_materials() -> Materials {
    Vec::from(MATERIALS.map(|(name, _)| Material::built_in(name))).try_into().expect("the built-in materials")
}

/// A map with the built-in materials and no lava.
pub(crate) fn new_contents(grid: Grid) -> Contents {
    Contents::new(grid, built_in_materials(), built_in_looks()[0].1.clone())
}
