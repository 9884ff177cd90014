//! What a command would do now. One value says whether it is enabled, whether it is ticked, and what it runs.

use crate::editor::ToolContext;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CommandState {
    pub is_enabled: bool,
    pub is_checked: bool,
    /// Whether a drag under way is finished before the command runs.
    pub ends_drag: bool,
}

pub(crate) struct Action<Run: ?Sized> {
    pub state: CommandState,
    pub run: Box<Run>,
}

pub(crate) type ToolAction<T> = Action<dyn FnOnce(&mut T, &mut ToolContext)>;

impl<T> ToolAction<T> {
    pub fn new(run: impl FnOnce(&mut T, &mut ToolContext) + 'static) -> Self {
        Self::from_box(Box::new(run))
    }
}

impl<Run: ?Sized> Action<Run> {
    pub fn from_box(run: Box<Run>) -> Self {
        Self { state: CommandState { is_enabled: true, is_checked: false, ends_drag: true }, run }
    }

    pub fn enabled_if(mut self, is_enabled: bool) -> Self {
        self.state.is_enabled &= is_enabled;
        self
    }

    pub fn checked_if(mut self, is_checked: bool) -> Self {
        self.state.is_checked = is_checked;
        self
    }

    /// Lets a drag go on while the command runs.
    pub fn during_drag(mut self) -> Self {
        self.state.ends_drag = false;
        self
    }
}
