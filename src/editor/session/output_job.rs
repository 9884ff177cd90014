//! A bake or an export. It runs on a snapshot of the map, on threads of its own, so editing goes on meanwhile.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use crate::bake::{self, BakeSettings, MapSource};
use crate::check::require_no_conflicts;
use crate::editor::Waker;
use crate::error::{Error, Result};
use crate::export::{self, ExportTarget, Exported};
use crate::lava::Area;
use crate::progress::Progress;
use crate::store::{Document, FrozenDocument};

/// What the dialogs call the choice to go on with conflicts.
pub(crate) const ALLOW_CONFLICTS: &str = "Go on even with unsettled conflicts";

#[derive(Clone)]
pub(crate) enum OutputKind {
    Export { target: ExportTarget, area: Option<Area> },
    Bake(BakeSettings),
}

#[derive(Clone)]
pub(crate) struct OutputRequest {
    pub product: OutputKind,
    pub folder: PathBuf,
    pub allows_conflicts: bool,
}

pub(crate) enum OutputResult {
    Exported(Exported),
    /// With its tally.
    Baked(String),
}

pub(crate) struct OutputJob {
    pub(crate) request: OutputRequest,
    pub progress: Progress,
    outcome: Receiver<Result<OutputResult>>,
}

impl OutputRequest {
    /// How its failure is announced.
    pub(super) fn failure(&self) -> &'static str {
        match self.product {
            OutputKind::Export { .. } => "Nothing was exported",
            OutputKind::Bake(_) => "The bake was not finished",
        }
    }

    fn carry_out(
        &self,
        frozen: FrozenDocument,
        root: Option<PathBuf>,
        monitor: &Progress,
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
        match self.product {
            OutputKind::Export { target, area } => {
                export::export(source, target, area, &self.folder, monitor).map(OutputResult::Exported)
            }
            OutputKind::Bake(ref settings) => {
                let tally = bake::bake(source, settings, &self.folder, monitor)?;
                tally.require_no_failures().map(|()| OutputResult::Baked(tally.to_string()))
            }
        }
    }
}

impl OutputJob {
    pub(crate) fn start(
        order: OutputRequest,
        document: &Document,
        monitor: Progress,
        wake: Waker,
    ) -> Result<Self> {
        // In the shared pool, its long tasks would hold up a frame's and a brush's short ones.
        let pool = rayon::ThreadPoolBuilder::new().build().map_err(Error::new)?;
        let (frozen, root) = (document.freeze(), document.root().map(PathBuf::from));
        let ((sender, outcome), own) = (mpsc::channel(), (order.clone(), monitor.clone()));
        thread::spawn(move || {
            let _ = sender.send(pool.install(|| own.0.carry_out(frozen, root, &own.1)));
            wake();
        });
        Ok(Self { request: order, progress: monitor, outcome })
    }

    pub fn doing(&self) -> &'static str {
        match self.request.product {
            OutputKind::Export { .. } => "Exporting",
            OutputKind::Bake(_) => "Baking",
        }
    }

    /// None while it runs.
    pub(crate) fn outcome(&self) -> Option<Result<OutputResult>> {
        match self.outcome.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(Error::new("Caldera met a bug"))),
        }
    }
}
