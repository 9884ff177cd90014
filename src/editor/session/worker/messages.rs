//! What the window asks of the worker, and what it hears back.

use std::path::PathBuf;
use std::sync::Arc;

use crate::edit::{ChangedTiles, Edit, ImportLand, Stroke};
use crate::editor::Notice;
use crate::editor::session::file_watch::ChangeFlag;
use crate::editor::session::output_job::{OutputJob, OutputRequest};
use crate::editor::viewport::CameraController;
use crate::error::Result;
use crate::script::{SampleMap, Template};
use crate::store::{AutosaveSummary, Document, TileCache};
use crate::world::{Attachment, Contents, Grid, MaterialKey, ModelKey, SampleStep, TileCoord, WorkArea};

#[derive(Clone)]
pub(crate) enum Request {
    Apply(Edit),
    /// Works an edit out to be shown, until the next request.
    Preview(Option<Edit>),
    /// A stroke whose path is still growing.
    StrokeSoFar(Stroke),
    FinishStroke(Stroke),
    DropStroke,
    Undo,
    Redo,
    /// To where this many steps of the history are done.
    JumpToStep(usize),
    /// Images, or folders of them.
    ImportMaterials(Vec<PathBuf>),
    ImportModels(Vec<PathBuf>),
    LoadTip(PathBuf),
    Save,
    SaveAs(PathBuf),
    SaveHistory(PathBuf),
    /// A look, or another tool's ramp.
    LoadLook(PathBuf),
    SaveLook(PathBuf),
    /// Takes in what other programs have saved.
    Reload,
    SetWorkArea(Option<WorkArea>),
    /// Where the work on a map that has no folder is journalled.
    SetUntitledRecoveryDir(PathBuf),
    /// Answers the offer of work that was never saved.
    Recover(Recovery),
    /// The work that is not saved is not wanted.
    Close,
    /// Journals the work that is not saved, at once.
    AutosaveNow,
    SetUpVersionControl,
    ResolveVersionControl,
    /// Takes a map that was copied or committed half saved for whole.
    AcceptHalfSaved,
    Compare(Option<PathBuf>),
    SaveComparison(PathBuf),
    /// Its weight maps are still to be read.
    ImportLand(Box<ImportLand>),
    NewFromHeightmap(Box<ImportLand>, SampleStep),
    /// A bake or an export, of the map as it is after the requests before this one.
    StartJob(OutputRequest),
    Open(PathBuf),
    OpenSample(SampleMap),
    New {
        template: Template,
        grid: Grid,
        seed: u64,
    },
}

#[derive(Clone, Copy)]
pub(crate) enum Recovery {
    Now,
    Later,
    Never,
}

/// The map as it is after a request.
pub(crate) struct WorkerState {
    pub contents: Contents,
    pub tiles: Arc<TileCache>,
    /// The tiles of the stroke under way, or of the edit rehearsed.
    pub preview: Option<ChangedTiles>,
    /// The size that the edit rehearsed gives the map; none unless one is.
    pub preview_grid: Option<Grid>,
    pub root: Option<PathBuf>,
    pub overview: CameraController,
    /// The names of the history's steps, and how many of them are done.
    pub steps: Vec<&'static str>,
    pub done: usize,
    pub has_unsaved_work: bool,
    /// The folder in which that is journalled.
    pub recovery_dir: Option<PathBuf>,
    pub work_area: Option<WorkArea>,
    /// Work that an editor left unsaved when it crashed.
    pub recoverable: Option<AutosaveSummary>,
    pub baseline: Option<Arc<Baseline>>,
    /// Raised when the map's files change.
    pub files_changed: ChangeFlag,
    /// These count the requests that may have changed the map, and its files.
    pub revision: u64,
    pub file_revision: u64,
}

pub(crate) struct WorkerReport {
    /// How many requests this answers: more than one where a stroke's news was overtaken.
    pub answered: usize,
    pub outcome: Result<()>,
    pub import: Option<ImportedAsset>,
    pub job: Option<OutputJob>,
    /// In place of the usual word on the request.
    pub notices: Vec<Notice>,
    pub state: WorkerState,
}

pub(crate) enum ImportedAsset {
    Tip(Attachment),
    Material(MaterialKey),
    Model(ModelKey),
}

/// Another map, as the open one differed from it when the two were compared.
pub(crate) struct Baseline {
    pub map: Arc<Document>,
    pub tiles: Vec<TileCoord>,
    pub summary: String,
}
