//! The file commands, as one state machine that steps through each command's dialogs.

pub(super) mod bake;
mod budgets;
mod capture;
pub(super) mod dropped_files;
mod export;
mod import;
pub(super) mod new_map;
mod path_prompt;
pub(super) mod preferences;
mod recovery;

use std::mem;
use std::path::{Path, PathBuf};

use capture::CaptureForm;
use dropped_files::{DropCollector, DroppedFiles};
use export::ExportForm;
use import::{ImportChoice, ImportDialog};
use new_map::NewMap;
use path_prompt::{PathAnswer, PathPrompt, PathPurpose};

use super::{theme, widgets};
use crate::editor::{Command, Editor, Notice, OpenMap, OutputKind, OutputRequest, Request, ToolId};
use crate::export::{ExportTarget, Exported};
use crate::script::Template;
use crate::store::AutosaveSummary;
use crate::world::Budgets;

/// An action that closes the open map.
pub(super) enum FileIntent {
    New(Box<Request>),
    /// The import dialog comes back if the user cancels.
    Import(Box<Request>, Box<ImportDialog>),
    Open(PathBuf),
    Quit,
}

enum FileStep {
    Idle,
    Offering(AutosaveSummary),
    NewMap(NewMap),
    Importing(Box<ImportDialog>, Option<PathPrompt>),
    Exporting,
    ExportingKit,
    Exported(PathBuf, Exported),
    Baking,
    /// Whether the dialog has been shown yet.
    Capturing(bool),
    /// A prompt that opens in this frame; `then` follows a successful save.
    WantsPath {
        purpose: PathPurpose,
        then: Option<FileIntent>,
    },
    Path {
        prompt: PathPrompt,
        then: Option<FileIntent>,
    },
    /// Waits for the worker, which alone knows of unsaved work. If some is left after a save, the save failed.
    Closing {
        intent: FileIntent,
        has_saved: bool,
    },
    Confirming(FileIntent),
    /// Quitting would stop a bake or an export.
    Interrupting,
    Budgets(Budgets),
    /// Waits for the worker to delete its autosave.
    Leaving,
    Quitting,
}

pub(super) struct FileCommands {
    step: FileStep,
    uses_system_dialogs: bool,
    dropped: DropCollector,
    /// The export target is remembered from one export to the next.
    export: ExportForm,
    capture: CaptureForm,
}

impl FileCommands {
    pub fn new(uses_system_dialogs: bool) -> Self {
        Self {
            step: FileStep::Idle,
            uses_system_dialogs,
            dropped: DropCollector::default(),
            export: ExportForm::default(),
            capture: CaptureForm::default(),
        }
    }

    pub fn has_dialog(&self) -> bool {
        !matches!(self.step, FileStep::Idle)
    }

    pub fn is_quitting(&self) -> bool {
        matches!(self.step, FileStep::Quitting)
    }

    pub fn request(&mut self, intent: FileIntent) {
        self.step = FileStep::Closing { intent, has_saved: false };
    }

    pub fn perform(&mut self, command: Command, map: &mut OpenMap) {
        let ask = |purpose| FileStep::WantsPath { purpose, then: None };
        self.step = match command {
            Command::New => FileStep::NewMap(NewMap::of(Template::Hills)),
            Command::Open => ask(PathPurpose::Open),
            Command::Save => save(map, None),
            Command::SaveAs => ask(PathPurpose::SaveAs),
            Command::SaveHistory => ask(PathPurpose::SaveHistory),
            Command::LoadLook => ask(PathPurpose::LoadLook),
            Command::SaveLook => ask(PathPurpose::SaveLook),
            Command::ImportRamp => ask(PathPurpose::ImportRamp),
            Command::ImportHeightmap => ask(PathPurpose::ImportHeightmap),
            Command::Export => {
                self.export.area = None;
                FileStep::Exporting
            }
            Command::Capture => FileStep::Capturing(false),
            Command::Bake => FileStep::Baking,
            Command::ExportKit => FileStep::ExportingKit,
            Command::ImportMaterial => ask(PathPurpose::ImportMaterial),
            Command::ImportModel => ask(PathPurpose::ImportModel),
            Command::LoadTip => ask(PathPurpose::LoadTip),
            Command::LoadStamp => ask(PathPurpose::LoadStamp),
            Command::Compare => ask(PathPurpose::Compare),
            Command::SaveComparison => ask(PathPurpose::SaveComparison),
            Command::Budgets => FileStep::Budgets(*map.contents_without_preview().budgets),
            Command::Quit => FileStep::Closing { intent: FileIntent::Quit, has_saved: false },
            _ => return,
        };
    }

