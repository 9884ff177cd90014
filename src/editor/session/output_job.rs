//! A bake, an export or a capture. It runs on a snapshot of the map, on threads of its own, so editing goes on meanwhile.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use crate::bake::{self, BakeSettings};
use crate::capture::Capture;
use crate::check::require_no_conflicts;
use crate::editor::waker::Waker;
use crate::error::{Error, InFile, Result};
use crate::export::{self, ExportTarget, Exported};
use crate::lava::Area;
use crate::progress::Progress;
use crate::store::{Document, FrozenDocument, MapSource};

/// The label of the dialogs' checkbox that allows unresolved conflicts.
pub(crate) const ALLOW_CONFLICTS: &str = "Continue even with unresolved conflicts";

#[derive(Clone)]
pub(crate) enum OutputKind {
    Export { target: ExportTarget, area: Option<Area> },
    Bake(BakeSettings),
    Capture(Box<Capture>),
}

#[derive(Clone)]
pub(crate) struct OutputRequest {
    pub kind: OutputKind,
    /// For a capture, its file.
    pub folder: PathBuf,
    pub allows_conflicts: bool,
}

pub(crate) enum OutputResult {
    Exported(Exported),
    /// Holds a summary of what was baked.
    Baked(String),
    Captured(String),
}

pub(crate) struct OutputJob {
    pub(crate) request: OutputRequest,
    pub progress: Progress,
    outcome: Receiver<Result<OutputResult>>,
}

impl OutputRequest {
    /// The headline of the notice that is shown if the job fails.
    pub(super) fn failure_headline(&self) -> &'static str {
        match self.kind {
            OutputKind::Export { .. } => "Nothing was exported",
            OutputKind::Bake(_) => "The bake was not finished",
            OutputKind::Capture(_) => "No picture was saved",
        }
    }

    fn run(
        &self,
        frozen: FrozenDocument,
        root: Option<PathBuf>,
        progress: &Progress,
    ) -> Result<OutputResult> {
        let document = frozen.into_document()?;
        let source = MapSource::of(&document);
        if !self.allows_conflicts {
            require_no_conflicts(
                source,
                root.as_deref(),
                &format!("tick \"{ALLOW_CONFLICTS}\" in the dialog"),
            )?;
        }
        match self.kind {
            OutputKind::Export { target, area } => {
                export::export(source, target, area, &self.folder, progress).map(OutputResult::Exported)
            }
            OutputKind::Capture(ref capture) => {
                if let Some(folder) = self.folder.parent() {
                    std::fs::create_dir_all(folder).in_file(folder)?;
                }
                let captured = capture.write(&document, &self.folder, progress)?;
                Ok(OutputResult::Captured(
                    [captured.to_string()]
                        .into_iter()
                        .chain(captured.warnings)
                        .collect::<Vec<_>>()
                        .join(". "),
                ))
            }
            OutputKind::Bake(ref settings) => {
                let summary = bake::bake(source, settings, &self.folder, progress)?;
                summary.require_no_failures()?;
                Ok(OutputResult::Baked(summary.to_string()))
            }
        }
    }
}

impl OutputJob {
    pub(crate) fn start(
        request: OutputRequest,
        document: &Document,
        progress: Progress,
        wake: Waker,
    ) -> Result<Self> {
        // The job gets its own pool. In the shared one, its long tasks would hold up a frame's and a brush's short
        // ones.
        let pool = rayon::ThreadPoolBuilder::new().build().map_err(Error::new)?;
        let frozen = document.freeze();
        let root = document.root().map(PathBuf::from);
        let (sender, outcome) = mpsc::channel();
        let job_request = request.clone();
        let job_progress = progress.clone();
        thread::spawn(move || {
            let _ = sender.send(pool.install(|| job_request.run(frozen, root, &job_progress)));
            wake();
        });
        Ok(Self { request, progress, outcome })
    }

    pub fn doing(&self) -> &'static str {
        match self.request.kind {
            OutputKind::Export { .. } => "Exporting",
            OutputKind::Bake(_) => "Baking",
            OutputKind::Capture(_) => "Rendering",
        }
    }

    /// Returns `None` while the job is running.
    pub(crate) fn outcome(&self) -> Option<Result<OutputResult>> {
        match self.outcome.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(Error::new("Caldera met a bug"))),
        }
    }
}
