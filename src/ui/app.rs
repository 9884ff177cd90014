//! The layout of the window, and the routing of commands. It needs no GPU.

use egui::{CentralPanel, Panel, Rect, ScrollArea, Ui};

use super::chrome::dock::Dock;
use super::chrome::history::HistoryList;
use super::chrome::notices::Notices;
use super::chrome::toolbar::Toolbar;
use super::chrome::{conflict_bar, draft_bar, hud, menus, play_settings, status_bar};
use super::commands::Commands;
use super::dialogs::{FileCommands, bake};
use super::help::HelpState;
use super::outliner::Outliner;
use super::preferences_file::PreferencesFile;
use super::theme::{self, BAR, PANEL};
use super::tools::ToolPanel;
use super::viewport::ViewportPanel;
use super::world_map::WorldMap;
use super::{keys, problems};
use crate::editor::{Command, Editor, Folders, Preferences, Request, ToolId};
use crate::lava::LavaRenderMode;
use crate::render::{DrawStats, Quality};

pub(super) struct App {
    pub editor: Editor,
    pub files: FileCommands,
    pub viewport: ViewportPanel,
    pub dock: Dock,
    pub help: HelpState,
    pub preferences: Preferences,
    pub preferences_file: PreferencesFile,
    /// The default quality for the GPU adapter.
    pub automatic_quality: Quality,
    /// The last frame's terrain draw statistics, live and baked.
    pub comparison: Option<[DrawStats; 2]>,
    tool_panel: ToolPanel,
    outliner: Outliner,
    toolbar: Toolbar,
    history: HistoryList,
    world_map: WorldMap,
    notices: Notices,
    /// Escape was pressed, and the button is still down.
    is_drag_cancelled: bool,
    /// Whether a menu was open when the last frame ended: the click that closes it must not reach the viewport.
    has_open_menu: bool,
}

impl App {
    /// `lava` overrides the lava mode in the preferences.
    pub fn new(
        mut editor: Editor,
        files: FileCommands,
        folders: Option<Folders>,
        lava: Option<LavaRenderMode>,
    ) -> Self {
        if let Some(folders) = &folders {
            editor.context.map.send(Request::SetUntitledRecoveryDir(folders.journals.clone()));
        }
        let (presets, preferences_path) =
            folders.clone().map(|folders| (folders.presets, folders.preferences)).unzip();
        let (preferences_file, preferences) =
            PreferencesFile::load(preferences_path, &mut editor, |editor| {
                editor.display.lava_mode = lava.unwrap_or(editor.display.lava_mode)
            });
        let mut help = HelpState::default();
        help.system.folders = folders;
        Self {
            tool_panel: ToolPanel::new(presets, &mut editor.context.map),
            editor,
            files,
            viewport: ViewportPanel::default(),
            dock: Dock::default(),
            help,
            preferences,
            preferences_file,
            automatic_quality: Quality::Full,
            comparison: None,
            outliner: Outliner::default(),
            toolbar: Toolbar::default(),
            history: HistoryList::default(),
            world_map: WorldMap::default(),
            notices: Notices::default(),
            is_drag_cancelled: false,
            has_open_menu: false,
        }
    }

    pub fn title(&self) -> String {
        let map = &self.editor.context.map;
        format!("{}{} - Caldera", map.name(), if map.has_unsaved_work() { "*" } else { "" })
    }

    pub fn quality(&self) -> Quality {
        self.preferences.quality.unwrap_or(self.automatic_quality)
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        keys::store_keymap(&ctx, &self.preferences.keys);
        theme::fit_scale(&ctx, self.preferences.interface_scale);
        self.take_input(&ctx);
        let showed_world_map = self.editor.panels.world_map;
        self.dock.update(&self.editor, self.preferences.folds_dock);
        if !self.editor.panels.world_map {
            self.world_map.close();
        }
        let mut commands = self.show_panels(ui);
        commands.extend(self.help.show_dialog(&ctx, &mut self.editor, &mut self.preferences));
        for command in commands {
            self.editor.perform(command);
            self.follow_up(command, &ctx);
        }
        self.preferences.folds_dock = self.dock.preference().unwrap_or(self.preferences.folds_dock);
        // Dragging a control makes one undo step, when the button is released.
        if self.is_drag_cancelled {
            self.editor.context.map.preview(None);
        }
        if !ctx.input(|input| input.pointer.any_down()) {
            self.is_drag_cancelled = false;
            self.editor.context.map.apply_preview();
        }
        self.files.show(&ctx, &mut self.editor);
        let prop_errors = self.editor.prop_errors().iter().map(ToString::to_string).collect::<Vec<_>>();
        self.notices.set_playing(self.editor.play.is_some());
        self.notices.problems_are_open = self.editor.panels.problems;
        self.notices.show(
            &ctx,
            self.viewport.rect,
            &[&self.tool_panel.brush.swatches.problems[..], &prop_errors].concat(),
            self.editor.review.unmerged_files() > 0,
            &mut self.editor.context.map,
        );
        self.has_open_menu = egui::Popup::is_any_open(&ctx);
        self.preferences_file.update(&ctx, &mut self.editor, &mut self.preferences);
        self.editor.refresh_previews();
        if self.editor.is_in_motion() || self.editor.panels.world_map != showed_world_map {
            ctx.request_repaint();
        }
    }

