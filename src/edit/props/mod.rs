//! The edits that place, change and remove props.

mod candidates;
mod clear;
mod fit_ground;
mod models;
mod obstacle_grid;
mod owned;
mod region;
mod scatter;
mod storage;

pub(super) use candidates::{Candidates, PlacementFilter};
pub(crate) use clear::ClearProps;
pub(super) use clear::update_support;
use glam::{DVec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Transaction;
use crate::assets::props::{self, PlacementInfo};
use crate::error::{Error, Result, ensure};
use crate::lava::Symmetry;
use crate::world::{
    Contents, Ownership, PlacedProp, PropAlignment, PropDetails, PropId, Properties, TileCoord, TileSource,
    is_default,
};
pub(super) use models::{change as change_model, import, remove_from_list, remove_props_of_model};
pub(crate) use scatter::Scatter;

/// Validates a prop, rounds it as the map stores it, and checks that it lies on the map. A blockout prop always
/// stores its size, so that a game needs no table of the built-in ones.
fn validated_prop(prop: PlacedProp, details: PropDetails, contents: &Contents) -> Result<PlacedProp> {
    prop.check()?;
    details.check()?;
    let own_size = PlacementInfo::of(prop.model, &contents.models).size;
    ensure!(
        details.size.is_none() || own_size.is_some() || prop.model == props::BRIDGE,
        "only a pillar, a wall, a block, a ramp or a bridge has a `size`; use `scale`"
    );
    let prop = prop.with_details(PropDetails { size: details.size.or(own_size), ..details }).rounded();
    ensure!(contents.grid().contains(prop.at), "`at` is {},{}, which is off the map", prop.at.x, prop.at.y);
    Ok(prop)
}

/// A prop, and then its distinct symmetry copies that lie on the map.
fn with_symmetry_copies(
    prop: PlacedProp,
    symmetry: Option<Symmetry>,
    contents: &Contents,
) -> Vec<PlacedProp> {
    let mut props = vec![prop];
    for transform in symmetry.into_iter().flat_map(Symmetry::copies) {
        let copy = props[0].transformed(transform);
        if contents.grid().contains(copy.at) && !props.iter().any(|other| other.coincides_with(&copy)) {
            props.push(copy);
        }
    }
    props
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Prop")]
pub(crate) struct NewProp {
    pub model: String,
    pub at: DVec2,
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: f32,
    /// Defaults to the model's scale.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: f32,
    /// Defaults to the model's alignment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stance: Option<PropAlignment>,
    /// Levels the ground under the prop, or digs a cave in, and clears the trees and rocks that are in its way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fit_ground: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// The width, depth and height of a blockout prop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<Vec3>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Properties,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symmetry: Option<Symmetry>,
}

impl NewProp {
    pub fn from_prop(prop: &PlacedProp, contents: &Contents) -> Self {
        let PlacedProp { model, at, turn, scale, offset, stance, .. } = prop.clone().rounded();
        let PropDetails { name, size, properties } = prop.details().clone();
        Self {
            model: props::unambiguous_name(model, &contents.models),
            at,
            turn,
            scale: Some(scale),
            offset,
            stance: Some(stance),
            fit_ground: false,
            name,
            size,
            properties,
            symmetry: None,
        }
    }

    /// The prop, and its distinct symmetry copies that lie on the map.
    pub fn to_props(&self, contents: &Contents) -> Result<Vec<PlacedProp>> {
        let Self { at, turn, offset, name, size, properties, .. } = self.clone();
        self.symmetry.map_or(Ok(()), Symmetry::check)?;
        let model = props::key_named(&self.model, &contents.models)?;
        let info = PlacementInfo::of(model, &contents.models);
        let scale = self.scale.unwrap_or(info.default_scale);
        let stance = self.stance.unwrap_or(info.alignment);
        let prop = PlacedProp { turn, scale, offset, stance, ..PlacedProp::new(model, at) };
        let prop = validated_prop(prop, PropDetails { name, size, properties }, contents)?;
        Ok(with_symmetry_copies(prop, self.symmetry, contents))
    }

    pub(super) fn place(&self, transaction: &mut Transaction) -> Result<()> {
        for prop in self.to_props(&transaction.contents)? {
            let prop = PlacedProp { layer: transaction.layer, ..prop };
            transaction.require_inside("the prop", prop.at)?;
            transaction.props_mut(prop.patch().tile())?.add(prop.clone())?;
            if self.fit_ground {
                fit_ground::fit_ground_to_prop(&prop, transaction)?;
                fit_ground::clear_site(&prop, transaction)?;
            }
        }
        Ok(())
    }
}

/// Finds a prop by id. `near` is any position in its tile; without that hint, every tile is searched.
fn find(id: PropId, near: Option<DVec2>, transaction: &Transaction) -> Result<PlacedProp> {
    let grid = transaction.contents.grid();
    for tile in near
        .map(|near| TileCoord::containing(grid.nearest_point(near)))
        .into_iter()
        .chain(grid.stored_tiles())
    {
        transaction.progress.check_cancelled()?;
        if let Some(prop) = transaction.tile(tile)?.props.clone()?.get(id) {
            return Ok(prop.clone());
        }
    }
    Err(Error::new(format_args!("there is no prop \"{id}\"")))
}

/// Changes a prop. Only the fields that are set change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetProp {
    pub id: PropId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub near: Option<DVec2>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<DVec2>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stance: Option<PropAlignment>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fit_ground: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// The width, depth and height of a blockout prop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<Vec3>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Option<Properties>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: Option<bool>,
    /// Moves it to this layer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub layer: Option<String>,
}

impl SetProp {
    pub fn between(old: &PlacedProp, new: &PlacedProp, contents: &Contents) -> Self {
        fn changed<T: PartialEq>(old: T, new: T) -> Option<T> {
            (old != new).then_some(new)
        }
        let new = new.clone().rounded();
        let [before, after] = [old, &new].map(PlacedProp::details);
        Self {
            id: old.id,
            near: Some(old.at),
            model: changed(old.model, new.model)
                .map(|model| props::unambiguous_name(model, &contents.models)),
            at: changed(old.at, new.at),
            turn: changed(old.turn, new.turn),
            scale: changed(old.scale, new.scale),
            offset: changed(old.offset, new.offset),
            stance: changed(old.stance, new.stance),
            name: changed(&before.name, &after.name).cloned(),
            size: changed(before.size, after.size).flatten(),
            properties: changed(&before.properties, &after.properties).cloned(),
            hidden: changed(old.hidden, new.hidden),
            layer: changed(old.layer, new.layer).map(|layer| layer.to_string()),
            fit_ground: false,
        }
    }

    pub fn applied_to(&self, old: &PlacedProp, contents: &Contents) -> Result<PlacedProp> {
        let new = PlacedProp {
            id: old.id,
            model: match &self.model {
                Some(name) => props::key_named(name, &contents.models)?,
                None => old.model,
            },
            at: self.at.unwrap_or(old.at),
            turn: self.turn.unwrap_or(old.turn),
            scale: self.scale.unwrap_or(old.scale),
            offset: self.offset.unwrap_or(old.offset),
            stance: self.stance.unwrap_or(old.stance),
            details: None,
            hidden: self.hidden.unwrap_or(old.hidden),
            layer: self
                .layer
                .as_ref()
                .map_or(Ok(old.layer), |name| contents.layers.find(name).map(|layer| layer.id))?,
            from: None,
            ..old.clone()
        };
        let PropDetails { name, size, properties } = old.details().clone();
        let size = size.filter(|_| {
            new.model == old.model
                || old.model != props::BRIDGE && PlacementInfo::of(new.model, &contents.models).size.is_some()
        });
        let details = PropDetails {
            name: self.name.clone().unwrap_or(name),
            size: self.size.or(size),
            properties: self.properties.clone().unwrap_or(properties),
        };
        let new = validated_prop(new, details, contents)?.with_home_tile(old.home_tile());
        Ok(match new.owner {
            Some(_) if (new.at, new.offset, new.layer) != (old.at, old.offset, old.layer) => {
                PlacedProp { ownership: Ownership::Pinned, ..new }
            }
            Some(_) if new != *old => new.restyled(),
            _ => new,
        })
    }

    pub(super) fn check(&self, contents: &Contents) -> Result<()> {
        self.applied_to(&PlacedProp::new(props::BLOCK, contents.grid().centre()), contents)?;
        Ok(())
    }

    pub(super) fn apply(&self, transaction: &mut Transaction) -> Result<()> {
        let old = find(self.id, self.near, transaction)?;
        let new = self.applied_to(&old, &transaction.contents)?;
        [old.layer, new.layer]
            .into_iter()
            .try_for_each(|layer| transaction.contents.layers.require_editable(layer))?;
        transaction.require_inside("the prop", old.at)?;
        transaction.require_inside("the prop", new.at)?;
        let was_at =
            if old.tile() == new.tile() { transaction.previous_position(&old) } else { Some(old.at) };
        transaction.remove_props(old.patch(), |prop| prop.id == old.id)?;
        transaction.put_prop(new.clone(), was_at)?;
        if self.fit_ground {
            fit_ground::fit_ground_to_prop(&new, transaction)?;
        }
        Ok(())
    }
}

pub(super) fn remove(id: PropId, near: Option<DVec2>, transaction: &mut Transaction) -> Result<()> {
    let prop = find(id, near, transaction)?;
    transaction.require_inside("the prop", prop.at)?;
    transaction.contents.layers.require_editable(prop.layer)?;
    if prop.is_shown(&transaction.contents.layers.hidden()) {
        transaction.erase_props(prop.patch(), |prop| prop.id == id)
    } else {
        transaction.change_props(prop.tile(), |prop| prop.id == id, |_| None)
    }
}
