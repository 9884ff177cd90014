//! The Road and River tools. They lay new splines, and edit the points of those on the map.

pub(super) mod picking;

use glam::{DVec2, DVec3};
use lucide_icons::Icon;
use picking::SplinePart;
pub(crate) use picking::{junction_near, select, selected};

use super::framework::{ToolInfo, ToolMode};
use super::shared::{DragThreshold, polyline};
use super::{Drag, Hint, Tool, ToolId, hints};
use crate::edit::{Edit, River, Road, SetSpline};
use crate::editor::commands::ToolAction;
use crate::editor::context::{PolylineKind, Selection};
use crate::editor::viewport::Overlay;
use crate::editor::{Command, Modifiers, ToolContext, outliner};
use crate::math::area::Area;
use crate::world::{Contents, MaterialKey, Spline};

pub(super) const ROAD: ToolInfo = ToolInfo {
    search_words: "path track spline",
    lesson: "Click points along the route, and Apply. Click it again at any time to move its points.",
    ..ToolInfo::new("Road", Icon::Route, ToolMode::Landforms, "Lays a road that stays editable.")
};
pub(super) const RIVER: ToolInfo = ToolInfo {
    search_words: "water stream spline",
    lesson_of: Some(ToolId::Road),
    ..ToolInfo::new("River", Icon::Waves, ToolMode::Landforms, "Digs a river, dry or of lava.")
};

/// The cross-section of a road or river.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct BedSettings {
    pub width: f32,
    pub banks: f32,
    pub material: MaterialKey,
}

pub(crate) struct SplineTool {
    pub road: BedSettings,
    pub river: BedSettings,
    pub river_depth: f32,
    pub river_has_lava: bool,
    pub has_bridges: bool,
    /// Whether moving a point moves the roads that are joined there.
    pub moves_junctions: bool,
    /// Whether the next click begins a new one, even on another.
    pub begins_new: bool,
}

impl Default for SplineTool {
    fn default() -> Self {
        Self {
            road: BedSettings { width: 6.0, banks: 6.0, material: MaterialKey::built_in("gravel") },
            river: BedSettings { width: 10.0, banks: 10.0, material: MaterialKey::built_in("basalt") },
            river_depth: 3.0,
            river_has_lava: true,
            has_bridges: true,
            moves_junctions: true,
            begins_new: false,
        }
    }
}

impl SplineTool {
    /// Lays the draft, and selects the new spline.
    fn confirm(&mut self, cx: &mut ToolContext) {
        let count = cx.map.contents_without_preview().splines.list().len();
        if self.preview(cx).is_some_and(|edit| polyline::apply(edit, cx))
            && let Some(new) = cx.map.contents_without_preview().splines.list().get(count)
        {
            select(new.id, None, cx);
        }
    }
}

/// An edit that names the selected spline and point, and changes nothing yet.
pub(crate) fn unchanged(cx: &ToolContext) -> Option<SetSpline> {
    let spline = selected(cx).filter(|spline| !spline.locked)?.id.to_string();
    Some(SetSpline { spline, index: cx.selection.spline_point(), ..SetSpline::default() })
}

/// Begins another road or river at the selected point.
pub(crate) fn branch(cx: &mut ToolContext) {
    if let Some(point) =
        selected(cx).zip(cx.selection.spline_point()).and_then(|(spline, index)| spline.points.get(index))
    {
        cx.draft.points = vec![point.at];
        cx.selection = Selection::Nothing;
    }
}

/// Deletes the selected point, or else the whole spline.
fn delete(cx: &mut ToolContext) {
    let Some(SetSpline { spline, index, .. }) = unchanged(cx) else { return };
    cx.map.apply(match index {
        Some(index) => Edit::RemovePoint { spline, index },
        None => Edit::Remove(spline),
    });
    // A second press of the key then takes the next point, and not the whole.
    cx.selection.set_spline_point(index.map(|index| index.saturating_sub(1)));
}

