//! The Reshape tool, which picks landforms and changes them by their handles.

use glam::DVec3;
use lucide_icons::Icon;

use super::shared::landform_drag;
use super::spline::picking;
use super::{Drag, Hint, Tool, ToolInfo, ToolMode, hints};
use crate::edit::{CopyLandform, Edit, SetLandform};
use crate::editor::commands::ToolAction;
use crate::editor::{Command, Overlay, Selection, ToolContext, landforms};
use crate::lava::Area;
use crate::world::{Form, Named};

pub(super) const INFO: ToolInfo = ToolInfo {
    keys: &["Shift+V"],
    search_words: "select move turn scale edit mountain landform",
    lesson: "Click a mountain, a stamp or a pad. Drag it to move it, drag its handles, or type values on the right.",
    ..ToolInfo::new(
        "Reshape",
        Icon::MousePointer2,
        ToolMode::Landforms,
        "Picks a landform to move or change.",
    )
};

#[derive(Default)]
pub(crate) struct ReshapeTool;

/// The copy lies to the right of the original, and becomes the selection.
fn duplicate(cx: &mut ToolContext) {
    let Some(landform) = landforms::selected(cx) else { return };
    let contents = cx.map.contents_without_preview();
    let (centre, known) = (landform.placement.centre(), contents.landforms.clone());
    let beside =
        centre + cx.view.camera().right().truncate() * 0.6 * landform.full_bounds().size().max_element();
    let name = Some(landforms::fresh_name(landform.label(), cx));
    let shift = (contents.grid().nearest_point(beside) - centre).round();
    cx.map.apply(Edit::CopyLandform(CopyLandform { landform: landform.id.to_string(), shift, name }));
    if let Some(copy) =
        cx.map.contents_without_preview().landforms.list().iter().find(|other| known.get(other.id).is_none())
    {
        cx.selection = Selection::Landform(copy.id);
    }
}

impl Tool for ReshapeTool {
    fn hints(&self, cx: &ToolContext) -> Vec<Hint> {
        landforms::handles::handle_hints(cx).unwrap_or_else(|| match landforms::under_pointer(cx) {
            _ if picking::under_pointer(cx).is_some() => hints(&[("Click", "select")]),
            Some(_) => hints(&[("Click", "select"), ("Drag", "move")]),
            None => hints(&[("Click", "a landform, a wood or a road, to select it")]),
        })
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        if landforms::handles::under_pointer(cx).is_some() {
            return landform_drag::press_handle(cx);
        }
        if let Some((id, _)) = picking::under_pointer(cx) {
            picking::select(id, None, cx);
            return None;
        }
        let Some(id) = landforms::under_pointer(cx) else {
            cx.selection = Selection::Nothing;
            landforms::explain_lock(cx);
            return None;
        };
        landform_drag::press_object(id, cx)
    }

    fn command(&self, command: Command, cx: &ToolContext) -> Option<ToolAction<Self>> {
        let editable = landforms::selected(cx).filter(|landform| !landform.locked);
        let id = editable.map(|landform| landform.id).unwrap_or_default();
        let action = match command {
            Command::Delete => {
                ToolAction::<Self>::new(move |_, cx| cx.map.apply(Edit::Remove(id.to_string())))
            }
            Command::Duplicate => ToolAction::<Self>::new(|_, cx| duplicate(cx)),
            Command::Reroll if editable.is_some_and(|landform| matches!(landform.form, Form::Pad { .. })) => {
                return None;
            }
            Command::Reroll => ToolAction::<Self>::new(move |_, cx| {
                let seed = Some(cx.fresh_seed());
                cx.map.apply(Edit::SetLandform(SetLandform { seed, ..SetLandform::of(id) }));
            }),
            // The UI asks for the file.
            Command::LoadStamp => ToolAction::<Self>::new(|_, _| {})
                .enabled_if(editable.is_some_and(|landform| matches!(landform.form, Form::Stamp { .. }))),
            _ => return None,
        };
        Some(action.enabled_if(editable.is_some()))
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        landforms::handles::draw_badges(cx, overlay);
        landforms::handles::draw(landforms::handles::under_pointer(cx), cx, overlay);
    }

    fn selection_bounds(&self, cx: &ToolContext) -> Option<(DVec3, f64)> {
        Some(cx.projector().bounding_sphere(Area::from_points(landforms::selected(cx)?.outline_on_map())))
    }
}
