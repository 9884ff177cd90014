//! What the user is told of a request.

use super::Request;
use crate::world::{Imported, Material};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Notice {
    Done(String),
    Failed { doing: &'static str, cause: String },
}

/// How the failure of a request is announced.
pub(super) fn doing(request: &Request) -> &'static str {
    match request {
        Request::Apply(_)
        | Request::Rehearse(_)
        | Request::StrokeSoFar(_)
        | Request::FinishStroke(_)
        | Request::DropStroke => "The edit was not made",
        Request::Undo | Request::Redo | Request::Jump(_) => "The step could not be taken",
        Request::ImportMaterials(_) => "No material was added",
        Request::ImportModels(_) => "No model was added",
        Request::LoadTip(_) => "The tip was not loaded",
        Request::Save | Request::SaveAs(_) => "The map was not saved; your work is still here",
        Request::SaveHistory(_) => "The script was not saved",
        Request::LoadLook(_) => "The file could not be read; the look is as it was",
        Request::SaveLook(_) => "The look was not saved",
        Request::Export { .. } => "Nothing was exported",
        Request::Bake(..) => "The bake is not finished; the next goes on from here",
        Request::ImportLand(_) => "The heightmap was not imported",
        Request::Reload => {
            "A file that changed on disk could not be loaded; the editor keeps its own version"
        }
        Request::SetArea(_) => "The work area will not be remembered",
        Request::JournalUntitledIn(_) | Request::Recover(_) | Request::Close => {
            "The work was not recovered; it is kept for another try"
        }
        Request::SetUpVersionControl => "Version control was not set up",
        Request::ResolveVersionControl => "The merge is not finished",
        Request::Compare(_) => "The maps could not be compared",
        Request::SaveComparison(_) => "The picture was not saved",
        Request::KeepWork => "The unsaved work could not be kept",
        Request::Open(_) | Request::OpenSample(_) => "The map could not be opened",
        Request::New { .. } | Request::NewFromHeightmap(..) => "The map could not be made",
    }
}

/// With the images that were found for it.
pub(super) fn describe(material: &Material) -> String {
    let found =
        match material.images.as_ref().map(|images| (images.normal.is_some(), images.height.is_some())) {
            Some((true, true)) => "colour, normal and height",
            Some((true, false)) => "colour and normal",
            Some((false, true)) => "colour and height",
            _ => "colour alone",
        };
    format!("{}, from {found}", material.name)
}

/// With its size, which shows at once whether it was made in metres.
pub(super) fn describe_model(Imported { name, bounds: [least, most], .. }: &Imported) -> String {
    let size = most - least;
    format!("{name}, {:.1} × {:.1} m and {:.1} m high", size.x, size.y, size.z)
}
