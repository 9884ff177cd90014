//! Looks in files of their own.

use std::path::Path;

use crate::edit::Edit;
use crate::error::{InFile, Result, ensure};
use crate::formats::ggr;
use crate::lava::Look;
use crate::store::{self, text};

fn is_gradient(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ggr"))
}

/// The edit that puts on a look, or the ramp of a GIMP gradient.
pub(crate) fn read(path: &Path) -> Result<Edit> {
    let text = text::read(path)?;
    if is_gradient(path) { ggr::read(&text).map(Edit::Ramp) } else { text::from_ron(&text).map(Edit::Look) }
        .in_file(path)
}

pub(crate) fn write(look: &Look, path: &Path) -> Result<()> {
    ensure!(!is_gradient(path), "{}: a look is not a GIMP gradient; end its name in .ron", path.display());
    store::write_whole(path, text::to_ron(look, 2)?.as_bytes())
}
