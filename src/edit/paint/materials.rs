//! The edits of a map's list of materials.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::edit::Transaction;
use crate::edit::kernels::weight_planes::Shares;
use crate::error::{Result, ensure};
use crate::lava::{Colour, Label};
use crate::math::hash;
use crate::world::{
    Attachment, Contents, Finish, Material, MaterialImages, MaterialKey, Normals, Rules, Sheet, Splats, Tile,
    Tiles, Trace,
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
    /// Reading a script fills it in from the normal image's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub normals: Option<Normals>,
}

fn checked_name(name: &str) -> Result<String> {
    Label::check_name(name.trim(), 1)?;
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
            finish: Finish::default(),
            images,
        })
    }
}

/// Changes the fields that it has.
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
    pub normals: Option<Normals>,
}

impl SetMaterial {
    pub(crate) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let name = self.name.as_deref().map(checked_name).transpose()?;
        if let Some(name) = &name {
            rename_in_rules(contents, contents.materials.named(&self.material)?.key, Some(name));
        }
        Arc::make_mut(&mut contents.materials).change(&self.material, |material| {
            let Finish { scale, tint, sharpness } = material.finish;
            material.finish = Finish {
                scale: self.scale.unwrap_or(scale),
                tint: self.tint.unwrap_or(tint),
                sharpness: self.sharpness.unwrap_or(sharpness),
            };
            material.name = name.unwrap_or_else(|| material.name.clone());
            material
                .images
                .iter_mut()
                .for_each(|images| images.normals = self.normals.unwrap_or(images.normals));
        })
    }
}

/// Without a name, the material's rules go.
fn rename_in_rules(contents: &mut Contents, key: MaterialKey, name: Option<&String>) {
    let mut rules = contents.rules.0.clone();
    rules.retain_mut(|rule| {
        let is_its = contents.materials.named(&rule.material).is_ok_and(|named| named.key == key);
        !is_its || name.inspect(|name| rule.material.clone_from(name)).is_some()
    });
    contents.rules = Arc::new(Rules(rules));
}

pub(crate) fn unlist(name: &str, contents: &mut Contents) -> Result<()> {
    let Material { key, ref images, .. } = *contents.materials.named(name)?;
    ensure!(images.is_some(), "{name:?} is built in, and only an imported material can be removed");
    rename_in_rules(contents, key, None);
    for point in Arc::make_mut(&mut contents.splines).points_mut().filter(|point| point.material == key) {
        point.material = MaterialKey::GRASS;
    }
    Arc::make_mut(&mut contents.materials).remove(key);
    Ok(())
}

/// Puts each sheet's bare material in the place of one, also in what splines would restore.
pub(crate) fn strip(key: MaterialKey, transaction: &mut Transaction) -> Result<()> {
    let grid = transaction.contents.grid();
    let (whole, tiles) = (vec![1.0; grid.step.patch_samples()], Vec::from_iter(grid.stored_tiles()));
    let strip = |splats: &mut Splats, sheet: Sheet| {
        for splat in splats.iter_mut().filter(|splat| splat.holds(key)) {
            let mut shares = Shares::of(splat);
            shares.replace(key, sheet.bare_material(), &whole);
            *splat = shares.rounded();
        }
    };
    for (done, &coord) in tiles.iter().enumerate() {
        transaction.monitor.report(done as f32 / tiles.len() as f32)?;
        let old = transaction.tile(coord)?;
        let mut tile = Tile::clone(&old);
        Sheet::BOTH.into_iter().for_each(|sheet| strip(&mut tile.sheet_mut(sheet).splats, sheet));
        for Trace { change, laid } in tile.traces.values_mut().map(Arc::make_mut) {
            [&mut change.splats, laid].into_iter().for_each(|splats| strip(splats, Sheet::Ground));
        }
        if tile != *old {
            *transaction.tile_mut(coord)? = tile;
        }
    }
    Ok(())
}

/// Gives tiles a material that they use and the list has lost. It is drawn as grass unless it is built in.
pub(crate) fn relist(key: MaterialKey, name: &str, contents: &mut Contents) -> Result<()> {
    Arc::make_mut(&mut contents.materials).add(Material { key, ..Material::built_in(&checked_name(name)?) })
}
