//! The chrome around the viewport: menus, the toolbar, the status bar, and floating panels.

pub(super) mod conflict_bar;
pub(super) mod dock;
pub(super) mod draft_bar;
pub(super) mod history;
pub(super) mod hud;
pub(super) mod menus;
pub(super) mod notices;
pub(super) mod play_settings;
pub(super) mod status_bar;
pub(super) mod toolbar;
