//! The Arrange tool, which selects props and moves, turns, scales, duplicates and deletes them.

pub(crate) mod copies;
pub(crate) mod gizmo;
mod gizmo_drag;

use std::collections::{HashMap, HashSet};

use gizmo::GizmoHandle;
use gizmo_drag::GizmoDrag;
use glam::{DVec2, DVec3};
use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::shared::box_select::BoxSelect;
use super::shared::{draw_hovered_prop, draw_prop_box};
use super::{Drag, Hint, Tool, hints};
use crate::assets::props::PlacementInfo;
use crate::edit::{Edit, NewProp, SetProp};
use crate::editor::commands::ToolAction;
use crate::editor::context::Selection;
use crate::editor::viewport::{LineStyle, Overlay, OverlayIcon};
use crate::editor::{Command, ToolContext};
use crate::math::area::Area;
use crate::view::{Bounds, PropInstance};
use crate::world::{PlacedProp, PropId, TileCoord, TileProps};

pub(super) const INFO: ToolInfo = ToolInfo {
    search_words: "rotate gizmo transform",
    lesson: "Click a prop, or drag a box around several. Then drag the arrows, the ring or the square.",
    ..ToolInfo::new("Arrange", Icon::Move3d, ToolMode::Objects, "Picks props to move, turn or scale.")
};

/// Past this many, the selected props get a dot each.
const MAX_BOXES: usize = 12;
const MAX_DOTS: usize = 3000;
const MAX_CHECKED: usize = 200;

#[derive(Default)]
pub(crate) struct ArrangeTool;

/// The selected props as the map has them, without any preview, sorted by id.
pub(crate) fn selected(cx: &ToolContext) -> Vec<PlacedProp> {
    let Some(ids) = cx.selection.props() else { return Vec::new() };
    let mut props = Vec::from_iter(cx.map.committed().props().filter(|prop| ids.contains(&prop.id)).cloned());
    props.sort_by_key(|prop| prop.id);
    props
}

/// The selected props as they are drawn.
pub(crate) fn selected_instances(cx: &ToolContext) -> impl Iterator<Item = (&PlacedProp, &PropInstance)> {
    cx.selection
        .props()
        .into_iter()
        .flat_map(|ids| cx.view.props.all().filter(|(prop, _)| ids.contains(&prop.id)))
}

/// The props of the active region that were hidden by hand, and can be shown.
pub(crate) fn hidden(cx: &ToolContext) -> impl Iterator<Item = &PlacedProp> {
    let unseen =
        cx.map.committed().tiles().flat_map(|(_, tile)| &tile.props).flat_map(|props| props.unseen());
    unseen.filter(|prop| prop.hidden && cx.map.contents().layers.is_editable(prop.layer))
}

fn set_hidden(prop: &PlacedProp, hidden: bool) -> Edit {
    Edit::SetProp(SetProp { id: prop.id, near: Some(prop.at), hidden: Some(hidden), ..SetProp::default() })
}

/// Shows the hidden props, and selects them.
pub(crate) fn show_hidden(cx: &mut ToolContext) {
    cx.selection = Selection::Props(hidden(cx).map(|prop| prop.id).collect());
    cx.map.apply_if_some(Edit::together(hidden(cx).map(|prop| set_hidden(prop, false))));
}

fn change_selection(cx: &mut ToolContext, change: impl FnOnce(&mut HashSet<PropId>)) {
    let mut ids = cx.selection.props().cloned().unwrap_or_default();
    change(&mut ids);
    cx.selection = if ids.is_empty() { Selection::Nothing } else { Selection::Props(ids) };
}

fn is_editable(prop: &PlacedProp, cx: &ToolContext) -> bool {
    cx.map.contents().layers.is_editable(prop.layer)
}

fn toggle_under_pointer(cx: &mut ToolContext) {
    let Some(PlacedProp { id, .. }) = cx.projector().pick_prop().filter(|prop| is_editable(prop, cx)) else {
        return;
    };
    change_selection(cx, |ids| {
        if !ids.remove(&id) {
            ids.insert(id);
        }
    });
}

/// Adds the props whose centres lie in a box on the screen, or takes them out.
fn select_in_box(frame: Area, deselects: bool, cx: &mut ToolContext) {
    let is_inside = |instance: &PropInstance| {
        cx.projector().to_screen(instance.centre).is_some_and(|point| frame.contains(point.as_dvec2()))
    };
    let boxed: HashSet<PropId> = cx
        .view
        .props
        .all()
        .filter(|(prop, instance)| is_inside(instance) && is_editable(prop, cx))
        .map(|(prop, _)| prop.id)
        .collect();
    change_selection(
        cx,
        |ids| if deselects { ids.retain(|id| !boxed.contains(id)) } else { ids.extend(boxed) },
    );
}

/// This is asked every frame, so a large selection is not looked into.
fn may_lack_copies(cx: &ToolContext) -> bool {
    let count = cx.selection.props().map_or(0, HashSet::len);
    cx.symmetry().is_some()
        && (count > MAX_CHECKED || count > 0 && !copies::missing(&selected(cx), cx).is_empty())
}