impl Tool for SplineTool {
    fn hints(&self, cx: &ToolContext) -> Vec<Hint> {
        let selected = selected(cx).map(|spline| spline.id);
        match picking::under_pointer(cx).filter(|_| !self.begins_new) {
            Some((_, SplinePart::Point(_))) => hints(&[("Drag", "move the point"), ("Ctrl", "remove it")]),
            Some((id, SplinePart::Segment(_))) if selected == Some(id) => {
                hints(&[("Click", "add a point here")])
            }
            Some(_) if selected.is_none() => hints(&[("Click", "select"), ("Shift", "begin a branch here")]),
            Some(_) => hints(&[("Click", "select")]),
            None if selected.is_some() => {
                hints(&[("Click", "begin another"), ("Shift", "lengthen this one"), ("Del", "delete")])
            }
            None if cx.tool == ToolId::River && cx.draft.points.is_empty() => {
                hints(&[("Click", "place the source")])
            }
            None => polyline::click_hints("apply", cx),
        }
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        let Modifiers { ctrl, shift, .. } = cx.view.modifiers;
        let begins_new = std::mem::take(&mut self.begins_new) && selected(cx).is_none();
        let (id, index, is_new) = match (picking::under_pointer(cx).filter(|_| !begins_new), selected(cx)) {
            (Some((id, SplinePart::Point(index))), _) => (id, index, false),
            (Some((id, SplinePart::Segment(index))), Some(selected)) if selected.id == id && !ctrl => {
                (id, index, true)
            }
            (Some((id, SplinePart::Segment(_))), _) => {
                select(id, None, cx);
                return None;
            }
            (None, Some(Spline { id, points, locked: false, .. })) if shift => {
                let pointed = polyline::point_at_pointer(cx)?;
                let is_nearer_the_start =
                    points[0].at.distance(pointed) < points[points.len() - 1].at.distance(pointed);
                (*id, if is_nearer_the_start { 0 } else { points.len() }, true)
            }
            (None, _) => {
                cx.selection = Selection::Nothing;
                return polyline::press(cx);
            }
        };
        select(id, Some(index), cx);
        if ctrl {
            delete(cx);
            return None;
        }
        let drag =
            SplinePointDrag { is_new, is_alone: !self.moves_junctions, threshold: DragThreshold::new(cx) };
        if is_new {
            drag.preview(polyline::point_at_pointer(cx)?, cx);
        }
        Some(Box::new(drag))
    }

    fn command(&self, command: Command, cx: &ToolContext) -> Option<ToolAction<Self>> {
        Some(match command {
            Command::Confirm => {
                ToolAction::<Self>::new(Self::confirm).enabled_if(cx.draft.complete().is_some())
            }
            Command::Delete => {
                ToolAction::<Self>::new(|_, cx| delete(cx)).enabled_if(unchanged(cx).is_some())
            }
            Command::Cancel if selected(cx).is_some() && cx.selection.spline_point().is_some() => {
                ToolAction::<Self>::new(|_, cx| cx.selection.set_spline_point(None)).during_drag()
            }
            _ => return None,
        })
    }

    fn polyline(&self, _cx: &ToolContext) -> Option<PolylineKind> {
        Some(PolylineKind::Path)
    }

    fn preview(&self, cx: &ToolContext) -> Option<Edit> {
        let path = cx.draft.complete()?;
        let BedSettings { width, banks, material } =
            if cx.tool == ToolId::Road { self.road } else { self.river };
        let name = outliner::fresh_name(
            cx.tool.name(),
            cx.map.contents_without_preview().splines.list().iter().map(Spline::label),
        );
        let name = if name == cx.tool.name() { String::new() } else { name };
        let banks = Some(banks);
        let material = Some(cx.map.contents_without_preview().materials.name_of(material).into());
        Some(if cx.tool == ToolId::Road {
            Edit::Road(Road {
                name,
                path,
                width,
                banks,
                material,
                bridges: (!self.has_bridges).then_some(false),
            })
        } else {
            Edit::River(River {
                name,
                path,
                width,
                banks,
                material,
                depth: self.river_depth,
                lava: self.river_has_lava,
                look: if self.river_has_lava { cx.map.look_name() } else { String::new() },
            })
        })
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        picking::draw_splines(cx, overlay);
        polyline::draw(cx, overlay);
    }

    fn selection_bounds(&self, cx: &ToolContext) -> Option<(DVec3, f64)> {
        Some(
            cx.projector()
                .bounding_sphere(Area::from_points(selected(cx)?.points.iter().map(|point| point.at))),
        )
    }

    fn deactivate(&mut self) {
        self.begins_new = false;
    }

    fn follow_map(&mut self, contents: &Contents) {
        for bed in [&mut self.road, &mut self.river] {
            if contents.materials.get(bed.material).is_none() {
                bed.material = MaterialKey::GRASS;
            }
        }
    }
}

/// Moves the selected point, which the drag may also be adding.
struct SplinePointDrag {
    is_new: bool,
    is_alone: bool,
    threshold: DragThreshold,
}

impl SplinePointDrag {
    fn preview(&self, to: DVec2, cx: &mut ToolContext) {
        let Some(SetSpline { spline, index: Some(index), .. }) = unchanged(cx) else { return };
        cx.map.preview(Some(if self.is_new {
            Edit::AddPoint { spline, index, at: to }
        } else {
            Edit::MovePoint { spline, index, to, alone: self.is_alone }
        }));
    }
}

impl Drag<SplineTool> for SplinePointDrag {
    fn update(&mut self, _tool: &mut SplineTool, cx: &mut ToolContext) {
        if self.threshold.update(cx)
            && let Some(to) = polyline::point_at_pointer(cx)
        {
            self.preview(to, cx);
        }
    }
}
