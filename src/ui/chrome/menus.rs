//! The menu bar.

use egui::{Button, MenuBar, RichText, Ui};
use lucide_icons::Icon;
use strum::VariantArray;

use crate::editor::{Command, Editor, OverlayKind, Preferences, ToolMode};
use crate::render::Quality;
use crate::ui::commands::Commands;
use crate::ui::dialogs::preferences::QUALITIES;
use crate::ui::dialogs::{FileCommands, FileIntent};
use crate::ui::widgets::elide;
use crate::ui::{keys, theme, widgets};

const MENU_WIDTH: f32 = 240.0;
/// A narrower bar leaves out the overlay buttons, which are also in the View menu.
const WIDTH_FOR_OVERLAYS: f32 = 1160.0;
/// A narrower bar leaves out the map's size.
const WIDTH_FOR_SIZE: f32 = 1280.0;

pub(crate) struct Menus<'a> {
    pub editor: &'a mut Editor,
    pub files: &'a mut FileCommands,
    pub preferences: &'a mut Preferences,
    pub commands: &'a mut Commands,
}

/// Every item leaves room for a tick, so that the names line up.
fn item<'a>(name: impl Into<String>, is_on: bool) -> Button<'a> {
    let tick = widgets::icon(Icon::Check, 13.0).color(if is_on {
        theme::ACCENT
    } else {
        egui::Color32::TRANSPARENT
    });
    Button::new((tick, name.into()))
}

fn submenu(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let arrow = egui::containers::menu::SubMenuButton::arrow_atom(None);
    egui::containers::menu::SubMenuButton::from_button(item(name, false).right_text(arrow))
        .ui(ui, contents)
        .0
        .accessible_name(name);
}

