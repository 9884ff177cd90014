//! The application's icon, and its entry in a Linux desktop's menu.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::error::{Error, InFile, Result, ensure};

pub(crate) const IS_SUPPORTED: bool = cfg!(all(unix, not(target_os = "macos")));
/// The desktop finds a window's entry by this name.
pub(super) const APP_ID: &str = "caldera";
pub(crate) const ICON_PNG: &[u8] = include_bytes!("../../assets/desktop/caldera.png");
const ICON_SVG: &str = include_str!("../../assets/desktop/caldera.svg");
const ENTRY: &str = include_str!("../../assets/desktop/caldera.desktop");

/// The entry's text. The Desktop Entry Specification has the path quoted as an argument, then escaped as a value.
pub(crate) fn entry_for(program: &Path) -> Result<String> {
    let name =
        program.to_str().filter(|name| !name.contains(|letter: char| letter.is_control() || letter == '='));
    let name = name.ok_or_else(|| Error::new("a desktop entry cannot name this path").in_file(program))?;
    let escaped = |letter| match letter {
        '\\' => r"\\\\".into(),
        '"' | '`' | '$' => format!(r"\\{letter}"),
        '%' => "%%".into(),
        plain => plain.to_string(),
    };
    Ok(ENTRY.replace("Exec=caldera", &format!("Exec=\"{}\"", String::from_iter(name.chars().map(escaped)))))
}

/// Installs the entry and the icon for this user and this executable. Returns the entry's path.
pub(crate) fn install() -> Result<PathBuf> {
    ensure!(IS_SUPPORTED, "desktop entries are for Linux and the BSDs");
    let folders = directories::BaseDirs::new().ok_or_else(|| Error::new("you have no home folder"))?;
    let entry = entry_for(&env::current_exe().map_err(Error::new)?)?;
    let write = |folder: &str, kind: &str, text: &str| {
        let folder = folders.data_dir().join(folder);
        let file = folder.join(APP_ID).with_extension(kind);
        fs::create_dir_all(folder).and_then(|()| fs::write(&file, text)).in_file(&file).map(|()| file)
    };
    write("icons/hicolor/scalable/apps", "svg", ICON_SVG)?;
    write("applications", "desktop", &entry)
}
