//! The winit shell and the egui panels.

mod app;
mod chrome;
mod commands;
mod desktop_entry;
mod dialogs;
mod help;
mod keys;
mod outliner;
mod preferences_file;
mod problems;
mod ramp;
mod shell;
mod theme;
mod timeline;
mod tools;
mod viewport;
mod widgets;
mod world_map;

pub(crate) use desktop_entry::install as install_desktop_entry;
pub(crate) use shell::bare_window::show_bare_window;
pub(crate) use shell::launch::Launch;

#[cfg(test)]
mod tests;