    pub fn show(&mut self, ctx: &egui::Context, editor: &mut Editor) {
        editor.panels.map_thumbnail =
            matches!(&self.step, FileStep::Importing(dialog, _) if dialog.shows_map());
        let is_tuning_look = editor.context.tool == ToolId::Look;
        let is_dragging = editor.is_dragging();
        let conflicts = editor.review.conflicts().count();
        let map = &mut editor.context.map;
        self.take_drop(ctx, map, is_tuning_look);
        let before = mem::discriminant(&self.step);
        self.step = match mem::replace(&mut self.step, FileStep::Idle) {
            FileStep::NewMap(form) => ask_for_new_map(ctx, form, map),
            FileStep::Importing(dialog, prompt) => self.import(ctx, dialog, prompt, editor),
            FileStep::Exporting => match self.export.show(ctx, map, conflicts) {
                Some(true) => FileStep::WantsPath { purpose: PathPurpose::Export(self.export), then: None },
                Some(false) => FileStep::Idle,
                None => FileStep::Exporting,
            },
            FileStep::ExportingKit => match self.export.show_for_kit(ctx, conflicts) {
                Some(true) => {
                    let form = ExportForm { target: ExportTarget::Lava, area: None, ..self.export };
                    FileStep::WantsPath { purpose: PathPurpose::Export(form), then: None }
                }
                Some(false) => FileStep::Idle,
                None => FileStep::ExportingKit,
            },
            FileStep::Exported(folder, exported) if export::report(ctx, &folder, &exported) => FileStep::Idle,
            FileStep::Capturing(is_open) => {
                if !is_open {
                    self.capture.start_at(&editor.context);
                }
                match self.capture.show(ctx, editor) {
                    Some(true) => {
                        FileStep::WantsPath { purpose: PathPurpose::Capture(self.capture), then: None }
                    }
                    Some(false) => FileStep::Idle,
                    None => FileStep::Capturing(true),
                }
            }
            FileStep::Baking => match bake::dialog(ctx, editor) {
                Some(true) => FileStep::WantsPath { purpose: PathPurpose::Bake, then: None },
                Some(false) => FileStep::Idle,
                None => FileStep::Baking,
            },
            FileStep::WantsPath { purpose, then } => {
                FileStep::Path { prompt: self.prompt(ctx, purpose, map), then }
            }
            FileStep::Path { mut prompt, then } => match prompt.show(ctx) {
                Some(PathAnswer::Chosen(paths)) => use_paths(ctx, prompt.purpose, paths, then, editor),
                Some(PathAnswer::Cancelled) => abandon(then),
                None => FileStep::Path { prompt, then },
            },
            FileStep::Closing { intent: FileIntent::Quit, .. }
                if map.jobs.iter().any(|job| !job.progress.is_cancelled()) =>
            {
                FileStep::Interrupting
            }
            FileStep::Interrupting => confirm_interruption(ctx, map),
            FileStep::Closing { intent, has_saved } if !map.is_busy() => {
                match (map.has_unsaved_work(), has_saved) {
                    (false, _) => carry_out(intent, map),
                    (true, false) => FileStep::Confirming(intent),
                    (true, true) => FileStep::Idle,
                }
            }
            FileStep::Confirming(intent) => confirm(ctx, intent, map),
            FileStep::Budgets(budgets) => {
                budgets::dialog(ctx, budgets, map).map_or(FileStep::Idle, FileStep::Budgets)
            }
            FileStep::Leaving if !map.is_busy() && map.jobs.is_empty() => FileStep::Quitting,
            // A report must not come up in the middle of a stroke.
            FileStep::Idle if !is_dragging => {
                match map.export.take().filter(|(_, exported)| !exported.notes.is_empty()) {
                    Some((folder, exported)) => FileStep::Exported(folder, exported),
                    None => map.recoverable().map_or(FileStep::Idle, FileStep::Offering),
                }
            }
            FileStep::Offering(work) if recovery::offer(ctx, work, map) => FileStep::Idle,
            waiting => waiting,
        };
        if before != mem::discriminant(&self.step) {
            ctx.request_repaint();
        }
    }

    fn take_drop(&mut self, ctx: &egui::Context, map: &mut OpenMap, is_tuning_look: bool) {
        let Some(paths) = self.dropped.take(ctx) else { return };
        if let FileStep::Importing(dialog, _) = &mut self.step {
            dialog.add_weight_maps(dropped_files::rasters(paths));
            return;
        }
        match dropped_files::classify(paths, is_tuning_look) {
            DroppedFiles::Models(paths) => map.send(Request::ImportModels(paths)),
            DroppedFiles::Materials(paths) => map.send(Request::ImportMaterials(paths)),
            DroppedFiles::Ramp(file) => map.send(Request::LoadLook(file, map.look_id())),
            DroppedFiles::Heightmap { .. } if self.has_dialog() => {
                map.notices.push(Notice::failed("The heightmap was not opened", "Close the dialog first"));
            }
            DroppedFiles::Heightmap { file, weight_maps } => {
                let mut dialog = ImportDialog::new(ctx, &file, true);
                dialog.add_weight_maps(weight_maps);
                self.step = FileStep::Importing(Box::new(dialog), None);
            }
        }
    }

