//! Runs a bake, which brings an output folder up to date with a map.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::path::Path;

use serde::Serialize;
use strum::VariantArray;

use super::folder::BakeFolder;
use super::light::{self, LightBaker};
use super::parallel::parallel_map;
use super::{BakeKey, BakeSettings, Baker, mesh, navigation};
use crate::error::{Result, ensure};
use crate::progress::Progress;
use crate::store::MapSource;
use crate::world::TileCoord;

/// Counts of results. A result is one baker's output for one tile.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct BakeSummary {
    pub baked: usize,
    pub reused: usize,
    pub removed: usize,
    /// The results whose inputs cannot be read. Their previous files are kept.
    pub failed: usize,
    /// Why they failed.
    pub errors: BTreeSet<String>,
}

impl BakeSummary {
    pub fn require_no_failures(&self) -> Result<()> {
        let causes = Vec::from_iter(self.errors.iter().map(String::as_str)).join("\n");
        ensure!(
            self.failed == 0,
            "{causes}\nResults that depend on this were not baked; all the others were"
        );
        Ok(())
    }
}

impl Display for BakeSummary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Baked {} and reused {}", self.baked, self.reused)?;
        for (what, count) in [("removed", self.removed), ("failed", self.failed)] {
            if count > 0 {
                write!(formatter, "; {count} {what}")?;
            }
        }
        Ok(())
    }
}

/// The inputs that one baker has gathered for a tile.
enum BakerInputs<'a> {
    Mesh(mesh::MeshInputs),
    Light(Box<light::LightInputs>),
    Nav(navigation::NavInputs<'a>),
}

impl BakerInputs<'_> {
    fn key(&self) -> BakeKey {
        match self {
            Self::Mesh(inputs) => inputs.key(),
            Self::Light(inputs) => inputs.key(),
            Self::Nav(inputs) => inputs.key(),
        }
    }

    /// Bakes the files, in the order of [`Baker::files`].
    fn files(&self) -> Result<Vec<Option<Vec<u8>>>> {
        match self {
            Self::Mesh(inputs) => Ok(inputs.encode_glb_files()?.into_iter().map(Some).collect()),
            Self::Light(inputs) => inputs
                .bake_lightmaps()
                .iter()
                .map(|map| map.as_ref().map(light::encode_png).transpose())
                .collect(),
            Self::Nav(inputs) => Ok(vec![Some(inputs.bake()?.encode()?)]),
        }
    }
}

/// Fails if the folder cannot be written or the bake is cancelled. Finished results are kept either way.
pub(crate) fn bake(
    source: MapSource,
    settings: &BakeSettings,
    folder: &Path,
    progress: &Progress,
) -> Result<BakeSummary> {
    settings.check()?;
    settings.require_readable(source.contents)?;
    let grid = source.contents.grid();
    let folder = BakeFolder::open(folder)?;
    let light_baker = LightBaker::new(source, settings.sun);
    let mut summary = BakeSummary { removed: folder.prune(grid)?, ..BakeSummary::default() };
    let bakers = || Baker::VARIANTS.iter().copied().filter(|baker| settings.bakers.contains(baker));
    let jobs = Vec::from_iter(
        settings.shard.tiles(grid).into_iter().flat_map(|tile| bakers().map(move |baker| (baker, tile))),
    );
    let update = |&(baker, tile): &(Baker, TileCoord)| {
        let inputs = match baker {
            Baker::Mesh => mesh::MeshInputs::of(tile, source, settings.max_error).map(BakerInputs::Mesh),
            Baker::Light => light_baker.gather_inputs(tile).map(Box::new).map(BakerInputs::Light),
            Baker::Nav => navigation::NavInputs::of(tile, source, settings.agent).map(BakerInputs::Nav),
        };
        let Ok(inputs) = inputs else { return Ok(inputs.map(|_| false)) };
        let key = inputs.key();
        let is_stale = !folder.is_up_to_date(baker, tile, key);
        if is_stale {
            folder.write_result(baker, tile, key, &inputs.files()?)?;
        }
        Ok(Ok(is_stale))
    };
    for outcome in parallel_map(&jobs, progress, update)? {
        match outcome {
            Ok(true) => summary.baked += 1,
            Ok(false) => summary.reused += 1,
            Err(cause) => {
                summary.failed += 1;
                summary.errors.insert(cause.to_string());
            }
        }
    }
    Ok(summary)
}
