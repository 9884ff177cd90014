//! The commands that work on files, as one state machine: the questions that each asks, in order.

pub(super) mod bake;
mod budgets;
pub(super) mod dropped_files;
mod export;
mod import;
pub(super) mod new_map;
mod path_prompt;
pub(super) mod preferences;
mod recovery;

use std::mem;
use std::path::{Path, PathBuf};

use super::{theme, widgets};
use crate::editor::{Command, Editor, JobOrder, Notice, OpenMap, Product, Request, Tool};
use crate::export::{Exported, Target};
use crate::script::Template;
use crate::store::Summary;
use crate::world::Budgets;
use dropped_files::{Dropped, Gathering};
use export::ExportForm;
use import::{Choice, ImportDialog};
use new_map::NewMap;
use path_prompt::{Answer, PathPrompt, Purpose};

/// Something that closes the open map.
pub(super) enum Intent {
    New(Box<Request>),
    /// The dialog comes back if the user thinks better of it.
    Import(Box<Request>, Box<ImportDialog>),
    Open(PathBuf),
    Quit,
}

enum Stage {
    Idle,
    Offering(Summary),
    NewMap(NewMap),
    Importing(Box<ImportDialog>, Option<PathPrompt>),
    Exporting,
    ExportingKit,
    Exported(PathBuf, Exported),
    Baking,
    /// A prompt that opens in this frame; `then` follows a successful save.
    WantsPath {
        purpose: Purpose,
        then: Option<Intent>,
    },
    Path {
        prompt: PathPrompt,
        then: Option<Intent>,
    },
    /// Waits for the worker, which alone knows whether there is unsaved work. After a save, any means that it failed.
    Closing {
        intent: Intent,
        has_saved: bool,
    },
    Confirming(Intent),
    /// Quitting would stop a bake or an export.
    Interrupting,
    Budgets(Budgets),
    /// Waits for the worker to clear its journal away.
    Leaving,
    Quitting,
}

pub(super) struct Files {
    stage: Stage,
    uses_system_dialogs: bool,
    dropped: Gathering,
    /// Its target is kept from one export to the next.
    export: ExportForm,
}

impl Files {
    pub fn new(uses_system_dialogs: bool) -> Self {
        Self {
            stage: Stage::Idle,
            uses_system_dialogs,
            dropped: Gathering::default(),
            export: ExportForm::default(),
        }
    }

    pub fn is_asking(&self) -> bool {
        !matches!(self.stage, Stage::Idle)
    }

    pub fn is_quitting(&self) -> bool {
        matches!(self.stage, Stage::Quitting)
    }

    pub fn intend(&mut self, intent: Intent) {
        self.stage = Stage::Closing { intent, has_saved: false };
    }

    pub fn perform(&mut self, command: Command, map: &mut OpenMap) {
        let ask = |purpose| Stage::WantsPath { purpose, then: None };
        self.stage = match command {
            Command::New => Stage::NewMap(NewMap::of(Template::Hills)),
            Command::Open => ask(Purpose::Open),
            Command::Save => save(map, None),
            Command::SaveAs => ask(Purpose::SaveAs),
            Command::SaveHistory => ask(Purpose::SaveHistory),
            Command::LoadLook => ask(Purpose::LoadLook),
            Command::SaveLook => ask(Purpose::SaveLook),
            Command::ImportRamp => ask(Purpose::ImportRamp),
            Command::ImportHeightmap => ask(Purpose::ImportHeightmap),
            Command::Export => {
                self.export.area = None;
                Stage::Exporting
            }
            Command::Bake => Stage::Baking,
            Command::ExportKit => Stage::ExportingKit,
            Command::ImportMaterial => ask(Purpose::ImportMaterial),
            Command::ImportModel => ask(Purpose::ImportModel),
            Command::LoadTip => ask(Purpose::LoadTip),
            Command::Compare => ask(Purpose::Compare),
            Command::SaveComparison => ask(Purpose::SaveComparison),
            Command::Budgets => Stage::Budgets(map.settled().budgets),
            Command::Quit => Stage::Closing { intent: Intent::Quit, has_saved: false },
            _ => return,
        };
    }

