//! Prop models, generated from recipes or read from glTF, and looked up by name or key.

mod blockout;
mod bridge;
mod cave;
mod character;
mod foliage;
mod house;
mod impostor;
mod mesh_builder;
pub(crate) mod model;
mod prop_texture;
mod rasteriser;
mod recipe;
mod rock;
mod simplify;
mod submesh;
mod tree;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, Weak};

pub(crate) use cave::Tunnel;
pub(crate) use character::CharacterPart;
use glam::Vec3;
pub(crate) use impostor::IMPOSTOR_VIEWS;
use mesh_builder::{MeshBuilder, ShapeStyle};
pub(crate) use model::{LOD_SWITCH_PIXELS, Model};
pub(crate) use recipe::PlacementInfo;
use recipe::{PropRecipe, RECIPES, built_in};
pub(crate) use submesh::Submesh;

use crate::error::{Error, Result, ensure};
use crate::formats::gltf;
use crate::store::locked;
use crate::world::{Attachment, ImportedModel, ModelKey, ModelVariant, Models, PropAlignment};

pub(crate) const BLOCK: ModelKey = ModelKey::of("block");
pub(crate) const BRIDGE: ModelKey = ModelKey::of("bridge");
pub(crate) const TREE: ModelKey = ModelKey::of("tree");
/// Prefixes the name of a built-in model when an imported model has the same name.
const BUILT_IN_PREFIX: &str = "built-in ";

/// The keys of the built-in models, followed by the map's imported ones.
pub(crate) fn keys(models: &Models) -> impl Iterator<Item = ModelKey> {
    RECIPES.iter().map(|(name, _)| ModelKey::of(name)).chain(models.list().iter().map(|model| model.key))
}

/// Finds a model by name, ignoring case. Imported models take priority, so that adding a built-in model never changes
/// what a script means.
pub(crate) fn key_named(name: &str, models: &Models) -> Result<ModelKey> {
    let wanted = name.trim().to_lowercase();
    let wanted = wanted.strip_prefix(BUILT_IN_PREFIX).unwrap_or(&wanted);
    let found =
        models.named(name).map(|model| model.key).or_else(|| keys(models).find(|key| key.as_str() == wanted));
    found.ok_or_else(|| {
        let names: Vec<String> = keys(models).map(|key| models.name_of(key)).collect();
        Error::new(format_args!("there is no model {name:?}; this map has {}", names.join(", ")))
    })
}

/// The name by which [`key_named`] finds a model.
pub(crate) fn unambiguous_name(key: ModelKey, models: &Models) -> String {
    let name = models.name_of(key);
    if models.named(&name).is_some_and(|other| other.key != key) {
        format!("{BUILT_IN_PREFIX}{name}")
    } else {
        name
    }
}

/// Reads a model file. The result is cached for as long as the file's bytes are in use.
pub(crate) fn from_file(file: &Attachment) -> Result<Arc<Model>> {
    type CachedModel = (Arc<[u8]>, Result<Arc<Model>>);
    static CACHE: Mutex<Vec<CachedModel>> = Mutex::new(Vec::new());
    let lock_cache = || locked(&CACHE);
    let bytes = file.bytes.as_ref().ok_or_else(|| Error::new("the file is missing"))?;
    if let Some((_, model)) = lock_cache().iter().find(|(known, _)| Arc::ptr_eq(known, bytes)) {
        return model.clone();
    }
    let model = gltf::read(bytes).map(Model::imported).and_then(|model| {
        let furthest = model.bounds[0].abs().max(model.bounds[1].abs()).max_element();
        ensure!(
            furthest <= ImportedModel::MAX_EXTENT,
            "the model reaches {furthest:.0} m from its origin, but the limit is {} m",
            ImportedModel::MAX_EXTENT
        );
        Ok(Arc::new(model))
    });
    let mut cache = lock_cache();
    cache.retain(|(known, _)| Arc::strong_count(known) > 1);
    cache.push((bytes.clone(), model.clone()));
    model
}

/// The model to draw for a prop, or a placeholder if it is missing or unreadable.
pub(crate) fn model(variant: impl Into<ModelVariant>, models: &Models) -> Arc<Model> {
    let variant = variant.into();
    let key = variant.key;
    match (models.get(key), built_in(key)) {
        (Some(ImportedModel { name, file, .. }), _) => from_file(file).unwrap_or_else(|cause| {
            placeholder_model(format!("models/{}: {cause}, so {name:?} is drawn as a placeholder", file.name))
        }),
        (None, Some((recipe, _)))
            if recipe.blockout().is_some() || key == BRIDGE && variant.size().is_some() =>
        {
            sized_model(variant, recipe)
        }
        (None, Some((recipe, built))) => built
            .get_or_init(|| Arc::new(Model::procedural(recipe.seed, &|builder| recipe.build(None, builder))))
            .clone(),
        (None, None) => placeholder_model(format!(
            "models.ron does not list the model {key:?}, so its props are drawn as markers"
        )),
    }
}

/// A blockout shape or a bridge has a mesh for each size, so that its texture is not stretched. Each is kept while it is
/// in use.
fn sized_model(variant: ModelVariant, recipe: &PropRecipe) -> Arc<Model> {
    static IN_USE: LazyLock<Mutex<HashMap<ModelVariant, Weak<Model>>>> = LazyLock::new(Mutex::default);
    let mut in_use = locked(&IN_USE);
    if let Some(model) = in_use.get(&variant).and_then(Weak::upgrade) {
        return model;
    }
    let mut model = Model::procedural(0, &|builder| recipe.build(variant.size(), builder));
    model.is_blockout = recipe.blockout().is_some();
    let model = Arc::new(model);
    if in_use.len() == in_use.capacity() {
        in_use.retain(|_, model| model.strong_count() > 0);
    }
    in_use.insert(variant, Arc::downgrade(&model));
    model
}

/// The name of a mesh in an export: its model's, with the size of a blockout shape.
pub(crate) fn variant_name(variant: ModelVariant, models: &Models) -> String {
    let name = unambiguous_name(variant.key, models);
    variant.size().map_or(name.clone(), |Vec3 { x, y, z }| format!("{name} {x}x{y}x{z}"))
}

/// A thumbnail `side` pixels square, as rows of sRGB and alpha.
pub(crate) fn thumbnail(key: ModelKey, models: &Models, side: usize) -> Vec<[u8; 4]> {
    let is_whole = built_in(key).is_none_or(|(recipe, _)| recipe.blockout().is_some())
        || matches!(PlacementInfo::of(key, models).alignment, PropAlignment::Spanning(_));
    impostor::thumbnail(&model(key, models).lods[0], is_whole, side)
}

fn placeholder_model(problem: String) -> Arc<Model> {
    static PLACEHOLDERS: LazyLock<Mutex<HashMap<String, Arc<Model>>>> = LazyLock::new(Mutex::default);
    let build = |builder: &mut MeshBuilder| {
        let pink = ShapeStyle::plain(0xe030b0).with_emission(0.8).without_collision();
        builder.beam(
            ShapeStyle::plain(0x303038).without_collision(),
            [0.0, 0.0, -0.5],
            [0.0, 0.0, 1.6],
            0.12,
        );
        builder.tube(pink, &[(Vec3::Z * 1.2, 0.0), (Vec3::Z * 2.2, 0.75), (Vec3::Z * 3.2, 0.0)], 4);
    };
    let make = |problem: &String| {
        let mut placeholder = Model::procedural(0, &build);
        placeholder.problem = Some(Error::new(problem));
        Arc::new(placeholder)
    };
    locked(&PLACEHOLDERS).entry(problem).or_insert_with_key(make).clone()
}
