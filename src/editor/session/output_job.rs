//! A bake or an export. It runs on a snapshot of the map, on threads of its own, so editing goes on meanwhile.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use crate::bake::{self, Settings, Source};
use crate::check::require_settled;
use crate::editor::Waker;
use crate::error::{Error, Result};
use crate::export::{self, Exported, Target};
use crate::lava::Area;
use crate::progress::Monitor;
use crate::store::{Document, Frozen};

/// What the dialogs call the choice to go on with conflicts.
pub(crate) const ALLOW_CONFLICTS: &str = "Go on even with unsettled conflicts";

#[derive(Clone)]
pub(crate) enum Product {
    Export { target: Target, area: Option<Area> },
    Bake(Settings),
}

#[derive(Clone)]
pub(crate) struct JobOrder {
    pub product: Product,
    pub folder: PathBuf,
    pub allows_conflicts: bool,
}

pub(super) enum Finished {
    Exported(Exported),
    /// With its tally.
    Baked(String),
}

pub(crate) struct Job {
    pub(crate) order: JobOrder,
    pub monitor: Monitor,
    outcome: Receiver<Result<Finished>>,
}

impl JobOrder {
    /// How its failure is announced.
    pub(super) fn failure(&self) -> &'static str {
        match self.product {
            Product::Export { .. } => "Nothing was exported",
            Product::Bake(_) => "The bake was not finished",
        }
    }

    fn carry_out(&self, frozen: Frozen, root: Option<PathBuf>, monitor: &Monitor) -> Result<Finished> {
        let document = frozen.thaw()?;
        let source = Source::of(&document);
        if !self.allows_conflicts {
            require_settled(source, root.as_deref(), &format!("tick \"{ALLOW_CONFLICTS}\" in the dialog"))?;
        }
        match self.product {
            Product::Export { target, area } => {
                export::export(source, target, area, &self.folder, monitor).map(Finished::Exported)
            }
            Product::Bake(ref settings) => {
                let tally = bake::bake(source, settings, &self.folder, monitor)?;
                tally.require_whole().map(|()| Finished::Baked(tally.to_string()))
            }
        }
    }
}

impl Job {
    pub(crate) fn start(order: JobOrder, document: &Document, monitor: Monitor, wake: Waker) -> Result<Self> {
        // In the shared pool, its long tasks would hold up a frame's and a brush's short ones.
        let pool = rayon::ThreadPoolBuilder::new().build().map_err(Error::new)?;
        let (frozen, root) = (document.freeze(), document.root().map(PathBuf::from));
        let ((sender, outcome), own) = (mpsc::channel(), (order.clone(), monitor.clone()));
        thread::spawn(move || {
            let _ = sender.send(pool.install(|| own.0.carry_out(frozen, root, &own.1)));
            wake();
        });
        Ok(Self { order, monitor, outcome })
    }

    pub fn doing(&self) -> &'static str {
        match self.order.product {
            Product::Export { .. } => "Exporting",
            Product::Bake(_) => "Baking",
        }
    }

    /// None while it runs.
    pub(crate) fn outcome(&self) -> Option<Result<Finished>> {
        match self.outcome.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(Error::new("Caldera met a bug"))),
        }
    }
}
