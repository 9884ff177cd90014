//! The Scene tool: the sun, the haze, overlays and bookmarks. It works through its panel alone.

use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::{Hint, Tool, hints};
use crate::edit::Edit;
use crate::editor::{Notice, ToolContext};

pub(super) const INFO: ToolInfo = ToolInfo {
    keys: &["V"],
    search_words: "light sky fog daylight night dusk moon stars exposure",
    lesson: "The sun and the haze are saved with the map. A drag in the view orbits.",
    ..ToolInfo::new("Scene", Icon::Sun, ToolMode::World, "Sun, haze, overlays and bookmarks.")
};

#[derive(Default)]
pub(crate) struct SceneTool;

impl Tool for SceneTool {
    fn hints(&self, _cx: &ToolContext) -> Vec<Hint> {
        hints(&[("Drag", "orbit")])
    }

    fn uses_pointer(&self, _cx: &ToolContext) -> bool {
        false
    }
}

/// Bookmarks the view under the first free number.
pub(crate) fn add_bookmark(cx: &mut ToolContext) {
    let taken = &cx.map.contents_without_preview().environment.bookmarks;
    let mut names = (1..).map(|number| format!("View {number}"));
    let name = names.find(|name| taken.iter().all(|bookmark| bookmark.name != *name)).unwrap_or_default();
    cx.map.notices.push(Notice::Done(format!("Bookmarked as {name}")));
    cx.map.apply(Edit::Bookmark(cx.view.bookmark(name)));
}
