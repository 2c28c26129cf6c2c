//! `whittle lab variant`.

use std::{path::PathBuf, process::ExitCode};

use clap::{Args, Subcommand};
use serde_json::json;
use whittle_api::{Client, commands::*};
use whittle_apps::suggest;
use whittle_lab::experiment::{ExperimentId, VariantText};
use whittle_store::{Code, Error, Result};

use super::{named, read, text};
use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Add a copy of the baseline, or a file's text
    Add { experiment: String, name: String, file: Option<PathBuf> },
    /// Print its text
    Show(Which),
    /// Replace its text with a file's
    Edit {
        #[command(flatten)]
        which: Which,
        file: PathBuf,
    },
    /// Show how it differs from the baseline
    Diff(Which),
    /// Rename it and its file
    Rename {
        #[command(flatten)]
        which: Which,
        name: String,
    },
    /// Make it the baseline
    Baseline(Which),
    /// Delete it and its file, for good
    Delete {
        #[command(flatten)]
        which: Which,
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Args)]
pub(crate) struct Which {
    experiment: String,
    variant: String,
}

impl Which {
    fn find(self, host: &mut Client) -> Result<(ExperimentId, VariantText)> {
        let experiment = named(host, &self.experiment)?;
        let variants = host.call(GetExperiment { experiment })?.variants;
        let fix = suggest(&self.variant, variants.iter().map(|it| &it.name));
        let unknown = || Error::new(Code::NotFound, format!("There is no variant {:?}. {fix}", self.variant));
        Ok((experiment, variants.into_iter().find(|it| it.name == self.variant).ok_or_else(unknown)?))
    }
}

pub(super) fn run(host: &mut Client, action: Action, output: Output) -> Result<ExitCode> {
    let saved = match action {
        Action::Add { experiment, name, file } => {
            let (experiment, text) = (named(host, &experiment)?, file.as_deref().map(read).transpose()?);
            host.call(AddVariant { experiment, name: Some(name), from: None, text })?
        }
        Action::Show(which) => return output.done(&which.find(host)?.1, |variant| variant.text.clone()),
        Action::Edit { which, file } => {
            let (experiment, VariantText { name: variant, version, .. }) = which.find(host)?;
            host.call(SaveVariant { experiment, variant, text: read(&file)?, version })?
        }
        Action::Diff(which) => {
            let (experiment, variant) = which.find(host)?;
            let hunks = host.call(DiffVariant { experiment, variant: variant.name.clone() })?;
            return output.done(&hunks, |hunks| text::diff(&variant, hunks));
        }
        Action::Rename { which, name } => {
            let (experiment, variant) = which.find(host)?;
            host.call(RenameVariant { experiment, variant: variant.name, name })?
        }
        Action::Baseline(which) => {
            let (experiment, variant) = which.find(host)?;
            host.call(MakeBaseline { experiment, variant: variant.name.clone() })?;
            return output.done(&variant, |variant| format!("{} is the baseline.", variant.name));
        }
        Action::Delete { which, yes } => {
            let (experiment, variant) = which.find(host)?;
            if !yes {
                return Err(Error::new(Code::Unconfirmed, "That deletes its text for good. To do so, pass --yes."));
            }
            host.call(RemoveVariant { experiment, variant: variant.name })?;
            return output.done(&json!({ "status": "deleted" }), |_| "It is deleted.".into());
        }
    };
    output.done(&saved, |saved| format!("Saved {} in {}.", saved.name, text::home(saved)))
}
