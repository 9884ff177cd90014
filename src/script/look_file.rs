//! Reading and writing lava looks and colour ramps as standalone files.

use std::path::Path;

use super::raster_file;
use crate::edit::{Edit, SetLook};
use crate::error::{Error, InFile, Result, ensure};
use crate::formats::images::{self, ImageUsage};
use crate::formats::raster::RasterFormat;
use crate::formats::{ggr, palette, ramp_strip};
use crate::lava::{Look, LookFields};
use crate::store::{self, text};

/// The extensions of the text formats for ramps.
pub(crate) const RAMP_EXTENSIONS: [&str; 3] = ["ggr", "gpl", "hex"];
const UNKNOWN_FORMAT_MESSAGE: &str = "a ramp is read from a strip of colours in a .png or another image, a GIMP gradient (.ggr), a GIMP \
                    palette (.gpl), a list of colours (.hex) or a Caldera look (.ron), and this is none of those";

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn parse_look(text: &str) -> Result<Edit> {
    text::from_ron(text).map(|look| Edit::Look(SetLook::own(look)))
}

/// Parses a look or a ramp, detecting the format from the text. If none matches, `extension` selects whose error to
/// give.
fn parse_text(text: &str, extension: &str) -> Result<Edit> {
    let by_content =
        [(ggr::is_ggr(text), "ggr"), (palette::is_gpl(text), "gpl"), (palette::is_hex(text), "hex")];
    match by_content.into_iter().find(|(is_it, _)| *is_it).map_or(extension, |(_, kind)| kind) {
        "ggr" => ggr::read(text).map(Edit::Ramp),
        "gpl" => palette::read_gpl(text).map(Edit::Ramp),
        "hex" => palette::read_hex(text).map(Edit::Ramp),
        "ron" => parse_look(text),
        _ => parse_look(text).map_err(|_| Error::new(UNKNOWN_FORMAT_MESSAGE)),
    }
}

/// Reads a file as an edit that applies a Caldera look, or a ramp from another tool.
pub(crate) fn read(path: &Path) -> Result<Edit> {
    if raster_file::detect_format(path).is_some_and(RasterFormat::is_image) {
        let image =
            images::of_raster(raster_file::read(path, ImageUsage::Colour.options())?, ImageUsage::Colour);
        return image.and_then(|image| ramp_strip::read(&image)).map(Edit::Ramp).in_file(path);
    }
    parse_text(&text::read(path)?, &extension_of(path)).in_file(path)
}

/// Whether it is a look from before format 6, whose colours [`read`] converts.
pub(crate) fn is_converted(path: &Path) -> bool {
    text::read(path)
        .and_then(|text| text::from_ron::<LookFields>(&text))
        .is_ok_and(|look| look.format.is_none())
}

pub(crate) fn write(look: &Look, path: &Path) -> Result<()> {
    let extension = extension_of(path);
    let is_other = RAMP_EXTENSIONS.contains(&extension.as_str())
        || RasterFormat::from_file_name(&path.to_string_lossy()).is_some();
    ensure!(
        !is_other,
        Error::new(format_args!("a look is not a .{extension} file; end its name in .ron")).in_file(path)
    );
    store::write_atomic(path, text::to_ron(look, 2)?.as_bytes())
}