    /// Shows the import dialog, or instead the `prompt` for weight maps while there is one.
    fn import(
        &self,
        ctx: &egui::Context,
        mut dialog: Box<ImportDialog>,
        prompt: Option<PathPrompt>,
        editor: &mut Editor,
    ) -> FileStep {
        if let Some(mut prompt) = prompt {
            let answer = prompt.show(ctx);
            if let Some(PathAnswer::Chosen(paths)) = &answer {
                dialog.add_weight_maps(dropped_files::rasters(paths.clone()));
            }
            return FileStep::Importing(dialog, answer.is_none().then_some(prompt));
        }
        match dialog.show(ctx, editor) {
            None => return FileStep::Importing(dialog, None),
            Some(ImportChoice::AddWeightMaps) => {
                let folder = dialog.file().with_file_name("");
                let prompt =
                    PathPrompt::new(ctx, PathPurpose::AddWeightMaps, folder, "", self.uses_system_dialogs);
                return FileStep::Importing(dialog, Some(prompt));
            }
            Some(ImportChoice::Import(request)) if matches!(*request, Request::NewFromHeightmap(..)) => {
                return FileStep::Closing { intent: FileIntent::Import(request, dialog), has_saved: false };
            }
            Some(ImportChoice::Import(request)) => editor.context.map.send(*request),
            Some(ImportChoice::AsMaterial(file)) => {
                editor.context.map.send(Request::ImportMaterials(vec![file]))
            }
            Some(ImportChoice::Cancel) => {}
        }
        FileStep::Idle
    }

    /// Makes a path prompt that starts in the folder that contains the open map.
    fn prompt(&self, ctx: &egui::Context, purpose: PathPurpose, map: &OpenMap) -> PathPrompt {
        let root = map.root().and_then(|root| std::path::absolute(root).ok());
        let folder = root
            .as_deref()
            .and_then(Path::parent)
            .map(Path::to_owned)
            .or_else(|| std::env::current_dir().ok());
        let name = match purpose {
            PathPurpose::Open
            | PathPurpose::Compare
            | PathPurpose::LoadLook
            | PathPurpose::ImportRamp
            | PathPurpose::ImportMaterial
            | PathPurpose::ImportModel
            | PathPurpose::ImportHeightmap
            | PathPurpose::AddWeightMaps
            | PathPurpose::LoadTip
            | PathPurpose::LoadStamp => String::new(),
            PathPurpose::SaveComparison => format!("{} changes.png", map.name()),
            PathPurpose::SaveLook => format!("{} look.ron", map.name()),
            PathPurpose::Capture(form) => {
                map.name() + &form.extension().map_or(" frames".into(), |extension| format!(".{extension}"))
            }
            PathPurpose::Export(form) => format!("{} {}", map.name(), export::name_of(form.target)),
            PathPurpose::Bake => format!("{} baked", map.name()),
            PathPurpose::SaveAs if root.is_some() => format!("{} copy", map.name()),
            PathPurpose::SaveAs => map.name(),
            PathPurpose::SaveHistory => format!("{} edits.ron", map.name()),
        };
        PathPrompt::new(ctx, purpose, folder.unwrap_or_default(), &name, self.uses_system_dialogs)
    }
}

fn abandon(intent: Option<FileIntent>) -> FileStep {
    match intent {
        Some(FileIntent::Import(_, dialog)) => FileStep::Importing(dialog, None),
        _ => FileStep::Idle,
    }
}

fn after_saving(then: Option<FileIntent>) -> FileStep {
    then.map_or(FileStep::Idle, |intent| FileStep::Closing { intent, has_saved: true })
}

fn save(map: &mut OpenMap, then: Option<FileIntent>) -> FileStep {
    if map.root().is_none() {
        return FileStep::WantsPath { purpose: PathPurpose::SaveAs, then };
    }
    map.send(Request::Save);
    after_saving(then)
}

