//! `whittle library read`: an entry of the library, as text.

use std::process::ExitCode;

use whittle_api::commands::TranscribeEntry;
use whittle_library::EntryId;
use whittle_store::{Result, Root};

use crate::{launch::reach, output::Output};

#[derive(clap::Args)]
pub(crate) struct ReadArgs {
    /// The entry's id, as `whittle search` prints it
    entry: EntryId,
}

pub(crate) fn read(root: &Root, ReadArgs { entry }: ReadArgs, output: Output) -> Result<ExitCode> {
    output.done(&reach(root)?.call(TranscribeEntry { entry })?, |transcript| transcript.text.clone())
}
