//! The winit shell and the egui panels.

mod app;
mod brush_panel;
mod files;
mod help;
mod keys;
mod lava_panel;
mod menus;
mod new_map;
mod notices;
mod path_prompt;
mod ramp_panel;
mod screen;
mod shell;
mod status;
mod swatches;
mod theme;
mod timeline;
mod toolbar;
mod viewport;
mod widgets;

pub(crate) use shell::run;

#[cfg(test)]
mod tests;
