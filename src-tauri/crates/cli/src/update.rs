//! `whittle update`: look for a newer version, and install it when told to.

use std::process::ExitCode;

use clap::Args;
use serde_json::json;
use whittle_api::commands::*;
use whittle_store::{Code, Error, Result, Root};

use crate::{Output, job::Job, launch::reach};

#[derive(Args)]
pub(crate) struct UpdateArgs {
    /// Download it, verify its signature, install it and restart Whittle
    #[arg(long)]
    install: bool,
    /// Restart even if that cuts work short
    #[arg(long, requires = "install")]
    interrupt: bool,
}

pub(crate) fn run(root: &Root, UpdateArgs { install, interrupt }: UpdateArgs, output: Output) -> Result<ExitCode> {
    let AboutBuild { version, found, .. } = reach(root)?.call(UpdateCheck {})?;
    let said = match &found {
        None => format!("Whittle {version} is up to date."),
        Some(newer) if !install => {
            format!("Whittle {newer} is available, and this is {version}. Run `whittle update --install`.")
        }
        Some(newer) => {
            let mut job = Job::stopped_by(root, |host, _| drop(host.call(UpdateStop {})))?;
            job.call(|job| UpdateInstall { version: newer.clone(), interrupt, job }).map_err(with_way_on)?;
            format!("Whittle is restarting as {newer}.")
        }
    };
    output.done(&json!({ "version": version, "found": found, "installed": install && found.is_some() }), |_| said)
}

fn with_way_on(mut error: Error) -> Error {
    if error.code == Code::Held {
        error.message += " Run this again once that has ended, or add --interrupt to cut it short.";
    }
    error
}
