//! What the status line says: what the mouse does now, and what lies under it.

use super::gesture::Gesture;
use super::splines::Part;
use super::{ApplyMode, Editor, GizmoHandle, PaintMode, ShapeHandle, ToolId};
use crate::world::{Sheet, TerrainColumn, TileCoord};

impl Editor {
    /// Pairs of a control and what it does.
    pub fn hints(&self) -> Vec<(&'static str, String)> {
        let plain = |hints: &[(&'static str, &str)]| {
            hints.iter().map(|&(control, does)| (control, does.to_owned())).collect()
        };
        match &self.gesture {
            _ if self.shows_world_map => plain(&[
                ("Click", "go there"),
                ("Drag", "pan"),
                ("Wheel", "zoom"),
                ("Shift", "+ drag: work area"),
                ("Esc", "close"),
            ]),
            _ if self.play.as_ref().is_some_and(|play| play.armed.is_some()) => {
                plain(&[("Click", "cast"), ("Esc", "cancel")])
            }
            _ if self.play.is_some() => plain(&[
                ("WASD", "walk"),
                ("Shift", "run"),
                ("Space", "jump"),
                ("Click", "run there"),
                ("Right", "look"),
                ("1", "puddle"),
                ("2", "clearing"),
                ("T", "camera"),
                ("Esc", "edit"),
            ]),
            Gesture::Placing { prop, .. } => plain(&[
                ("Drag", &format!("turn, {:.0}°", prop.rounded().turn)),
                ("Release", "place"),
                ("Esc", "cancel"),
            ]),
            Gesture::Arranging(grip) => plain(&[
                ("Release", &grip.reading),
                ("Ctrl", if self.props.snap.is_on { "freely" } else { "snap" }),
                ("Esc", "cancel"),
            ]),
            Gesture::Picking => plain(&[
                ("Click", if self.tool == ToolId::Paint { "pick a material" } else { "pick a height" }),
                ("Esc", "cancel"),
            ]),
            Gesture::Centring => plain(&[("Click", "place the centre of symmetry"), ("Esc", "cancel")]),
            Gesture::Adjusting { grip, .. } if grip.handle == ShapeHandle::Turn => {
                plain(&[("Shift", "turn by 15°"), ("Esc", "cancel")])
            }
            Gesture::Adjusting { grip, .. } if grip.handle == ShapeHandle::Level => {
                plain(&[("Release", &self.adjusted(grip.handle)), ("Shift", "finely"), ("Esc", "cancel")])
            }
            Gesture::Adjusting { grip, .. } => {
                plain(&[("Release", &self.adjusted(grip.handle)), ("Esc", "cancel")])
            }
            Gesture::Brushing(_)
            | Gesture::Sketching(_)
            | Gesture::Boxing { .. }
            | Gesture::Routing { .. }
            | Gesture::Pasting
            | Gesture::Scattering { .. }
            | Gesture::Leading
            | Gesture::Spanning { .. }
            | Gesture::MovingSpawn { .. } => plain(&[("Release", "finish"), ("Esc", "cancel")]),
            Gesture::Drawing { shape, .. } => {
                plain(&[("Release", &format!("pour, {:.1} m in radius", shape.radius)), ("Esc", "cancel")])
            }
            Gesture::Looking => plain(&[
                ("WASD", "fly"),
                ("Q E", "down, up"),
                ("Wheel", &format!("speed ×{:.2}", self.navigator.speed)),
            ]),
            Gesture::Bounding { area, .. } => {
                let size = area.map(|area| area.area().size()).unwrap_or_default();
                plain(&[("Release", &format!("work on {} × {} m", size.x, size.y)), ("Esc", "cancel")])
            }
            Gesture::Plotting { .. } => plain(&[("Drag", "move the point")]),
            Gesture::Orbiting { .. } => plain(&[("Drag", "orbit")]),
            Gesture::Panning { .. } => plain(&[("Drag", "pan")]),
            Gesture::Idle if self.held.alt => plain(&[("Drag", "orbit")]),
            Gesture::Idle if self.held.space => plain(&[("Drag", "pan")]),
            Gesture::Idle => {
                let drag = self.drag_does();
                let own = self
                    .clicks_do()
                    .unwrap_or_else(|| [&[("Drag", drag.as_str())], self.modifiers_do()].concat());
                plain(&[own, vec![("Alt", "orbit"), ("Right", "look"), ("Space", "pan")]].concat())
            }
        }
    }

    /// For the tools that work by clicks.
    fn clicks_do(&self) -> Option<Vec<(&'static str, &'static str)>> {
        let (apply, cancel) = (
            ("Enter", if self.tool == ToolId::Copy && !self.is_pasting() { "copy" } else { "apply" }),
            ("Esc", "cancel"),
        );
        Some(match (self.tool, self.spline_under_pointer()) {
            (_, Some((_, Part::Point(_)))) => vec![("Drag", "move the point"), ("Ctrl", "remove it")],
            (_, Some((id, _))) if self.selected_spline().is_some_and(|selected| selected.id == id) => {
                vec![("Click", "add a point here")]
            }
            (_, Some(_)) => vec![("Click", "select")],
            _ if self.selected_spline().is_some() => {
                vec![("Click", "begin another"), ("Shift", "lengthen this one"), ("Del", "delete")]
            }
            _ if !self.draft_points().is_empty() => {
                vec![("Click", "add a point"), ("Backspace", "remove one"), apply, cancel]
            }
            (ToolId::River, _) => vec![("Click", "place the source")],
            _ if self.figure().is_some() => vec![("Click", "place the first point")],
            (ToolId::Copy, _) => vec![("Drag", "place the copy"), ("Ctrl", "+ wheel: turn"), apply, cancel],
            (ToolId::Place, _) if self.held.ctrl => {
                vec![("Click", "erase a prop"), ("Wheel", "turn"), ("Shift", "+ wheel: size")]
            }
            (ToolId::Place, _) => vec![("Click", "place"), ("Drag", "place and turn"), ("Ctrl", "erase")],
            (ToolId::Arrange, _) => match self.lever_under_pointer() {
                Some(GizmoHandle::Free) => vec![("Drag", "move over the ground")],
                Some(GizmoHandle::Axis(axis)) => {
                    vec![("Drag", ["move east or west", "move north or south", "lift or sink"][axis])]
                }
                Some(GizmoHandle::Turn) => vec![("Drag", "turn")],
                Some(GizmoHandle::Scale) => vec![("Drag", "scale, larger to the right")],
                None => vec![
                    ("Click", "select"),
                    ("Drag", "select in a box"),
                    ("Shift", "more"),
                    ("Ctrl", "fewer"),
                ],
            },
            (ToolId::Stamp, _) => vec![("Click", "stamp"), ("Ctrl", "dig"), ("R", "reroll")],
            (ToolId::Ramp | ToolId::Ruler | ToolId::Walk, _)
                if self.span().is_some_and(|span| span.is_open) =>
            {
                vec![("Click", "place the end"), cancel]
            }
            (ToolId::Walk, _) => vec![("Click", "start a route")],
            _ if self.spread() == Some(ApplyMode::WholeMap) => vec![("Enter", "apply to the whole map")],
            _ => return None,
        })
    }

    /// What a drag of a handle has made of the shape so far.
    fn adjusted(&self, handle: ShapeHandle) -> String {
        let Some(placed) = self.selected_shapes().pop() else { return "finish".into() };
        let pose = placed.shape.pose(self.timeline.seconds);
        match (handle, pose.level) {
            (ShapeHandle::Level, Some(level)) => format!("level {level:.2} m"),
            (ShapeHandle::Scale, _) => format!("{:.1} m in radius", placed.shape.mean_radius() * pose.scale),
            _ => "finish".into(),
        }
    }

    fn drag_does(&self) -> String {
        match self.tool.with(self.held) {
            ToolId::Paint => {
                let does = match self.brush.painting(self.held) {
                    PaintMode::Lay => "paint",
                    PaintMode::Erase => "erase",
                    PaintMode::Replace => "replace with",
                };
                format!("{does} {}", self.map.contents().materials.name_of(self.brush.material))
            }
            ToolId::Hole if self.brush.of(ToolId::Hole).fills_holes == self.held.ctrl => "cut a hole".into(),
            ToolId::Hole => "fill holes".into(),
            ToolId::Ramp => "from one end to the other".into(),
            ToolId::Scatter if self.erases_props() => "erase props".into(),
            ToolId::Area => "set the work area".into(),
            ToolId::Ruler => "measure".into(),
            ToolId::Noise => "roughen".into(),
            ToolId::Gullies => "cut gullies".into(),
            ToolId::Lava => format!("draw {:?}", self.lava.kind_with(self.held)).to_lowercase(),
            ToolId::Freehand if self.lava.draws_strokes => "draw a stream".into(),
            ToolId::Freehand => "draw an outline".into(),
            ToolId::Spawn if self.spawn_under_pointer().is_some() => "move the spawn point".into(),
            ToolId::Spawn => "place a spawn point".into(),
            ToolId::Look | ToolId::Scene => "orbit".into(),
            ToolId::Select => {
                let (does, is_keyed) = match self.handle_under_pointer().map(|(handle, _)| handle) {
                    Some(ShapeHandle::Scale) => ("scale, larger to the right", true),
                    Some(ShapeHandle::Turn) => ("turn", false),
                    Some(ShapeHandle::Level) => ("raise or lower the pool", true),
                    Some(ShapeHandle::Point(_)) => ("pull the point", true),
                    Some(ShapeHandle::Move) | None => ("move", true),
                };
                format!("{does}{}", if is_keyed && self.timeline.auto_key { ", as a key" } else { "" })
            }
            tool => tool.name().to_lowercase(),
        }
    }

    fn modifiers_do(&self) -> &'static [(&'static str, &'static str)] {
        match self.tool {
            _ if self.held.ctrl && self.held.shift && self.tool.is_brush() => &[("Wheel", "strength")],
            _ if self.held.ctrl && (self.tool.is_brush() || self.tool == ToolId::Scatter) => {
                &[("Wheel", "radius")]
            }
            _ if self.held.ctrl || self.held.shift => &[],
            ToolId::Raise => &[("Ctrl", "lower"), ("Shift", "smooth")],
            ToolId::Lower => &[("Ctrl", "raise"), ("Shift", "smooth")],
            ToolId::Paint if self.brush.painting(self.held) == PaintMode::Erase => {
                &[("Ctrl", "paint"), ("Shift", "smooth")]
            }
            ToolId::Paint => &[("Ctrl", "erase"), ("Shift", "smooth")],
            ToolId::Flatten => &[("I", "pick height"), ("Shift", "smooth")],
            ToolId::Hole => &[("Ctrl", "the opposite")],
            ToolId::Smooth | ToolId::Ramp => &[],
            ToolId::Lava | ToolId::Freehand => &[("Ctrl", "clearing")],
            ToolId::Select => &[("Shift", "select more"), ("R", "reroll"), ("Del", "delete")],
            ToolId::Scatter if self.erases_props() => &[("Ctrl", "scatter")],
            ToolId::Scatter => &[("Ctrl", "erase")],
            ToolId::Spawn => &[("Ctrl", "remove")],
            ToolId::Look => &[("B", "flip looks")],
            tool if tool.is_brush() => &[("Shift", "smooth")],
            _ => &[],
        }
    }

