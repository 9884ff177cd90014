//! Caldera is a map editor for game terrain and lava arenas.
//!
//! A game or a server turns off the default `editor` feature and reads maps through [`Map`].
//! It adds [`Shape`]s of lava as it runs, and sends each change to its peers as a [`Message`].
//! [`Marker`]s say where its spawn points, pickups and zones are. [`Navigation`] finds routes on the navigation data that `caldera bake` writes.

// The core modules also hold code that only the editor calls, such as saving.
#![cfg_attr(not(feature = "editor"), allow(dead_code, unused_imports))]

// Each module uses only those above it.
mod error;
#[cfg_attr(not(test), warn(clippy::disallowed_methods))]
mod math;

mod progress;

#[cfg_attr(not(test), warn(clippy::disallowed_methods))]
mod lava;

#[cfg_attr(not(test), warn(clippy::disallowed_methods))]
mod world;

#[cfg_attr(not(test), warn(clippy::disallowed_methods))]
mod store;

#[cfg_attr(not(test), warn(clippy::disallowed_methods))]
mod map;

#[cfg_attr(not(test), warn(clippy::disallowed_methods))]
mod nav;

#[cfg(feature = "editor")]
mod formats;

#[cfg(feature = "editor")]
mod assets;

#[cfg(feature = "editor")]
mod vcs;

#[cfg(feature = "editor")]
#[cfg_attr(not(test), warn(clippy::disallowed_methods))]
mod edit;

#[cfg(feature = "editor")]
#[cfg_attr(not(test), warn(clippy::disallowed_methods))]
mod script;

#[cfg(feature = "editor")]
mod mergetool;

#[cfg(feature = "editor")]
#[cfg_attr(not(test), warn(clippy::disallowed_methods))]
mod bake;

#[cfg(feature = "editor")]
mod check;

#[cfg(feature = "editor")]
mod export;

#[cfg(feature = "editor")]
mod view;

#[cfg(feature = "editor")]
mod render;

#[cfg(feature = "editor")]
mod capture;

#[cfg(feature = "editor")]
mod editor;

#[cfg(feature = "editor")]
mod ui;

#[cfg(feature = "editor")]
mod cli;

#[cfg(all(test, feature = "editor"))]
mod testing;

#[cfg(feature = "editor")]
pub use cli::run;
pub use error::{Error, ErrorKind};
pub use lava::{Ease, Kind, Message, Shape, ShapeId};
pub use map::{Map, Marker, Prop};
pub use nav::{Navigation, Route};
pub use world::{Phase, PlaySettings, Property};
