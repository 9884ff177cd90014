//! Merging everything in a map but its tiles, by id.

use std::collections::HashMap;
use std::sync::Arc;

use super::{members, settled};
use crate::lava::{Label, Look, Record};
use crate::store::Part;
use crate::world::{Budgets, Contents, Daylight, Imported, Item, ItemChange, Material, Rival};

/// A struct from the side that changed each field; none if both changed one.
macro_rules! by_field {
    ($type:ident, $versions:expr, $($field:ident),+) => {
        $type { $($field: settled($versions.map(|version| &version.$field))?.to_owned()),+ }
    };
}

/// Both sides changed the item, but perhaps not the same thing about it.
fn blended(versions: [&Item; 3]) -> Option<Item> {
    Some(match versions {
        [Item::Look(a), Item::Look(b), Item::Look(c)] => Item::Look(by_field!(
            Look,
            [a, b, c],
            scale,
            speed,
            direction,
            octaves,
            warp,
            crust,
            rim,
            glow,
            ramp
        )),
        [Item::Shape(a), Item::Shape(b), Item::Shape(c)] => {
            Item::Shape(by_field!(Record, [a, b, c], id, order, label, shape))
        }
        [Item::Material(a), Item::Material(b), Item::Material(c)] => {
            Item::Material(by_field!(Material, [a, b, c], key, name, protected, finish, images))
        }
        [Item::Model(a), Item::Model(b), Item::Model(c)] => {
            Item::Model(by_field!(Imported, [a, b, c], key, name, file, bounds, scale))
        }
        [Item::Daylight(a), Item::Daylight(b), Item::Daylight(c)] => {
            Item::Daylight(by_field!(Daylight, [a, b, c], azimuth, elevation, haze))
        }
        [Item::Budgets(a), Item::Budgets(b), Item::Budgets(c)] => Item::Budgets(by_field!(
            Budgets,
            [a, b, c],
            props_per_tile,
            materials_per_tile,
            kilobytes_per_tile,
            lava_shapes,
            heights
        )),
        [_, &Item::MaterialLimit(ours), &Item::MaterialLimit(theirs)] => {
            Item::MaterialLimit(ours.max(theirs))
        }
        _ => {
            let [base, ours, theirs] = versions.map(|item| match *item {
                Item::Bounds { west, south, east, north } => Some([west, south, east, north]),
                _ => None,
            });
            let edge = |side: usize| settled([base?[side], ours?[side], theirs?[side]]);
            Item::Bounds { west: edge(0)?, south: edge(1)?, east: edge(2)?, north: edge(3)? }
        }
    })
}

/// Tiles use a material or a model by its key, so it must stay listed even where its name is taken.
fn with_free_name(mut item: Item, contents: &Contents) -> Item {
    let free = |name: &str, is_taken: &dyn Fn(&str) -> bool| Label::free_name(name, |name| !is_taken(name));
    match &mut item {
        Item::Material(Material { key, name, .. }) => {
            *name = free(name, &|name| contents.materials.named(name).is_ok_and(|other| other.key != *key))
        }
        Item::Model(Imported { key, name, .. }) => {
            *name = free(name, &|name| contents.models.named(name).is_some_and(|other| other.key != *key))
        }
        _ => {}
    }
    item
}

/// Brings into `ours` what they changed since `base`.
pub(super) fn take_changes(base: &[Item], theirs: &[Item], ours: &mut Contents) {
    let own: HashMap<_, _> = ours.items().into_iter().map(|item| (item.id(), item)).collect();
    for ItemChange { id, old, new } in ItemChange::among(base, theirs) {
        let found @ [old, own, other] = [old.as_ref(), own.get(&id), new.as_ref()];
        let merged =
            settled(found).map(Option::<&Item>::cloned).or_else(|| blended([old?, own?, other?]).map(Some));
        let mut takes = |item: Option<Item>| {
            let item = item.map(|item| with_free_name(item, ours));
            item.as_ref() == own || ours.set(&id, item).is_ok()
        };
        if !merged.is_some_and(&mut takes) {
            Arc::make_mut(&mut ours.rivals).push(Rival { id, theirs: new });
        }
    }
    // As their files list them.
    Arc::make_mut(&mut ours.rivals).sort_by_key(|rival| Part::holding(&rival.id));
}

pub(crate) fn contents(versions: [&Contents; 3]) -> Contents {
    let [base, ours, theirs] = versions;
    if theirs == base {
        return ours.clone();
    }
    let mut merged = ours.clone();
    // A list that only they changed keeps their order too.
    macro_rules! take_whole {
        ($($part:ident),+) => {$(
            if ours.$part == base.$part && theirs.$part != base.$part {
                merged.$part = theirs.$part.clone();
            }
        )+};
    }
    take_whole!(materials, models, lava, spawns, splines, outlook);
    merged.rivals = Arc::new(members(versions.map(|contents| &contents.rivals[..])).collect());
    take_changes(&base.items(), &theirs.items(), &mut merged);
    merged
}
