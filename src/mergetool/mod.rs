//! Merging the files of a map for version control: `vcs resolve`, and git's merge driver.

mod restore;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::edit::finish_merge;
use crate::error::{Error, ErrorKind, InFile, Result, ensure};
use crate::progress::Monitor;
use crate::store::folder::{self, FOLDERS};
use crate::store::{Document, Lock, MapFile, MergeId, merge, recover, refuse_read_only, text, write_whole};
use crate::vcs::{self, Git, System, Unmerged, Versions, crossed_base, handover, merge_id};
use crate::world::Part;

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
    /// The entries that are back in it, since the map still uses them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub restored: Vec<String>,
}

impl Outcome {
    fn new(file: impl Display, verdict: Verdict) -> Self {
        Self { file: file.to_string(), verdict, restored: Vec::new() }
    }
}

/// As git's merge driver: merges three files into the second. `path` is the one that they are versions of.
pub(crate) fn merge_for_git(files: [&Path; 3], path: &Path) -> Result<()> {
    let place = Path::new(".").join(path);
    let (root, file) =
        MapFile::at(&place).ok_or_else(|| Error::new("it is not a file of a map").in_file(path))?;
    let (git, mut versions, mut is_in_lfs) = (Git::new(Path::new(".")), <[Vec<u8>; 3]>::default(), false);
    for (side, temporary) in files.into_iter().enumerate() {
        let blob = text::read_up_to(text::MAX_MAP_FILE_MEGABYTES, temporary)?;
        is_in_lfs |= side > 0 && text::is_lfs_pointer(&blob);
        versions[side] = git.contents(path, blob)?;
    }
    let [base, ours, theirs] = &versions;
    let base = &crossed_base(root, &file, [ours, theirs]).unwrap_or_else(|| base.clone());
    let merged = merge::file(&file, [base, ours, theirs], merge::material_limit(root)).in_file(path)?;
    let bytes = MergeId::put(merged.has_conflicts.then(|| merge_id([ours, theirs])), &file, &merged.bytes);
    // git stores the result as it is.
    write_whole(files[1], &if is_in_lfs { git.pointer(&bytes)? } else { bytes })?;
    ensure!(!merged.has_conflicts, Error::new("conflict: both versions are kept; run `caldera vcs resolve` on the map, and open it to choose where edits overlap").in_file(path));
    Ok(())
}

/// Merges what is in conflict, and marks what is then clean as resolved. It may be interrupted, and run again and again.
pub(crate) fn resolve(map: &Path, monitor: &Monitor) -> Result<Vec<Outcome>> {
    let root = Document::folder_of(map);
    let system = &*vcs::system(root)?;
    // A file in conflict may keep an interrupted save from being finished, until it is merged.
    let _ = recover(root);
    let lock = Lock::take(root)?;
    if !handover::unfinished(root)?.is_empty() {
        system.clean_up(&lock)?;
    }
    handover::finish(system, &lock)?;
    system.reopen(&lock)?;
    let mut names = system.unmerged()?;
    // The header first, since tiles go by its material limit.
    names.sort_by_key(|name| MapFile::named(name));
    let mut merges = Vec::new();
    for (done, name) in names.iter().enumerate() {
        monitor.report(done as f32 / names.len() as f32)?;
        merges.push(merge(name, system, &lock));
    }
    drop(lock);
    let mut restored = Vec::new();
    if merges.iter().all(Result::is_ok) {
        recover(root)?;
        merge_across_files(&[&names[..], &system.modified()?].concat(), root)?;
        restored = restore::list_entries(system, root)?;
    }

    let (lock, mut outcomes) = (Lock::take(root)?, Vec::new());
    for (name, merged) in names.iter().zip(merges) {
        let verdict = merged.and_then(|merged| mark(name, &merged, system, &lock));
        let verdict = verdict.unwrap_or_else(|cause| Verdict::Failed(cause.to_string()));
        outcomes.push(Outcome::new(name.display(), verdict));
    }
    for name in
        system.modified()?.into_iter().filter(|name| !names.iter().any(|other| name.starts_with(other)))
    {
        let is_marked = |file: MapFile| MergeId::of(&file, &folder::read(root, &name).ok()??);
        if MapFile::named(&name).and_then(is_marked).is_some() {
            handover::begin(&name, None, &lock)?;
        }
    }
    for entry in restored {
        let file = Part::holding(&entry.id()).name();
        if outcomes.iter().all(|outcome| outcome.file != file) {
            outcomes.push(Outcome::new(file, Verdict::Resolved));
        }
        outcomes
            .iter_mut()
            .filter(|outcome| outcome.file == file)
            .for_each(|list| list.restored.push(entry.name()));
    }
    outcomes.extend(
        restore::attachments(system, &lock)?.iter().map(|file| Outcome::new(file, Verdict::Resolved)),
    );
    handover::finish(system, &lock).map(|()| outcomes)
}

