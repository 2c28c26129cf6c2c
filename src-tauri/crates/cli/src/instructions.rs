//! `whittle instructions`: the person's standing words to the engineer.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Subcommand;
use whittle_api::commands::*;
use whittle_store::{Error, Result, Root, files::read_start};

use crate::{launch::reach, output::Output};

/// Far over the limit, which the host then names.
const MOST_READ: u64 = 256 << 10;

#[derive(Subcommand)]
pub(crate) enum InstructionsVerb {
    /// Show or change what the engineer is told in every interview, build and change
    Instructions {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Replace them
    Set {
        #[arg(required_unless_present = "file", allow_hyphen_values = true)]
        text: Option<String>,
        /// Take them from this file
        #[arg(long, conflicts_with = "text")]
        file: Option<PathBuf>,
    },
    /// Add a line to them
    Add {
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Remove them all
    Clear,
}

pub(crate) fn run(root: &Root, verb: InstructionsVerb, output: Output) -> Result<ExitCode> {
    let (InstructionsVerb::Instructions { action }, mut host) = (verb, reach(root)?);
    let text = match action {
        None => None,
        Some(Action::Set { file: Some(file), .. }) => Some(read(&file)?),
        Some(Action::Set { text, .. }) => text,
        Some(Action::Add { text }) => Some(format!("{}\n{text}", host.call(GetInstructions {})?.text)),
        Some(Action::Clear) => Some(String::new()),
    };
    let now = match text {
        Some(text) => host.call(SetInstructions { text })?,
        None => host.call(GetInstructions {})?,
    };
    output.done(&now, |now| match now.text.as_str() {
        "" => "The engineer has no extra instructions. `whittle instructions add \"TEXT\"` gives it one.".into(),
        text => text.into(),
    })
}

fn read(file: &Path) -> Result<String> {
    let bytes = read_start(file, MOST_READ).map_err(Error::file("read", file))?;
    whittle_documents::decode(&bytes)
}