    fn take_input(&mut self, ctx: &egui::Context) {
        let is_covered = self.has_open_menu || self.help.has_dialog() || self.files.has_dialog();
        if ctx.input(|input| input.pointer.any_down() && input.key_pressed(egui::Key::Escape)) {
            ctx.stop_dragging();
            self.is_drag_cancelled = true;
        }
        let dock = &mut self.dock;
        let mut performed = Vec::new();
        self.viewport.take_input(ctx, &mut self.editor, &self.preferences, is_covered, |editor, command| {
            if command != Command::Delete
                || editor.context.tool == ToolId::Arrange
                || !dock.takes_delete(editor)
            {
                editor.perform(command);
                performed.push(command);
            }
        });
        for command in performed {
            self.follow_up(command, ctx);
        }
    }

    /// Performs the interface's part of a command, once the editor has performed its own.
    fn follow_up(&mut self, command: Command, ctx: &egui::Context) {
        if command == Command::CopyKeys && self.editor.can(command) {
            // With nothing on the system's clipboard, egui would not pass on the paste.
            ctx.copy_text("Caldera keys".into());
        }
        self.world_map.focuses_go_to |= command == Command::GoTo;
        if self.editor.can(command) {
            self.files.perform(command, &mut self.editor.context.map);
        }
        self.help.perform(command, &mut self.editor, &mut self.preferences);
    }

    /// Returns the commands that were clicked.
    fn show_panels(&mut self, ui: &mut Ui) -> Vec<Command> {
        let mut commands = Commands::of(&self.editor);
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
        Panel::bottom("status").frame(theme::panel(BAR, 10, 3)).show(ui, |ui| status_bar::show(ui, editor));
        if editor.play.is_some() {
            CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, editor));
            if let Some(play) = &editor.play {
                hud::show(ui.ctx(), self.viewport.rect, play, &mut editor.context.map, &mut commands);
            }
            play_settings::show(ui.ctx(), self.viewport.rect, editor);
            return commands.clicked;
        }
        let shows_world_map = editor.panels.world_map;
        let side = |panel: Panel, width| panel.resizable(false).exact_size(width);
        side(Panel::left("tools"), theme::TOOLBAR_WIDTH).frame(theme::panel(PANEL, 4, 4)).show(ui, |ui| {
            ScrollArea::vertical().show(ui, |ui| self.toolbar.show(ui, editor.context.tool, &mut commands));
        });
        side(Panel::right("settings"), theme::SETTINGS_WIDTH).frame(theme::panel(PANEL, 0, 0)).show(
            ui,
            |ui| {
                if !shows_world_map {
                    self.outliner.show(ui, &mut self.editor, &mut commands);
                }
                let page = (self.editor.context.tool.name(), shows_world_map);
                ScrollArea::vertical().id_salt(page).auto_shrink(false).show(ui, |ui| {
                    theme::panel(PANEL, 14, 12).show(ui, |ui| {
                        if shows_world_map {
                            self.world_map.show_panel(ui, &mut self.editor, &mut commands);
                        } else {
                            self.tool_panel.show(ui, &mut self.editor, &mut commands);
                        }
                    });
                });
            },
        );
        let view = if shows_world_map {
            CentralPanel::no_frame().show(ui, |ui| self.world_map.show(ui, &mut self.editor)).response.rect
        } else {
            self.show_view(ui, &mut commands)
        };
        problems::show(ui.ctx(), view, &mut self.editor, &mut commands);
        play_settings::show(ui.ctx(), view, &mut self.editor);
        self.history.show(ui.ctx(), view, &mut self.editor);
        commands.clicked
    }

    /// Shows the viewport with the dock under it. Returns the viewport's rectangle.
    fn show_view(&mut self, ui: &mut Ui, commands: &mut Commands) -> Rect {
        let min_height = theme::DOCK_HEIGHT
            + if ui.available_width() - 28.0 < theme::WIDE_DOCK { theme::ROW + 6.0 } else { 0.0 };
        let dock = if self.dock.is_collapsed {
            Panel::bottom("folded").resizable(false).exact_size(theme::ROW + 2.0 * theme::GAP + 2.0)
        } else {
            Panel::bottom("lava")
                .resizable(true)
                .default_size(min_height)
                .size_range(min_height..=min_height.max(0.6 * ui.available_height()))
        };
        dock.frame(theme::panel(PANEL, 14, 8)).show(ui, |ui| {
            self.dock.show(ui, &mut self.editor.context, &self.editor.jobs.arena_stats.latest, commands)
        });
        CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, &mut self.editor));
        if self.editor.review.open.is_none() {
            draft_bar::show(ui.ctx(), self.viewport.rect, &self.editor, commands);
        }
        self.dock.show_over_view(ui.ctx(), self.viewport.rect, &mut self.editor.context, commands);
        bake::bar(ui.ctx(), self.viewport.rect, &mut self.editor, self.comparison, commands);
        conflict_bar::show(ui.ctx(), self.viewport.rect, &mut self.editor, commands);
        self.help.suppresses_hints = self.notices.shows_failure();
        let view = self.viewport.rect;
        let command =
            self.help.show_over_view(ui.ctx(), view, &self.editor, &mut self.preferences, &mut self.files);
        commands.clicked.extend(command);
        view
    }
}
