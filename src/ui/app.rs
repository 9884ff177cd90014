//! The layout of the window, and the routing of commands. It needs no GPU.

use std::path::PathBuf;

use egui::{CentralPanel, Panel, Rect, ScrollArea, Ui};

use super::dock::Dock;
use super::files::Files;
use super::history::HistoryList;
use super::notices::Notices;
use super::settings::Settings;
use super::theme::{self, BAR, PANEL};
use super::viewport::Viewport;
use super::world_map::WorldMap;
use super::{bake_panels, conflict_bar, draft_bar, help, hud, menus, problems, status, toolbar};
use crate::editor::{Command, Editor, Notice, Preferences, Request, Tool};
use crate::render::{Quality, Work};

pub(super) struct App {
    pub editor: Editor,
    pub files: Files,
    pub viewport: Viewport,
    pub dock: Dock,
    pub preferences: Preferences,
    /// What suits the adapter.
    pub automatic_quality: Quality,
    /// What the last frame's land took, live and baked.
    pub comparison: Option<[Work; 2]>,
    preferences_file: Option<PathBuf>,
    remembered: Option<PathBuf>,
    settings: Settings,
    history: HistoryList,
    world_map: WorldMap,
    notices: Notices,
    shows_help: bool,
    /// Escape was pressed, and the button is still down.
    is_drag_cancelled: bool,
    /// As it was when the last frame ended: the click that closes a menu must not reach the view.
    has_open_menu: bool,
}

impl App {
    pub fn new(mut editor: Editor, files: Files, preferences_file: Option<PathBuf>) -> Self {
        let presets_file =
            preferences_file.as_ref().map(|file| file.with_file_name("brushes").join("presets.ron"));
        if let Some(file) = &preferences_file {
            editor.map.send(Request::JournalUntitledIn(file.with_file_name("journals")));
        }
        Self {
            settings: Settings::new(presets_file, &mut editor),
            editor,
            files,
            viewport: Viewport::default(),
            preferences: preferences_file.as_deref().map(Preferences::load).unwrap_or_default(),
            automatic_quality: Quality::Full,
            comparison: None,
            preferences_file,
            remembered: None,
            history: HistoryList::default(),
            world_map: WorldMap::default(),
            dock: Dock::default(),

            notices: Notices::default(),
            shows_help: false,
            is_drag_cancelled: false,
            has_open_menu: false,
        }
    }

    pub fn title(&self) -> String {
        let map = &self.editor.map;
        format!("{}{} - Caldera", map.name(), if map.has_unsaved_work() { "*" } else { "" })
    }

    pub fn quality(&self) -> Quality {
        self.preferences.quality.unwrap_or(self.automatic_quality)
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let (ctx, preferences_before) = (ui.ctx().clone(), self.preferences.clone());
        let is_covered = self.has_open_menu || self.shows_help || self.files.is_asking();
        if ctx.input(|input| input.pointer.any_down() && input.key_pressed(egui::Key::Escape)) {
            ctx.stop_dragging();
            self.is_drag_cancelled = true;
        }
        let (files, shows_help, dock) = (&mut self.files, &mut self.shows_help, &mut self.dock);
        let wants_typing = &mut self.world_map.wants_typing;
        self.viewport.take_input(&ctx, &mut self.editor, is_covered, |editor, command| {
            *wants_typing |= command == Command::GoTo;
            if command != Command::Delete || editor.tool == Tool::Arrange || !dock.takes_delete(editor) {
                perform(command, &ctx, editor, files, shows_help);
            }
        });

        let showed_world_map = self.editor.shows_world_map;
        self.dock.is_folded = self.preferences.folds_dock;
        if !self.editor.shows_world_map {
            self.world_map.close();
        }
        for command in self.show_panels(ui) {
            self.world_map.wants_typing |= command == Command::GoTo;
            perform(command, &ctx, &mut self.editor, &mut self.files, &mut self.shows_help);
        }
        self.preferences.folds_dock = self.dock.is_folded;
        // A control's drag is one step of the history, made when the button comes up.
        if self.is_drag_cancelled {
            self.editor.map.preview(None);
        }
        if !ctx.input(|input| input.pointer.any_down()) {
            self.is_drag_cancelled = false;
            self.editor.map.apply_preview();
        }
        self.files.show(&ctx, &mut self.editor);
        let of_props = self.editor.prop_problems().iter().map(ToString::to_string).collect::<Vec<_>>();
        self.notices.follow_play(self.editor.play.is_some());
        self.notices.show(
            &ctx,
            self.viewport.rect,
            &[&self.settings.swatches.problems[..], &of_props].concat(),
            self.editor.unmerged_files() > 0,
            &mut self.editor.map,
        );
        self.shows_help = self.shows_help && help::show(&ctx);
        self.has_open_menu = egui::Popup::is_any_open(&ctx);
        self.keep_preferences(&preferences_before);
        self.editor.catch_up();
        if self.editor.is_in_motion() || self.editor.shows_world_map != showed_world_map {
            ctx.request_repaint();
        }
    }

