//! Settling the puddles of a river that has no conflict itself. The sides may have made them for other courses.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::items;
use crate::edit::spline::puddles_of;
use crate::error::Result;
use crate::lava::{Record, Shape, ShapeId};
use crate::world::{Contents, Item, ItemId, Rival, Winner};

/// The puddles that each river's course gives, for the rivers whose puddles are in conflict.
pub(super) struct Courses(BTreeMap<ShapeId, Vec<Shape>>);

fn record(item: Option<Item>) -> Option<Record> {
    if let Some(Item::Shape(record)) = item { Some(record) } else { None }
}

impl Courses {
    pub fn of(contents: &Contents) -> Self {
        let mut courses = BTreeMap::new();
        for river in contents.rivals.iter().filter_map(|rival| rival.river(contents)) {
            courses.entry(river.id).or_insert_with(|| puddles_of(river));
        }
        Self(courses)
    }

    /// Our version of a puddle and theirs, but where they conflict over its outline or its being there, as the river
    /// has it.
    fn fitted(&self, rival: &Rival, contents: &Contents) -> Option<[Option<Record>; 2]> {
        let river = rival.river(contents)?;
        let [base, ours, theirs] =
            [rival.base.clone(), contents.item(&rival.id), rival.theirs.clone()].map(record);
        let lies_as = |puddle: &Record, other: &Shape| puddle.shape.with_outline_of(other) == puddle.shape;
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
                    .map(|side| Some(Record { shape: side.shape.with_outline_of(&outline), ..side }))
            }
            _ => return None,
        })
    }

    /// As [`items::settle`], which it is for anything but a river's puddle.
    pub fn settle(&self, rival: &Rival, winner: Option<Winner>, contents: &mut Contents) -> Result<()> {
        let place = contents.rivals.iter().position(|other| other == rival);
        let (Some(place), Some(versions)) = (place, winner.and_then(|_| self.fitted(rival, contents))) else {
            return items::settle(rival, winner, contents);
        };
        let [ours, theirs] = versions.map(|puddle| puddle.map(Item::Shape));
        if ours != contents.item(&rival.id) {
            contents.set(&rival.id, ours.clone())?;
        }
        if ours == theirs {
            Arc::make_mut(&mut contents.rivals).remove(place);
            return Ok(());
        }
        let fitted = Rival { theirs, ..rival.clone() };
        Arc::make_mut(&mut contents.rivals)[place] = fitted.clone();
        items::settle(&fitted, winner, contents)
    }
}

/// Settles those that need no choice.
pub(super) fn finish_merge(contents: &mut Contents) {
    let courses = Courses::of(contents);
    for rival in Vec::clone(&contents.rivals) {
        let is_decided = rival
            .river(contents)
            .is_some_and(|river| contents.rivals.iter().all(|other| other.id != ItemId::Spline(river.id)));
        let mut settled = contents.clone();
        if is_decided && courses.settle(&rival, Some(Winner::Neither), &mut settled).is_ok() {
            *contents = settled;
        }
    }
}
