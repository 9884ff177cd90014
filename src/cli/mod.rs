//! The command line: one file for each command.

mod apply;
mod bake;
mod bench;
mod check;
mod completions;
mod desktop_entry;
mod diff;
mod export;
mod import;
mod info;
mod new;
mod numbers;
mod output;
mod path;
mod probe;
mod render;
mod vcs;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::editor::Folders;
use crate::error::Result;
use crate::lava::Mode;
use crate::ui::Launch;
use output::Output;

const EXAMPLES: &str = "\
Examples:
  caldera                                 Open the editor on a copy of the sample arena
  caldera maps/landscape                  Open the editor on a map
  caldera new island --template hills     Make a map
  caldera apply island ridge.ron          Edit it by script
  caldera render island -o island.png     Draw it
  caldera check island                    Find what is wrong with it
  caldera bake island -o baked            Make its release meshes, lightmaps and navigation data

Exit status: 0 done, 1 failed or found problems, 2 wrong usage.";

/// A map editor for game terrain and lava arenas
#[derive(Parser)]
#[command(name = "caldera", version, after_help = EXAMPLES, subcommand_precedence_over_arg = true)]
struct Arguments {
    /// The map to open in the editor
    map: Option<PathBuf>,
    /// How the editor makes the lava's heat
    #[arg(long, value_enum)]
    lava: Option<Mode>,
    /// Give the result as JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    New(new::New),
    Apply(apply::Apply),
    Info(info::Info),
    Probe(probe::Probe),
    Render(render::Render),
    Check(check::Check),
    Diff(diff::Diff),
    #[command(subcommand)]
    Vcs(vcs::Vcs),
    Import(import::Import),
    Export(export::Export),
    Bake(bake::Bake),
    Path(path::Path),
    Bench(bench::Bench),
    Completions(completions::Completions),
    DesktopEntry(desktop_entry::DesktopEntry),
}

/// Runs the `caldera` program with this process's arguments.
pub fn run() -> ExitCode {
    match dispatch(Arguments::parse_from(numbers::shield_negative_lists(std::env::args_os()))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(Arguments { map, lava, json, command }: Arguments) -> Result<()> {
    let output = Output { json };
    if let (Some(map), Some(_)) = (&map, &command) {
        output::wrong_usage(format_args!("the command must come before {}", map.display()));
    }
    if lava.is_some() && command.is_some() {
        output::wrong_usage("the command must come before --lava");
    }
    match command {
        None => Launch { map, lava, folders: Folders::usual(), on_first_picture: None }.run(),
        Some(Command::New(command)) => command.run(output),
        Some(Command::Apply(command)) => command.run(output),
        Some(Command::Info(command)) => command.run(output),
        Some(Command::Probe(command)) => command.run(output),
        Some(Command::Render(command)) => command.run(output),
        Some(Command::Check(command)) => command.run(output),
        Some(Command::Diff(command)) => command.run(output),
        Some(Command::Vcs(command)) => command.run(output),
        Some(Command::Import(command)) => command.run(output),
        Some(Command::Export(command)) => command.run(output),
        Some(Command::Bake(command)) => command.run(output),
        Some(Command::Path(command)) => command.run(output),
        Some(Command::Bench(command)) => command.run(output),
        Some(Command::Completions(command)) => command.run(output),
        Some(Command::DesktopEntry(command)) => command.run(output),
    }
}
