//! The requests that the UI thread sends to the worker, and the reports that come back.

use std::path::PathBuf;
use std::sync::Arc;

use crate::edit::{ChangedTiles, Edit, ImportLand, Stroke};
use crate::editor::camera_controller::CameraController;
use crate::editor::session::file_watch::ChangeFlag;
use crate::editor::session::output_job::{OutputJob, OutputRequest};
use crate::error::Result;
use crate::lava::{Pours, ShapeId};
use crate::script::{SampleMap, Template};
use crate::store::{AutosaveSummary, Document, TileCache};
use crate::world::{Attachment, Contents, Grid, MaterialKey, ModelKey, SampleStep, TileCoord, WorkArea};

#[derive(Clone)]
pub(crate) enum Request {
    Apply(Edit),
    /// Computes an edit and shows it without committing it, until the next request.
    Preview(Option<Edit>),
    /// A stroke whose path is still growing, and its layer.
    StrokeSoFar(Stroke, ShapeId),
    FinishStroke(Stroke, ShapeId),
    DropStroke,
    Undo,
    Redo,
    /// Undoes or redoes until this many steps of the history are done.
    JumpToStep(usize),
    /// Imports images, or folders of them.
    ImportMaterials(Vec<PathBuf>),
    ImportModels(Vec<PathBuf>),
    LoadTip(PathBuf),
    LoadStamp(PathBuf),
    Save,
    SaveAs(PathBuf),
    SaveHistory(PathBuf),
    /// Loads a look, or another tool's colour ramp, into the named look with this id or else the map's own.
    LoadLook(PathBuf, Option<ShapeId>),
    SaveLook(PathBuf, Option<ShapeId>),
    /// Loads what other programs have saved.
    Reload,
    SetWorkArea(Option<WorkArea>),
    /// Sets where a map that has no folder yet is autosaved.
    SetUntitledRecoveryDir(PathBuf),
    /// Answers the offer to recover unsaved work.
    Recover(Recovery),
    /// Discards the autosave, because the unsaved work is not wanted.
    Close,
    /// Writes the autosave without the normal delay.
    AutosaveNow,
    SetUpVersionControl,
    ResolveVersionControl,
    /// Accepts as complete a map that was copied or committed in the middle of a save.
    AcceptHalfSaved,
    Compare(Option<PathBuf>),
    SaveComparison(PathBuf),
    /// Imports a heightmap onto a layer. The worker reads its weight maps.
    ImportLand(Box<ImportLand>, ShapeId),
    NewFromHeightmap(Box<ImportLand>, SampleStep),
    /// Starts a bake, an export or a capture of the map as the earlier requests leave it.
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
    /// The tiles that the active stroke or the previewed edit changes.
    pub preview: Option<ChangedTiles>,
    /// The map's size after the previewed edit, if an edit is being previewed.
    pub preview_grid: Option<Grid>,
    /// The pours after the previewed edit.
    pub preview_pours: Option<Arc<Pours>>,
    pub root: Option<PathBuf>,
    pub overview: CameraController,
    /// The names of the history's steps, and how many of them are done.
    pub steps: Vec<&'static str>,
    pub done: usize,
    pub has_unsaved_work: bool,
    /// The folder that holds the autosave.
    pub recovery_dir: Option<PathBuf>,
    pub work_area: Option<WorkArea>,
    /// Work that an editor left unsaved when it crashed.
    pub recoverable: Option<AutosaveSummary>,
    pub baseline: Option<Arc<Baseline>>,
    /// Set when the map's files change.
    pub files_changed: ChangeFlag,
    /// Counts the requests that may have changed the map.
    pub revision: u64,
    /// Counts the requests that may have changed its files.
    pub file_revision: u64,
}

pub(crate) struct WorkerReport {
    /// How many requests this answers: more than one if stroke updates were superseded and skipped.
    pub answered: usize,
    pub outcome: Result<()>,
    pub import: Option<ImportedAsset>,
    pub job: Option<OutputJob>,
    /// Notices to show besides the request's standard one.
    pub notices: Vec<Notice>,
    pub state: WorkerState,
}

pub(crate) enum ImportedAsset {
    Tip(Attachment),
    Stamp(Attachment),
    Material(MaterialKey),
    Model(ModelKey),
}

/// A map to compare with, and how the open map differed from it at the time of the comparison.
pub(crate) struct Baseline {
    pub map: Arc<Document>,
    pub tiles: Vec<TileCoord>,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Notice {
    Done(String),
    Failed { doing: &'static str, cause: String },
}

impl Notice {
    pub fn failed(doing: &'static str, cause: impl ToString) -> Self {
        Self::Failed { doing, cause: cause.to_string() }
    }
}
