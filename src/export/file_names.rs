//! The names of exported files.

use crate::world::{Contents, Material};

/// The guide that lists the values to type into an engine's import dialog.
pub(crate) const IMPORT_GUIDE_FILE: &str = "import.txt";

/// Returns a material's file name stem. Its number is its index in the map's list, which painting does not change.
pub(super) fn material_file(material: &Material, contents: &Contents) -> String {
    let number = contents.materials.list().iter().take_while(|listed| listed.key != material.key).count();
    file_name(number, &material.name)
}

/// Turns a user's name into a file name that is valid on any system. The number separates names that differ only in the
/// characters that are dropped.
pub(super) fn file_name(number: usize, name: &str) -> String {
    let sanitise =
        |character: char| if character.is_alphanumeric() || character == '-' { character } else { '_' };
    format!("{number:02}_{}", String::from_iter(name.chars().take(40).map(sanitise)))
}
