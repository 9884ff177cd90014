//! `caldera completions`

use clap::CommandFactory;
use clap_complete::Shell;
use serde::Serialize;

use super::{Arguments, OutputFormat};
use crate::error::Result;

const EXAMPLES: &str = "\
Examples:
  caldera completions bash > ~/.local/share/bash-completion/completions/caldera
  caldera completions fish > ~/.config/fish/completions/caldera.fish";

/// Print a shell completion script
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct CompletionsArgs {
    #[arg(value_enum)]
    shell: Shell,
}

#[derive(Serialize)]
struct CompletionsOutput {
    script: String,
}

impl CompletionsArgs {
    pub fn run(self, output: OutputFormat) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "caldera", &mut script);
        output.print(&CompletionsOutput { script: String::from_utf8_lossy(&script).into() }, |result| {
            result.script.clone()
        })
    }
}
