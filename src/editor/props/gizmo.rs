//! The gizmo that moves, lifts, turns and scales the selected props, and the boxes round them.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec2};

use super::Snap;
use crate::edit::Edit;
use crate::editor::draft::REACH;
use crate::editor::gesture::{CLICK_SLOP, Gesture};
use crate::editor::{Editor, LineStyle, Overlay, OverlayIcon, ShapeHandle, ToolId};
use crate::lava::nearest_on_segment;
use crate::view::{PropInstance, pick_sheet};
use crate::world::{PlacedProp, Sheet};

/// In points.
const ARM: f64 = 92.0;
const BADGE: f32 = 12.0;
/// As a share of an arm.
const RING: f64 = 0.62;
const POINTS_PER_DOUBLING: f32 = 110.0;
/// Past this many, the selected props get a dot each.
const MOST_BOXES: usize = 12;
const MOST_DOTS: usize = 3000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GizmoHandle {
    /// Over the ground.
    Free,
    /// East, north or up.
    Axis(usize),
    Turn,
    Scale,
}

pub(in crate::editor) struct PropGrip {
    pub lever: GizmoHandle,
    /// What the drag has done so far, in words.
    pub reading: String,
    props: Vec<PlacedProp>,
    pivot: DVec3,
    pressed_at: Vec2,
    is_drag: bool,
}

/// A lever in the view: its line, and where its knob is.
struct Drawn {
    lever: GizmoHandle,
    line: Vec<Vec2>,
    knob: Vec2,
}

impl Editor {
    fn props_pivot(&self) -> Option<DVec3> {
        let (sum, count) = self.shown_selection().fold((DVec3::ZERO, 0.0), |(sum, count), (_, posed)| {
            (sum + posed.placement.position, count + 1.0)
        });
        (count > 0.0).then(|| sum / count)
    }

    fn levers(&self) -> Vec<Drawn> {
        let Some((pivot, middle)) = self.props_pivot().and_then(|pivot| Some((pivot, self.in_view(pivot)?)))
        else {
            return Vec::new();
        };
        let (arm, right) = (ARM * self.metres_per_point(pivot), self.camera().right());
        let seen = |offset: DVec3| self.in_view(pivot + offset * arm);
        let ring = (0..=48)
            .filter_map(|step| seen(DVec2::from_angle(TAU * f64::from(step) / 48.0).extend(0.0) * RING));
        let axis = |axis: usize| {
            // Seen from its end, it could not be dragged.
            let knob = seen(DVec3::AXES[axis]).filter(|tip| tip.distance(middle) > 2.2 * BADGE)?;
            Some(Drawn { lever: GizmoHandle::Axis(axis), line: vec![middle, knob], knob })
        };
        let others = [
            Drawn { lever: GizmoHandle::Free, line: Vec::new(), knob: middle },
            Drawn {
                lever: GizmoHandle::Scale,
                line: Vec::new(),
                knob: middle + Vec2::new(0.62, 0.5) * ARM as f32,
            },
            Drawn {
                lever: GizmoHandle::Turn,
                line: ring.collect(),
                knob: seen(-right * RING).unwrap_or(middle),
            },
        ];
        (0..3).filter_map(axis).chain(others).collect()
    }

    pub(in crate::editor) fn lever_under_pointer(&self) -> Option<GizmoHandle> {
        let (pointer, levers) = (self.pointer?, self.levers());
        let is_on_line = |drawn: &&Drawn| {
            let distance = |ends: &[Vec2]| {
                nearest_on_segment(pointer.as_dvec2(), ends[0].as_dvec2(), ends[1].as_dvec2())
                    .as_vec2()
                    .distance(pointer)
            };
            drawn.line.windows(2).any(|ends| distance(ends) < 0.7 * REACH)
        };
        levers
            .iter()
            .rfind(|drawn| drawn.knob.distance(pointer) < BADGE)
            .or(levers.iter().find(is_on_line))
            .map(|drawn| drawn.lever)
    }

    pub(super) fn grip_props(&self, lever: GizmoHandle) -> Option<PropGrip> {
        Some(PropGrip {
            lever,
            reading: "finish".into(),
            props: self.selected_props(),
            pivot: self.props_pivot()?,
            pressed_at: self.pointer?,
            is_drag: false,
        })
    }

