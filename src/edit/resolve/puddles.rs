//! Resolving the puddles of a river that has no conflict itself. Each side may have built them for a different version
//! of the river.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::items;
use crate::edit::spline::puddles_of;
use crate::error::Result;
use crate::lava::{Shape, ShapeId, ShapeRecord};
use crate::world::{Contents, Item, ItemConflict, ItemId, MergeStrategy};

/// The puddles that each river's spline generates, for the rivers whose puddles are in conflict.
pub(super) struct PuddleResolver(BTreeMap<ShapeId, Vec<Shape>>);

fn as_shape_record(item: Option<Item>) -> Option<ShapeRecord> {
    if let Some(Item::Shape(record)) = item { Some(record) } else { None }
}

impl PuddleResolver {
    pub fn new(contents: &Contents) -> Self {
        let mut by_river = BTreeMap::new();
        for river in contents.conflicts.iter().filter_map(|conflict| conflict.river(contents)) {
            by_river.entry(river.id).or_insert_with(|| puddles_of(river));
        }
        Self(by_river)
    }

    /// Our version of a puddle and theirs. Where they conflict over its outline or its existence, the river decides.
    fn fitted_versions(
        &self,
        conflict: &ItemConflict,
        contents: &Contents,
    ) -> Option<[Option<ShapeRecord>; 2]> {
        let river = conflict.river(contents)?;
        let [base, ours, theirs] =
            [conflict.base.clone(), contents.item(&conflict.id), conflict.theirs.clone()]
                .map(as_shape_record);
        let has_outline =
            |puddle: &ShapeRecord, other: &Shape| puddle.shape.with_outline_of(other) == puddle.shape;
        let generated = self.0.get(&river.id)?;
        let on_river = ours
            .iter()
            .chain(&theirs)
            .find(|puddle| generated.iter().any(|own| has_outline(puddle, own)))
            .cloned();
        let is_listed = river.shapes.iter().any(|&id| conflict.id == ItemId::Shape(id));
        Some(match [ours, theirs] {
            [None, _] | [_, None] if !is_listed => [None, None],
            [None, _] | [_, None] if base.is_none() => [Some(on_river.clone()?), on_river],
            [Some(ours), Some(theirs)]
                if base.is_none_or(|base| {
                    !has_outline(&ours, &base.shape) && !has_outline(&theirs, &base.shape)
                }) =>
            {
                let outline = on_river?.shape;
                [ours, theirs]
                    .map(|side| Some(ShapeRecord { shape: side.shape.with_outline_of(&outline), ..side }))
            }
            _ => return None,
        })
    }

    /// Like [`items::resolve_item_conflict`], but first fits a river's puddle to the river.
    pub fn resolve(
        &self,
        conflict: &ItemConflict,
        winner: Option<MergeStrategy>,
        contents: &mut Contents,
    ) -> Result<()> {
        let index = contents.conflicts.iter().position(|other| other == conflict);
        let versions = if winner.is_some() { self.fitted_versions(conflict, contents) } else { None };
        let (Some(index), Some(versions)) = (index, versions) else {
            return items::resolve_item_conflict(conflict, winner, contents);
        };
        let [ours, theirs] = versions.map(|puddle| puddle.map(Item::Shape));
        if ours != contents.item(&conflict.id) {
            contents.set(&conflict.id, ours.clone())?;
        }
        if ours == theirs {
            Arc::make_mut(&mut contents.conflicts).remove(index);
            return Ok(());
        }
        let fitted = ItemConflict { theirs, ..conflict.clone() };
        Arc::make_mut(&mut contents.conflicts)[index] = fitted.clone();
        items::resolve_item_conflict(&fitted, winner, contents)
    }
}

/// Resolves the puddle conflicts that need no choice.
pub(super) fn finish_merge(contents: &mut Contents) {
    let resolver = PuddleResolver::new(contents);
    for conflict in Vec::clone(&contents.conflicts) {
        let is_decided = conflict
            .river(contents)
            .is_some_and(|river| contents.conflicts.iter().all(|other| other.id != ItemId::Spline(river.id)));
        let mut resolved = contents.clone();
        if is_decided && resolver.resolve(&conflict, Some(MergeStrategy::Fail), &mut resolved).is_ok() {
            *contents = resolved;
        }
    }
}
