//! Background jobs that keep derived data up to date with the open map, so that no frame waits for it.

pub(super) mod arena_stats;
pub(super) mod bake_preview;
pub(super) mod fairness;
pub(super) mod far_terrain;
pub(super) mod import_preview;
pub(super) mod nav_preview;
pub(super) mod validation;

use arena_stats::ArenaStatsJob;
use bake_preview::BakePreviewJob;
use far_terrain::FarTerrainJob;

use super::{FairnessJob, NavPreviewJob};
use crate::editor::waker::Waker;

/// The jobs for one open map.
pub(crate) struct Jobs {
    pub far_terrain: FarTerrainJob,
    pub arena_stats: ArenaStatsJob,
    pub fairness: FairnessJob,
    pub bake_preview: BakePreviewJob,
    pub nav_preview: NavPreviewJob,
}

impl Jobs {
    pub(super) fn start(wake: &Waker) -> Self {
        Self {
            far_terrain: FarTerrainJob::start(wake.clone()),
            arena_stats: ArenaStatsJob::start(wake.clone()),
            fairness: FairnessJob::start(wake.clone()),
            bake_preview: BakePreviewJob::start(wake.clone()),
            nav_preview: NavPreviewJob::start(wake.clone()),
        }
    }
}
