//! Bringing a folder up to date with a map.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use serde::Serialize;

use super::folder::BakeFolder;
use super::light::{self, LightBaker};
use super::{BakeKey, BakeSettings, Baker, MapSource, mesh, navigation};
use crate::error::{Result, ensure};
use crate::progress::Progress;
use crate::world::TileCoord;

/// Each count is of a tile for one baker.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct BakeSummary {
    pub baked: usize,
    pub reused: usize,
    pub removed: usize,
    /// Those that depend on something that cannot be read. Their older results are kept.
    pub failed: usize,
    /// Why they failed.
    pub errors: BTreeSet<String>,
}

impl BakeSummary {
    pub fn require_no_failures(&self) -> Result<()> {
        let causes = Vec::from_iter(self.errors.iter().map(String::as_str)).join("\n");
        ensure!(self.failed == 0, "{causes}\nWhat depends on that was not baked; the rest was");
        Ok(())
    }
}

impl Display for BakeSummary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Baked {} and reused {}", self.baked, self.reused)?;
        let mut others =
            [("removed", self.removed), ("failed", self.failed)].into_iter().filter(|other| other.1 > 0);
        others.try_for_each(|(what, count)| write!(formatter, "; {count} {what}"))
    }
}

/// What has been gathered for a tile.
enum BakerInputs<'a> {
    Mesh(mesh::MeshInputs),
    Light(Box<light::LightInputs>),
    Nav(navigation::NavInputs<'a>),
}

impl BakerInputs<'_> {
    fn key(&self) -> BakeKey {
        match self {
            Self::Mesh(land) => land.key(),
            Self::Light(scene) => scene.key(),
            Self::Nav(site) => site.key(),
        }
    }

    /// In the order of [`Baker::files`].
    fn files(&self) -> Result<Vec<Option<Vec<u8>>>> {
        match self {
            Self::Mesh(land) => Ok(land.encode_glb_files()?.into_iter().map(Some).collect()),
            Self::Light(scene) => scene
                .bake_lightmaps()
                .iter()
                .map(|map| map.as_ref().map(light::encode_png).transpose())
                .collect(),
            Self::Nav(site) => Ok(vec![Some(site.bake().encode()?)]),
        }
    }
}

/// Does jobs on every core, and begins them in their order. A rayon job could not wait for a model to be built.
/// After an error no more are begun.
pub(crate) fn parallel_map<J: Sync, T: Send>(
    jobs: &[J],
    monitor: &Progress,
    work: impl Fn(&J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let (begun, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let next = || {
        let index = begun.fetch_add(1, Relaxed);
        let result = work(jobs.get(index)?);
        let result = monitor.report((done.fetch_add(1, Relaxed) + 1) as f32 / jobs.len() as f32).and(result);
        Some((index, result.inspect_err(|_| begun.store(jobs.len(), Relaxed))))
    };
    let mut results: Vec<(usize, Result<T>)> = thread::scope(|scope| {
        let count = rayon::current_num_threads().min(jobs.len());
        let threads =
            Vec::from_iter((0..count).map(|_| scope.spawn(|| Vec::from_iter(std::iter::from_fn(next)))));
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_by_key(|result| result.0);
    results.into_iter().map(|result| result.1).collect()
}

/// It fails if the folder cannot be written or it is cancelled, and keeps what it has finished.
pub(crate) fn bake(
    source: MapSource,
    settings: &BakeSettings,
    folder: &Path,
    monitor: &Progress,
) -> Result<BakeSummary> {
    settings.check()?;
    settings.require_readable(source.contents)?;
    let (grid, folder, lighting) =
        (source.contents.grid(), BakeFolder::open(folder)?, LightBaker::new(source, settings.sun));
    let mut tally = BakeSummary { removed: folder.prune(grid)?, ..BakeSummary::default() };
    let bakers = || Baker::ALL.into_iter().filter(|baker| settings.bakers.contains(baker));
    let jobs = Vec::from_iter(
        settings.shard.tiles(grid).into_iter().flat_map(|tile| bakers().map(move |baker| (baker, tile))),
    );
    let update = |&(baker, tile): &(Baker, TileCoord)| {
        let work = match baker {
            Baker::Mesh => mesh::MeshInputs::of(tile, source, settings.max_error).map(BakerInputs::Mesh),
            Baker::Light => lighting.gather_inputs(tile).map(Box::new).map(BakerInputs::Light),
            Baker::Nav => navigation::NavInputs::of(tile, source, settings.agent).map(BakerInputs::Nav),
        };
        let Ok(work) = work else { return Ok(work.map(|_| false)) };
        let key = work.key();
        let is_stale = !folder.is_up_to_date(baker, tile, key);
        if is_stale {
            folder.write_result(baker, tile, key, &work.files()?)?;
        }
        Ok(Ok(is_stale))
    };
    for outcome in parallel_map(&jobs, monitor, update)? {
        match outcome {
            Ok(true) => tally.baked += 1,
            Ok(false) => tally.reused += 1,
            Err(cause) => {
                tally.failed += 1;
                tally.errors.insert(cause.to_string());
            }
        }
    }
    Ok(tally)
}