    /// The place, height, slope and layers under the pointer.
    pub fn readout(&self) -> Option<Vec<String>> {
        let aim = match (&self.gesture, &self.play) {
            (Gesture::Brushing(live), _) => live.place().extend(live.height),
            (_, Some(play)) => play.feet(),
            _ => self.hover?,
        };
        let (point, sheet) = (aim.truncate(), self.sheet_at(aim));
        let place = format!("{:.1}, {:.1} m", point.x, point.y);
        if self.play.as_ref().is_some_and(|play| !play.is_on_ground()) {
            return Some(vec![place, format!("height {:.2} m", aim.z)]);
        }
        if self.map.shown().tile_error(TileCoord::containing(point)).is_some() {
            return Some(vec![place, "damaged tile".into()]);
        }
        let (ground, materials) =
            (self.map.shown().ground().with_sheet(sheet), &self.map.contents().materials);
        match ground.column(point).ok()? {
            TerrainColumn { is_land: false, .. } => return Some(vec![place, "no land".into()]),
            TerrainColumn { is_hole: true, .. } => return Some(vec![place, "hole".into()]),
            _ => {}
        }
        let share =
            |(material, weight)| format!("{} {:.0}%", materials.name_of(material), f32::from(weight) / 2.55);
        let layers: Vec<String> = ground.splat_weights(point).ok()?.into_iter().map(share).collect();
        Some(vec![
            place,
            format!(
                "{} {:.2} m",
                if sheet == Sheet::Ground { "height" } else { "underside" },
                ground.height(point).ok()?
            ),
            format!("slope {:.0}°", ground.slope(point).ok()?),
            layers.join(", "),
        ])
    }
}
