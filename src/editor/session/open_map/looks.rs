//! The look that is being edited, and the file that it is hot-reloaded from.

use std::path::Path;

use super::OpenMap;
use crate::edit::{Edit, SetLook};
use crate::editor::session::file_watch::FileWatcher;
use crate::editor::session::messages::Notice;
use crate::editor::session::worker::Request;
use crate::lava::{Look, ShapeId};

impl OpenMap {
    pub fn look(&self) -> &Look {
        self.contents.look_of(self.current_look)
    }

    /// The name by which edits refer to the current look.
    pub fn look_name(&self) -> String {
        self.contents.looks.name_of(self.current_look).into()
    }

    /// The edit that replaces the current look.
    pub fn look_edit(&self, look: Look) -> Edit {
        Edit::Look(SetLook { name: self.look_name(), look })
    }

    /// The current look's id, if the map has that look.
    pub fn look_id(&self) -> Option<ShapeId> {
        self.current_look.filter(|&id| self.contents.looks.get(id).is_some())
    }

    /// The file that the current look is hot-reloaded from.
    pub fn linked_look(&self) -> Option<&Path> {
        self.linked_look
            .as_ref()
            .filter(|(_, look)| *look == self.look_id())
            .map(|(watcher, _)| watcher.file.as_path())
    }

    pub fn unlink_look(&mut self) {
        self.linked_look = None;
    }

    /// A broken file is watched too, so that fixing it loads it, but it never replaces a good one.
    pub(super) fn link_look(&mut self, file: &Path, look: Option<ShapeId>, is_good: bool) {
        let replaces =
            |(watcher, linked): &(FileWatcher, _)| is_good && (&*watcher.file, *linked) != (file, look);
        if file.is_file() && self.linked_look.as_ref().is_none_or(replaces) {
            let report =
                |cause| self.notices.push(Notice::failed("Changes to the look will not be noticed", cause));
            let watcher = FileWatcher::on_file(file, self.wake.clone()).map_err(report).ok();
            self.linked_look = watcher.map(|watcher| (watcher, look));
        }
    }

    pub(super) fn reload_linked_look(&mut self) {
        if let Some((watcher, look)) = self.linked_look.as_ref().filter(|(watcher, _)| watcher.flag.take()) {
            self.send(Request::LoadLook(watcher.file.clone(), *look));
        }
    }
}