impl Menus<'_> {
    pub fn show(&mut self, ui: &mut Ui, automatic_quality: Quality) {
        let width = ui.available_width();
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = theme::GAP;
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.add_space(theme::GAP);
            ui.label(widgets::icon(Icon::Mountain, 18.0).color(theme::ACCENT));
            ui.add_space(2.0 * theme::GAP);
            for (title, groups) in Command::menus() {
                ui.menu_button(title, |ui| {
                    let height = ui.ctx().content_rect().height() - 2.5 * theme::ROW;
                    widgets::scrolled(ui, title, height, |ui| self.menu(ui, &groups, automatic_quality));
                });
            }
            ui.add_space(2.0 * theme::GAP);
            for (command, icon) in [
                (Command::Undo, Icon::Undo2),
                (Command::Redo, Icon::Redo2),
                (Command::History, Icon::History),
                (Command::Save, Icon::Save),
            ] {
                self.quick_button(ui, command, icon);
            }
            if width >= WIDTH_FOR_OVERLAYS {
                widgets::divider(ui);
                let icons =
                    [Icon::Target, Icon::TriangleRight, Icon::Grid3x3, Icon::Layers, Icon::Footprints];
                for (overlay, icon) in OverlayKind::VARIANTS.iter().copied().zip(icons) {
                    self.quick_button(ui, Command::Overlay(overlay), icon);
                }
                self.quick_button(ui, Command::FrameArena, Icon::Scan);
            }
            widgets::divider(ui);
            self.play_button(ui);
            widgets::divider(ui);
            self.quick_button(ui, Command::WorldMap, Icon::Map);
            self.quick_button(ui, Command::Problems, Icon::ListChecks);
            self.quick_button(ui, Command::Find, Icon::Search);
            widgets::from_right(ui, |ui| self.map_summary(ui, width >= WIDTH_FOR_SIZE));
        });
    }

    fn menu(&mut self, ui: &mut Ui, groups: &[Vec<Command>], automatic_quality: Quality) {
        ui.set_min_width(MENU_WIDTH);
        ui.spacing_mut().item_spacing.y = 2.0;
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            if let [Command::Choose(_), ..] = group[..] {
                for &mode in ToolMode::VARIANTS {
                    submenu(ui, mode.label().0, |ui| {
                        for tool in mode.tools() {
                            self.command(ui, Command::Choose(tool));
                        }
                    });
                }
                continue;
            }
            for &command in group {
                self.command(ui, command);
                match command {
                    _ if self.editor.play.is_some() && command != Command::Flow => {}
                    Command::Open => submenu(ui, "Open Recent", |ui| self.recent_maps(ui)),
                    Command::AddBookmark => submenu(ui, "Go to Bookmark", |ui| self.bookmarks(ui)),
                    Command::Flow => submenu(ui, "Quality", |ui| self.qualities(ui, automatic_quality)),
                    _ => {}
                }
            }
        }
    }

    fn command(&mut self, ui: &mut Ui, command: Command) {
        let label = self.label(command);
        let button = item(&label, self.editor.command_state(command).is_checked)
            .shortcut_text(keys::shortcut(ui.ctx(), command));
        if ui.add_enabled(self.editor.can(command), button).accessible_name(label).clicked() {
            self.commands.push(command);
        }
    }

    fn bookmarks(&mut self, ui: &mut Ui) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let environment = self.editor.context.map.contents().environment.clone();
        if environment.bookmarks.is_empty() {
            ui.weak("No bookmarks yet");
        }
        egui::ScrollArea::vertical().show(ui, |ui| {
            for bookmark in &environment.bookmarks {
                if elide::menu_item(ui, &bookmark.name, |ui, text| ui.button(text)).clicked() {
                    self.editor.context.view.go_to(bookmark);
                }
            }
        });
    }

    fn label(&self, command: Command) -> String {
        match (command, self.editor.context.map.undo_and_redo()) {
            (Command::Undo, [Some(edit), _]) | (Command::Redo, [_, Some(edit)]) => {
                format!("{} {edit}", command.label())
            }
            _ => command.label().to_owned(),
        }
    }

    fn quick_button(&mut self, ui: &mut Ui, command: Command, icon: Icon) {
        ui.visuals_mut().widgets.inactive.bg_fill = theme::BAR;
        let tip = self.label(command);
        self.commands.icon(ui, command, icon, &tip);
    }

    fn play_button(&mut self, ui: &mut Ui) {
        let (icon, name) =
            if self.editor.play.is_some() { (Icon::Square, "Stop") } else { (Icon::Play, "Play-test") };
        let button = ui
            .add(Button::new((widgets::icon(icon, 13.0).color(theme::ACCENT), name)))
            .accessible_name("Play-test button");
        let tip = "Play from a spawn point or the centre of the view. The shortcut starts at the pointer";
        if button.on_hover_text(keys::tip(ui.ctx(), tip, &[Command::PlayTest])).clicked() {
            self.commands.push(Command::PlayTest);
        }
    }

    fn recent_maps(&mut self, ui: &mut Ui) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        if self.preferences.recent.is_empty() {
            ui.weak("No maps yet");
        }
        for map in &self.preferences.recent {
            // The name comes first, because eliding a whole path would cut it off.
            let name = map.file_name().unwrap_or(map.as_os_str()).display().to_string();
            let folder = map.parent().unwrap_or(map.as_path()).display().to_string();
            let name = elide::widget_text(ui, name, elide::MAX_MENU_TEXT_WIDTH);
            let folder = elide::widget_text(ui, RichText::new(folder).weak(), elide::MAX_MENU_TEXT_WIDTH);
            let path = map.display().to_string();
            let button = ui.add(Button::new(name).right_text(folder)).accessible_name(&path);
            if button.on_hover_text(path).clicked() {
                self.files.request(FileIntent::Open(map.clone()));
            }
        }
    }

    fn qualities(&mut self, ui: &mut Ui, automatic: Quality) {
        for (quality, name, tip) in QUALITIES {
            let name = if quality.is_some() { name.into() } else { format!("{name} ({automatic:?})") };
            if ui
                .add(item(&name, self.preferences.quality == quality))
                .accessible_name(name)
                .on_hover_text(tip)
                .clicked()
            {
                self.preferences.quality = quality;
            }
        }
    }

    fn map_summary(&self, ui: &mut Ui, with_size: bool) {
        let map = &self.editor.context.map;
        let grid = map.contents().grid();
        let kilometres = grid.area().size() / 1000.0;
        ui.spacing_mut().item_spacing.x = 1.5 * theme::GAP;
        if with_size {
            ui.weak(format!("{:.2} × {:.2} km, {} m step", kilometres.x, kilometres.y, grid.step.metres()));
        }
        if map.has_unsaved_work() {
            ui.label(RichText::new("unsaved").color(theme::ACCENT));
        }
        let location = map.root().map_or("Not saved yet".into(), |root| root.display().to_string());
        ui.add(egui::Label::new(map.name()).truncate()).on_hover_text(location);
    }
}
