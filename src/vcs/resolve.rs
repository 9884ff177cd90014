//! Merging the files of a map that version control could not.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{System, Versions};
use crate::error::{Error, InFile, Result, ensure};
use crate::monitor::Monitor;
use crate::store::folder::{self, FOLDERS};
use crate::store::{
    Commit, Document, Ledger, MapFile, Texts, attachments, merge, recover, text, write_whole,
};
use crate::world::LAYERS_PER_SAMPLE;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "result", content = "cause", rename_all = "lowercase")]
pub(crate) enum Verdict {
    /// Merged, and marked so.
    Resolved,
    /// Merged but for some edits that overlap. It holds both versions of those.
    Conflict,
    /// Left as it was.
    Failed(String),
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Outcome {
    pub file: String,
    #[serde(flatten)]
    pub verdict: Verdict,
}

/// A header that is in conflict itself gives the lowest limit, which can only show more conflicts.
fn material_limit(root: &Path) -> usize {
    Texts::read_leniently(root).map_or(LAYERS_PER_SAMPLE, |(texts, _)| texts.contents.header.material_limit)
}

/// As git's merge driver: merges three files into the second. `path` is the one that they are versions of.
pub(crate) fn merge_for_git(files: [&Path; 3], path: &Path) -> Result<()> {
    let place = Path::new(".").join(path);
    let (root, file) =
        MapFile::at(&place).ok_or_else(|| Error::in_file(path, "it is not a file of a map"))?;
    let [base, ours, theirs] = files.map(text::read_bytes);
    let [base, ours, theirs] = [base?, ours?, theirs?];
    let merged = merge::file(&file, [&base, &ours, &theirs], material_limit(root)).in_file(path)?;
    write_whole(files[1], &merged.bytes)?;
    if merged.has_conflicts {
        Ledger::of(root).record(&file.name(), [&ours, &theirs, &merged.bytes])?;
    }
    ensure!(
        !merged.has_conflicts,
        "{}: conflict: edits overlap, and both versions are kept; open the map to choose between them",
        path.display()
    );
    Ok(())
}

/// Merges what is in conflict, and marks what is then clean as resolved. It may be run again and again.
pub(crate) fn resolve(map: &Path, monitor: &Monitor) -> Result<Vec<Outcome>> {
    let root = Document::folder_of(map);
    let system = super::system(root)?;
    recover(root)?;
    let mut names = system.unmerged()?;
    // The header first, since tiles go by its material limit.
    names.sort_by_key(|name| MapFile::named(name));
    let mut outcomes = Vec::new();
    for (done, name) in names.iter().enumerate() {
        monitor.report(done as f32 / names.len() as f32)?;
        let verdict = settle(name, root, &*system).unwrap_or_else(|cause| Verdict::Failed(cause.to_string()));
        outcomes.push(Outcome { file: name.display().to_string(), verdict });
    }
    Ok(outcomes)
}

/// A map that conflict markers keep from opening is merged first, which loses neither side.
pub(crate) fn open_merging(map: &Path) -> Result<Document> {
    Document::open(map).or_else(|cause| {
        let is_merged =
            text::is_about_markers(&cause.to_string()) && resolve(map, &Monitor::default()).is_ok();
        if is_merged { Document::open(map) } else { Err(cause) }
    })
}

fn settle(name: &Path, root: &Path, system: &dyn System) -> Result<Verdict> {
    let is_ours = MapFile::named(name).is_some() || FOLDERS.iter().any(|folder| name == Path::new(folder));
    ensure!(is_ours, "it is not a file of the map, so resolve it with {}", system.name());
    let (versions, mut is_clean) = (system.versions(name)?, true);
    let files: Vec<PathBuf> = versions.iter().map(|(file, _)| file.clone()).collect();
    for versions in versions {
        is_clean &= merge_in_place(versions, root)?;
    }
    if !is_clean {
        return Ok(Verdict::Conflict);
    }
    system.mark_resolved(name, &files)?;
    files.iter().try_for_each(|file| Ledger::of(root).forget(file)).map(|()| Verdict::Resolved)
}

/// Returns whether the file is free of conflicts.
fn merge_in_place((name, [base, ours, theirs]): Versions, root: &Path) -> Result<bool> {
    let file = MapFile::named(&name).ok_or_else(|| Error::in_file(&name, "it is not a file of a map"))?;
    let (commit, mut ledger) = (Commit::begin(root)?, Ledger::of(root));
    let working =
        folder::inside(root, &name)?.exists().then(|| attachments::read(root, &name)).transpose()?;
    // The working file may hold edits made since the merge, or else conflict markers.
    let ours = match working.map(|working| (merge::has_conflicts(&file, &working), working)) {
        Some((Ok(has_conflicts), working)) if ledger.has_merged(&name, &theirs, &working) => {
            return Ok(!has_conflicts);
        }
        Some((Ok(_), working)) => working,
        Some((Err(cause), _)) if ours.is_empty() => return Err(cause),
        _ => ours,
    };
    let merged = merge::file(&file, [&base, &ours, &theirs], material_limit(root))?;
    commit.stage(&name, &merged.bytes).and_then(|()| commit.finish())?;
    ledger.record(&name, [&ours, &theirs, &merged.bytes]).map(|()| !merged.has_conflicts)
}
