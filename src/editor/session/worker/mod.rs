//! The thread that owns the map and its history. It serves requests in order, so the UI thread never waits.

mod autosave;
mod imports;
mod teamwork;

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{mem, thread};

use super::file_watch::FileWatcher;
use super::live_pours::LivePours;
use super::output_job::OutputJob;
use crate::edit::{Edit, History, SetLayer, SetLook, Stroke, StrokeApplier, StrokePreview, Transaction};
use crate::editor::Notice;
use crate::editor::camera_controller::CameraController;
use crate::editor::waker::Waker;
use crate::error::{Error, Result, ensure};
use crate::formats::images::ImageUsage;
use crate::lava::{Look, ShapeId};
use crate::progress::Progress;
use crate::script::{self, image_file, look_file};
use crate::store::{AutosaveJournal, AutosaveSummary, Document};
use crate::world::WorkArea;
use autosave::Autosave;

pub(crate) use super::messages::{Baseline, ImportedAsset, Recovery, Request, WorkerReport, WorkerState};

enum ActiveStroke {
    None,
    Stroke(Box<LiveStroke>),
    Preview(Box<(Edit, Transaction)>),
    /// The stroke's error has been reported, and the rest of the stroke is ignored.
    Failed,
}

struct LiveStroke {
    applier: StrokeApplier,
    transaction: Transaction,
    preview: StrokePreview,
}

pub(super) struct Worker {
    document: Document,
    overview: CameraController,
    history: History,
    active: ActiveStroke,
    work_area: Option<WorkArea>,
    baseline: Option<Arc<Baseline>>,
    watcher: Option<FileWatcher>,
    autosave: Autosave,
    untitled_recovery_dir: Option<PathBuf>,
    recoverable: Option<(AutosaveJournal, AutosaveSummary)>,
    revision: u64,
    file_revision: u64,
    import: Option<ImportedAsset>,
    job: Option<OutputJob>,
    notices: Vec<Notice>,
    pub live_pours: Arc<LivePours>,
    wake: Waker,
}

impl Worker {
    pub fn new(document: Document, wake: Waker) -> Self {
        let area = document.root().and_then(teamwork::remembered_area);
        let mut worker = Self {
            overview: match area {
                Some(area) => CameraController::overlooking(area.area().centre(), document.ground()),
                None => CameraController::starting(&document.contents, document.ground()),
            },
            document,
            history: History::default(),
            active: ActiveStroke::None,
            work_area: area,
            baseline: None,
            watcher: None,
            autosave: Autosave::start(wake.clone()),
            untitled_recovery_dir: None,
            recoverable: None,
            revision: 0,
            file_revision: 0,
            import: None,
            job: None,
            notices: Vec::new(),
            live_pours: LivePours::new(wake.clone()),
            wake,
        };
        worker.watch_files();
        worker.find_recoverable_work();
        worker
    }

