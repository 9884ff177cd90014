//! Bringing a folder up to date with a map.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use serde::Serialize;

use super::folder::Folder;
use super::light::{self, Lighting};
use super::{Baker, Key, Settings, Source, mesh, navigation};
use crate::error::{Result, ensure};
use crate::progress::Monitor;
use crate::world::TileCoord;

/// Each count is of a tile for one baker.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Tally {
    pub baked: usize,
    pub reused: usize,
    pub removed: usize,
    /// Those that depend on something that cannot be read. Their older results are kept.
    pub failed: usize,
    /// Why they failed.
    pub errors: BTreeSet<String>,
}

impl Tally {
    pub fn require_whole(&self) -> Result<()> {
        let causes = Vec::from_iter(self.errors.iter().map(String::as_str)).join("\n");
        ensure!(self.failed == 0, "{causes}\nWhat depends on that was not baked; the rest was");
        Ok(())
    }
}

impl Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Baked {} and reused {}", self.baked, self.reused)?;
        let mut others =
            [("removed", self.removed), ("failed", self.failed)].into_iter().filter(|other| other.1 > 0);
        others.try_for_each(|(what, count)| write!(formatter, "; {count} {what}"))
    }
}

/// What has been gathered for a tile.
enum Work<'a> {
    Mesh(mesh::Land),
    Light(Box<light::Scene>),
    Nav(navigation::Site<'a>),
}

impl Work<'_> {
    fn key(&self) -> Key {
        match self {
            Self::Mesh(land) => land.key(),
            Self::Light(scene) => scene.key(),
            Self::Nav(site) => site.key(),
        }
    }

    /// In the order of [`Baker::files`].
    fn files(&self) -> Result<Vec<Option<Vec<u8>>>> {
        match self {
            Self::Mesh(land) => Ok(land.files()?.into_iter().map(Some).collect()),
            Self::Light(scene) => {
                scene.lightmaps().iter().map(|map| map.as_ref().map(light::png).transpose()).collect()
            }
            Self::Nav(site) => Ok(vec![Some(site.bake().encode()?)]),
        }
    }
}

/// Does jobs on every core, and begins them in their order. A rayon job could not wait for a model to be built.
/// After an error no more are begun.
pub(crate) fn side_by_side<J: Sync, T: Send>(
    jobs: &[J],
    monitor: &Monitor,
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
pub(crate) fn bake(source: Source, settings: &Settings, folder: &Path, monitor: &Monitor) -> Result<Tally> {
    settings.check()?;
    settings.require_readable(source.contents)?;
    let (grid, folder, lighting) =
        (source.contents.grid(), Folder::open(folder)?, Lighting::new(source, settings.sun));
    let mut tally = Tally { removed: folder.prune(grid)?, ..Tally::default() };
    let bakers = || Baker::ALL.into_iter().filter(|baker| settings.bakers.contains(baker));
    let jobs = Vec::from_iter(
        settings.shard.tiles(grid).into_iter().flat_map(|tile| bakers().map(move |baker| (baker, tile))),
    );
    let update = |&(baker, tile): &(Baker, TileCoord)| {
        let work = match baker {
            Baker::Mesh => mesh::Land::of(tile, source, settings.max_error).map(Work::Mesh),
            Baker::Light => lighting.scene(tile).map(Box::new).map(Work::Light),
            Baker::Nav => navigation::Site::of(tile, source, settings.agent).map(Work::Nav),
        };
        let Ok(work) = work else { return Ok(work.map(|_| false)) };
        let key = work.key();
        let is_stale = !folder.holds(baker, tile, key);
        if is_stale {
            folder.keep(baker, tile, key, &work.files()?)?;
        }
        Ok(Ok(is_stale))
    };
    for outcome in side_by_side(&jobs, monitor, update)? {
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
