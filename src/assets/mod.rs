//! What is built into the program: recipes, the textures made from them, and shader sources. Knows nothing of the GPU.

mod canvas;
mod classic;
mod field;
mod recipe;
mod scatter;
pub(crate) mod shaders;
mod texture;

use std::sync::{Arc, LazyLock};

use rayon::prelude::*;

pub(crate) use classic::classic_sheets;
pub(crate) use texture::{MaterialTextures, Texture, variation};

use crate::error::Result;
use crate::lava::Look;
use crate::store::text;
use crate::world::{Contents, Grid, Header, Material, MaterialKey};

macro_rules! embedded {
    ($folder:literal: $($name:literal),+) => {
        [$(($name, include_str!(concat!("../../assets/", $folder, "/", $name, ".ron")))),+]
    };
}

const MATERIALS: [(&str, &str); 8] =
    embedded!("materials": "grass", "dirt", "sand", "gravel", "rock", "basalt", "ash", "snow");
/// New maps get the first.
const LOOKS: [(&str, &str); 8] =
    embedded!("looks": "magma", "inferno", "ember", "gold", "sulphur", "acid", "arcane", "toon");

/// Made on first use, which takes a moment. Never call it from a rayon job: the job would wait for its own pool.
pub(crate) fn material_textures() -> &'static [MaterialTextures] {
    static TEXTURES: LazyLock<Vec<MaterialTextures>> = LazyLock::new(|| {
        let bake = |&(name, source)| {
            MaterialTextures::bake(name, &text::from_ron(source).expect("a built-in recipe"))
        };
        MATERIALS.par_iter().map(bake).collect()
    });
    &TEXTURES
}

/// A material's place in [`material_textures`]; one without a recipe is drawn as the first.
pub(crate) fn texture_index(key: MaterialKey) -> usize {
    MATERIALS.iter().position(|(name, _)| MaterialKey::built_in(name) == key).unwrap_or(0)
}

pub(crate) fn looks() -> &'static [(&'static str, Look)] {
    static PARSED: LazyLock<[(&str, Look); LOOKS.len()]> = LazyLock::new(|| {
        LOOKS.map(|(name, source)| (name, text::from_ron(source).expect("a built-in look")))
    });
    &*PARSED
}

/// A map with the built-in materials and no lava.
pub(crate) fn new_contents(grid: Grid) -> Result<Contents> {
    let list = MATERIALS.map(|(name, _)| Material {
        key: MaterialKey::built_in(name),
        name: name.into(),
        protected: false,
    });
    Ok(Contents {
        header: Header::new(grid),
        materials: Arc::new(Vec::from(list).try_into()?),
        lava: Arc::default(),
        spawns: Arc::default(),
        look: Arc::new(looks()[0].1.clone()),
    })
}
