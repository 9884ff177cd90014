//! The Spawn and Marker tools, which place and change points, circles and outlines.

use glam::{DVec2, DVec3};
use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::shared::marker_drag::{self, facing};
use super::shared::{DragThreshold, polyline};
use super::{CANCEL, Drag, Hint, LOCKED, Tool, ToolId, hints};
use crate::edit::Edit;
use crate::editor::commands::ToolAction;
use crate::editor::context::PolylineKind;
use crate::editor::markers::handles::{self, MarkerHandle};
use crate::editor::viewport::Overlay;
use crate::editor::{Command, Selection, ToolContext, markers, shapes};
use crate::lava::{Area, POSITION_TOLERANCE};
use crate::world::{Contents, MarkerKind, PlacedMarker, SPAWN};

pub(super) const SPAWN_POINT: ToolInfo = ToolInfo {
    keys: &["N"],
    search_words: "player start team",
    lesson: "Click where each player starts. With Radial symmetry, one click places them all.",
    edits_shapes: true,
    ..ToolInfo::new("Spawn", Icon::UserRound, ToolMode::Objects, "Places the players' spawn points.")
};
pub(super) const MARKER: ToolInfo = ToolInfo {
    search_words: "pickup zone flag trigger volume entity capture objective",
    lesson: "Choose a kind on the right, and click the ground. Drag to turn a point, or to size a circle.",
    edits_shapes: true,
    ..ToolInfo::new("Marker", Icon::MapPin, ToolMode::Objects, "Places pickups, zones and more.")
};

const FIRST_KIND: &str = "pickup";
pub(crate) const DEFAULT_RADIUS: f64 = 5.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MarkerForm {
    Point,
    Circle,
    Outline,
}

pub(crate) struct MarkerTool {
    /// The kind of the next marker.
    pub kind: String,
    pub form: MarkerForm,
    /// The map's kinds when they were last looked at, by which a renamed one is followed.
    known_kinds: Vec<String>,
}

impl Default for MarkerTool {
    fn default() -> Self {
        Self { kind: FIRST_KIND.into(), form: MarkerForm::Point, known_kinds: Vec::new() }
    }
}

impl MarkerTool {
    pub fn choose(&mut self, kind: &MarkerKind) {
        self.kind.clone_from(&kind.name);
        self.form = if kind.radius.is_some() { MarkerForm::Circle } else { MarkerForm::Point };
    }

    fn acting_form(&self, cx: &ToolContext) -> MarkerForm {
        if cx.tool == ToolId::Spawn { MarkerForm::Point } else { self.form }
    }

    /// What a click places. It faces the centre of symmetry, or else the middle of the arena.
    fn marker_at(&self, at: DVec2, cx: &ToolContext) -> PlacedMarker {
        let contents = cx.map.contents_without_preview();
        let kind = contents.marker_kinds.get(if cx.tool == ToolId::Spawn { SPAWN } else { &self.kind });
        let middle = cx
            .symmetry()
            .map(|symmetry| symmetry.fixed_point(at))
            .or(contents.shore_bounds().map(Area::centre));
        let towards =
            middle.map(|middle| middle - at).filter(|towards| towards.length() > POSITION_TOLERANCE);
        PlacedMarker {
            turn: towards.map_or(0.0, facing),
            radius: (self.acting_form(cx) == MarkerForm::Circle)
                .then(|| kind.radius.unwrap_or(DEFAULT_RADIUS)),
            ..PlacedMarker::new(&kind.name, contents.grid().nearest_point(at))
        }
    }

    fn drafted(&self, cx: &ToolContext) -> Option<PlacedMarker> {
        let outline = cx.draft.complete()?;
        let middle = Area::from_points(outline.iter().copied()).centre();
        Some(PlacedMarker { outline, ..self.marker_at(middle, cx) })
    }

    /// An outline that is refused keeps its points, so that they can be corrected.
    fn confirm(&mut self, cx: &mut ToolContext) {
        if let Some(marker) = self.drafted(cx)
            && polyline::accept(marker.clone().normalised().map(drop), cx)
        {
            cx.draft.take();
            markers::add_and_select(&marker, cx);
        }
    }
}

/// Removes the corner under the pointer, or else the whole marker.
fn remove(handle: MarkerHandle, cx: &mut ToolContext) {
    match handle {
        MarkerHandle::Corner(index) => cx.map.apply_if_some(markers::edit(cx, |marker| {
            marker.outline.remove(index);
        })),
        _ => markers::delete(cx),
    }
}

