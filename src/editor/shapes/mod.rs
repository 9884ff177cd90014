//! Editing lava shapes, which several tools and the timeline share.

pub(crate) mod hazards;
pub(crate) mod keyframes;
mod onion_skin;
mod outlines;
pub(crate) mod presets;
pub(crate) mod reshape;
mod selecting;
pub(crate) mod transform;

pub(crate) use outlines::{draw, draw_dormant};
pub(crate) use selecting::{
    activate, bounds, rows, rows_of, select, select_all, select_in_box, selected, selected_rows, toggle,
    under_pointer,
};

use super::commands::ToolAction;
use super::{Command, ToolContext};
use crate::edit::Edit;
use crate::lava::ShapeId;

/// The commands that act on the selected shapes.
pub(crate) fn command<T>(command: Command, cx: &ToolContext) -> Option<ToolAction<T>> {
    let action = |run: fn(&mut ToolContext)| ToolAction::<T>::new(move |_, cx| run(cx));
    let any_selected = || !selected(cx).is_empty();
    let any_editable = || !reshape::editable(cx).is_empty();
    Some(match command {
        Command::Delete if cx.selection.keyframes().is_empty() => {
            action(reshape::delete).enabled_if(any_editable())
        }
        Command::Delete => action(keyframes::delete_selected).enabled_if(any_editable()),
        // The pieces of a freehand group fit together only as they are.
        Command::Reroll => action(reshape::reroll).enabled_if(
            any_editable() && reshape::editable(cx).iter().all(|placed| placed.label.group.is_none()),
        ),
        Command::MakeCopies => {
            action(reshape::add_missing_copies).enabled_if(!reshape::missing_copies(cx).is_empty())
        }
        Command::Duplicate => action(reshape::duplicate).enabled_if(any_selected()),
        Command::BringForward => action(|cx| reshape::restack_by_one(cx, true)).enabled_if(any_selected()),
        Command::SendBackward => action(|cx| reshape::restack_by_one(cx, false)).enabled_if(any_selected()),
        Command::Group => action(|cx| cx.map.apply(Edit::GroupLava(selected_ids(cx))))
            .enabled_if(selected_rows(cx).len() > 1),
        Command::Ungroup => action(|cx| cx.map.apply(Edit::UngroupLava(selected_ids(cx))))
            .enabled_if(selected(cx).iter().any(|placed| placed.label.group.is_some())),
        Command::Animate => action(presets::animate).enabled_if(any_editable()),
        Command::CopyKeys => action(keyframes::copy).enabled_if(!keyframes::selected_keys(cx).is_empty()),
        Command::PasteKeys => {
            action(keyframes::paste).enabled_if(!cx.timeline.copied.is_empty() && any_editable())
        }
        _ => return None,
    })
}

fn selected_ids(cx: &ToolContext) -> Vec<ShapeId> {
    selected(cx).iter().map(|placed| placed.id).collect()
}
