//! What the status line says: what the mouse does now, and what lies under it.

use super::gesture::Gesture;
use super::{Editor, Handle, Tool};
use crate::world::TileCoord;

/// For the help screen.
pub(crate) const MOUSE_CONTROLS: [(&str, &str); 17] = [
    ("Choose a tool", "1 to 9, L, N, C, from the top"),
    ("Apply the tool", "Left drag"),
    ("Invert or erase", "Ctrl+left drag"),
    ("Smooth", "Shift+left drag"),
    ("Brush radius", "Ctrl+wheel"),
    ("Brush strength", "Ctrl+Shift+wheel"),
    ("Select one more shape", "Shift+click"),
    ("Select in a box", "Shift+left drag"),
    ("Add a key", "Double-click its lane"),
    ("Copy keys", "Ctrl+drag them"),
    ("Remove a key or a stop", "Right-click it"),
    ("Look round", "Right drag"),
    ("Fly", "W A S D, Q E"),
    ("Speed of flight", "Wheel, while looking"),
    ("Orbit", "Alt+left drag"),
    ("Pan", "Middle drag, Space+left drag"),
    ("Zoom to the cursor", "Wheel"),
];

impl Editor {
    /// Pairs of a control and what it does.
    pub fn hints(&self) -> Vec<(&'static str, String)> {
        let plain = |hints: &[(&'static str, &str)]| {
            hints.iter().map(|&(control, does)| (control, does.to_owned())).collect()
        };
        match &self.gesture {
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
            | Gesture::MovingSpawn { .. } => plain(&[("Release", "finish"), ("Esc", "cancel")]),
            Gesture::Drawing { shape, .. } => {
                plain(&[("Release", &format!("pour, {:.1} m in radius", shape.radius)), ("Esc", "cancel")])
            }
            Gesture::Looking => plain(&[
                ("WASD", "fly"),
                ("Q E", "down, up"),
                ("Wheel", &format!("speed ×{:.2}", self.navigator.speed)),
            ]),
            Gesture::Orbiting { .. } => plain(&[("Drag", "orbit")]),
            Gesture::Panning { .. } => plain(&[("Drag", "pan")]),
            Gesture::Idle if self.held.alt => plain(&[("Drag", "orbit")]),
            Gesture::Idle if self.held.space => plain(&[("Drag", "pan")]),
            Gesture::Idle => {
                let drag = self.drag_does();
                plain(
                    &[
                        &[("Drag", drag.as_str())],
                        self.modifiers_do(),
                        &[("Alt", "orbit"), ("Right", "look"), ("Middle", "pan")],
                    ]
                    .concat(),
                )
            }
        }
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
            Tool::Paint if self.held.ctrl => "erase to grass".into(),
            Tool::Paint => format!("paint {}", self.map.contents().materials.name_of(self.brush.material)),
            Tool::Noise => "roughen".into(),
            Tool::Gullies => "cut gullies".into(),
            Tool::Lava => format!("draw {:?}", self.lava.kind_with(self.held)).to_lowercase(),
            Tool::Freehand if self.lava.draws_strokes => "draw a stream".into(),
            Tool::Freehand => "draw an outline".into(),
            Tool::Spawn if self.spawn_under_pointer().is_some() => "move the spawn point".into(),
            Tool::Spawn => "place a spawn point".into(),
            Tool::Look => "orbit".into(),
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
            _ if self.held.ctrl && self.tool.is_brush() => &[("Wheel", "radius")],
            _ if self.held.ctrl || self.held.shift => &[],
            Tool::Raise => &[("Ctrl", "lower"), ("Shift", "smooth")],
            Tool::Lower => &[("Ctrl", "raise"), ("Shift", "smooth")],
            Tool::Paint => &[("Ctrl", "erase"), ("Shift", "smooth")],
            Tool::Flatten => &[("I", "pick height"), ("Shift", "smooth")],
            Tool::Noise | Tool::Gullies => &[("Shift", "smooth")],
            Tool::Smooth => &[],
            Tool::Lava | Tool::Freehand => &[("Ctrl", "clearing")],
            Tool::Select => &[("Shift", "select more"), ("R", "reroll"), ("Del", "delete")],
            Tool::Spawn => &[("Ctrl", "remove")],
            Tool::Look => &[("B", "flip looks")],
        }
    }

    /// The place, height, slope and layers under the pointer.
    pub fn readout(&self) -> Option<Vec<String>> {
        let point =
            if let Gesture::Brushing(live) = &self.gesture { live.place() } else { self.hover?.truncate() };
        let place = format!("{:.1}, {:.1} m", point.x, point.y);
        if self.map.shown().damage(TileCoord::containing(point)).is_some() {
            return Some(vec![place, "damaged tile".into()]);
        }
        let (ground, materials) = (self.map.shown().ground(), &self.map.contents().materials);
        let share =
            |(material, weight)| format!("{} {:.0}%", materials.name_of(material), f32::from(weight) / 2.55);
        let layers: Vec<String> = ground.layers(point).ok()?.into_iter().map(share).collect();
        Some(vec![
            place,
            format!("height {:.2} m", ground.height(point).ok()?),
            format!("slope {:.0}°", ground.slope(point).ok()?),
            layers.join(", "),
        ])
    }
}
