//! What the status line says: what the mouse does now, and what lies under it.

use super::gesture::Gesture;
use super::splines::Part;
use super::{Editor, Handle, Lever, Painting, Spread, Tool};
use crate::world::{Column, Sheet, TileCoord};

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
                ("Click", if self.tool == Tool::Paint { "pick a material" } else { "pick a height" }),
                ("Esc", "cancel"),
            ]),
            Gesture::Centring => plain(&[("Click", "place the centre of symmetry"), ("Esc", "cancel")]),
            Gesture::Adjusting { grip, .. } if grip.handle == Handle::Turn => {
                plain(&[("Shift", "turn by 15°"), ("Esc", "cancel")])
            }
            Gesture::Adjusting { grip, .. } if grip.handle == Handle::Level => {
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
            ("Enter", if self.tool == Tool::Copy && !self.is_pasting() { "copy" } else { "apply" }),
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
            (Tool::River, _) => vec![("Click", "place the source")],
            _ if self.figure().is_some() => vec![("Click", "place the first point")],
            (Tool::Copy, _) => vec![("Drag", "place the copy"), ("Ctrl", "+ wheel: turn"), apply, cancel],
            (Tool::Place, _) if self.held.ctrl => {
                vec![("Click", "erase a prop"), ("Wheel", "turn"), ("Shift", "+ wheel: size")]
            }
            (Tool::Place, _) => vec![("Click", "place"), ("Drag", "place and turn"), ("Ctrl", "erase")],
            (Tool::Arrange, _) => match self.lever_under_pointer() {
                Some(Lever::Free) => vec![("Drag", "move over the ground")],
                Some(Lever::Axis(axis)) => {
                    vec![("Drag", ["move east or west", "move north or south", "lift or sink"][axis])]
                }
                Some(Lever::Turn) => vec![("Drag", "turn")],
                Some(Lever::Scale) => vec![("Drag", "scale, larger to the right")],
                None => vec![
                    ("Click", "select"),
                    ("Drag", "select in a box"),
                    ("Shift", "more"),
                    ("Ctrl", "fewer"),
                ],
            },
            (Tool::Stamp, _) => vec![("Click", "stamp"), ("Ctrl", "dig"), ("R", "reroll")],
            (Tool::Ramp | Tool::Ruler | Tool::Walk, _) if self.span().is_some_and(|span| span.is_open) => {
                vec![("Click", "place the end"), cancel]
            }
            (Tool::Walk, _) => vec![("Click", "start a route")],
            _ if self.spread() == Some(Spread::WholeMap) => vec![("Enter", "apply to the whole map")],
            _ => return None,
        })
    }

    /// What a drag of a handle has made of the shape so far.
    fn adjusted(&self, handle: Handle) -> String {
        let Some(placed) = self.selected_shapes().pop() else { return "finish".into() };
        let pose = placed.shape.pose(self.timeline.seconds);
        match (handle, pose.level) {
            (Handle::Level, Some(level)) => format!("level {level:.2} m"),
            (Handle::Scale, _) => format!("{:.1} m in radius", placed.shape.mean_radius() * pose.scale),
            _ => "finish".into(),
        }
    }

    fn drag_does(&self) -> String {
        match self.tool.with(self.held) {
            Tool::Paint => {
                let does = match self.brush.painting(self.held) {
                    Painting::Lay => "paint",
                    Painting::Erase => "erase",
                    Painting::Replace => "replace with",
                };
                format!("{does} {}", self.map.contents().materials.name_of(self.brush.material))
            }
            Tool::Hole if self.brush.of(Tool::Hole).fills_holes == self.held.ctrl => "cut a hole".into(),
            Tool::Hole => "fill holes".into(),
            Tool::Ramp => "from one end to the other".into(),
            Tool::Scatter if self.erases_props() => "erase props".into(),
            Tool::Area => "set the work area".into(),
            Tool::Ruler => "measure".into(),
            Tool::Noise => "roughen".into(),
            Tool::Gullies => "cut gullies".into(),
            Tool::Lava => format!("draw {:?}", self.lava.kind_with(self.held)).to_lowercase(),
            Tool::Freehand if self.lava.draws_strokes => "draw a stream".into(),
            Tool::Freehand => "draw an outline".into(),
            Tool::Spawn if self.spawn_under_pointer().is_some() => "move the spawn point".into(),
            Tool::Spawn => "place a spawn point".into(),
            Tool::Look | Tool::Scene => "orbit".into(),
            Tool::Select => {
                let (does, is_keyed) = match self.handle_under_pointer().map(|(handle, _)| handle) {
                    Some(Handle::Scale) => ("scale, larger to the right", true),
                    Some(Handle::Turn) => ("turn", false),
                    Some(Handle::Level) => ("raise or lower the pool", true),
                    Some(Handle::Point(_)) => ("pull the point", true),
                    Some(Handle::Move) | None => ("move", true),
                };
                format!("{does}{}", if is_keyed && self.timeline.records { ", as a key" } else { "" })
            }
            tool => tool.name().to_lowercase(),
        }
    }

    fn modifiers_do(&self) -> &'static [(&'static str, &'static str)] {
        match self.tool {
            _ if self.held.ctrl && self.held.shift && self.tool.is_brush() => &[("Wheel", "strength")],
            _ if self.held.ctrl && (self.tool.is_brush() || self.tool == Tool::Scatter) => {
                &[("Wheel", "radius")]
            }
            _ if self.held.ctrl || self.held.shift => &[],
            Tool::Raise => &[("Ctrl", "lower"), ("Shift", "smooth")],
            Tool::Lower => &[("Ctrl", "raise"), ("Shift", "smooth")],
            Tool::Paint if self.brush.painting(self.held) == Painting::Erase => {
                &[("Ctrl", "paint"), ("Shift", "smooth")]
            }
            Tool::Paint => &[("Ctrl", "erase"), ("Shift", "smooth")],
            Tool::Flatten => &[("I", "pick height"), ("Shift", "smooth")],
            Tool::Hole => &[("Ctrl", "the opposite")],
            Tool::Smooth | Tool::Ramp => &[],
            Tool::Lava | Tool::Freehand => &[("Ctrl", "clearing")],
            Tool::Select => &[("Shift", "select more"), ("R", "reroll"), ("Del", "delete")],
            Tool::Scatter if self.erases_props() => &[("Ctrl", "scatter")],
            Tool::Scatter => &[("Ctrl", "erase")],
            Tool::Spawn => &[("Ctrl", "remove")],
            Tool::Look => &[("B", "flip looks")],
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
        if self.map.shown().damage(TileCoord::containing(point)).is_some() {
            return Some(vec![place, "damaged tile".into()]);
        }
        let (ground, materials) = (self.map.shown().ground().on(sheet), &self.map.contents().materials);
        match ground.column(point).ok()? {
            Column { is_land: false, .. } => return Some(vec![place, "no land".into()]),
            Column { is_hole: true, .. } => return Some(vec![place, "hole".into()]),
            _ => {}
        }
        let share =
            |(material, weight)| format!("{} {:.0}%", materials.name_of(material), f32::from(weight) / 2.55);
        let layers: Vec<String> = ground.layers(point).ok()?.into_iter().map(share).collect();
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
