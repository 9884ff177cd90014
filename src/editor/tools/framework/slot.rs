//! A tool with its drag, and the interface that hides their type from the editor.

use std::ops::{Deref, DerefMut};

use crate::editor::commands::CommandState;
use crate::editor::tools::{Drag, DragKind, Hint, Tool};
use crate::editor::viewport::Overlay;
use crate::editor::{Command, ToolContext};

#[derive(Default)]
pub(crate) struct ToolSlot<T: Tool> {
    tool: T,
    drag: Option<Box<dyn Drag<T>>>,
}

impl<T: Tool> Deref for ToolSlot<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.tool
    }
}

impl<T: Tool> DerefMut for ToolSlot<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.tool
    }
}

pub(crate) trait AnyToolSlot {
    fn tool(&self) -> &dyn Tool;
    fn tool_mut(&mut self) -> &mut dyn Tool;
    /// Returns whether a drag has begun.
    fn press(&mut self, cx: &mut ToolContext) -> bool;
    fn drag_kind(&self) -> Option<DragKind>;
    fn drag_hints(&self, cx: &ToolContext) -> Vec<Hint>;
    fn update_drag(&mut self, cx: &mut ToolContext);
    fn tick_drag(&mut self, cx: &mut ToolContext);
    fn finish_drag(&mut self, cx: &mut ToolContext);
    fn abort_drag(&mut self, cx: &mut ToolContext);
    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay);
    fn command_state(&self, command: Command, cx: &ToolContext) -> Option<CommandState>;
    fn perform(&mut self, command: Command, cx: &mut ToolContext);
    /// Forgets the drag too, since the map that it worked on is gone.
    fn reset(&mut self, cx: &ToolContext);
}

impl<T: Tool> AnyToolSlot for ToolSlot<T> {
    fn tool(&self) -> &dyn Tool {
        &self.tool
    }

    fn tool_mut(&mut self) -> &mut dyn Tool {
        &mut self.tool
    }

    fn press(&mut self, cx: &mut ToolContext) -> bool {
        self.drag = self.tool.press(cx);
        self.drag.is_some()
    }

    fn drag_kind(&self) -> Option<DragKind> {
        self.drag.as_ref().map(|drag| drag.kind())
    }

    fn drag_hints(&self, cx: &ToolContext) -> Vec<Hint> {
        self.drag.as_ref().map_or(Vec::new(), |drag| drag.hints(&self.tool, cx))
    }

    fn update_drag(&mut self, cx: &mut ToolContext) {
        if let Some(drag) = &mut self.drag {
            drag.update(&mut self.tool, cx);
        }
    }

    fn tick_drag(&mut self, cx: &mut ToolContext) {
        if let Some(drag) = &mut self.drag {
            drag.tick(&mut self.tool, cx);
        }
    }

    fn finish_drag(&mut self, cx: &mut ToolContext) {
        if let Some(drag) = self.drag.take() {
            drag.finish(&mut self.tool, cx);
        }
    }

    fn abort_drag(&mut self, cx: &mut ToolContext) {
        if let Some(drag) = self.drag.take() {
            drag.abort(&mut self.tool, cx);
        }
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        match &self.drag {
            Some(drag) => drag.overlay(&self.tool, cx, overlay),
            None => self.tool.overlay(cx, overlay),
        }
    }

    fn command_state(&self, command: Command, cx: &ToolContext) -> Option<CommandState> {
        self.tool.command(command, cx).map(|action| action.state)
    }

    fn perform(&mut self, command: Command, cx: &mut ToolContext) {
        if let Some(action) = self.tool.command(command, cx) {
            (action.run)(&mut self.tool, cx);
        }
    }

    fn reset(&mut self, cx: &ToolContext) {
        self.drag = None;
        self.tool.reset(cx);
    }
}
