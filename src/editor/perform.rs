//! What each command does.

use super::gesture::Gesture;
use super::navigation::Navigator;
use super::{Command, Editor, Request, Tool};
use crate::edit::Edit;
use crate::lava::Placed;
use crate::world::round_height;

impl Editor {
    /// The commands that need a dialog are the window's to do; here they only end the gesture under way.
    pub fn perform(&mut self, command: Command) {
        let is_dragging = self.is_dragging();
        match command {
            Command::Cancel if matches!(self.gesture, Gesture::Idle) => {
                self.abort_gesture();
                self.selected = None;
            }
            Command::Cancel => self.abort_gesture(),
            Command::Undo if is_dragging && self.is_editing() => self.abort_gesture(),
            Command::Smaller => self.brush.resize(-1.0),
            Command::Larger => self.brush.resize(1.0),
            Command::Weaker => self.brush.strengthen(self.tool, -1.0),
            Command::Stronger => self.brush.strengthen(self.tool, 1.0),
            Command::Show(shading) => self.shading = shading,
            Command::Flow => self.timeline.lava_flows ^= true,
            _ => {
                self.finish_gesture();
                self.perform_at_rest(command);
            }
        }
    }

    fn is_editing(&self) -> bool {
        matches!(self.gesture, Gesture::Brushing(_) | Gesture::Drawing { .. } | Gesture::Moving { .. })
    }

    fn perform_at_rest(&mut self, command: Command) {
        match (command, self.selection().map(|placed| placed.id)) {
            (Command::Undo, _) => self.map.send(Request::Undo),
            (Command::Redo, _) => self.map.send(Request::Redo),
            (Command::Reroll, Some(id)) => {
                let seed = self.fresh_seed();
                self.map.apply(Edit::RerollLava { id, seed, roughness: self.lava.roughness });
            }
            (Command::Delete, Some(id)) => self.map.apply(Edit::RemoveLava(id)),
            (Command::Choose(tool), _) => self.tool = tool,
            (Command::Pick, _) if self.hover.is_some() => self.pick_under_pointer(),
            (Command::Pick, _) => self.gesture = Gesture::Picking,
            (Command::Focus, _) => self.focus(),
            (Command::TopDown, _) => self.navigator.toggle_top_down(self.map.committed()),
            (Command::Overview, _) => self.navigator = Navigator::new(self.map.overview()),
            _ => {}
        }
    }

    pub fn can(&self, command: Command) -> bool {
        let [undo, redo] = self.map.undo_and_redo();
        match command {
            Command::Undo => undo.is_some(),
            Command::Redo => redo.is_some(),
            Command::Reroll | Command::Delete => self.selection().is_some(),
            _ => true,
        }
    }

    /// For a command that switches something on: whether it is on.
    pub fn is_on(&self, command: Command) -> bool {
        match command {
            Command::Choose(tool) => self.tool == tool,
            Command::Show(shading) => self.shading == shading,
            Command::Flow => self.timeline.lava_flows,
            Command::TopDown => self.navigator.is_top_down(),
            Command::Pick => matches!(self.gesture, Gesture::Picking),
            _ => false,
        }
    }

    /// A brush hides the outlines, and what cannot be seen is not acted on.
    pub fn selection(&self) -> Option<&Placed> {
        self.map.contents().lava.get(self.selected.filter(|_| !self.tool.is_brush())?)
    }

    /// Paint takes the heaviest material there. Any other tool gives way to Flatten, at the height there.
    pub(super) fn pick_under_pointer(&mut self) {
        let Some(place) = self.hover else { return };
        if self.tool == Tool::Paint {
            let layers = self.map.committed().ground().layers(place.truncate()).unwrap_or_default();
            self.brush.material = layers.first().map_or(self.brush.material, |&(material, _)| material);
        } else {
            (self.tool, self.brush.flatten_to) = (Tool::Flatten, Some(round_height(place.z as f32)));
        }
    }

    /// On the selected shape, or else the ground under the pointer, or else the ground ahead.
    fn focus(&mut self) {
        let ahead = self.navigator.anchor_ahead(self.map.committed());
        let (centre, radius) = match self.selection() {
            Some(placed) => {
                let centre =
                    self.on_shape(placed, placed.shape.centre).unwrap_or(placed.shape.centre.extend(ahead.z));
                (centre, placed.outline.extent * placed.shape.scale_at(self.timeline.seconds))
            }
            None => (self.hover.unwrap_or(ahead), self.brush.radius.into()),
        };
        self.navigator.frame(centre, radius);
    }
}