    pub fn show(&mut self, ctx: &egui::Context, editor: &mut Editor) {
        editor.wants_chart = matches!(&self.stage, Stage::Importing(dialog, _) if dialog.shows_map());
        let is_tuning_look = editor.tool == Tool::Look;
        let (is_dragging, conflicts, map) =
            (editor.is_dragging(), editor.conflicts().count(), &mut editor.map);
        self.take_drop(ctx, map, is_tuning_look);
        let before = mem::discriminant(&self.stage);
        self.stage = match mem::replace(&mut self.stage, Stage::Idle) {
            Stage::NewMap(form) => ask_for_new_map(ctx, form, map),
            Stage::Importing(dialog, prompt) => self.import(ctx, dialog, prompt, editor),
            Stage::Exporting => match self.export.show(ctx, map, conflicts) {
                Some(true) => Stage::WantsPath { purpose: Purpose::Export(self.export), then: None },
                Some(false) => Stage::Idle,
                None => Stage::Exporting,
            },
            Stage::ExportingKit => match self.export.show_for_kit(ctx, conflicts) {
                Some(true) => {
                    let form = ExportForm { target: Target::Lava, area: None, ..self.export };
                    Stage::WantsPath { purpose: Purpose::Export(form), then: None }
                }
                Some(false) => Stage::Idle,
                None => Stage::ExportingKit,
            },
            Stage::Exported(folder, exported) if export::report(ctx, &folder, &exported) => Stage::Idle,
            Stage::Baking => match bake::dialog(ctx, editor) {
                Some(true) => Stage::WantsPath { purpose: Purpose::Bake, then: None },
                Some(false) => Stage::Idle,
                None => Stage::Baking,
            },
            Stage::WantsPath { purpose, then } => {
                Stage::Path { prompt: self.prompt(ctx, purpose, map), then }
            }
            Stage::Path { mut prompt, then } => match prompt.show(ctx) {
                Some(Answer::Chosen(paths)) => use_paths(ctx, prompt.purpose, paths, then, editor),
                Some(Answer::Cancelled) => abandon(then),
                None => Stage::Path { prompt, then },
            },
            Stage::Closing { intent: Intent::Quit, .. }
                if map.jobs.iter().any(|job| !job.monitor.is_cancelled()) =>
            {
                Stage::Interrupting
            }
            Stage::Interrupting => confirm_interruption(ctx, map),
            Stage::Closing { intent, has_saved } if !map.is_busy() => {
                match (map.has_unsaved_work(), has_saved) {
                    (false, _) => carry_out(intent, map),
                    (true, false) => Stage::Confirming(intent),
                    (true, true) => Stage::Idle,
                }
            }
            Stage::Confirming(intent) => confirm(ctx, intent, map),
            Stage::Budgets(budgets) => budgets::dialog(ctx, budgets, map).map_or(Stage::Idle, Stage::Budgets),
            Stage::Leaving if !map.is_busy() && map.jobs.is_empty() => Stage::Quitting,
            // A report must not come up in the middle of a stroke.
            Stage::Idle if !is_dragging => {
                match map.export.take().filter(|(_, exported)| !exported.notes.is_empty()) {
                    Some((folder, exported)) => Stage::Exported(folder, exported),
                    None => map.recoverable().map_or(Stage::Idle, Stage::Offering),
                }
            }
            Stage::Offering(work) if recovery::offer(ctx, work, map) => Stage::Idle,
            waiting => waiting,
        };
        if before != mem::discriminant(&self.stage) {
            ctx.request_repaint();
        }
    }