/// A map that conflict markers keep from opening is merged first, which loses neither side.
pub(crate) fn open_merging(map: &Path) -> Result<Document> {
    Document::open(map).or_else(|cause| {
        let is_merged =
            cause.kind() == ErrorKind::UnresolvedMerge && resolve(map, &Monitor::default()).is_ok();
        if is_merged { Document::open(map) } else { Err(cause) }
    })
}

/// A name in conflict, once its files are merged.
struct Merged {
    /// Each with their version, if marking it resolved will put that in its place.
    files: Vec<(MapFile, Option<Vec<u8>>)>,
    is_reverted: bool,
}

fn merge(name: &Path, system: &dyn System, lock: &Lock) -> Result<Merged> {
    let is_ours = MapFile::named(name).is_some() || FOLDERS.iter().any(|folder| name == Path::new(folder));
    ensure!(is_ours, "it is not a file of the map, so resolve it with {}", system.name());
    let (Unmerged { files: all, is_reverted }, mut files) = (system.versions(name)?, Vec::new());
    for versions in all {
        let file = MapFile::named(&versions.name)
            .ok_or_else(|| Error::new("it is not a file of a map").in_file(&versions.name))?;
        merge_in_place(&file, &versions, lock)?;
        let [_, _, theirs] = versions.bytes;
        files.push((file, is_reverted.then_some(theirs)));
    }
    Ok(Merged { files, is_reverted })
}

fn merge_in_place(
    file: &MapFile,
    Versions { name, bytes, leftover, id }: &Versions,
    lock: &Lock,
) -> Result<()> {
    let working = folder::read(&lock.root, name)?.unwrap_or_default();
    if MergeId::of(file, &working) == Some(*id) {
        return Ok(());
    }
    let ([base, ours, theirs], limit) = (bytes, merge::material_limit(&lock.root));
    let is_text = file.is_text();
    let is_left_by_version_control = working.is_empty()
        || text::is_lfs_pointer(&working)
        || is_text && text::has_markers(&working)
        || bytes
            .iter()
            .chain(leftover)
            .any(|version| *version == working || is_text && text::decode(version) == text::decode(&working));
    let merged = if is_left_by_version_control {
        merge::file(file, [base, ours, theirs], limit)?
    } else if !ours.is_empty() {
        // Ours has been edited since.
        merge::file(file, [base, &working, theirs], limit)?
    } else {
        // Where we had deleted the file, git has left theirs, and that has been edited since.
        merge::file(file, [theirs, &working, &merge::file(file, [base, ours, theirs], limit)?.bytes], limit)?
    };
    refuse_read_only(&lock.root.join(name))?;
    lock.replace(name, &MergeId::put(Some(*id), file, &merged.bytes))
}

/// What cannot be merged here stays a conflict, for somebody to settle.
fn merge_across_files(names: &[PathBuf], root: &Path) -> Result<()> {
    let files = Vec::from_iter(names.iter().filter_map(|name| MapFile::named(name)));
    let (Ok(mut document), false) = (Document::open(root), files.is_empty()) else { return Ok(()) };
    let Ok(transaction) = finish_merge(&files, &document) else { return Ok(()) };
    transaction.commit_for_good(&mut document)?;
    document.save_merged()
}

fn mark(name: &Path, merged: &Merged, system: &dyn System, lock: &Lock) -> Result<Verdict> {
    for (file, _) in &merged.files {
        if merge::has_conflicts(file, &folder::read(&lock.root, file.name())?.unwrap_or_default())? {
            return Ok(Verdict::Conflict);
        }
    }
    merged
        .files
        .iter()
        .try_for_each(|(file, theirs)| handover::begin(&file.name(), theirs.as_deref(), lock))?;
    system.mark_resolved(name, merged.is_reverted, lock).map(|()| Verdict::Resolved)
}
