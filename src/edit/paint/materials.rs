//! The edits that change a map's list of materials.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::edit::Transaction;
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::error::{Error, Result, ensure};
use crate::lava::{Colour, ShapeLabel};
use crate::math::hash;
use crate::world::{
    Attachment, AutoPaintRules, Channel, Contents, EntrySource, Form, Material, MaterialImages, MaterialKey,
    MaterialParams, NormalMapConvention, PatchSet, Sheet, Splats, SplineDelta, StackPosition, Tile,
    TileSource,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ImportMaterial {
    pub name: String,
    pub colour: Attachment,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub normal: Option<Attachment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<Attachment>,
    /// If a script omits this, the script reader infers it from the normal map's file name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub normals: Option<NormalMapConvention>,
}

fn checked_name(name: &str) -> Result<String> {
    ShapeLabel::check_name(name.trim(), 1)?;
    Ok(name.trim().to_owned())
}

impl ImportMaterial {
    pub(crate) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let Self { name, colour, normal, height, normals } = self.clone();
        let name = checked_name(&name)?;
        let mut key = MaterialKey(hash::of_bytes(format!("{name}/{}", colour.name).as_bytes()));
        while contents.materials.get(key).is_some() {
            key = MaterialKey(hash::mix(key.0));
        }
        let images = Some(MaterialImages { colour, normal, height, normals: normals.unwrap_or_default() });
        Arc::make_mut(&mut contents.materials).add(Material {
            key,
            name,
            protected: false,
            finish: MaterialParams::default(),
            images,
        })
    }
}

/// Changes a material's settings. Fields that are `None` are left as they are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetMaterial {
    pub material: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tint: Option<Colour>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sharpness: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub normals: Option<NormalMapConvention>,
}

impl SetMaterial {
    pub(crate) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let name = self.name.as_deref().map(checked_name).transpose()?;
        if let Some(name) = &name {
            rename_in_rules(contents, contents.materials.named(&self.material)?.key, Some(name));
        }
        Arc::make_mut(&mut contents.materials).change(&self.material, |material| {
            let MaterialParams { scale, tint, sharpness } = material.finish;
            material.finish = MaterialParams {
                scale: self.scale.unwrap_or(scale),
                tint: self.tint.unwrap_or(tint),
                sharpness: self.sharpness.unwrap_or(sharpness),
            };
            if let Some(name) = name {
                material.name = name;
            }
            if let Some(images) = &mut material.images
                && let Some(normals) = self.normals
            {
                images.normals = normals;
            }
        })
    }
}

/// Renames a material in the auto-paint rules, or removes its rules if `name` is `None`.
fn rename_in_rules(contents: &mut Contents, key: MaterialKey, name: Option<&String>) {
    let mut rules = contents.rules.0.clone();
    rules.retain_mut(|rule| {
        let uses_material = contents.materials.named(&rule.material).is_ok_and(|named| named.key == key);
        if !uses_material {
            return true;
        }
        let Some(name) = name else { return false };
        rule.material.clone_from(name);
        true
    });
    contents.rules = Arc::new(AutoPaintRules(rules));
}

pub(crate) fn remove_from_list(name: &str, contents: &mut Contents) -> Result<()> {
    let Material { key, ref images, .. } = *contents.materials.named(name)?;
    ensure!(images.is_some(), "{name:?} is built in, and only an imported material can be removed");
    if let Some(wood) = contents.woods.list().iter().find(|wood| wood.on == Some(key)) {
        return Err(Error::new(format_args!(
            "the wood {:?} grows only on {name:?}; change or delete the wood first",
            wood.name
        )));
    }
    rename_in_rules(contents, key, None);
    for point in Arc::make_mut(&mut contents.splines).points_mut().filter(|point| point.material == key) {
        point.material = MaterialKey::GRASS;
    }
    for landform in Arc::make_mut(&mut contents.landforms).iter_mut() {
        match &mut landform.form {
            Form::Mountain { paint, .. } => paint.retain(|rule| rule.0 != key),
            Form::Pad { material, .. } => *material = material.filter(|&material| material != key),
            Form::Stamp { .. } | Form::Island { .. } | Form::Chasm => {}
        }
    }
    for wood in Arc::make_mut(&mut contents.woods).iter_mut() {
        wood.not_on = wood.not_on.filter(|&material| material != key);
    }
    Arc::make_mut(&mut contents.materials).remove(key);
    Ok(())
}

/// Replaces a material with each sheet's default material in every tile, including the paint that splines would
/// restore.
pub(crate) fn remove_from_tiles(key: MaterialKey, transaction: &mut Transaction) -> Result<()> {
    let grid = transaction.contents.grid();
    let full_opacity = vec![1.0; grid.step.patch_samples()];
    let tiles = Vec::from_iter(grid.stored_tiles());
    // The splines' paint is replaced here, so their beds need not be laid again.
    transaction.restack.applied.splines = transaction.contents.splines.clone();
    let remove = |splats: &mut Splats, replacement: MaterialKey| {
        for splat in splats.iter_mut().filter(|splat| splat.contains(key)) {
            let mut weights = WeightPlanes::from_splat(splat);
            weights.replace(key, replacement, &full_opacity);
            *splat = weights.quantise();
        }
    };
    for (done, &coord) in tiles.iter().enumerate() {
        transaction.progress.report(done as f32 / tiles.len() as f32)?;
        let old = transaction.tile(coord)?;
        let mut tile = Tile::clone(&old);
        for sheet in Sheet::BOTH {
            remove(&mut tile.sheet_mut(sheet).splats, sheet.default_material());
        }
        if let Some(stack) =
            tile.stack.as_mut().filter(|stack| stack.materials().any(|used| used == key)).map(Arc::make_mut)
        {
            for sheet in Sheet::BOTH {
                remove(&mut stack.base.sheet_mut(sheet).splats, sheet.default_material());
                for (place, entry) in &mut stack.entries {
                    let is_road = matches!(place.source, EntrySource::Spline(_));
                    remove(
                        &mut Arc::make_mut(entry).land.sheet_mut(sheet).splats,
                        if is_road { MaterialKey::GRASS } else { MaterialKey::BELOW },
                    );
                }
                transaction.restack.mark(coord, Channel::splats(sheet), PatchSet::ALL, StackPosition::TOP);
            }
            stack.entries.values_mut().for_each(|entry| Arc::make_mut(entry).share_blank_patches());
        }
        for SplineDelta { change, applied_splats } in tile.spline_deltas.values_mut().map(Arc::make_mut) {
            remove(&mut change.splats, MaterialKey::GRASS);
            remove(applied_splats, MaterialKey::GRASS);
        }
        if tile != *old {
            *transaction.tile_mut(coord)? = tile;
        }
    }
    Ok(())
}

/// Restores a material that tiles use but the list has lost. It is drawn as grass unless it is built in.
pub(crate) fn restore_to_list(key: MaterialKey, name: &str, contents: &mut Contents) -> Result<()> {
    Arc::make_mut(&mut contents.materials).add(Material { key, ..Material::built_in(&checked_name(name)?) })
}