fn use_paths(
    ctx: &egui::Context,
    purpose: PathPurpose,
    paths: Vec<PathBuf>,
    then: Option<FileIntent>,
    editor: &mut Editor,
) -> FileStep {
    let path = paths[0].clone();
    let map = &mut editor.context.map;
    match purpose {
        PathPurpose::Open => return FileStep::Closing { intent: FileIntent::Open(path), has_saved: false },
        PathPurpose::SaveAs => map.send(Request::SaveAs(path)),
        PathPurpose::SaveHistory => map.send(Request::SaveHistory(path)),
        PathPurpose::LoadLook | PathPurpose::ImportRamp => map.send(Request::LoadLook(path, map.look_id())),
        PathPurpose::SaveLook => map.send(Request::SaveLook(path, map.look_id())),
        PathPurpose::ImportHeightmap | PathPurpose::AddWeightMaps => {
            return FileStep::Importing(Box::new(ImportDialog::new(ctx, &path, false)), None);
        }
        PathPurpose::Export(ExportForm { target, area, allows_conflicts }) => {
            map.send(Request::StartJob(OutputRequest {
                kind: OutputKind::Export { target, area },
                folder: path,
                allows_conflicts,
            }))
        }
        PathPurpose::Capture(form) => {
            let file = match form.extension() {
                Some(extension) if path.extension().is_none() => path.with_extension(extension),
                Some(_) => path,
                None => path.join("frame.png"),
            };
            let kind = OutputKind::Capture(Box::new(form.capture(editor)));
            editor.context.map.send(Request::StartJob(OutputRequest {
                kind,
                folder: file,
                allows_conflicts: true,
            }))
        }
        PathPurpose::Bake => {
            let product = OutputKind::Bake(editor.bake.settings(map.contents_without_preview()));
            let allows_conflicts = editor.bake.allows_conflicts;
            map.send(Request::StartJob(OutputRequest { kind: product, folder: path, allows_conflicts }))
        }
        PathPurpose::ImportMaterial => map.send(Request::ImportMaterials(paths)),
        PathPurpose::ImportModel => map.send(Request::ImportModels(paths)),
        PathPurpose::Compare => map.send(Request::Compare(Some(path))),
        PathPurpose::SaveComparison => map.send(Request::SaveComparison(path)),
        PathPurpose::LoadTip => map.send(Request::LoadTip(path)),
        PathPurpose::LoadStamp => map.send(Request::LoadStamp(path)),
    }
    after_saving(then)
}

fn carry_out(intent: FileIntent, map: &mut OpenMap) -> FileStep {
    match intent {
        FileIntent::New(request) | FileIntent::Import(request, _) => map.send(*request),
        FileIntent::Open(root) => map.send(Request::Open(root)),
        FileIntent::Quit => {
            map.send(Request::Close);
            return FileStep::Leaving;
        }
    }
    FileStep::Idle
}

fn ask_for_new_map(ctx: &egui::Context, mut form: NewMap, map: &mut OpenMap) -> FileStep {
    let ([create, cancel], escaped) = widgets::dialog(ctx, "New Map", theme::DIALOG_WIDTH, |ui| {
        form.show(ui);
        ui.add_space(4.0);
        widgets::from_right(ui, |ui| [widgets::default_button(ui, "Create"), ui.button("Cancel").clicked()])
    });
    if create {
        match form.request() {
            Ok(request) => {
                return FileStep::Closing { intent: FileIntent::New(Box::new(request)), has_saved: false };
            }
            Err(cause) => map.notices.push(Notice::failed("The map could not be made", cause)),
        }
    }
    if cancel || escaped { FileStep::Idle } else { FileStep::NewMap(form) }
}

/// Asks whether to stop the running jobs. Without an answer, the editor quits once the last job has finished.
fn confirm_interruption(ctx: &egui::Context, map: &mut OpenMap) -> FileStep {
    let quit = FileStep::Closing { intent: FileIntent::Quit, has_saved: false };
    let Some(job) = map.jobs.first() else { return quit };
    let ([stop, cancel], escaped) =
        widgets::dialog(ctx, "Quit when it is done?", theme::DIALOG_WIDTH, |ui| {
            ui.weak(format!("{} is still running. Caldera will quit when it finishes.", job.doing()));
            ui.add_space(6.0);
            widgets::from_right(ui, |ui| {
                [ui.button("Stop and Quit").clicked(), ui.button("Cancel").clicked()]
            })
        });
    if stop {
        for job in &map.jobs {
            job.progress.cancel();
        }
        return quit;
    }
    if cancel || escaped { FileStep::Idle } else { FileStep::Interrupting }
}

fn confirm(ctx: &egui::Context, intent: FileIntent, map: &mut OpenMap) -> FileStep {
    let (clicked, escaped) = widgets::dialog(ctx, "Save your changes?", theme::DIALOG_WIDTH, |ui| {
        ui.weak(format!("{} has changes that are not saved.", map.name()));
        ui.add_space(6.0);
        widgets::from_right(ui, |ui| {
            [
                widgets::default_button(ui, "Save"),
                ui.button("Cancel").clicked(),
                ui.button("Don't Save").clicked(),
            ]
        })
    });
    match clicked {
        [true, ..] => save(map, Some(intent)),
        [_, _, true] => carry_out(intent, map),
        [_, cancel, _] if cancel || escaped => abandon(Some(intent)),
        _ => FileStep::Confirming(intent),
    }
}
