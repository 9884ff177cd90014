//! The messages that tell the user how a request is going, and how it ended.

use super::messages::Notice;
use crate::edit::Edit;
use crate::editor::Request;
use crate::error::Result;
use crate::world::{Contents, ImportedModel, Material};

pub(crate) const EDIT_REFUSED: &str = "The edit was not made";

/// The headline of the notice that is shown when a request fails.
pub(crate) fn failure_headline(request: &Request) -> &'static str {
    match request {
        Request::Apply(_)
        | Request::Preview(_)
        | Request::StrokeSoFar(..)
        | Request::FinishStroke(..)
        | Request::DropStroke => EDIT_REFUSED,
        Request::Undo | Request::Redo | Request::JumpToStep(_) => "The undo or redo failed",
        Request::ImportMaterials(_) => "No material was added",
        Request::ImportModels(_) => "No model was added",
        Request::LoadTip(_) => "The tip was not loaded",
        Request::LoadStamp(_) => "The stamp was not loaded",
        Request::Save | Request::SaveAs(_) => "The map was not saved; your work is still here",
        Request::SaveHistory(_) => "The script was not saved",
        Request::LoadLook(..) => "The file could not be read; the look has not changed",
        Request::SaveLook(..) => "The look was not saved",
        Request::StartJob(job) => job.failure_headline(),
        Request::AcceptHalfSaved => "The map is still marked as half saved",
        Request::ImportLand(..) => "The heightmap was not imported",
        Request::Reload => {
            "A file that changed on disk could not be loaded; the editor keeps its own version"
        }
        Request::SetWorkArea(_) => "The work area will not be remembered",
        Request::SetUntitledRecoveryDir(_) | Request::Recover(_) | Request::Close => {
            "The work was not recovered; it is kept for another try"
        }
        Request::SetUpVersionControl => "Version control was not set up",
        Request::ResolveVersionControl => "The merge is not finished",
        Request::Compare(_) => "The maps could not be compared",
        Request::SaveComparison(_) => "The image was not saved",
        Request::AutosaveNow => "The autosave failed",
        Request::Open(_) | Request::OpenSample(_) => "The map could not be opened",
        Request::New { .. } | Request::NewFromHeightmap(..) => "The map could not be made",
    }
}

/// The status label of a slow request, with `fraction` if the request reports its progress.
pub(super) fn status_label(request: &Request, fraction: f32) -> Option<(&'static str, Option<f32>)> {
    match request {
        Request::New { .. } | Request::OpenSample(_) => Some(("Making the map", Some(fraction))),
        Request::ImportLand(..) | Request::NewFromHeightmap(..) => Some(("Importing", Some(fraction))),

        Request::Apply(edit) => Some((edit.label(), Some(fraction))),
        Request::Preview(_) => Some(("Computing the preview", Some(fraction))),
        Request::FinishStroke(..) => Some(("Finishing the stroke", Some(fraction))),
        Request::Open(_) => Some(("Opening", None)),
        Request::Save | Request::SaveAs(_) | Request::SaveHistory(_) => Some(("Saving", None)),
        Request::ImportMaterials(_) | Request::LoadTip(_) | Request::LoadStamp(_) => {
            Some(("Reading the images", None))
        }
        Request::ImportModels(_) => Some(("Reading the model", None)),
        Request::JumpToStep(_) | Request::Undo | Request::Redo => Some(("Undoing or redoing", None)),
        Request::Reload => Some(("Checking for changed files", None)),
        Request::Recover(_) => Some(("Recovering", None)),
        Request::ResolveVersionControl => Some(("Merging", Some(fraction))),
        Request::Compare(_) | Request::SaveComparison(_) => Some(("Comparing", Some(fraction))),
        _ => None,
    }
}

/// The notice, if any, for a finished request that took the map called `name` from `before` to `after`.
pub(super) fn for_outcome(
    request: &Request,
    outcome: Result<()>,
    name: &str,
    [before, after]: [&Contents; 2],
) -> Option<Notice> {
    match (request, outcome) {
        (_, Err(cause)) => Some(Notice::failed(failure_headline(request), cause)),
        (Request::Save | Request::SaveAs(_), _) => Some(Notice::Done(format!("Saved {name}"))),
        (Request::SaveHistory(path) | Request::SaveLook(path, _) | Request::SaveComparison(path), _) => {
            Some(Notice::Done(format!("Wrote {}", path.display())))
        }
        (Request::ImportMaterials(_), _) => {
            let added = after.materials.list().iter().skip(before.materials.list().len());
            let added = match added.len() {
                ..=2 => added.map(describe).collect::<Vec<_>>().join("; "),
                count => {
                    let names = Vec::from_iter(added.map(|material| material.name.as_str()));
                    format!("{count} materials: {}", names.join(", "))
                }
            };
            Some(Notice::Done(if added.is_empty() {
                "Restored the missing images".into()
            } else {
                format!("Added {added}")
            }))
        }
        (Request::ImportModels(_), _) => {
            let added = after.models.list().iter().skip(before.models.list().len());
            let added = added.map(describe_model).collect::<Vec<_>>().join("; ");
            Some(Notice::Done(if added.is_empty() {
                "Restored the missing model".into()
            } else {
                format!("Added {added}")
            }))
        }
        (Request::Apply(Edit::RemoveModel(name)), _) => {
            Some(Notice::Done(format!("Removed {name} and all its props. Undo brings them back")))
        }
        (Request::Apply(Edit::RemoveLayer(_)), _) => {
            Some(Notice::Done("Deleted the layer and all that was on it. Undo brings it back".into()))
        }
        (Request::LoadLook(path, _), _) => {
            Some(Notice::Done(format!("Loaded {}", path.file_name().unwrap_or_default().display())))
        }
        _ => None,
    }
}

/// Names a material and the textures that were found for it.
fn describe(material: &Material) -> String {
    let found =
        match material.images.as_ref().map(|images| (images.normal.is_some(), images.height.is_some())) {
            Some((true, true)) => "colour, normal and height",
            Some((true, false)) => "colour and normal",
            Some((false, true)) => "colour and height",
            _ => "colour alone",
        };
    format!("{}, from {found}", material.name)
}

/// Names a model and its size, which shows at once whether it was made in metres.
fn describe_model(ImportedModel { name, bounds: [min, max], .. }: &ImportedModel) -> String {
    let size = max - min;
    format!("{name}, {:.1} × {:.1} m and {:.1} m high", size.x, size.y, size.z)
}