    /// Returns the commands that were clicked.
    fn show_panels(&mut self, ui: &mut Ui) -> Vec<Command> {
        let mut commands = Vec::new();
        let editor = &mut self.editor;
        Panel::top("menus").frame(theme::panel(BAR, 8, 4)).show(ui, |ui| {
            let mut menus = menus::Menus {
                editor,
                files: &mut self.files,
                preferences: &mut self.preferences,
                commands: &mut commands,
            };
            menus.show(ui, self.automatic_quality);
        });
        Panel::bottom("status").frame(theme::panel(BAR, 10, 3)).show(ui, |ui| status::show(ui, editor));
        if editor.play.is_some() {
            CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, editor));
            editor
                .play
                .iter()
                .for_each(|play| hud::show(ui.ctx(), self.viewport.rect, editor, play, &mut commands));
            return commands;
        }
        let shows_world_map = editor.shows_world_map;
        let side = |panel: Panel, width| panel.resizable(false).exact_size(width);
        side(Panel::left("tools"), theme::TOOLBAR_WIDTH).frame(theme::panel(PANEL, 4, 4)).show(ui, |ui| {
            ScrollArea::vertical().show(ui, |ui| toolbar::show(ui, editor, &mut commands));
        });
        side(Panel::right("settings"), theme::SETTINGS_WIDTH).frame(theme::panel(PANEL, 0, 0)).show(
            ui,
            |ui| {
                let page = (self.editor.tool.name(), shows_world_map);
                ScrollArea::vertical().id_salt(page).auto_shrink(false).show(ui, |ui| {
                    theme::panel(PANEL, 14, 12).show(ui, |ui| match shows_world_map {
                        true => self.world_map.show_panel(ui, &mut self.editor, &mut commands),
                        false => self.settings.show(ui, &mut self.editor, &mut commands),
                    });
                });
            },
        );
        let view = match shows_world_map {
            true => {
                CentralPanel::no_frame()
                    .show(ui, |ui| self.world_map.show(ui, &mut self.editor))
                    .response
                    .rect
            }
            false => self.show_view(ui, &mut commands),
        };
        problems::show(ui.ctx(), view, &mut self.editor, &mut commands);
        self.history.show(ui.ctx(), view, &mut self.editor);
        commands
    }

    /// With the dock under it. Returns where it lies.
    fn show_view(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) -> Rect {
        let least = theme::DOCK_HEIGHT
            + if ui.available_width() - 28.0 < theme::WIDE_DOCK { theme::ROW + 6.0 } else { 0.0 };
        let dock = match self.dock.is_folded {
            true => Panel::bottom("folded").resizable(false).exact_size(theme::ROW + 2.0 * theme::GAP + 2.0),
            false => Panel::bottom("lava")
                .resizable(true)
                .default_size(least)
                .size_range(least..=least.max(0.6 * ui.available_height())),
        };
        dock.frame(theme::panel(PANEL, 14, 8)).show(ui, |ui| self.dock.show(ui, &mut self.editor, commands));
        CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, &mut self.editor));
        if self.editor.choice.is_none() {
            draft_bar::show(ui.ctx(), self.viewport.rect, &self.editor, commands);
        }
        bake_panels::bar(ui.ctx(), self.viewport.rect, &mut self.editor, self.comparison, commands);
        conflict_bar::show(ui.ctx(), self.viewport.rect, &mut self.editor, commands);
        self.viewport.rect
    }

    fn keep_preferences(&mut self, before: &Preferences) {
        if let Some(root) = self.editor.map.root().filter(|&root| Some(root) != self.remembered.as_deref()) {
            self.preferences.remember(root);
            self.remembered = Some(root.to_owned());
        }
        let file = self.preferences_file.as_deref().filter(|_| self.preferences != *before);
        if let Some(Err(cause)) = file.map(|file| self.preferences.save(file)) {
            self.preferences_file = None;
            self.editor.map.notices.push(Notice::Failed {
                doing: "Recent maps will not be remembered",
                cause: cause.to_string(),
            });
        }
    }
}

fn perform(
    command: Command,
    ctx: &egui::Context,
    editor: &mut Editor,
    files: &mut Files,
    shows_help: &mut bool,
) {
    if command == Command::CopyKeys && editor.can(command) {
        // With nothing on the system's clipboard, egui would not pass on the paste.
        ctx.copy_text("Caldera keys".into());
    }
    editor.perform(command);
    files.perform(command, &mut editor.map);
    *shows_help |= command == Command::Help;
}
