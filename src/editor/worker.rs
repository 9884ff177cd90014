//! The thread that owns the map and its history. It takes requests in order, so the window never waits.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crate::edit::{Brushwork, Edit, History, Stroke, Transaction};
use crate::error::{Result, ensure};
use crate::exchange::export_lava_kit;
use crate::script::{self, Template, look_file};
use crate::store::{Document, TileCache};
use crate::view::Camera;
use crate::world::{Contents, Grid, Tile, TileCoord};

/// Asks for a frame, from any thread.
pub(crate) type Waker = Arc<dyn Fn() + Send + Sync>;

#[derive(Clone)]
pub(crate) enum Request {
    Apply(Edit),
    /// A stroke whose path is still growing.
    StrokeSoFar(Stroke),
    FinishStroke(Stroke),
    DropStroke,
    Undo,
    Redo,
    Save,
    SaveAs(PathBuf),
    SaveHistory(PathBuf),
    /// A look, or a GIMP gradient.
    LoadLook(PathBuf),
    SaveLook(PathBuf),
    /// Takes in what another program has made of the map's own look.
    RereadLook,
    ExportKit(PathBuf),
    Open(PathBuf),
    New {
        template: Template,
        grid: Grid,
        seed: u64,
    },
}

/// The map as it is after a request.
pub(super) struct State {
    pub contents: Contents,
    pub tiles: Arc<TileCache>,
    /// The tiles of the stroke under way.
    pub preview: BTreeMap<TileCoord, Arc<Tile>>,
    pub root: Option<PathBuf>,
    pub overview: Camera,
    pub undo: Option<&'static str>,
    pub redo: Option<&'static str>,
    pub has_unsaved_work: bool,
}

pub(super) struct Report {
    /// How many requests this answers: more than one where a stroke's news was overtaken.
    pub answered: usize,
    pub outcome: Result<()>,
    pub state: State,
}

/// Of the map that is being made.
#[derive(Default)]
pub(super) struct Progress {
    pub percent: AtomicU32,
    pub cancelled: AtomicBool,
}

enum Live {
    None,
    Stroke(Box<(Brushwork, Transaction)>),
    /// Its error has been reported, and the rest of it is ignored.
    Failed,
}

pub(super) struct Worker {
    document: Document,
    overview: Camera,
    history: History,
    live: Live,
    progress: Arc<Progress>,
    wake: Waker,
}

impl Worker {
    pub fn new(document: Document, progress: Arc<Progress>, wake: Waker) -> Self {
        Self {
            overview: Camera::overview(document.ground()),
            document,
            history: History::default(),
            live: Live::None,
            progress,
            wake,
        }
    }

    /// The thread ends when the sender is dropped.
    pub fn start(mut self) -> (Sender<Request>, Receiver<Report>) {
        let ((requests, inbox), (outbox, reports)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || {
            let (mut queue, mut answered) = (VecDeque::new(), 0);
            while let Some(request) = queue.pop_front().or_else(|| inbox.recv().ok()) {
                queue.extend(inbox.try_iter());
                answered += 1;
                if matches!(request, Request::StrokeSoFar(_)) && !queue.is_empty() {
                    continue;
                }
                let outcome = self.handle(request);
                if outbox
                    .send(Report { answered: std::mem::take(&mut answered), outcome, state: self.state() })
                    .is_ok()
                {
                    (self.wake)();
                }
            }
        });
        (requests, reports)
    }

    pub fn state(&self) -> State {
        State {
            contents: self.document.contents.clone(),
            tiles: self.document.tiles.clone(),
            preview: if let Live::Stroke(live) = &self.live {
                live.1.preview().clone()
            } else {
                BTreeMap::new()
            },
            root: self.document.root().map(PathBuf::from),
            overview: self.overview,
            undo: self.history.edits().next_back().map(Edit::label),
            redo: self.history.next_redo().map(Edit::label),
            has_unsaved_work: self.history.has_unsaved_work(),
        }
    }

    fn handle(&mut self, request: Request) -> Result<()> {
        // A stroke outlives only its own news: it could not be committed over any other change.
        let live = std::mem::replace(&mut self.live, Live::None);
        match request {
            Request::Apply(edit) => self.apply(edit),
            Request::StrokeSoFar(stroke) => {
                self.live = Live::Failed;
                let Some((mut brushwork, mut transaction)) = self.resume(live, &stroke)? else {
                    return Ok(());
                };
                brushwork.advance(&stroke, &mut transaction)?;
                self.live = Live::Stroke(Box::new((brushwork, transaction)));
                Ok(())
            }
            Request::FinishStroke(stroke) => {
                let Some((brushwork, mut transaction)) = self.resume(live, &stroke)? else { return Ok(()) };
                brushwork.finish(&stroke, &mut transaction)?;
                self.history.commit(Edit::Stroke(stroke), transaction, &mut self.document)
            }
            Request::DropStroke => Ok(()),
            Request::Undo => self.history.undo(&mut self.document),
            Request::Redo => self.history.redo(&mut self.document),
            Request::Save => self.document.save().map(|()| self.history.mark_saved()),
            Request::SaveAs(root) => self.document.save_as(&root).map(|()| self.history.mark_saved()),
            Request::SaveHistory(path) => {
                script::write(&self.history.edits().cloned().collect::<Vec<_>>(), &path)
            }
            Request::LoadLook(path) => self.apply(look_file::read(&path)?),
            Request::SaveLook(path) => look_file::write(&self.document.contents.look, &path),
            Request::RereadLook => self.reread_look(),
            Request::ExportKit(folder) => export_lava_kit(&self.document.contents, &folder).map(drop),
            Request::Open(root) => Document::open(&root).map(|document| self.switch_to(document)),
            Request::New { template, grid, seed } => template
                .make(grid, seed, &mut |share| self.report_progress(share))
                .map(|document| self.switch_to(document)),
        }
    }

    fn apply(&mut self, edit: Edit) -> Result<()> {
        let transaction = edit.prepare(&self.document)?;
        self.history.commit(edit, transaction, &mut self.document)
    }

    fn reread_look(&mut self) -> Result<()> {
        let Some(look) = self.document.reread_look()? else { return Ok(()) };
        let was_saved = !self.history.has_unsaved_work();
        self.apply(Edit::Look(Arc::unwrap_or_clone(look)))?;
        if was_saved {
            self.history.mark_saved()
        } else {
            self.history.forget_saved()
        }
        Ok(())
    }

    fn resume(&self, live: Live, stroke: &Stroke) -> Result<Option<(Brushwork, Transaction)>> {
        Ok(match live {
            Live::None => {
                Some((Brushwork::new(stroke, &self.document.contents)?, Transaction::begin(&self.document)))
            }
            Live::Stroke(live) => Some(*live),
            Live::Failed => None,
        })
    }

    fn report_progress(&self, share: f32) -> Result<()> {
        self.progress.percent.store((100.0 * share) as u32, Ordering::Relaxed);
        (self.wake)();
        ensure!(!self.progress.cancelled.load(Ordering::Relaxed), "cancelled");
        Ok(())
    }

    fn switch_to(&mut self, document: Document) {
        *self = Self::new(document, self.progress.clone(), self.wake.clone());
    }
}
