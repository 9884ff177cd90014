//! The map as the window sees it: the worker's last report, with the quick edits that it has yet to answer.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, Sender};

use glam::DVec2;

use super::loader::Loader;
use super::survey::Subject;
use super::watch::Watch;
use super::worker::{Progress, Report, Request, State, Waker, Worker};
use crate::edit::Edit;
use crate::error::{Error, Result};
use crate::store::Document;
use crate::view::{Camera, Resident, Window};
use crate::world::Contents;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Notice {
    Done(String),
    Failed { doing: &'static str, cause: String },
}

pub(crate) struct OpenMap {
    /// What the user has yet to be told.
    pub notices: Vec<Notice>,
    state: State,
    requests: Sender<Request>,
    reports: Receiver<Report>,
    unanswered: VecDeque<Request>,
    progress: Arc<Progress>,
    /// An edit that is shown while its gesture lasts.
    preview: Option<Edit>,
    contents: Contents,
    settled: Contents,
    /// Counts the requests that may have changed the ground.
    ground_revision: u64,
    /// On the map's own look, and on the look file last loaded or saved.
    own_look: Option<Watch>,
    linked_look: Option<Watch>,
    wake: Waker,
    loader: Loader,
    committed: Resident,
    shown: Resident,
}

fn no_tiles_yet(state: &State) -> Resident {
    let grid = state.contents.grid();
    Resident::empty(grid, Window::around(grid.centre(), grid))
}

impl OpenMap {
    pub(super) fn new(document: Document, wake: Waker) -> Self {
        let progress = Arc::<Progress>::default();
        let worker = Worker::new(document, progress.clone(), wake.clone());
        let state = worker.state();
        let (requests, reports) = worker.start();
        let mut map = Self {
            notices: Vec::new(),
            requests,
            reports,
            unanswered: VecDeque::new(),
            progress,
            preview: None,
            contents: state.contents.clone(),
            settled: state.contents.clone(),
            ground_revision: 0,
            own_look: None,
            linked_look: None,
            loader: Loader::start(wake.clone()),
            wake,
            committed: no_tiles_yet(&state),
            shown: no_tiles_yet(&state),
            state,
        };
        map.watch_own_look();
        map
    }

    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    /// Without the preview. A drag works from this, so that its steps do not add up.
    pub fn settled(&self) -> &Contents {
        &self.settled
    }

    pub(super) fn subject(&self, length: f64, seconds: f64) -> Subject {
        Subject {
            contents: self.contents.clone(),
            tiles: self.state.tiles.clone(),
            ground_revision: self.ground_revision,
            length,
            seconds,
        }
    }

    /// The file that the look is loaded from again whenever it changes.
    pub fn linked_look(&self) -> Option<&Path> {
        self.linked_look.as_ref().map(|watch| watch.file.as_path())
    }

    pub fn unlink_look(&mut self) {
        self.linked_look = None;
    }

    fn watch(&mut self, file: &Path) -> Option<Watch> {
        let failed = |cause: Error| Notice::Failed {
            doing: "Changes to the look will not be noticed",
            cause: cause.to_string(),
        };
        Watch::new(file, self.wake.clone()).map_err(|cause| self.notices.push(failed(cause))).ok()
    }

    fn watch_own_look(&mut self) {
        self.own_look = self.root().map(Document::look_file).and_then(|file| self.watch(&file));
    }

    /// Without the stroke under way. Picking uses this, so a brush held still does not creep.
    pub fn committed(&self) -> &Resident {
        &self.committed
    }

    pub fn shown(&self) -> &Resident {
        &self.shown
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

    pub(super) fn overview(&self) -> Camera {
        self.state.overview
    }

    /// The names of the edits that Undo and Redo would act on.
    pub fn undo_and_redo(&self) -> [Option<&'static str>; 2] {
        [self.state.undo, self.state.redo]
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.state.has_unsaved_work
    }

    pub fn is_busy(&self) -> bool {
        !self.unanswered.is_empty()
    }

    /// What the worker is doing that may take a while, and the share of it that is done, if that is known.
    pub fn long_work(&self) -> Option<(&'static str, Option<f32>)> {
        match self.unanswered.front()? {
            Request::New { .. } => {
                Some(("Making the map", Some(self.progress.percent.load(Ordering::Relaxed) as f32 / 100.0)))
            }
            Request::Open(_) => Some(("Opening", None)),
            Request::Save | Request::SaveAs(_) | Request::SaveHistory(_) => Some(("Saving", None)),
            Request::FinishStroke(_) => Some(("Finishing the stroke", None)),
            _ => None,
        }
    }

    pub fn cancel_long_work(&self) {
        self.progress.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn send(&mut self, request: Request) {
        if let Request::New { .. } = request {
            self.progress.cancelled.store(false, Ordering::Relaxed);
            self.progress.percent.store(0, Ordering::Relaxed);
        }
        if let Request::SaveLook(_) = request {
            self.unlink_look();
        }
        match self.requests.send(request.clone()) {
            Ok(()) => self.unanswered.push_back(request),
            Err(_) => self.notices.push(Notice::Failed {
                doing: doing(&request),
                cause: "the editor's worker has stopped".into(),
            }),
        }
    }

    /// Shows at once, and becomes one step of the history.
    pub fn apply(&mut self, edit: Edit) {
        self.send(Request::Apply(edit));
        self.work_out_contents();
    }

    pub(super) fn apply_any(&mut self, edit: Option<Edit>) {
        edit.into_iter().for_each(|edit| self.apply(edit));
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

    fn work_out_contents(&mut self) {
        self.settled = self.state.contents.clone();
        for request in &self.unanswered {
            if let Request::Apply(edit) = request {
                self.settled = after(edit, &self.settled);
            }
        }
        self.show_preview();
    }

    fn show_preview(&mut self) {
        self.contents =
            self.preview.as_ref().map_or_else(|| self.settled.clone(), |edit| after(edit, &self.settled));
    }

    /// Takes in the worker's reports, and changes to the look on disk. Returns whether another map is open now.
    pub(super) fn receive(&mut self) -> bool {
        let mut is_another_map = false;
        while let Ok(Report { answered, outcome, state }) = self.reports.try_recv() {
            if !Arc::ptr_eq(&state.tiles, &self.state.tiles) {
                (self.committed, self.preview, self.linked_look, is_another_map) =
                    (no_tiles_yet(&state), None, None, true);
            }
            if std::mem::replace(&mut self.state, state).root != self.state.root {
                self.watch_own_look();
            }
            let Some(request) = self.unanswered.drain(..answered).next_back() else { continue };
            match &request {
                Request::Apply(_) | Request::StrokeSoFar(_) => {}
                // A broken file is followed too, so that mending it loads it, but not in place of a good one.
                Request::LoadLook(file) | Request::SaveLook(file)
                    if file.is_file()
                        && self.linked_look().is_none_or(|linked| linked != file && outcome.is_ok()) =>
                {
                    self.linked_look = self.watch(file)
                }
                _ => self.ground_revision += 1,
            }
            self.notices.extend(self.notice_of(&request, outcome));
            self.work_out_contents();
        }
        if self.own_look.as_ref().is_some_and(Watch::has_changed) {
            self.send(Request::RereadLook);
        }
        if let Some(watch) = self.linked_look.as_ref().filter(|watch| watch.has_changed()) {
            self.send(Request::LoadLook(watch.file.clone()));
        }
        is_another_map
    }

    fn notice_of(&self, request: &Request, outcome: Result<()>) -> Option<Notice> {
        match (request, outcome) {
            (Request::New { .. }, Err(_)) if self.progress.cancelled.load(Ordering::Relaxed) => None,
            (_, Err(cause)) => Some(Notice::Failed { doing: doing(request), cause: cause.to_string() }),
            (Request::Save | Request::SaveAs(_), _) => Some(Notice::Done(format!("Saved {}", self.name()))),
            (Request::SaveHistory(path) | Request::SaveLook(path) | Request::ExportKit(path), _) => {
                Some(Notice::Done(format!("Wrote {}", path.display())))
            }
            (Request::LoadLook(path), _) => {
                Some(Notice::Done(format!("Loaded {}", path.file_name().unwrap_or_default().display())))
            }
            (Request::RereadLook, _) if self.state.contents.look != self.settled.look => {
                Some(Notice::Done("Loaded the map's look again".into()))
            }
            _ => None,
        }
    }

    /// Moves the window towards `focus`, and takes the tiles that are at hand.
    pub(super) fn follow(&mut self, focus: DVec2) {
        let window = self.committed.window.following(focus, self.committed.grid);
        self.loader.order(&self.state.tiles, self.committed.refresh(window, &self.state.tiles));
        self.shown = self.committed.previewing(&self.state.preview);
    }
}

/// An edit that fails changes nothing. The worker will meet the same error, and report it.
fn after(edit: &Edit, before: &Contents) -> Contents {
    let mut contents = before.clone();
    if edit.apply_to_contents(&mut contents).is_ok() { contents } else { before.clone() }
}

fn doing(request: &Request) -> &'static str {
    match request {
        Request::Apply(_) | Request::StrokeSoFar(_) | Request::FinishStroke(_) | Request::DropStroke => {
            "The edit was not made"
        }
        Request::Undo | Request::Redo => "The step could not be taken",
        Request::Save | Request::SaveAs(_) => "The map was not saved; your work is still here",
        Request::SaveHistory(_) => "The script was not saved",
        Request::LoadLook(_) | Request::RereadLook => "The file could not be read; the look is as it was",
        Request::SaveLook(_) => "The look was not saved",
        Request::ExportKit(_) => "The lava kit was not written",
        Request::Open(_) => "The map could not be opened",
        Request::New { .. } => "The map could not be made",
    }
}
