//! XML parsing for GDAL's metadata, with a limit on nesting.

use crate::error::{Error, Result, ensure};

const MAX_XML_DEPTH: usize = 64;

/// Parses XML, rejecting deep nesting first because the parser is recursive.
pub(super) fn parse_xml(text: &str) -> Result<roxmltree::Document<'_>> {
    let mut depth = 0_usize;
    for tag in text.split('<').skip(1) {
        let is_empty = tag.split_once('>').is_some_and(|(inside, _)| inside.ends_with('/'));
        match tag.bytes().next() {
            Some(b'/') => depth = depth.saturating_sub(1),
            Some(b'?' | b'!') => {}
            _ => depth += usize::from(!is_empty),
        }
        ensure!(depth <= MAX_XML_DEPTH, "its elements are nested more than {MAX_XML_DEPTH} deep");
    }
    roxmltree::Document::parse(text.trim()).map_err(Error::new)
}