    /// None where the pointer says nothing, as above the horizon. Ctrl switches snapping on or off.
    pub(in crate::editor) fn props_dragged(&self, grip: &mut PropGrip) -> Option<Edit> {
        let (pointer, pivot, first) = (self.pointer?, grip.pivot, *grip.props.first()?);
        grip.is_drag |= pointer.distance(grip.pressed_at) > CLICK_SLOP;
        let snap = grip
            .is_drag
            .then_some(Snap { is_on: self.props.snap.is_on != self.held.ctrl, ..self.props.snap })?;
        let (ray, centre) = (|point| self.camera().screen_ray(point, self.view_size), pivot.truncate());
        let (mut shift, mut lift, mut turn, mut factor) = (DVec2::ZERO, 0.0, 0.0, 1.0);
        match grip.lever {
            GizmoHandle::Free => {
                let ray = ray(self.pinned(centre)? + pointer - grip.pressed_at);
                let moved = pick_sheet(ray, Sheet::Ground, self.map.committed())?.truncate() - centre;
                shift = snap.place(first.at + moved) - first.at;
            }
            GizmoHandle::Axis(axis) => {
                let along = |point| {
                    let ray = ray(point);
                    let across = DVec3::AXES[axis].reject_from_normalized(ray.direction);
                    (ray.origin - pivot).dot(across) / across.length_squared().max(1e-3)
                };
                match (axis, along(pointer) - along(grip.pressed_at)) {
                    (2, moved) => lift = snap.to(0.25, f64::from(first.offset) + moved) as f32 - first.offset,
                    (_, moved) => shift[axis] = snap.to(snap.metres, first.at[axis] + moved) - first.at[axis],
                }
            }
            GizmoHandle::Turn => {
                let [from, to] = [grip.pressed_at, pointer]
                    .map(|point| Some(ray(point).intersect_height(pivot.z)?.truncate() - centre));
                turn = snap.angle(first.turn + (to?.to_angle() - from?.to_angle()).to_degrees() as f32)
                    - first.turn;
            }
            GizmoHandle::Scale => {
                let wanted = first.scale * ((pointer.x - grip.pressed_at.x) / POINTS_PER_DOUBLING).exp2();
                factor = if wanted > 0.1 { snap.to(0.1, wanted.into()) as f32 } else { wanted } / first.scale;
            }
        }
        let spin = DVec2::from_angle(turn.to_radians().into()) * f64::from(factor);
        let change = |prop: PlacedProp| PlacedProp {
            at: centre + shift + spin.rotate(prop.at - centre),
            turn: prop.turn + turn,
            scale: prop.scale * factor,
            offset: prop.offset + lift,
            ..prop
        };
        let shown = change(first).rounded();
        grip.reading = match grip.lever {
            GizmoHandle::Axis(2) => format!("{:+.2} m from the ground", shown.offset),
            GizmoHandle::Turn => format!("{:.0}°", shown.turn),
            GizmoHandle::Scale => format!("{:.2}×", shown.scale),
            _ => format!("{:.1} m away", shift.length()),
        };
        self.props_changed(&grip.props, change)
    }

    /// Only the corners, which hide little.
    fn draw_box(&self, mark: LineStyle, posed: &PropInstance, overlay: &mut Overlay) {
        let corners = posed.corners();
        for (corner, axis) in (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis))) {
            let ends = [corners[corner], corners[corner].lerp(corners[corner ^ axis], 0.18)];
            overlay.draw(mark, &ends.map(|end| self.in_view(end)).into());
        }
    }

    pub(in crate::editor) fn draw_prop_tools(&self, overlay: &mut Overlay) {
        let hot = match &self.gesture {
            Gesture::Arranging(grip) => Some(grip.lever),
            _ => self.lever_under_pointer(),
        };
        let is_erasing = self.tool == ToolId::Place && self.held.ctrl && !self.is_wheeling_prop;
        if (self.tool == ToolId::Arrange || is_erasing) && hot.is_none() && !self.is_dragging() {
            let under = self
                .prop_under_pointer()
                .and_then(|under| self.standing.all().find(|(prop, _)| prop.id == under.id));
            under.into_iter().for_each(|(_, posed)| {
                self.draw_box(
                    if is_erasing { LineStyle::Warning } else { LineStyle::Outline },
                    posed,
                    overlay,
                )
            });
        }
        self.draw_ghost_tunnel(overlay);
        let selected: Vec<_> = self.shown_selection().map(|(_, posed)| posed).collect();
        if selected.len() <= MOST_BOXES {
            selected.iter().for_each(|posed| self.draw_box(LineStyle::SelectedOutline, posed, overlay));
        } else {
            let dots = selected
                .iter()
                .step_by(selected.len().div_ceil(MOST_DOTS))
                .filter_map(|posed| self.in_view(posed.centre));
            overlay.icons.extend(dots.map(|at| (OverlayIcon::Dot, at)));
        }
        for Drawn { lever, line, knob } in self.levers() {
            let is_hot = hot == Some(lever);
            let (mark, pin) = match lever {
                GizmoHandle::Axis(axis) => (
                    LineStyle::Axis(axis),
                    OverlayIcon::Arrow { axis, heading: (knob - line[0]).normalize(), is_hot },
                ),
                GizmoHandle::Free => {
                    (LineStyle::Hull, OverlayIcon::Handle { handle: ShapeHandle::Move, is_hot })
                }
                GizmoHandle::Turn => {
                    (LineStyle::GizmoRing, OverlayIcon::Handle { handle: ShapeHandle::Turn, is_hot })
                }
                GizmoHandle::Scale => {
                    (LineStyle::Hull, OverlayIcon::Handle { handle: ShapeHandle::Scale, is_hot })
                }
            };
            overlay.lines.push((if is_hot { LineStyle::HoveredOutline } else { mark }, line));
            overlay.icons.push((pin, knob));
        }
    }
}
