//! The thread that owns the map and its history. It takes requests in order, so the window never waits.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crate::assets;
use crate::edit::{Brushwork, Edit, History, Monitor, Stroke, Transaction};
use crate::error::Result;
use crate::exchange::export_lava_kit;
use crate::formats::images::Use;
use crate::script::{self, Template, image_file, look_file, model_file};
use crate::store::{Document, TileCache};
use crate::view::Camera;
use crate::world::{Attachment, Contents, Grid, MaterialKey, ModelKey, Tile, TileCoord};

/// Asks for a frame, from any thread.
pub(crate) type Waker = Arc<dyn Fn() + Send + Sync>;

#[derive(Clone)]
pub(crate) enum Request {
    Apply(Edit),
    /// Works an edit out to be shown, until the next request.
    Rehearse(Option<Edit>),
    /// A stroke whose path is still growing.
    StrokeSoFar(Stroke),
    FinishStroke(Stroke),
    DropStroke,
    Undo,
    Redo,
    /// To where this many steps of the history are done.
    Jump(usize),
    /// Images, or folders of them.
    ImportMaterials(Vec<PathBuf>),
    ImportModels(Vec<PathBuf>),
    LoadTip(PathBuf),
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
    /// The tiles of the stroke under way, or of the edit rehearsed.
    pub preview: BTreeMap<TileCoord, Arc<Tile>>,
    pub root: Option<PathBuf>,
    pub overview: Camera,
    /// The names of the history's steps, and how many of them are done.
    pub steps: Vec<&'static str>,
    pub done: usize,
    pub has_unsaved_work: bool,
}

pub(super) struct Report {
    /// How many requests this answers: more than one where a stroke's news was overtaken.
    pub answered: usize,
    pub outcome: Result<()>,
    pub import: Option<Import>,
    pub state: State,
}

pub(super) enum Import {
    Tip(Attachment),
    Material(MaterialKey),
    Model(ModelKey),
}

enum Live {
    None,
    Stroke(Box<(Brushwork, Transaction)>),
    Rehearsed(Box<(Edit, Transaction)>),
    /// Its error has been reported, and the rest of it is ignored.
    Failed,
}

pub(super) struct Worker {
    document: Document,
    overview: Camera,
    history: History,
    live: Live,
    import: Option<Import>,
    wake: Waker,
}

impl Worker {
    pub fn new(document: Document, wake: Waker) -> Self {
        Self {
            overview: Camera::overview(document.ground()),
            document,
            history: History::default(),
            live: Live::None,
            import: None,
            wake,
        }
    }

    /// The thread ends when the sender is dropped.
    pub fn start(mut self) -> (Sender<(Request, Monitor)>, Receiver<Report>) {
        let ((requests, inbox), (outbox, reports)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || {
            let (mut queue, mut answered) = (VecDeque::new(), 0);
            while let Some((request, monitor)) = queue.pop_front().or_else(|| inbox.recv().ok()) {
                queue.extend(inbox.try_iter());
                answered += 1;
                if matches!(request, Request::StrokeSoFar(_)) && !queue.is_empty() {
                    continue;
                }
                let (outcome, import) = (self.handle(request, monitor), self.import.take());
                if outbox
                    .send(Report {
                        answered: std::mem::take(&mut answered),
                        outcome,
                        import,
                        state: self.state(),
                    })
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
            preview: match &self.live {
                Live::Stroke(live) => live.1.preview().clone(),
                Live::Rehearsed(live) => live.1.preview().clone(),
                Live::None | Live::Failed => BTreeMap::new(),
            },
            root: self.document.root().map(PathBuf::from),
            overview: self.overview,
            steps: self.history.edits().chain(self.history.undone_edits()).map(Edit::label).collect(),
            done: self.history.edits().count(),
            has_unsaved_work: self.history.has_unsaved_work(),
        }
    }

    fn handle(&mut self, request: Request, monitor: Monitor) -> Result<()> {
        // A stroke outlives only its own news: it could not be committed over any other change.
        let live = std::mem::replace(&mut self.live, Live::None);
        match request {
            Request::Apply(edit) => {
                let transaction = match live {
                    Live::Rehearsed(live) if live.0 == edit => live.1,
                    _ => edit.prepare_watched(&self.document, monitor)?,
                };
                self.history.commit(edit, transaction, &mut self.document)
            }
            Request::Rehearse(None) => Ok(()),
            Request::Rehearse(Some(edit)) => {
                let prepared = edit.prepare_watched(&self.document, monitor.clone());
                // The last one stays in view until its successor is ready.
                self.live = if monitor.is_cancelled() { live } else { Live::None };
                prepared.map(|transaction| self.live = Live::Rehearsed(Box::new((edit, transaction))))
            }
            Request::Jump(steps) => self.history.jump(steps, &mut self.document),
            Request::ImportMaterials(paths) => self.import_materials(&paths),
            Request::ImportModels(paths) => self.import_models(&paths),
            Request::LoadTip(path) => {
                image_file::read(&path, Use::Tip).map(|image| self.import = Some(Import::Tip(image)))
            }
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
                transaction.monitor = monitor;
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
            Request::Open(root) => {
                Document::open(&root).map(|document| self.switch_to(document.with_attachments()))
            }
            Request::New { template, grid, seed } => template
                .make(grid, seed, &mut |share| monitor.report(share))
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
            Live::None | Live::Rehearsed(_) => {
                Some((Brushwork::new(stroke, &self.document.contents)?, Transaction::begin(&self.document)))
            }
            Live::Stroke(live) => Some(*live),
            Live::Failed => None,
        })
    }

    /// An import whose files the map has lost puts them back instead. Returns whether anything new was added.
    fn add_or_mend(&mut self, imports: Vec<Edit>) -> Result<bool> {
        let mut edits = Vec::new();
        for mut edit in imports {
            let mended = edit.attachments().into_iter().map(|file| self.document.mend(&file));
            let is_new = !mended.collect::<Result<Vec<bool>>>()?.contains(&true);
            edits.extend(is_new.then_some(edit));
        }
        Edit::together(edits).map_or(Ok(false), |edit| self.apply(edit).map(|()| true))
    }

    fn import_models(&mut self, paths: &[PathBuf]) -> Result<()> {
        if self.add_or_mend(model_file::import(paths, &self.document.contents.models)?)? {
            self.import = self.document.contents.models.list().last().map(|model| Import::Model(model.key));
        }
        self.read_models();
        Ok(())
    }

    /// Here, so that no frame has to.
    fn read_models(&self) {
        let models = &self.document.contents.models;
        models.list().iter().for_each(|model| _ = assets::props::model(model.key, models).impostor());
    }

    fn import_materials(&mut self, paths: &[PathBuf]) -> Result<()> {
        if !self.add_or_mend(image_file::import(paths, &self.document.contents.materials)?)? {
            return Ok(());
        }
        let materials = &self.document.contents.materials;
        // Baked here, so that no frame has to.
        assets::textures_of(materials);
        self.import = materials.list().last().map(|material| Import::Material(material.key));
        Ok(())
    }

    fn switch_to(&mut self, document: Document) {
        *self = Self::new(document, self.wake.clone());
        self.read_models();
    }
}
