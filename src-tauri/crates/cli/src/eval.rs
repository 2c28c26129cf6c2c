//! `whittle eval`: measures a model on the suite, and follows the work to its report.

mod text;

use std::{collections::HashSet, ops::RangeInclusive, process::ExitCode};

use clap::{Args, Subcommand, ValueEnum};
use serde_json::json;
use whittle_api::{Client, commands::*};
use whittle_eval::{Condition, NewEvaluation, Progress, Report};
use whittle_models::ModelId;
use whittle_store::{Change, Classification, Code, Error, Result, Root};

use crate::{
    MISUSE,
    follow::{Event, Follower, is_yes, on_terminal},
    launch::reach,
    output::{Output, tell},
};

const SENT: &str = "The suite's requests and your lessons";
const MOST_IN_RANGE: u32 = 1_000;

#[derive(Subcommand)]
pub(crate) enum EvalVerb {
    /// Find out whether a model is good enough to build with: run it on a suite with hidden checks
    #[command(args_conflicts_with_subcommands = true)]
    Eval {
        #[command(subcommand)]
        action: Option<Action>,
        #[command(flatten)]
        start: Start,
        /// Print the report as Markdown
        #[arg(long, global = true)]
        markdown: bool,
    },
}

#[derive(Args)]
pub(crate) struct Start {
    /// Use this instead of the default model
    #[arg(long, value_name = "ROUTE:MODEL")]
    model: Option<ModelId>,
    /// Only these: numbers, ranges or names, as in 1,3-5
    #[arg(long = "case", value_name = "CASES", value_delimiter = ',')]
    cases: Vec<String>,
    /// Only the first N stages of each case. 1 is the build alone
    #[arg(long, value_name = "N")]
    stages: Option<u32>,
    /// Give both, as in on,off, to compare them
    #[arg(long, value_delimiter = ',', default_value = "on")]
    lessons: Vec<Switch>,
    /// Give several, as in planned,direct, to compare them. With either, the model chooses
    #[arg(long, value_delimiter = ',', default_value = "either")]
    approach: Vec<Way>,
    /// Play each case this many times, up to 10
    #[arg(long, value_name = "N")]
    repeat: Option<u32>,
    /// Of what is sent: the suite's requests, and your lessons
    #[arg(long, value_name = "C", default_value_t)]
    classification: Classification,
    /// Only say how many calls it would take
    #[arg(long)]
    estimate: bool,
    /// Start without asking
    #[arg(long, short)]
    yes: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Switch {
    On,
    Off,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Way {
    Either,
    Planned,
    Direct,
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// List the suite's cases and their requests
    Cases,
    /// List the evaluations so far
    List,
    /// Show the newest evaluation, or join several in one table
    Report {
        /// Numbers or ranges, as in 1 3-14
        #[arg(value_parser = range, value_delimiter = ',')]
        evaluations: Vec<RangeInclusive<u32>>,
    },
    /// Stop one. What it has measured is kept
    Stop { evaluation: u32 },
    /// Play only what one lacks, or follow it if it is running
    Resume {
        evaluation: u32,
        /// Confirm the default model's cloud route, if it has moved since
        #[arg(long, short)]
        yes: bool,
    },
    /// Run the hidden checks again on the kept sources, with no model
    Recheck {
        #[arg(value_parser = range, value_delimiter = ',', required = true)]
        evaluations: Vec<RangeInclusive<u32>>,
    },
    /// Remove evaluations, with their scratch roots and sources
    Remove {
        #[arg(value_parser = range, value_delimiter = ',', required = true)]
        evaluations: Vec<RangeInclusive<u32>>,
        /// Remove only the scratch roots and sources
        #[arg(long)]
        keep_results: bool,
    },
}

fn range(text: &str) -> Result<RangeInclusive<u32>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let ends = first.parse::<u32>().ok().zip(last.parse::<u32>().ok());
    let ends = ends.filter(|(first, last)| last.checked_sub(*first).is_some_and(|more| more < MOST_IN_RANGE));
    let advice = || format!("give a number, or a range of up to {MOST_IN_RANGE} such as 3-14");
    ends.map(|(first, last)| first..=last).ok_or_else(advice)
}

pub(crate) fn run(root: &Root, verb: EvalVerb, output: Output) -> Result<ExitCode> {
    let EvalVerb::Eval { action, start, markdown } = verb;
    let shown = if markdown { text::markdown } else { text::report };
    let each = |ranges: Vec<RangeInclusive<u32>>| ranges.into_iter().flatten().collect::<Vec<_>>();
    let report = match action {
        None => {
            let (mut follower, evaluation) = (Follower::open(root, start.yes)?, start.evaluation());
            let estimate = match follower.host.call(EvalEstimateCalls { evaluation: evaluation.clone() }) {
                Err(error) if error.code == Code::Invalid => {
                    output.failure(&error);
                    return Ok(ExitCode::from(MISUSE));
                }
                estimate => estimate?,
            };
            if start.estimate {
                return output.done(&estimate, |estimate| estimate.text.clone());
            }
            tell(&estimate.text);
            let id = begin(&mut follower, evaluation)?;
            follow(&mut follower, id)?
        }
        Some(Action::Resume { evaluation, yes }) => {
            let mut follower = Follower::open(root, yes)?;
            resume(&mut follower, evaluation)?;
            follow(&mut follower, evaluation)?
        }
        Some(Action::Recheck { evaluations }) => {
            let (mut follower, mut rechecks) = (Follower::open(root, true)?, Vec::new());
            for evaluation in each(evaluations) {
                let recheck = follower.host.call(EvalRecheck { evaluation })?;
                rechecks.push(recheck);
                if follow(&mut follower, recheck)?.evaluations[0].progress != Progress::Finished {
                    break;
                }
            }
            follower.host.call(GetEvalReport { evaluations: rechecks })?
        }
        Some(Action::Report { evaluations }) => {
            return output.done(&reach(root)?.call(GetEvalReport { evaluations: each(evaluations) })?, shown);
        }
        Some(Action::Cases) => return output.done(&reach(root)?.call(EvalCases {})?, |cases| text::cases(cases)),
        Some(Action::List) => return output.done(&reach(root)?.call(ListEvaluations {})?, |all| text::list(all)),
        Some(Action::Stop { evaluation }) => {
            reach(root)?.call(EvalStop { evaluation })?;
            return output.done(&json!({ "stopped": evaluation }), |_| format!("Evaluation {evaluation} has stopped."));
        }
        Some(Action::Remove { evaluations, keep_results }) => {
            let (mut host, removed) = (reach(root)?, each(evaluations));
            removed.iter().try_for_each(|&evaluation| host.call(EvalRemove { evaluation, keep_results }))?;
            let said = if keep_results { "The scratch roots and sources are removed." } else { "Removed." };
            return output.done(&json!({ "removed": removed }), |_| said.into());
        }
    };
    output.report(&report, shown, report.lines.iter().all(|line| line.right))
}

impl Start {
    fn evaluation(&self) -> NewEvaluation {
        let under = |lessons: Switch, way: Way| Condition {
            lessons: lessons == Switch::On,
            planned: (way != Way::Either).then_some(way == Way::Planned),
        };
        let conditions = self.lessons.iter().flat_map(|&it| self.approach.iter().map(move |&way| under(it, way)));
        NewEvaluation {
            model: self.model.clone(),
            classification: self.classification,
            confirmed: false,
            cases: self.cases.clone(),
            conditions: conditions.collect(),
            stages: self.stages,
            repeats: self.repeat,
        }
    }
}

fn begin(follower: &mut Follower, new: NewEvaluation) -> Result<u32> {
    let confirmed = follower.clear(new.model.as_ref(), new.classification, SENT)?;
    if !confirmed && !follower.yes && on_terminal() {
        follower.ask("Start? [Y/n] ");
        if !follower.typed().is_some_and(|answer| answer.is_empty() || is_yes(&answer)) {
            return Err(Error::new(Code::Cancelled, "Nothing was sent."));
        }
    }
    let id = follower.host.call(EvalStart { evaluation: NewEvaluation { confirmed, ..new } })?;
    tell(&format!("This is evaluation {id}. Ctrl-C stops it, and `whittle eval resume {id}` goes on."));
    Ok(id)
}

fn resume(follower: &mut Follower, evaluation: u32) -> Result<()> {
    let listing = report_of(&mut follower.host, evaluation)?.evaluations.remove(0);
    listing.lacking.iter().for_each(|estimate| tell(&format!("Model {}. {estimate}", listing.model)));
    match follower.host.call(EvalResume { evaluation, confirmed: None }) {
        Err(error) if error.code == Code::Unconfirmed => {
            let confirmed = Some(follower.clear(Some(&listing.model), listing.classification, SENT)?);
            follower.host.call(EvalResume { evaluation, confirmed })
        }
        resumed => resumed,
    }
}

fn report_of(host: &mut Client, evaluation: u32) -> Result<Report> {
    host.call(GetEvalReport { evaluations: vec![evaluation] })
}

/// Gives its report once it has come to rest.
fn follow(follower: &mut Follower, evaluation: u32) -> Result<Report> {
    let (mut told, mut doing) = (HashSet::new(), None);
    loop {
        let report = report_of(&mut follower.host, evaluation)?;
        let listing = &report.evaluations[0];
        if listing.progress != Progress::Running {
            return Ok(report);
        }
        for line in report.lines.iter().filter(|line| line.result.is_measured() && !line.recheck) {
            if told.insert(line.label.clone()) {
                tell(&text::ended(line));
            }
        }
        if doing != listing.doing {
            doing.clone_from(&listing.doing);
            doing.iter().filter(|doing| !doing.is_empty()).for_each(|doing| tell(&format!("· info  {doing}")));
        }
        loop {
            match follower.next() {
                Event::Changed(Change::Evaluations) => break,
                Event::Changed(_) | Event::Typed(_) => {}
                Event::Interrupted => break follower.host.call(EvalStop { evaluation })?,
                Event::HostGone => {
                    let message = format!("Whittle stopped. To go on, run `whittle eval resume {evaluation}`.");
                    return Err(Error::new(Code::Unavailable, message));
                }
            }
        }
    }
}
