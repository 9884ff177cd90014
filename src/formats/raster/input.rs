//! The byte sources that raster readers use.

use std::io::{BufRead, Cursor, Read, Seek};

use super::damaged;
use crate::error::{Error, Result};

pub(crate) trait SeekableStream: BufRead + Seek + Send {}

impl<T: BufRead + Seek + Send> SeekableStream for T {}

pub(crate) struct RasterInput {
    pub name: String,
    /// The path as the user gave it, or empty for a file in an archive.
    pub path: String,
    pub length: u64,
    pub stream: Box<dyn SeekableStream>,
}

/// A folder or an archive, in which a file's sidecars are looked for.
pub(crate) trait SidecarSource {
    /// Opens a file by name, ignoring case.
    fn open(&mut self, name: &str) -> Result<Option<RasterInput>>;
}

pub(crate) struct NoSidecars;

impl SidecarSource for NoSidecars {
    fn open(&mut self, _: &str) -> Result<Option<RasterInput>> {
        Ok(None)
    }
}

/// A name's stem, and its extension in lower case.
pub(super) fn split_name(name: &str) -> (&str, String) {
    let dot = name.rsplit_once('.').filter(|(_, extension)| !extension.contains(['/', '\\']));
    dot.map_or((name, String::new()), |(stem, extension)| (stem, extension.to_lowercase()))
}

/// Quotes a path as a single shell argument.
fn quoted(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
    if cfg!(windows) {
        // A Windows path cannot hold a double quote.
        return format!("\"{path}\"");
    }
    shlex::try_quote(&path).map_or_else(|_| "FILE".into(), Into::into)
}

/// An error for an unsupported file, with the GDAL command that converts it to GeoTIFF.
pub(super) fn needs_converting(path: &str, cause: impl std::fmt::Display) -> Error {
    if path.is_empty() {
        return Error::new(format_args!("{cause}. Unpack it, and import that"));
    }
    let (from, to) = (quoted(path), quoted(&format!("{}_converted.tif", split_name(path).0)));
    Error::new(format_args!("{cause}. If GDAL reads it, convert it with:"))
        .with_command(format!("gdal_translate -of GTiff {from} {to}"))
}

impl RasterInput {
    pub fn of_bytes(name: &str, bytes: Vec<u8>) -> Self {
        Self {
            name: name.into(),
            path: name.into(),
            length: bytes.len() as u64,
            stream: Box::new(Cursor::new(bytes)),
        }
    }

    /// Reads up to `count` bytes from the start, then rewinds.
    pub fn peek(&mut self, count: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.stream.by_ref().take(count).read_to_end(&mut bytes).map_err(damaged)?;
        self.stream.rewind().map_err(damaged)?;
        Ok(bytes)
    }

    /// Reads at an offset, keeping the stream's buffer if the offset is within it.
    pub(super) fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> std::io::Result<()> {
        let here = self.stream.stream_position()?;
        self.stream.seek_relative(offset.wrapping_sub(here).cast_signed())?;
        self.stream.read_exact(bytes)
    }
}