    fn take_drop(&mut self, ctx: &egui::Context, map: &mut OpenMap, is_tuning_look: bool) {
        let Some(paths) = self.dropped.take(ctx) else { return };
        if let Stage::Importing(dialog, _) = &mut self.stage {
            return dialog.add_weight_maps(dropped_files::rasters(paths));
        }
        match dropped_files::sort(paths, is_tuning_look) {
            Dropped::Models(paths) => map.send(Request::ImportModels(paths)),
            Dropped::Materials(paths) => map.send(Request::ImportMaterials(paths)),
            Dropped::Ramp(file) => map.send(Request::LoadLook(file)),
            Dropped::Heightmap { .. } if self.is_asking() => {
                map.notices.push(Notice::failed("The heightmap was not opened", "Close the dialog first"));
            }
            Dropped::Heightmap { file, weight_maps } => {
                let mut dialog = ImportDialog::new(ctx, &file, true);
                dialog.add_weight_maps(weight_maps);
                self.stage = Stage::Importing(Box::new(dialog), None);
            }
        }
    }

    /// `prompt` asks for weight maps, in the dialog's place.
    fn import(
        &self,
        ctx: &egui::Context,
        mut dialog: Box<ImportDialog>,
        prompt: Option<PathPrompt>,
        editor: &mut Editor,
    ) -> Stage {
        if let Some(mut prompt) = prompt {
            let answer = prompt.show(ctx);
            if let Some(Answer::Chosen(paths)) = &answer {
                dialog.add_weight_maps(dropped_files::rasters(paths.clone()));
            }
            return Stage::Importing(dialog, answer.is_none().then_some(prompt));
        }
        match dialog.show(ctx, editor) {
            None => return Stage::Importing(dialog, None),
            Some(Choice::AddWeightMaps) => {
                let folder = dialog.file().with_file_name("");
                let prompt =
                    PathPrompt::new(ctx, Purpose::AddWeightMaps, folder, "", self.uses_system_dialogs);
                return Stage::Importing(dialog, Some(prompt));
            }
            Some(Choice::Import(request)) if matches!(*request, Request::NewFromHeightmap(..)) => {
                return Stage::Closing { intent: Intent::Import(request, dialog), has_saved: false };
            }
            Some(Choice::Import(request)) => editor.map.send(*request),
            Some(Choice::AsMaterial(file)) => editor.map.send(Request::ImportMaterials(vec![file])),
            Some(Choice::Cancel) => {}
        }
        Stage::Idle
    }

    /// It starts beside the open map.
    fn prompt(&self, ctx: &egui::Context, purpose: Purpose, map: &OpenMap) -> PathPrompt {
        let root = map.root().and_then(|root| std::path::absolute(root).ok());
        let folder = root
            .as_deref()
            .and_then(Path::parent)
            .map(Path::to_owned)
            .or_else(|| std::env::current_dir().ok());
        let name = match purpose {
            Purpose::Open
            | Purpose::Compare
            | Purpose::LoadLook
            | Purpose::ImportRamp
            | Purpose::ImportMaterial
            | Purpose::ImportModel
            | Purpose::ImportHeightmap
            | Purpose::AddWeightMaps
            | Purpose::LoadTip => String::new(),
            Purpose::SaveComparison => format!("{} changes.png", map.name()),
            Purpose::SaveLook => format!("{} look.ron", map.name()),
            Purpose::Export(form) => format!("{} {}", map.name(), export::name_of(form.target)),
            Purpose::Bake => format!("{} baked", map.name()),
            Purpose::SaveAs if root.is_some() => format!("{} copy", map.name()),
            Purpose::SaveAs => map.name(),
            Purpose::SaveHistory => format!("{} edits.ron", map.name()),
        };
        PathPrompt::new(ctx, purpose, folder.unwrap_or_default(), &name, self.uses_system_dialogs)
    }
}

fn abandon(intent: Option<Intent>) -> Stage {
    match intent {
        Some(Intent::Import(_, dialog)) => Stage::Importing(dialog, None),
        _ => Stage::Idle,
    }
}

fn after_saving(then: Option<Intent>) -> Stage {
    then.map_or(Stage::Idle, |intent| Stage::Closing { intent, has_saved: true })
}

fn save(map: &mut OpenMap, then: Option<Intent>) -> Stage {
    if map.root().is_none() {
        return Stage::WantsPath { purpose: Purpose::SaveAs, then };
    }
    map.send(Request::Save);
    after_saving(then)
}

