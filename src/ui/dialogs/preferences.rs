//! The Preferences dialog, which also shows the GPU adapter and where the editor keeps its files.

use egui::{Label, RichText, Ui};

use crate::editor::{Command, Folders, Notice, Preferences};
use crate::render::Quality;
use crate::ui::{desktop_entry, theme, widgets};

pub(crate) const SCALES: [(f32, &str); 5] =
    [(1.0, "100%"), (1.25, "125%"), (1.5, "150%"), (1.75, "175%"), (2.0, "200%")];

/// The GPU adapter and the user's folders.
#[derive(Default)]
pub(crate) struct SystemInfo {
    pub adapter: String,
    pub folders: Option<Folders>,
}

pub(crate) struct PreferencesDialog<'a> {
    pub preferences: &'a mut Preferences,
    pub system: &'a SystemInfo,
    pub notices: &'a mut Vec<Notice>,
    pub commands: &'a mut Vec<Command>,
}

impl PreferencesDialog<'_> {
    /// Returns whether it stays open.
    pub fn show(&mut self, ctx: &egui::Context) -> bool {
        let (closed, escaped) = widgets::dialog(ctx, "Preferences", theme::DIALOG_WIDTH, |ui| {
            let height = ctx.content_rect().height() - 140.0;
            widgets::scrolled(ui, "preferences", height, |ui| {
                self.choices(ui);
                self.help_options(ui);
                self.about(ui);
            });
            widgets::from_right(ui, |ui| widgets::default_button(ui, "Close"))
        });
        !closed && !escaped
    }

    fn choices(&mut self, ui: &mut Ui) {
        let preferences = &mut *self.preferences;
        widgets::caption(ui, "Interface size");
        let scales = SCALES.map(|(scale, name)| {
            (scale, name, "Multiplies the system's scale, as far as the window has room")
        });
        widgets::segmented_control(ui, &mut preferences.interface_scale, &scales);
        widgets::section(ui, "Render quality");
        widgets::segmented_control(ui, &mut preferences.quality, &QUALITIES);
        widgets::section(ui, "Scrolling in the view");
        let pointers = [
            (None, "Automatic", "As a trackpad where the system reports one, which X11 and Windows do not"),
            (Some(false), "Mouse", "The wheel zooms"),
            (Some(true), "Trackpad", "Two fingers orbit, and with Shift pan. Pinch, or hold Ctrl, to zoom"),
        ];
        widgets::segmented_control(ui, &mut preferences.uses_trackpad, &pointers);
        for (uses_trackpad, _, description) in pointers {
            if uses_trackpad == preferences.uses_trackpad {
                ui.weak(description);
            }
        }
    }

    fn help_options(&mut self, ui: &mut Ui) {
        let preferences = &mut *self.preferences;
        widgets::section(ui, "Help");
        ui.checkbox(&mut preferences.welcomes, "Show the welcome panel when no map is given");
        ui.horizontal(|ui| {
            ui.checkbox(&mut preferences.gives_hints, "Show a hint on each tool's first use");
            let again = egui::Button::new("Reset Hints");
            if widgets::from_right(ui, |ui| ui.add_enabled(!preferences.learned.is_empty(), again)).clicked()
            {
                preferences.gives_hints = true;
                preferences.learned = Vec::new();
            }
        });
        ui.horizontal(|ui| {
            if ui.button("Change Shortcuts…").clicked() {
                self.commands.push(Command::Help);
            }
            if desktop_entry::IS_SUPPORTED && ui.button("Add to the Applications Menu").clicked() {
                self.notices.push(match desktop_entry::install() {
                    Ok(file) => Notice::Done(format!("Wrote {}", file.display())),
                    Err(cause) => Notice::failed("Caldera was not added to the menu", cause),
                });
            }
        });
    }

    fn about(&self, ui: &mut Ui) {
        widgets::section(ui, concat!("Caldera ", env!("CARGO_PKG_VERSION")));
        let SystemInfo { adapter, folders } = self.system;
        let files =
            folders.iter().flat_map(|folders| [("Preferences", &folders.preferences), ("Log", &folders.log)]);
        let files = files.map(|(name, file)| format!("{name}: {}", file.display()));
        let details = Vec::from_iter([format!("GPU: {adapter}")].into_iter().chain(files)).join("\n");
        ui.add(Label::new(RichText::new(details).size(12.0).weak()).wrap().selectable(true));
    }
}

pub(crate) const QUALITIES: [(Option<Quality>, &str, &str); 4] = [
    (None, "Automatic", "Draft on a software adapter, Full on a graphics card"),
    (Some(Quality::Full), "Full", "Every frame in full detail"),
    (Some(Quality::Fast), "Fast", "Full detail without MSAA, for a weak graphics card"),
    (Some(Quality::Draft), "Draft", "Reduced quality during changes, and full quality when idle"),
];
