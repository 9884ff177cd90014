//! The edits of a map's list of models.

use std::sync::Arc;

use crate::assets::props;
use crate::edit::Transaction;
use crate::error::{Error, Result};
use crate::world::{Attachment, Contents, ImportedModel, ModelKey, TileSource, Wood};

pub(in crate::edit) fn import(name: &str, file: &Attachment, contents: &mut Contents) -> Result<()> {
    let bounds = props::from_file(file)?.bounds.map(|corner| (corner * 1000.0).round() / 1000.0 + 0.0);
    Arc::make_mut(&mut contents.models).import(name, file.clone(), bounds)
}

fn key_of(name: &str, contents: &Contents) -> Result<ModelKey> {
    let missing = || Error::new(format_args!("there is no imported model {name:?}"));
    Ok(contents.models.named(name).ok_or_else(missing)?.key)
}

pub(in crate::edit) fn change(
    name: &str,
    contents: &mut Contents,
    change: impl Fn(&mut ImportedModel),
) -> Result<()> {
    let key = key_of(name, contents)?;
    Arc::make_mut(&mut contents.models).change(key, change)
}

pub(in crate::edit) fn remove_from_list(name: &str, contents: &mut Contents) -> Result<()> {
    let key = key_of(name, contents)?;
    Arc::make_mut(&mut contents.models).remove(key);
    for wood in
        contents.woods.clone().list().iter().filter(|wood| wood.mix.iter().any(|entry| entry.0 == key))
    {
        let mix = Vec::from_iter(wood.mix.iter().copied().filter(|entry| entry.0 != key));
        let woods = Arc::make_mut(&mut contents.woods);
        woods.remove(wood.id);
        if !mix.is_empty() {
            woods.put(Wood { mix, ..wood.clone() })?;
        }
    }
    Ok(())
}

/// Removes every prop of a model. The name is looked up in `before`, where the model is still listed.
pub(in crate::edit) fn remove_props_of_model(
    name: &str,
    before: &Contents,
    transaction: &mut Transaction,
) -> Result<()> {
    let model = key_of(name, before)?;
    let tiles = Vec::from_iter(transaction.contents.grid().stored_tiles());
    for (done, &tile) in tiles.iter().enumerate() {
        transaction.progress.report(done as f32 / tiles.len() as f32)?;
        for prop in transaction.tile(tile)?.props.clone()?.all().filter(|prop| prop.model == model) {
            transaction.remove_props(prop.patch(), |other| other.model == model)?;
        }
    }
    Ok(())
}
