//! The map as the UI thread sees it: the worker's last report, with pending quick edits applied optimistically.

mod chosen_layer;
mod jobs;
mod looks;
mod residency;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use super::file_watch::FileWatcher;
use super::live_pours::{self, LivePours};
use super::messages::Notice;
use super::notice::{self, failure_headline};
use super::output_job::OutputJob;
use super::preview_scheduler::{PreviewScheduler, PreviewStep};
use super::tile_loader::TileLoader;
use super::worker::{Baseline, ImportedAsset, Request, Worker, WorkerReport, WorkerState};
use crate::edit::{ChangedTiles, Edit};
use crate::editor::camera_controller::CameraController;
use crate::editor::waker::Waker;
use crate::error::{Error, Result};
use crate::export::Exported;
use crate::lava::{Pours, ShapeId};
use crate::progress::Progress;
use crate::store::{AutosaveSummary, Document, TileCache};
use crate::view::ResidentTiles;
use crate::world::{Contents, Ground, WorkArea};
use chosen_layer::remembered_layer;
use residency::no_tiles_yet;

/// The map at one moment, for another thread to work from.
#[derive(Clone)]
pub(crate) struct MapSnapshot {
    pub contents: Contents,
    pub tiles: Arc<TileCache>,
    pub root: Option<PathBuf>,
    /// Counts the changes to the map.
    pub revision: u64,
    /// Counts the changes to its files.
    pub file_revision: u64,
}

impl MapSnapshot {
    pub fn is_same_as(&self, other: &Self) -> bool {
        (self.revision, self.file_revision) == (other.revision, other.file_revision)
    }
}

pub(crate) struct OpenMap {
    /// The notices that have not been shown yet.
    pub notices: Vec<Notice>,

    /// The named look that is being edited, and that new lava gets. `None` is the map's own. It is kept if
    /// that look is removed, so that Undo or Redo returns to it; [`Self::look_id`] allows for that.
    pub current_look: Option<ShapeId>,
    /// The layers that have been chosen, in order. Removed ones stay, so that Undo or Redo returns to them.
    chosen_layers: Vec<ShapeId>,
    /// The layer that is shown as if its visibility were switched, with no change to the map.
    pub peeked_layer: Option<ShapeId>,
    state: WorkerState,
    live_pours: Arc<LivePours>,
    /// The pours as far as the worker has simulated them for the request that it is serving.
    growing_pours: Option<Arc<Pours>>,
    requests: Sender<(Request, Progress)>,
    reports: Receiver<WorkerReport>,
    pending: VecDeque<(Request, Progress)>,
    import: Option<ImportedAsset>,
    /// The running bakes, exports and captures. They go on even if another map is opened.
    pub jobs: Vec<OutputJob>,
    /// The latest export and its folder, until they are shown.
    pub export: Option<(PathBuf, Exported)>,
    /// An edit that is shown while its gesture lasts.
    preview: Option<Edit>,
    /// An edit that is shown until its tool applies or drops it.
    draft: Option<Edit>,
    scheduler: PreviewScheduler,
    contents: Contents,
    contents_without_preview: Contents,
    /// Counts the requests that may have changed the ground.
    ground_revision: u64,
    /// Watches the look file that was last loaded or saved, for the look with this id.
    linked_look: Option<(FileWatcher, Option<ShapeId>)>,
    wake: Waker,
    loader: TileLoader,
    committed: ResidentTiles,
    shown: ResidentTiles,
}

impl OpenMap {
    pub(crate) fn new(document: Document, wake: Waker) -> Self {
        let worker = Worker::new(document, wake.clone());
        let state = worker.state();
        let live_pours = worker.live_pours.clone();
        let (requests, reports) = worker.start();
        let mut map = Self {
            notices: Vec::new(),

            current_look: None,
            chosen_layers: vec![remembered_layer(state.root.as_deref())],
            peeked_layer: None,
            live_pours,
            growing_pours: None,
            requests,
            reports,
            pending: VecDeque::new(),
            import: None,
            export: None,
            jobs: Vec::new(),
            draft: None,
            scheduler: PreviewScheduler::default(),
            preview: None,
            contents: state.contents.clone(),
            contents_without_preview: state.contents.clone(),
            ground_revision: 0,
            linked_look: None,
            loader: TileLoader::start(wake.clone()),
            wake,
            committed: no_tiles_yet(&state),
            shown: no_tiles_yet(&state),
            state,
        };
        map.pour_again();
        map
    }

