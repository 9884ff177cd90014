//! The command line: one file for each command.

mod apply;
mod bake;
mod bench;
mod check;
mod completions;
mod desktop_entry;
mod diff;
mod export;
mod fairness;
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
use output::OutputFormat;

use crate::editor::Folders;
use crate::error::Result;
use crate::lava::LavaRenderMode;
use crate::ui::Launch;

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
    /// The editor's lava shading mode
    #[arg(long, value_enum)]
    lava: Option<LavaRenderMode>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Option<CliCommand>,
}

#[derive(Subcommand)]
enum CliCommand {
    New(new::NewArgs),
    Apply(apply::ApplyArgs),
    Info(info::InfoArgs),
    Probe(probe::ProbeArgs),
    Render(render::RenderArgs),
    Check(check::CheckArgs),
    Fairness(fairness::FairnessArgs),
    Diff(diff::DiffArgs),
    #[command(subcommand)]
    Vcs(vcs::VcsCommand),
    Import(import::ImportArgs),
    Export(export::ExportArgs),
    Bake(bake::BakeArgs),
    Path(path::PathArgs),
    Bench(bench::BenchArgs),
    Completions(completions::CompletionsArgs),
    DesktopEntry(desktop_entry::DesktopEntryArgs),
}

/// Runs the `caldera` program with this process's arguments.
pub fn run() -> ExitCode {
    match dispatch(Arguments::parse_from(numbers::escape_negative_lists(std::env::args_os()))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(Arguments { map, lava, json, command }: Arguments) -> Result<()> {
    let output = OutputFormat { json };
    if let (Some(map), Some(_)) = (&map, &command) {
        output::exit_with_usage_error(format_args!("the command must come before {}", map.display()));
    }
    if lava.is_some() && command.is_some() {
        output::exit_with_usage_error("the command must come before --lava");
    }
    match command {
        None => Launch { map, lava, folders: Folders::standard(), on_first_frame: None }.run(),
        Some(CliCommand::New(command)) => command.run(output),
        Some(CliCommand::Apply(command)) => command.run(output),
        Some(CliCommand::Info(command)) => command.run(output),
        Some(CliCommand::Probe(command)) => command.run(output),
        Some(CliCommand::Render(command)) => command.run(output),
        Some(CliCommand::Check(command)) => command.run(output),
        Some(CliCommand::Fairness(command)) => command.run(output),
        Some(CliCommand::Diff(command)) => command.run(output),
        Some(CliCommand::Vcs(command)) => command.run(output),
        Some(CliCommand::Import(command)) => command.run(output),
        Some(CliCommand::Export(command)) => command.run(output),
        Some(CliCommand::Bake(command)) => command.run(output),
        Some(CliCommand::Path(command)) => command.run(output),
        Some(CliCommand::Bench(command)) => command.run(output),
        Some(CliCommand::Completions(command)) => command.run(output),
        Some(CliCommand::DesktopEntry(command)) => command.run(output),
    }
}
