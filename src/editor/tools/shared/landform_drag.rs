//! What dragging a landform, a wood or one of their handles does.

use glam::DVec3;

use super::{DragThreshold, polyline};
use crate::edit::{Edit, SetLandform};
use crate::editor::landforms::handles::{self, ARM_LENGTH, OutlineHandle};
use crate::editor::landforms::{self, Outlined};
use crate::editor::tools::{CANCEL, Drag, DragKind, Hint, Tool, hints};
use crate::editor::{Overlay, OverlayIcon, Snap, ToolContext};
use crate::lava::ShapeId;
use crate::world::{Form, Placement};

const POINTS_PER_DOUBLING: f32 = 2.0 * ARM_LENGTH;

/// Selects the object whose badge is under the pointer, if there is one, and begins to move it.
pub(crate) fn press_badge<T: Tool>(cx: &mut ToolContext) -> Option<Box<dyn Drag<T>>> {
    press_object(handles::badge_under_pointer(cx)?, cx)
}

pub(crate) fn press_object<T: Tool>(id: ShapeId, cx: &mut ToolContext) -> Option<Box<dyn Drag<T>>> {
    let grabbed = cx.view.hover;
    landforms::select(id, cx);
    begin(OutlineHandle::Move, grabbed, cx)
}

/// Begins to drag the handle under the pointer. With Ctrl it removes a corner.
pub(crate) fn press_handle<T: Tool>(cx: &mut ToolContext) -> Option<Box<dyn Drag<T>>> {
    let handle = handles::under_pointer(cx)?;
    if let (OutlineHandle::Corner(index), true) = (handle, cx.view.modifiers.ctrl) {
        let object = Outlined::find(landforms::selected_id(cx)?, cx.map.contents_without_preview())?;
        let mut corners = object.corners();
        corners.remove(index);
        cx.map.apply(object.with_corners(corners));
        return None;
    }
    begin(handle, None, cx)
}

fn begin<T: Tool>(
    handle: OutlineHandle,
    grabbed: Option<DVec3>,
    cx: &ToolContext,
) -> Option<Box<dyn Drag<T>>> {
    let id = landforms::selected_id(cx)?;
    let centre = Outlined::find(id, cx.map.contents_without_preview())?.centre();
    let pivot = centre.extend(cx.projector().height_anywhere(centre));
    let level = grabbed.unwrap_or(pivot).z;
    Some(Box::new(OutlineDrag {
        id,
        handle,
        pivot,
        level,
        threshold: DragThreshold::new(cx),
        readout: String::new(),
    }))
}

struct OutlineDrag {
    id: ShapeId,
    handle: OutlineHandle,
    pivot: DVec3,
    /// The height of the plane that the pointer is followed on.
    level: f64,
    threshold: DragThreshold,
    /// What the drag has done so far, as text.
    readout: String,
}

impl OutlineDrag {
    /// The edit and its readout, or `None` where the pointer gives no position.
    fn edit(&self, cx: &ToolContext) -> Option<(Edit, String)> {
        let contents = cx.map.contents_without_preview();
        let object = Outlined::find(self.id, contents)?;
        let (from, to) = (self.threshold.pressed_at, cx.view.pointer?);
        let on_plane = |point| Some(cx.view.ray(point).intersect_height(self.level)?.truncate());
        let unchanged = SetLandform::of(self.id);
        Some(match (self.handle, object) {
            (OutlineHandle::Move, _) => {
                let centre = self.pivot.truncate();
                let moved = contents.grid().nearest_point(centre + on_plane(to)? - on_plane(from)?) - centre;
                // In whole metres, a mountain's heights are copied and not generated again.
                let shift = moved.round();
                (object.shifted(shift), format!("{:.0} m away", shift.length()))
            }
            (OutlineHandle::Corner(index) | OutlineHandle::Side(index), _) => {
                let mut corners = object.corners();
                let at = polyline::point_at_pointer(cx)?;
                match self.handle {
                    OutlineHandle::Side(_) => corners.insert((index + 1).min(corners.len()), at),
                    _ => *corners.get_mut(index)? = at,
                }
                (object.with_corners(corners), String::new())
            }
            (_, Outlined::Wood(_)) => return None,
            (OutlineHandle::Scale, Outlined::Landform(landform)) => {
                let scale =
                    (landform.placement.scale * ((to.x - from.x) / POINTS_PER_DOUBLING).exp2() * 100.0)
                        .round()
                        / 100.0;
                let scale = scale.clamp(*Placement::SCALE.start(), *Placement::SCALE.end());
                (Edit::SetLandform(SetLandform { scale: Some(scale), ..unchanged }), format!("{scale:.2}×"))
            }
            (OutlineHandle::Turn, Outlined::Landform(landform)) => {
                let by =
                    (on_plane(from)? - self.pivot.truncate()).angle_to(on_plane(to)? - self.pivot.truncate());
                let snap = Snap { is_on: cx.view.modifiers.shift, ..cx.snap };
                let turn =
                    snap.angle((landform.placement.turn + by.to_degrees() as f32).round()).rem_euclid(360.0);
                (Edit::SetLandform(SetLandform { turn: Some(turn), ..unchanged }), format!("{turn:.0}°"))
            }
            (OutlineHandle::Height, Outlined::Landform(landform)) => {
                let speed = if cx.view.modifiers.shift { 0.1 } else { 1.0 };
                let rise =
                    ((f64::from(from.y - to.y) * cx.projector().metres_per_point(self.pivot) * speed * 10.0)
                        .round()
                        / 10.0) as f32;
                let (height, readout) = match landform.form {
                    Form::Mountain { height, .. } | Form::Stamp { height, .. } => (
                        height + rise,
                        format!("{:.1} m high, {:+.0}%", height + rise, 100.0 * rise / height.abs().max(0.1)),
                    ),
                    Form::Pad { level, .. } | Form::Island { level: Some(level), .. } => {
                        (level + rise, format!("at {:.1} m", level + rise))
                    }
                    Form::Island { level: None, .. } | Form::Chasm => {
                        (self.pivot.z as f32 + rise, format!("at {:.1} m", self.pivot.z as f32 + rise))
                    }
                };
                (Edit::SetLandform(SetLandform { height: Some(height), ..unchanged }), readout)
            }
        })
    }
}

impl<T: Tool> Drag<T> for OutlineDrag {
    /// Where an outline would cross itself, it stays as it last was.
    fn update(&mut self, _tool: &mut T, cx: &mut ToolContext) {
        if self.threshold.update(cx)
            && let Some((edit, readout)) = self.edit(cx).filter(|(edit, _)| cx.map.check(edit).is_ok())
        {
            self.readout = readout;
            cx.map.preview(Some(edit));
        }
    }

    fn kind(&self) -> DragKind {
        DragKind::LocksCamera
    }

    fn hints(&self, _tool: &T, _cx: &ToolContext) -> Vec<Hint> {
        let shift = match self.handle {
            OutlineHandle::Turn => Some(("Shift", "snap")),
            OutlineHandle::Height => Some(("Shift", "finely")),
            _ => None,
        };
        hints(&Vec::from_iter(
            [("Release", if self.readout.is_empty() { "finish" } else { &self.readout })]
                .into_iter()
                .chain(shift)
                .chain([CANCEL]),
        ))
    }

    fn overlay(&self, _tool: &T, cx: &ToolContext, overlay: &mut Overlay) {
        handles::draw(Some(self.handle), cx, overlay);
        if let Some(pointer) = cx.view.pointer.filter(|_| !self.readout.is_empty()) {
            overlay.note(OverlayIcon::Caption(self.readout.clone()), pointer);
        }
    }
}
