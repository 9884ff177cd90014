//! The edit that hides or locks objects in the editor.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::lava::ShapeId;
use crate::world::{Contents, Item, ItemId, Landform, Wood, is_default};

/// Hides or locks shapes, pours, roads, rivers, markers, landforms and woods. The last two leave the map while they
/// are hidden. Only the fields that are set change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Label {
    pub ids: Vec<ShapeId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: Option<bool>,
}

fn flags_of(item: &mut Item) -> Option<[&mut bool; 2]> {
    match item {
        Item::Shape(record) => Some([&mut record.label.hidden, &mut record.label.locked]),
        Item::Pour(pour) => Some([&mut pour.hidden, &mut pour.locked]),
        Item::Spline(spline) => Some([&mut spline.hidden, &mut spline.locked]),
        Item::Spawn(marker) | Item::Marker(marker) => Some([&mut marker.hidden, &mut marker.locked]),
        Item::Landform(landform) => Some([&mut landform.hidden, &mut landform.locked]),
        Item::Wood(wood) => Some([&mut wood.hidden, &mut wood.locked]),
        _ => None,
    }
}

impl Label {
    pub(super) fn apply(&self, contents: &mut Contents) -> Result<()> {
        for &id in &self.ids {
            let kinds = [
                ItemId::Marker,
                ItemId::Spawn,
                ItemId::Shape,
                ItemId::Pour,
                ItemId::Spline,
                ItemId::Landform,
                ItemId::Wood,
            ];
            let found = kinds.into_iter().find_map(|kind| contents.item(&kind(id)));
            let mut item = found.ok_or_else(|| Error::new(format_args!("nothing has the id \"{id}\"")))?;
            if let (Item::Landform(Landform { layer, .. }) | Item::Wood(Wood { layer, .. }), Some(_)) =
                (&item, self.hidden)
            {
                contents.layers.require_editable(*layer)?;
            }
            for (flag, new) in flags_of(&mut item).into_iter().flatten().zip([self.hidden, self.locked]) {
                *flag = new.unwrap_or(*flag);
            }
            // A river is seen as its lava, which stays locked so that only the river moves it.
            if let (Item::Spline(river), Some(_)) = (&item, self.hidden) {
                let ids =
                    river.shapes.iter().copied().filter(|&id| contents.lava.get(id).is_some()).collect();
                Self { ids, hidden: self.hidden, locked: None }.apply(contents)?;
            }
            contents.set(&item.id(), Some(item))?;
        }
        Ok(())
    }
}
