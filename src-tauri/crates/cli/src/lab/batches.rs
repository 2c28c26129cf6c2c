//! Running an experiment, and its grid. Nothing here asks a question, so it suits CI.

mod text;

use std::{
    path::{self, Path},
    process::ExitCode,
    thread,
    time::Duration,
};

use clap::Subcommand;
use serde_json::json;
use whittle_api::{Client, commands::*};
use whittle_lab::batch::{ModelEstimate, Order, Subject};
use whittle_models::RoutingVerdict;
use whittle_store::{Code, Error, Result, Root};

use super::experiments::named;
use crate::{
    job::Job,
    launch::reach,
    output::{Output, tell},
};

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Run an experiment with fresh calls. It exits with 0 only if every check ran and passed
    Run {
        /// Its file or folder, or its name in the Lab
        file: String,
        /// Confirm the cloud routes of its models for internal data
        #[arg(long, short)]
        yes: bool,
        /// Only say what it would take
        #[arg(long)]
        estimate: bool,
        /// Keep the results that the Lab has, and make only the runs that are lacking
        #[arg(long)]
        resume: bool,
        /// Make only one run, even if the budget is spent
        #[arg(long)]
        one: bool,
    },
    /// Show the results that the Lab has of an experiment, with no call
    Results { experiment: String },
    /// Stop an experiment's batch, or every batch. What is finished is kept
    Stop { experiment: Option<String> },
}

pub(super) fn run(root: &Root, verb: Verb, output: Output) -> Result<ExitCode> {
    let mut host = reach(root)?;
    match verb {
        Verb::Run { file, yes, estimate: only_estimate, resume, one } => {
            let (subject, order) = (subject(&mut host, &file)?, Order { afresh: !resume, confirmed: yes, one });
            let estimate = host.call(EstimateBatch { subject: subject.clone(), order })?;
            if only_estimate {
                let may_go = |model: &ModelEstimate| {
                    matches!(model.routing.verdict, RoutingVerdict::Allowed | RoutingVerdict::Confirm)
                };
                return output.report(&estimate, text::estimate, estimate.models.iter().all(may_go));
            }
            tell(&text::estimate(&estimate));
            let mut job = Job::stopped_by(root, stop_once_begun)?.logged(root)?;
            let report =
                job.call(|job| RunBatch { subject, order, job: job.unwrap_or_default() }).map_err(with_flag)?;
            output.report(&report, text::report, report.passed)
        }
        Verb::Results { experiment } => {
            let experiment = named(&mut host, &experiment)?;
            output.done(&host.call(GetLabReport { experiment })?, text::report)
        }
        Verb::Stop { experiment } => {
            let experiment = experiment.map(|name| named(&mut host, &name)).transpose()?;
            let stopped = host.call(StopBatch { experiment, job: None })?;
            let said = if stopped > 0 { "Stopped." } else { "Nothing was running." };
            output.done(&json!({ "stopped": stopped }), |_| said.into())
        }
    }
}

/// A file that is there wins over a name.
fn subject(host: &mut Client, given: &str) -> Result<Subject> {
    let path = Path::new(given);
    if !path.is_file() {
        match named(host, given) {
            Ok(experiment) if !path.join("experiment.toml").is_file() => return Ok(Subject::Experiment(experiment)),
            Err(error) if !path.exists() && path.extension().is_none() && path.components().count() == 1 => {
                return Err(error);
            }
            _ => {}
        }
    }
    Ok(Subject::File(path::absolute(path).map_err(Error::file("find", path))?))
}

fn stop_once_begun(host: &mut Client, job: String) {
    while host.call(StopBatch { experiment: None, job: Some(job.clone()) }) == Ok(0) {
        thread::sleep(Duration::from_millis(20));
    }
}

fn with_flag(error: Error) -> Error {
    let next = match error.code {
        Code::Unconfirmed => "Nothing was sent. Pass --yes to confirm.",
        Code::Held => "Nothing was sent. Pass --one to make one run all the same.",
        _ => return error,
    };
    Error::new(error.code, format!("{error} {next}"))
}