fn use_paths(
    ctx: &egui::Context,
    purpose: Purpose,
    paths: Vec<PathBuf>,
    then: Option<Intent>,
    editor: &mut Editor,
) -> Stage {
    let (path, map) = (paths[0].clone(), &mut editor.map);
    match purpose {
        Purpose::Open => return Stage::Closing { intent: Intent::Open(path), has_saved: false },
        Purpose::SaveAs => map.send(Request::SaveAs(path)),
        Purpose::SaveHistory => map.send(Request::SaveHistory(path)),
        Purpose::LoadLook | Purpose::ImportRamp => map.send(Request::LoadLook(path)),
        Purpose::SaveLook => map.send(Request::SaveLook(path)),
        Purpose::ImportHeightmap | Purpose::AddWeightMaps => {
            return Stage::Importing(Box::new(ImportDialog::new(ctx, &path, false)), None);
        }
        Purpose::Export(ExportForm { target, area, allows_conflicts }) => {
            map.send(Request::StartJob(JobOrder {
                product: Product::Export { target, area },
                folder: path,
                allows_conflicts,
            }))
        }
        Purpose::Bake => {
            let (product, allows_conflicts) =
                (Product::Bake(editor.bake.settings(map.settled())), editor.bake.allows_conflicts);
            map.send(Request::StartJob(JobOrder { product, folder: path, allows_conflicts }))
        }
        Purpose::ImportMaterial => map.send(Request::ImportMaterials(paths)),
        Purpose::ImportModel => map.send(Request::ImportModels(paths)),
        Purpose::Compare => map.send(Request::Compare(Some(path))),
        Purpose::SaveComparison => map.send(Request::SaveComparison(path)),
        Purpose::LoadTip => map.send(Request::LoadTip(path)),
    }
    after_saving(then)
}

fn carry_out(intent: Intent, map: &mut OpenMap) -> Stage {
    match intent {
        Intent::New(request) | Intent::Import(request, _) => map.send(*request),
        Intent::Open(root) => map.send(Request::Open(root)),
        Intent::Quit => {
            map.send(Request::Close);
            return Stage::Leaving;
        }
    }
    Stage::Idle
}

fn ask_for_new_map(ctx: &egui::Context, mut form: NewMap, map: &mut OpenMap) -> Stage {
    let ([create, cancel], escaped) = widgets::dialog(ctx, "New Map", theme::DIALOG_WIDTH, |ui| {
        form.show(ui);
        ui.add_space(4.0);
        widgets::from_right(ui, |ui| [widgets::default_button(ui, "Create"), ui.button("Cancel").clicked()])
    });
    match create.then(|| form.request()) {
        Some(Ok(request)) => {
            return Stage::Closing { intent: Intent::New(Box::new(request)), has_saved: false };
        }
        Some(Err(cause)) => map.notices.push(Notice::failed("The map could not be made", cause)),
        None => {}
    }
    if cancel || escaped { Stage::Idle } else { Stage::NewMap(form) }
}

/// Left alone, it goes on to quit once the last job is done.
fn confirm_interruption(ctx: &egui::Context, map: &mut OpenMap) -> Stage {
    let quit = Stage::Closing { intent: Intent::Quit, has_saved: false };
    let Some(job) = map.jobs.first() else { return quit };
    let ([stop, cancel], escaped) =
        widgets::dialog(ctx, "Quit when it is done?", theme::DIALOG_WIDTH, |ui| {
            ui.weak(format!("{} is still under way. Caldera will quit when that is done.", job.doing()));
            ui.add_space(6.0);
            widgets::from_right(ui, |ui| {
                [ui.button("Stop and Quit").clicked(), ui.button("Cancel").clicked()]
            })
        });
    if stop {
        map.jobs.iter().for_each(|job| job.monitor.cancel());
        return quit;
    }
    if cancel || escaped { Stage::Idle } else { Stage::Interrupting }
}

fn confirm(ctx: &egui::Context, intent: Intent, map: &mut OpenMap) -> Stage {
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
        _ => Stage::Confirming(intent),
    }
}