    /// The thread ends when the sender is dropped.
    pub fn start(mut self) -> (Sender<(Request, Progress)>, Receiver<WorkerReport>) {
        let (requests, inbox) = mpsc::channel();
        let (outbox, reports) = mpsc::channel();
        thread::spawn(move || {
            let mut queue = VecDeque::new();
            let mut answered = 0;
            while let Some((request, progress)) = queue.pop_front().or_else(|| inbox.recv().ok()) {
                queue.extend(inbox.try_iter());
                answered += 1;
                if matches!(request, Request::StrokeSoFar(..)) && !queue.is_empty() {
                    continue;
                }
                // An edit changes the map only when it is committed, so after a panic there is still a map to save.
                let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.serve(request, progress)))
                    .unwrap_or_else(|_| Err(Error::new("Caldera met a bug")));
                let report = WorkerReport {
                    answered: mem::take(&mut answered),
                    outcome,
                    import: self.import.take(),
                    job: self.job.take(),
                    notices: mem::take(&mut self.notices),
                    state: self.state(),
                };
                if outbox.send(report).is_ok() {
                    (self.wake)();
                }
            }
        });
        (requests, reports)
    }

    pub fn state(&self) -> WorkerState {
        WorkerState {
            contents: self.document.contents.clone(),
            tiles: self.document.tiles.clone(),
            preview: match &self.active {
                ActiveStroke::Stroke(active) => active.preview.tiles().cloned(),
                ActiveStroke::Preview(active) => Some(active.1.preview().clone()),
                ActiveStroke::None | ActiveStroke::Failed => None,
            },
            preview_grid: if let ActiveStroke::Preview(active) = &self.active {
                Some(active.1.contents.grid())
            } else {
                None
            },
            preview_pours: if let ActiveStroke::Preview(active) = &self.active {
                Some(active.1.contents.pours.clone())
            } else {
                None
            },
            root: self.document.root().map(PathBuf::from),
            overview: self.overview,
            steps: self.history.edits().chain(self.history.undone_edits()).map(Edit::label).collect(),
            done: self.history.edits().count(),
            has_unsaved_work: self.history.has_unsaved_work(),
            recovery_dir: self.document.root().map_or(self.untitled_recovery_dir.clone(), |root| {
                Some(AutosaveJournal::recovery_dir_unchecked(root))
            }),
            work_area: self.work_area,
            recoverable: self.recoverable.as_ref().map(|(_, summary)| *summary),
            baseline: self.baseline.clone(),
            files_changed: self.watcher.as_ref().map(|watcher| watcher.flag.clone()).unwrap_or_default(),
            revision: self.revision,
            file_revision: self.file_revision,
        }
    }

    fn serve(&mut self, request: Request, progress: Progress) -> Result<()> {
        if self.document.tiles.has_external_changes() {
            self.active = ActiveStroke::None;
            // The watcher will ask again, and any failure is reported then.
            let _ = self.reload();
        }
        if matches!(request, Request::Preview(_) | Request::StrokeSoFar(..) | Request::DropStroke) {
            return self.handle(request, progress);
        }
        let is_closing = matches!(request, Request::Close);
        let outcome = self.handle(request, progress);
        self.revision += 1;
        match self.recovery_dir() {
            Some(recovery_dir) if self.history.has_unsaved_work() && !is_closing => {
                self.autosave.schedule(recovery_dir, self.document.autosave_snapshot())
            }
            _ => self.autosave.discard(),
        }
        if let Some(cause) = self.autosave.failure() {
            let doing = "Autosave is failing, so a crash would lose your unsaved work";
            self.notices.push(Notice::failed(doing, cause));
        }
        outcome
    }

    fn handle(&mut self, request: Request, progress: Progress) -> Result<()> {
        // Any request but its own next update ends a stroke, which could not be committed over another change.
        let active = mem::replace(&mut self.active, ActiveStroke::None);
        match request {
            Request::Apply(edit) => {
                let edit = edit.within(self.work_area);
                let before = self.document.contents.clone();
                let transaction = match active {
                    ActiveStroke::Preview(active) if active.0 == edit => active.1,
                    _ => self.prepare(&edit, progress)?,
                };
                self.commit(edit, transaction)?;
                if before.conflicts != self.document.contents.conflicts {
                    self.document.load_new_attachments();
                    self.prepare_to_draw(&before);
                }
                Ok(())
            }
            Request::Preview(None) | Request::DropStroke | Request::Close => Ok(()),
            Request::Preview(Some(edit)) => {
                // A peek changes nothing, so it needs no work area.
                let is_peek = matches!(edit, Edit::SetLayer(SetLayer { visible: Some(_), .. }));
                let edit = edit.within(self.work_area.filter(|_| !is_peek));
                let prepared = self.prepare(&edit, progress.clone()).and_then(Transaction::accepted);
                // The previous preview stays in view until its replacement is ready.
                self.active = if progress.is_cancelled() { active } else { ActiveStroke::None };
                self.active = ActiveStroke::Preview(Box::new((edit, prepared?)));
                Ok(())
            }
            Request::JumpToStep(steps) => self.history.jump_to(steps, &mut self.document),
            Request::ImportMaterials(paths) => self.import_materials(&paths),
            Request::ImportModels(paths) => self.import_models(&paths),
            Request::LoadTip(path) => {
                self.import = Some(ImportedAsset::Tip(image_file::read(&path, ImageUsage::BrushTip)?));
                Ok(())
            }
            Request::LoadStamp(path) => {
                self.import = Some(ImportedAsset::Stamp(image_file::read(&path, ImageUsage::Stamp)?));
                Ok(())
            }
            Request::StrokeSoFar(stroke, layer) => {
                self.active = ActiveStroke::Failed;
                let Some(mut live) = self.resume(active, &stroke, layer)? else { return Ok(()) };
                live.applier.advance(&stroke, &mut live.transaction)?;
                live.preview.update(&live.transaction)?;
                self.active = ActiveStroke::Stroke(Box::new(live));
                Ok(())
            }
            Request::FinishStroke(stroke, layer) => {
                let Some(LiveStroke { applier, mut transaction, .. }) =
                    self.resume(active, &stroke, layer)?
                else {
                    return Ok(());
                };
                transaction.progress = progress;
                applier.finish(&stroke, &mut transaction)?;
                self.commit(Edit::Stroke(stroke).on_layer(layer).within(self.work_area), transaction)
            }
            Request::Undo => self.history.undo(&mut self.document),
            Request::Redo => self.history.redo(&mut self.document),
            Request::Save => self.save(),
            Request::SaveAs(root) => self.save_as(&root),
            Request::SaveHistory(path) => script::write(&self.history.script(), &path),
            Request::LoadLook(path, look) => self.load_look(&path, look),
            Request::SaveLook(path, look) => look_file::write(self.document.contents.look_of(look), &path),
            Request::ImportLand(import, layer) => self.import_land(*import, layer, &progress),
            Request::NewFromHeightmap(import, step) => self.make_from_heightmap(*import, step, &progress),
            Request::StartJob(output) => {
                self.job = Some(OutputJob::start(output, &self.document, progress, self.wake.clone())?);
                Ok(())
            }
            Request::Open(root) => {
                self.switch_to(crate::mergetool::open_or_merge(&root)?.with_attachments());
                Ok(())
            }
            Request::New { template, grid, seed } => {
                self.switch_to(template.make(grid, seed, &progress)?);
                Ok(())
            }
            Request::OpenSample(sample) => {
                self.switch_to(sample.make(&progress)?);
                Ok(())
            }
            Request::AutosaveNow => self.autosave.flush(),
            Request::Reload => self.reload(),
            Request::SetWorkArea(area) => self.set_work_area(area),
            Request::SetUntitledRecoveryDir(recovery_dir) => {
                self.untitled_recovery_dir = Some(recovery_dir);
                if self.document.root().is_none() {
                    self.find_recoverable_work();
                }
                Ok(())
            }
            Request::Recover(choice) => self.recover(choice),
            Request::SetUpVersionControl => self.set_up_version_control(),
            Request::ResolveVersionControl => self.resolve_version_control(&progress),
            Request::AcceptHalfSaved => self.accept_half_saved(),
            Request::Compare(other) => self.compare(other.as_deref(), &progress),
            Request::SaveComparison(file) => self.save_comparison(&file, &progress),
        }
    }

    fn prepare(&self, edit: &Edit, progress: Progress) -> Result<Transaction> {
        let mut transaction = Transaction::begin(&self.document);
        transaction.progress = progress;
        // After any other edit, a pour stays as it was until its new flow is whole.
        if edit.changes_a_vent() {
            transaction.pour_watcher = Some(self.live_pours.clone());
        }
        self.live_pours.restart();
        let prepared = edit.prepare_in(transaction, &self.document);
        self.live_pours.restart();
        prepared
    }

    fn load_look(&mut self, path: &Path, id: Option<ShapeId>) -> Result<()> {
        let contents = &self.document.contents;
        let name = contents.looks.name_of(id).to_owned();
        ensure!(id.is_none() || !name.is_empty(), "the look that it was loaded into has been deleted");
        self.apply(match look_file::read(path)? {
            Edit::Look(set) => Edit::Look(SetLook { name, ..set }),
            Edit::Ramp(ramp) if id.is_some() => {
                Edit::Look(SetLook { name, look: Look { ramp, ..contents.look_of(id).clone() } })
            }
            edit => edit,
        })?;
        if look_file::is_converted(path) {
            let file = path.file_name().unwrap_or_default().display();
            self.notices.push(Notice::Done(format!(
                "Loaded {file}. It has no `format: 6`, so its colours were converted to look as they did"
            )));
        }
        Ok(())
    }

    fn commit(&mut self, edit: Edit, transaction: Transaction) -> Result<()> {
        let effects = script::side_effects(&transaction, &self.document.contents)?;
        let label = edit.label();
        self.history.commit(edit, transaction, &mut self.document)?;
        if let Some(first) = effects.first() {
            let more = if effects.len() > 1 {
                format!(" (and {} more like this)", effects.len() - 1)
            } else {
                String::new()
            };
            self.notices.push(Notice::Done(format!("{label} {first}{more}")));
        }
        Ok(())
    }

    fn apply(&mut self, edit: Edit) -> Result<()> {
        self.handle(Request::Apply(edit), Progress::default())
    }

    fn resume(&self, active: ActiveStroke, stroke: &Stroke, layer: ShapeId) -> Result<Option<LiveStroke>> {
        Ok(match active {
            ActiveStroke::None | ActiveStroke::Preview(_) => {
                let mut transaction = Transaction::begin(&self.document);
                transaction.work_area = self.work_area;
                transaction.layer = layer;
                Some(LiveStroke {
                    applier: StrokeApplier::new(stroke, &self.document.contents)?,
                    transaction,
                    preview: StrokePreview::default(),
                })
            }
            ActiveStroke::Stroke(active) => Some(*active),
            ActiveStroke::Failed => None,
        })
    }

    fn watch_files(&mut self) {
        let watcher =
            self.document.root().map(|root| FileWatcher::on_map(root, self.wake.clone())).transpose();
        let doing = "Changes to the map's files will be noticed only when you save";
        self.watcher = watcher.unwrap_or_else(|cause| {
            self.notices.push(Notice::failed(doing, cause));
            None
        });
    }

    fn switch_to(&mut self, document: Document) {
        self.autosave.discard();
        *self = Self {
            untitled_recovery_dir: self.untitled_recovery_dir.take(),
            live_pours: self.live_pours.clone(),
            ..Self::new(document, self.wake.clone())
        };
        self.read_models();
    }
}
