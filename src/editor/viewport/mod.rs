//! The camera, the pointer, and where things on the map appear in the view.

pub(super) mod camera_controller;
pub(super) mod overlay;
pub(super) mod projector;