    /// A merge may have left a pour on ground that the other side changed.
    fn pour_again(&mut self) {
        if !self.state.contents.pours.list().is_empty() && self.state.recoverable.is_none() {
            self.send(Request::Apply(Edit::PourAgain));
        }
    }

    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    /// The contents without the preview. A drag works from these, so that its steps do not accumulate.
    pub fn contents_without_preview(&self) -> &Contents {
        &self.contents_without_preview
    }

    /// Tries the quick part of an edit, on the chosen layer.
    pub fn check(&self, edit: &Edit) -> Result<()> {
        edit.clone().on_layer(self.layer_id()).apply_to_contents(&mut self.contents_without_preview.clone())
    }

    pub fn ground_revision(&self) -> u64 {
        self.ground_revision
    }

    pub fn waker(&self) -> &Waker {
        &self.wake
    }

    pub(crate) fn snapshot(&self) -> MapSnapshot {
        let WorkerState { contents, tiles, root, revision, file_revision, .. } = &self.state;
        MapSnapshot {
            contents: contents.clone(),
            tiles: tiles.clone(),
            root: root.clone(),
            revision: *revision,
            file_revision: *file_revision,
        }
    }

    pub(crate) fn preview_tiles(&self) -> Option<&ChangedTiles> {
        if self.state.preview_grid.is_some() { self.state.preview.as_ref() } else { None }
    }

    /// The work area that was last requested, even if the worker has not set it yet.
    pub fn work_area(&self) -> Option<WorkArea> {
        let requested = self.pending.iter().rev().find_map(|(request, _)| {
            if let Request::SetWorkArea(area) = request { Some(*area) } else { None }
        });
        requested.unwrap_or(self.state.work_area)
    }

    /// Work that an editor left unsaved when it crashed, until the offer is answered.
    pub fn recoverable(&self) -> Option<AutosaveSummary> {
        if self.is_busy() { None } else { self.state.recoverable }
    }

    pub fn baseline(&self) -> Option<&Baseline> {
        self.state.baseline.as_deref()
    }

