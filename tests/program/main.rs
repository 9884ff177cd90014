//! Tests of the program from outside: its commands, its files and its library. They are one binary, so that they are
//! linked once and run side by side.
#![cfg(feature = "editor")]

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod baking;
mod commands;
mod error_kinds;
mod gameplay;
mod images;
mod inputs;
#[cfg(target_os = "linux")]
mod lava_kit;
mod layers;
#[cfg(unix)]
mod losses;
mod maps;
mod pours;
mod props;
#[cfg(unix)]
mod team_model;
#[cfg(unix)]
mod teams;