/// The copies stand to the right of the originals, and become the selection.
fn duplicate(cx: &mut ToolContext) {
    let originals =
        Vec::from_iter(copies::families(&selected(cx), cx).into_iter().map(|family| family.leader));
    let contents = cx.map.contents_without_preview();
    let radius =
        |prop: &PlacedProp| PlacementInfo::of(prop.variant(), &contents.models).radius() * prop.scale;
    let widest = originals.iter().map(radius).fold(0.0, f32::max);
    let mut shift = cx.snap.position(cx.view.camera().right().truncate() * (2.0 * f64::from(widest) + 1.0));
    if shift == DVec2::ZERO {
        shift.x = cx.snap.metres.into();
    }
    let mut tiles: HashMap<TileCoord, TileProps> = HashMap::new();
    let mut ids = HashSet::new();
    let mut edits = Vec::new();
    for original in originals {
        let copy = PlacedProp {
            at: contents.grid().nearest_point(original.at + shift),
            layer: cx.map.layer_id(),
            ..original
        }
        .rounded();
        let tile = copy.patch().tile();
        let known = || {
            let props = cx.map.committed().get(tile).and_then(|tile| tile.props.as_ref().ok());
            TileProps::clone(props.unwrap_or(TileProps::empty()))
        };
        // An id depends only on the prop's tile, so it is known before the worker has made the prop.
        ids.extend(tiles.entry(tile).or_insert_with(known).add(copy.clone()));
        edits.push(Edit::Prop(NewProp { symmetry: cx.symmetry(), ..NewProp::from_prop(&copy, contents) }));
    }
    cx.selection = Selection::Props(ids);
    cx.map.apply_if_some(Edit::together(edits));
}

fn draw(hot: Option<GizmoHandle>, cx: &ToolContext, overlay: &mut Overlay) {
    if hot.is_none() && cx.view.is_idle {
        draw_hovered_prop(LineStyle::Outline, cx, overlay);
    }
    let selected = Vec::from_iter(selected_instances(cx).map(|(_, instance)| instance));
    for instance in selected.iter().step_by(selected.len().div_ceil(MAX_DOTS).max(1)) {
        if selected.len() <= MAX_BOXES {
            draw_prop_box(LineStyle::SelectedOutline, instance, cx, overlay);
        } else {
            overlay.icon(OverlayIcon::Dot, cx.projector().to_screen(instance.centre));
        }
    }
    if (1..=MAX_BOXES).contains(&selected.len()) && cx.symmetry().is_some() {
        let families = copies::families(&self::selected(cx), cx);
        let ids = Vec::from_iter(families.iter().flat_map(|family| &family.copies).map(|copy| copy.1.id));
        for (_, instance) in cx.view.props.all().filter(|(prop, _)| ids.contains(&prop.id)) {
            draw_prop_box(LineStyle::SymmetryOutline, instance, cx, overlay);
        }
    }
    gizmo::draw(hot, cx, overlay);
}

impl Tool for ArrangeTool {
    fn hints(&self, cx: &ToolContext) -> Vec<Hint> {
        let drag = match gizmo::under_pointer(cx) {
            Some(GizmoHandle::Free) => "move over the ground",
            Some(GizmoHandle::Axis(axis)) => {
                ["move east or west", "move north or south", "lift or sink"][axis]
            }
            Some(GizmoHandle::Turn) => "turn",
            Some(GizmoHandle::Scale) => "scale, larger to the right",
            None => {
                return hints(&[
                    ("Click", "select"),
                    ("Drag", "select in a box"),
                    ("Shift", "more"),
                    ("Ctrl", "fewer"),
                ]);
            }
        };
        hints(&[("Drag", drag)])
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        let mut handle = gizmo::under_pointer(cx);
        if handle.is_none() && !cx.view.modifiers.shift && !cx.view.modifiers.ctrl {
            // A forest leaves no bare ground to begin a box on, so only what is selected can be dragged.
            match (cx.projector().pick_prop(), cx.selection.props()) {
                (Some(prop), Some(ids)) if ids.contains(&prop.id) => handle = Some(GizmoHandle::Free),
                _ => cx.selection = Selection::Nothing,
            }
        }
        Some(match handle {
            Some(handle) => Box::new(GizmoDrag::new(handle, cx)?),
            None => Box::new(BoxSelect {
                from: cx.view.pointer?,
                on_box: |frame, cx| select_in_box(frame, cx.view.modifiers.ctrl, cx),
                on_click: toggle_under_pointer,
            }),
        })
    }

    fn command(&self, command: Command, cx: &ToolContext) -> Option<ToolAction<Self>> {
        let run: fn(&mut ToolContext) = match command {
            Command::SelectAll => {
                let whole_view = Area { min: DVec2::ZERO, max: cx.view.size.as_dvec2() };
                return Some(ToolAction::<Self>::new(move |_, cx| select_in_box(whole_view, false, cx)));
            }
            Command::Duplicate => duplicate,
            Command::HideProps => {
                |cx| copies::apply_to_each(&selected(cx), cx, |prop| set_hidden(prop, true))
            }
            Command::Delete => |cx| copies::delete(&selected(cx), cx),
            Command::MakeCopies if may_lack_copies(cx) => {
                |cx| cx.map.apply_if_some(Edit::together(copies::missing(&selected(cx), cx)))
            }
            Command::FitGround => |cx| {
                copies::apply_to_each(&selected(cx), cx, |prop| {
                    Edit::SetProp(SetProp {
                        id: prop.id,
                        near: Some(prop.at),
                        fit_ground: true,
                        ..SetProp::default()
                    })
                })
            },
            _ => return None,
        };
        Some(
            ToolAction::<Self>::new(move |_, cx| run(cx)).enabled_if(selected_instances(cx).next().is_some()),
        )
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        draw(gizmo::under_pointer(cx), cx, overlay);
    }

    fn selection_bounds(&self, cx: &ToolContext) -> Option<(DVec3, f64)> {
        let spheres =
            selected_instances(cx).map(|(_, instance)| Bounds::from_sphere(instance.centre, instance.radius));
        let bounds = spheres.reduce(Bounds::union)?;
        Some((bounds.centre(), (bounds.max - bounds.min).max_element() / 2.0))
    }
}