    /// The whole map's ground. A query may block on the disk, so use it only in response to the user's action.
    pub(crate) fn ground(&self) -> Ground<'_> {
        Ground::new(self.contents_without_preview.grid(), &*self.state.tiles)
    }

    pub fn root(&self) -> Option<&Path> {
        self.state.root.as_deref()
    }

    pub fn name(&self) -> String {
        let folder = self.root().and_then(|root| std::path::absolute(root).ok());
        folder
            .as_deref()
            .and_then(Path::file_name)
            .map_or("Untitled".into(), |name| name.to_string_lossy().into_owned())
    }

    pub(crate) fn overview(&self) -> CameraController {
        self.state.overview
    }

    /// The names of the edits that Undo and Redo would act on.
    pub fn undo_and_redo(&self) -> [Option<&'static str>; 2] {
        let (done, undone) = self.history();
        [done.last().copied(), undone.first().copied()]
    }

    /// The names of the steps that are done, and of those undone.
    pub fn history(&self) -> (&[&'static str], &[&'static str]) {
        self.state.steps.split_at(self.state.done)
    }

    pub(crate) fn take_import(&mut self) -> Option<ImportedAsset> {
        self.import.take()
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.state.has_unsaved_work
    }

    /// The folder that holds the autosave.
    pub fn recovery_dir(&self) -> Option<&Path> {
        self.state.recovery_dir.as_deref()
    }

    /// Cancels long work and waits until the rest is autosaved. It is for when the window has been lost.
    pub fn autosave_now(&mut self) -> Result<()> {
        const TIMEOUT: Duration = Duration::from_secs(60);
        if self.can_cancel_long_work() {
            self.cancel_long_work();
        }
        self.send(Request::AutosaveNow);
        let mut waiting = self.pending.drain(..).count();
        let mut last = Ok(());
        while waiting > 0 {
            let report = self
                .reports
                .recv_timeout(TIMEOUT)
                .map_err(|_| Error::new("the editor's worker has stopped"))?;
            waiting = waiting.saturating_sub(report.answered);
            last = report.outcome;
            self.state = report.state;
        }
        last
    }

    pub fn is_busy(&self) -> bool {
        !self.pending.is_empty()
    }

    /// The label of the worker's current request if it is a slow one, and the fraction done if that is known.
    pub fn long_work(&self) -> Option<(&'static str, Option<f32>)> {
        let (request, progress) = self.pending.front()?;
        notice::status_label(request, progress.fraction())
    }

    /// Previews are excluded because they end with their draft, and strokes and quick edits so that a stray key cannot
    /// lose them.
    pub(crate) fn can_cancel_long_work(&self) -> bool {
        self.pending.front().is_some_and(|(request, progress)| match request {
            Request::Apply(edit) => edit.may_change_tiles() && !progress.is_cancelled(),
            Request::ImportLand(..) | Request::NewFromHeightmap(..) => true,
            _ => matches!(request, Request::New { .. } | Request::OpenSample(_) | Request::Compare(_)),
        })
    }

    pub fn cancel_long_work(&mut self) {
        if let Some((_, progress)) = self.pending.front() {
            progress.cancel();
        }
        if let Some((Request::Preview(_), _)) = self.pending.back() {
            self.send(Request::Preview(None));
        }
    }

    /// Asks the worker to show the preview on the terrain, or else the draft.
    pub(crate) fn update_preview(&mut self, draft: Option<Edit>, now: f64) {
        if self.draft != draft {
            self.draft = draft;
            self.show_preview();
        }
        let wanted = self
            .preview
            .clone()
            .filter(Edit::may_change_tiles)
            .or(self.draft.clone())
            .map(|edit| edit.on_layer(self.layer_id()));
        match self.scheduler.next_step(wanted.as_ref(), self.is_busy(), now) {
            PreviewStep::Request => self.send(Request::Preview(wanted)),
            PreviewStep::Stop => self.cancel_previews(None),
            PreviewStep::Wait => {}
        }
    }

    /// Cancels the pending previews, except one of the edit being `applied`, whose result will be reused.
    fn cancel_previews(&self, applied: Option<&Edit>) {
        for (request, progress) in &self.pending {
            if matches!(request, Request::Preview(edit) if edit.as_ref() != applied) {
                progress.cancel();
            }
        }
    }

    pub fn preview_error(&self) -> Option<&str> {
        self.scheduler.error.as_deref()
    }

    pub fn send(&mut self, request: Request) {
        let mut progress = Progress::default();
        if !matches!(request, Request::Preview(_)) {
            let applied = if let Request::Apply(edit) = &request { Some(edit) } else { None };
            self.cancel_previews(applied);
            self.scheduler.forget();
            // An edit shares its preview's progress, so that one press of Stop cancels both.
            if let Some((Request::Preview(edit), preview_progress)) = self.pending.back()
                && edit.as_ref() == applied
                && !preview_progress.is_cancelled()
            {
                progress = preview_progress.clone();
            }
        }
        if let Request::SaveLook(..) = request {
            self.unlink_look();
        }
        match self.requests.send((request.clone(), progress.clone())) {
            Ok(()) => self.pending.push_back((request, progress)),
            Err(_) => self
                .notices
                .push(Notice::failed(failure_headline(&request), "the editor's worker has stopped")),
        }
    }

    /// Applies an edit as one step of the history. Its changes to the contents show at once.
    pub fn apply(&mut self, edit: Edit) {
        self.draft.take_if(|draft| *draft == edit);
        self.peeked_layer = None;
        self.send(Request::Apply(edit.on_layer(self.layer_id())));
        self.refresh_contents();
    }

    pub(crate) fn apply_if_some(&mut self, edit: Option<Edit>) {
        if let Some(edit) = edit {
            self.apply(edit);
        }
    }

    pub fn preview(&mut self, edit: Option<Edit>) {
        if self.preview != edit {
            self.preview = edit;
            self.show_preview();
        }
    }

    pub fn apply_preview(&mut self) {
        if let Some(edit) = self.preview.take() {
            self.apply(edit);
        }
    }

    fn refresh_contents(&mut self) {
        self.contents_without_preview = self.state.contents.clone();
        for (request, _) in &self.pending {
            if let Request::Apply(edit) = request {
                self.contents_without_preview = after(edit, self.work_area(), &self.contents_without_preview);
            }
        }
        self.show_preview();
    }

    fn show_preview(&mut self) {
        self.contents = self
            .preview
            .iter()
            .chain(&self.draft)
            .fold(self.contents_without_preview.clone(), |so_far, edit| {
                after(&edit.clone().on_layer(self.layer_id()), self.work_area(), &so_far)
            });
        if let Some(simulated) = self.growing_pours.as_ref().or(self.state.preview_pours.as_ref()) {
            live_pours::show_flows(simulated, &mut self.contents);
        }
    }

    /// Handles the worker's reports and changes on disk. Returns whether another map has been opened.
    pub(crate) fn receive(&mut self) -> bool {
        let mut is_another_map = false;
        while let Ok(WorkerReport { answered, outcome, import, job, notices, state }) =
            self.reports.try_recv()
        {
            if !Arc::ptr_eq(&state.tiles, &self.state.tiles) {
                self.committed = no_tiles_yet(&state);
                self.preview = None;
                self.linked_look = None;
                self.current_look = None;
                self.chosen_layers = vec![remembered_layer(state.root.as_deref())];
                self.peeked_layer = None;
                is_another_map = true;
            }
            if std::mem::replace(&mut self.state, state).contents.grid() != self.state.contents.grid() {
                self.committed.set_grid(self.state.contents.grid());
            }
            self.growing_pours = None;
            let Some((request, progress)) = self.pending.drain(..answered).next_back() else { continue };
            self.import = import.or(self.import.take());
            self.jobs.extend(job);
            match &request {
                Request::Preview(_) => {
                    self.scheduler.error = match outcome {
                        Err(cause) if !progress.is_cancelled() => Some(cause.to_string()),
                        _ => None,
                    };
                    self.show_preview();
                    continue;
                }
                Request::Apply(edit) if !edit.may_change_tiles() => {}
                Request::StrokeSoFar(..) => {}
                Request::LoadLook(file, look) | Request::SaveLook(file, look) => {
                    self.link_look(file, *look, outcome.is_ok())
                }
                _ => self.ground_revision += 1,
            }
            let is_stopped = outcome.is_err() && progress.is_cancelled();
            let has_failed = outcome.is_err();
            if matches!(request, Request::Save | Request::SaveAs(_)) && !has_failed {
                self.remember_layer();
            }
            let outcome_notice = notice::for_outcome(
                &request,
                outcome,
                &self.name(),
                [&self.contents_without_preview, &self.state.contents],
            );
            let outcome_notice = if is_stopped {
                Some(Notice::Done("Stopped; nothing has changed".into()))
            } else {
                outcome_notice
            };
            // Only the last notice is shown, so a failure goes last.
            if has_failed {
                self.notices.extend(notices);
                self.notices.extend(outcome_notice);
            } else {
                self.notices.extend(outcome_notice);
                self.notices.extend(notices);
            }
            self.refresh_contents();
        }
        if let Some(pours) = self.live_pours.take().filter(|_| self.is_busy()) {
            self.growing_pours = Some(pours);
            self.show_preview();
        }
        if is_another_map {
            self.pour_again();
        }
        self.follow_jobs();
        if self.state.files_changed.take() {
            self.send(Request::Reload);
        }
        self.reload_linked_look();
        is_another_map
    }
}

/// The contents after an edit. One that fails changes nothing; the worker will meet the same error and report it.
fn after(edit: &Edit, area: Option<WorkArea>, before: &Contents) -> Contents {
    let mut contents = before.clone();
    if edit.clone().within(area).apply_to_contents(&mut contents).is_ok() { contents } else { before.clone() }
}
