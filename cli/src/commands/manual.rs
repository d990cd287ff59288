use std::{fs, io::Write, path::PathBuf};

use anyhow::{Context, Result};
use clap_complete::Shell;

use crate::{app::App, program::definition};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lumpkit completions bash > ~/.local/share/bash-completion/completions/lumpkit"
)]
pub(crate) struct Completions {
    /// The shell to write for
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        // The generator panics if it cannot write, so it gets memory and not a pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut definition(app)?, "lumpkit", &mut script);
        Ok(app.out.write_all(&script)?)
    }
}

/// Print the manual page, or write one for every command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit man -o ~/.local/share/man/man1")]
pub(crate) struct Man {
    /// The folder for all the pages
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Man {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        let program = definition(app)?;
        let Some(folder) = self.output else {
            return Ok(clap_mangen::Man::new(program).render(&mut app.out)?);
        };
        fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(program, &folder))
            .with_context(|| folder.display().to_string())
    }
}