impl Tool for MarkerTool {
    fn hints(&self, cx: &ToolContext) -> Vec<Hint> {
        match (handles::under_pointer(cx), self.acting_form(cx)) {
            (Some((_, handle)), _) => {
                hints(&[("Drag", handle.action()), ("Ctrl", "remove"), ("Shift", "place another here")])
            }
            _ if handles::is_over_locked(cx) => hints(&[LOCKED, ("Shift", "place another here")]),
            (None, MarkerForm::Point) => hints(&[("Click", "place"), ("Drag", "place and turn")]),
            (None, MarkerForm::Circle) => hints(&[("Click", "place"), ("Drag", "draw a circle")]),
            (None, MarkerForm::Outline) => polyline::click_hints("apply", cx),
        }
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        match handles::under_pointer(cx).filter(|_| !cx.view.modifiers.shift) {
            Some((id, handle)) if cx.view.modifiers.ctrl => {
                cx.selection = Selection::Marker(id);
                remove(handle, cx);
                None
            }
            Some((id, handle)) => marker_drag::press(id, handle, cx),
            None if !cx.view.modifiers.shift && handles::is_over_locked(cx) => None,
            None if self.acting_form(cx) == MarkerForm::Outline => {
                cx.selection = Selection::Nothing;
                polyline::press(cx)
            }
            None if cx.view.modifiers.ctrl => None,
            None => {
                let marker = self.marker_at(cx.snapped(cx.view.hover?, false).truncate(), cx);
                let drag = PlacingDrag { marker, threshold: DragThreshold::new(cx) };
                cx.selection = Selection::Nothing;
                drag.preview(cx);
                Some(Box::new(drag))
            }
        }
    }

    fn command(&self, command: Command, cx: &ToolContext) -> Option<ToolAction<Self>> {
        match command {
            Command::Confirm => {
                Some(ToolAction::<Self>::new(Self::confirm).enabled_if(cx.draft.complete().is_some()))
            }
            _ => markers::or_shape_command(command, cx),
        }
    }

    fn polyline(&self, cx: &ToolContext) -> Option<PolylineKind> {
        (self.acting_form(cx) == MarkerForm::Outline).then_some(PolylineKind::Outline)
    }

    fn preview(&self, cx: &ToolContext) -> Option<Edit> {
        Some(Edit::Marker(markers::adding(&self.drafted(cx)?, cx)))
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        shapes::draw(cx, false, None, overlay);
        handles::draw(cx, overlay);
        polyline::draw(cx, overlay);
    }

    fn selection_bounds(&self, cx: &ToolContext) -> Option<(DVec3, f64)> {
        markers::bounds(cx).or_else(|| shapes::bounds(cx))
    }

    fn follow_map(&mut self, contents: &Contents) {
        let names = || contents.marker_kinds.all().map(|kind| &kind.name);
        if !names().eq(&self.known_kinds) {
            if names().all(|name| *name != self.kind) {
                self.kind = names()
                    .find(|name| !self.known_kinds.contains(name))
                    .map_or(FIRST_KIND, String::as_str)
                    .into();
            }
            self.known_kinds = names().cloned().collect();
        }
    }
}

/// Turns a new point to the pointer, or sizes a new circle.
struct PlacingDrag {
    marker: PlacedMarker,
    threshold: DragThreshold,
}

impl PlacingDrag {
    fn preview(&self, cx: &mut ToolContext) {
        cx.map.preview(Some(Edit::Marker(markers::adding(&self.marker, cx))));
    }
}

impl Drag<MarkerTool> for PlacingDrag {
    fn update(&mut self, _tool: &mut MarkerTool, cx: &mut ToolContext) {
        if self.threshold.update(cx)
            && let Some(pointed) = marker_drag::pointed(&self.marker, cx)
        {
            match self.marker.radius {
                Some(_) => self.marker.radius = Some(marker_drag::radius_to(pointed, &self.marker, cx)),
                None => self.marker.turn = cx.snap.angle(facing(pointed - self.marker.at).round()),
            }
            self.preview(cx);
        }
    }

    fn finish(self: Box<Self>, _tool: &mut MarkerTool, cx: &mut ToolContext) {
        let marker = self.marker.clone().normalised().unwrap_or(self.marker);
        markers::add_and_select(&marker, cx);
    }

    fn hints(&self, _tool: &MarkerTool, _cx: &ToolContext) -> Vec<Hint> {
        let readout =
            self.marker.radius.map_or("place".into(), |radius| format!("place, {radius:.1} m in radius"));
        hints(&[("Release", &readout), CANCEL])
    }
}
