//! The winit shell and the egui panels.

mod app;
mod area_panel;
mod bake_panels;
mod brush_panel;
mod budgets;
mod buttons;
mod colour_picker;
mod conflict_bar;
mod dock;
mod draft_bar;
mod history;
mod hud;
mod landform_panel;
mod limits;
mod material_menu;
mod material_panel;
mod palette;
mod preset_panel;
mod problems;
mod prop_panel;
mod renamer;
mod rules_panel;
mod scatter_panel;
mod scene_panel;
mod settings;
mod spline_panel;
mod tip_panel;
mod world_map;

mod drop;
mod export_dialog;
mod files;
mod help;
mod import_dialog;
mod key_bar;
mod keys;
mod lanes;
mod lava_panel;
mod look_panel;
mod marks;
mod menus;
mod new_map;
mod notices;
mod number;
mod path_prompt;
mod ramp_bar;
mod ramp_panel;
mod screen;
mod shape_list;
mod shape_panel;
mod shell;
mod spawn_panel;
mod status;
mod swatches;
mod symmetry_panel;
mod theme;
mod timeline;
mod toolbar;
mod viewport;
mod widgets;

pub(crate) use shell::run;

#[cfg(test)]
mod tests;
