//! Settling the puddles of a river that has no conflict itself. The sides may have made them for other courses.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::items;
use crate::edit::spline::puddles_of;
use crate::error::Result;
use crate::lava::{Shape, ShapeId, ShapeRecord};
use crate::world::{Contents, Item, ItemConflict, ItemId, MergeStrategy};

/// The puddles that each river's course gives, for the rivers whose puddles are in conflict.
pub(super) struct PuddleResolver(BTreeMap<ShapeId, Vec<Shape>>);

fn as_shape_record(item: Option<Item>) -> Option<ShapeRecord> {
    if let Some(Item::Shape(record)) = item { Some(record) } else { None }
}

impl PuddleResolver {
    pub fn new(contents: &Contents) -> Self {
        let mut courses = BTreeMap::new();
        for river in contents.conflicts.iter().filter_map(|rival| rival.river(contents)) {
            courses.entry(river.id).or_insert_with(|| puddles_of(river));
        }
        Self(courses)
    }

    /// Our version of a puddle and theirs, but where they conflict over its outline or its being there, as the river
    /// has it.
    fn fitted_versions(&self, rival: &ItemConflict, contents: &Contents) -> Option<[Option<ShapeRecord>; 2]> {
        let river = rival.river(contents)?;
        let [base, ours, theirs] =
            [rival.base.clone(), contents.item(&rival.id), rival.theirs.clone()].map(as_shape_record);
        let lies_as =
            |puddle: &ShapeRecord, other: &Shape| puddle.shape.with_outline_of(other) == puddle.shape;
        let course = self.0.get(&river.id)?;
        let on_course =
            ours.iter().chain(&theirs).find(|puddle| course.iter().any(|own| lies_as(puddle, own))).cloned();
        let is_listed = river.shapes.iter().any(|&id| rival.id == ItemId::Shape(id));
        Some(match [ours, theirs] {
            [None, _] | [_, None] if !is_listed => [None, None],
            [None, _] | [_, None] if base.is_none() => [Some(on_course.clone()?), on_course],
            [Some(ours), Some(theirs)]
                if base.is_none_or(|base| !lies_as(&ours, &base.shape) && !lies_as(&theirs, &base.shape)) =>
            {
                let outline = on_course?.shape;
                [ours, theirs]
                    .map(|side| Some(ShapeRecord { shape: side.shape.with_outline_of(&outline), ..side }))
            }
            _ => return None,
        })
    }

    /// As [`items::settle`], which it is for anything but a river's puddle.
    pub fn resolve(
        &self,
        rival: &ItemConflict,
        winner: Option<MergeStrategy>,
        contents: &mut Contents,
    ) -> Result<()> {
        let place = contents.conflicts.iter().position(|other| other == rival);
        let (Some(place), Some(versions)) =
            (place, winner.and_then(|_| self.fitted_versions(rival, contents)))
        else {
            return items::resolve_item_conflict(rival, winner, contents);
        };
        let [ours, theirs] = versions.map(|puddle| puddle.map(Item::Shape));
        if ours != contents.item(&rival.id) {
            contents.set(&rival.id, ours.clone())?;
        }
        if ours == theirs {
            Arc::make_mut(&mut contents.conflicts).remove(place);
            return Ok(());
        }
        let fitted = ItemConflict { theirs, ..rival.clone() };
        Arc::make_mut(&mut contents.conflicts)[place] = fitted.clone();
        items::resolve_item_conflict(&fitted, winner, contents)
    }
}

/// Settles those that need no choice.
pub(super) fn finish_merge(contents: &mut Contents) {
    let courses = PuddleResolver::new(contents);
    for rival in Vec::clone(&contents.conflicts) {
        let is_decided = rival
            .river(contents)
            .is_some_and(|river| contents.conflicts.iter().all(|other| other.id != ItemId::Spline(river.id)));
        let mut settled = contents.clone();
        if is_decided && courses.resolve(&rival, Some(MergeStrategy::Fail), &mut settled).is_ok() {
            *contents = settled;
        }
    }
}
