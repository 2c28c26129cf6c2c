//! `whittle build`: starts a build and follows it to its end, putting its questions to the person on the way.

use std::process::ExitCode;

use clap::Args;
use whittle_api::commands::*;
use whittle_engineer::{Build, BuildId, BuildStatus, CriterionState, NewBuild, PlanDecision, PlanOwner, Terms};
use whittle_models::ModelId;
use whittle_store::{Change, Classification, Code, Error, Result, Root};

use crate::{
    args::CLASSIFICATIONS,
    follow::{self, Event, Follower, is_yes},
    grants,
    output::{Output, tell},
    spec, text,
};

#[derive(Args)]
pub(crate) struct BuildArgs {
    /// What you want, in your own words
    #[arg(required_unless_present = "resume")]
    pub request: Option<String>,
    /// Skip the interview, and approve a spec that needs no capability
    #[arg(long, short)]
    pub yes: bool,
    #[arg(long, value_name = "C", default_value_t, help = format!("Of the request and answers: {CLASSIFICATIONS}"))]
    pub classification: Classification,
    /// Use this instead of the default model
    #[arg(long, value_name = "ROUTE:MODEL")]
    pub model: Option<ModelId>,
    #[command(flatten)]
    pub approach: crate::plans::ApproachArgs,
    /// The project that the app will belong to
    #[arg(long, value_name = "NAME", conflicts_with = "resume")]
    pub project: Option<String>,
    /// Go on with a build that is running, waiting, stopped or failed
    #[arg(long, value_name = "BUILD", conflicts_with_all = ["request", "model", "classification"])]
    pub resume: Option<u32>,
}

pub(crate) fn run(root: &Root, args: BuildArgs, output: Output) -> Result<ExitCode> {
    let mut follower = Follower::open(root, args.yes)?;
    let build = match args.resume {
        Some(id) => follower.resume(BuildId(id))?,
        None => follower.start(args)?,
    };
    finish(follower, build, output)
}

pub(crate) fn finish(mut follower: Follower, build: Build, output: Output) -> Result<ExitCode> {
    let mut build = follower.follow(build)?;
    if let Some(change) = build.as_change().filter(|_| build.status == BuildStatus::Review) {
        let left;
        (follower, left) = crate::change::decide_on_new(follower, change)?;
        build = match follower.host.call(GetBuild { build: build.id }) {
            Err(error) if error.code == Code::NotFound => return crate::review::discarded(true, output),
            now => now?,
        };
        if let (Some(review), Some(change)) = (left, build.as_change()) {
            let value = serde_json::to_value(&build).map(|mut value| {
                value["review"] = serde_json::json!(review);
                value
            })?;
            return crate::review::left(&mut follower, &value, &change, &review, output);
        }
    }
    let lacking = build.app.as_ref().map(|app| grants::lacking(&mut follower.host, app)).transpose()?;
    output.done(&build, |build| outcome(build, &lacking.unwrap_or_default()))
}

impl Follower {
    fn start(
        &mut self,
        BuildArgs { request, yes, classification, model, approach, project, .. }: BuildArgs,
    ) -> Result<Build> {
        let project = project.map(|name| crate::projects::named(&mut self.host, &name)).transpose()?;
        let confirmed = self.clear(model.as_ref(), classification, "Your request and answers")?;
        let build = NewBuild {
            request: request.unwrap_or_default(),
            project,
            terms: Terms { model, classification, confirmed, yes, approach: approach.chosen(), relayed: false },
        };
        self.host.call(BuildStart { build })
    }

    fn resume(&mut self, id: BuildId) -> Result<Build> {
        let build = self.host.call(GetBuild { build: id })?;
        self.logged = build.work.log.last().cloned();
        if build.status == BuildStatus::Failed && !self.asks_at(&build.work) {
            self.host.call(BuildRetry { build: id, retry: None })
        } else {
            Ok(build)
        }
    }

    /// Gives the build once it is live, or at its review.
    fn follow(&mut self, mut build: Build) -> Result<Build> {
        loop {
            self.print_log(&build.work);
            build = match build.status {
                _ if build.work.working => self.wait(&build)?,
                BuildStatus::Live | BuildStatus::Review => return Ok(build),
                BuildStatus::Failed => {
                    self.after_failure(PlanOwner::Build { build: build.id }, &build.work, &resumable(build.id))?;
                    self.host.call(GetBuild { build: build.id })?
                }
                BuildStatus::Ready if self.yes => self.approve_unasked(&build)?,
                BuildStatus::Ready if !follow::on_terminal() => {
                    build.spec.iter().for_each(|ready| tell(&spec::spec(ready, build.work.plan.as_ref())));
                    return Err(left(build.id, "waiting for your approval, in the window or a terminal"));
                }
                _ if self.yes => self.host.call(BuildJustBuild { build: build.id })?,
                _ => {
                    self.put_to_person(&build);
                    self.wait(&build)?
                }
            };
        }
    }

    fn approve_unasked(&mut self, build: &Build) -> Result<Build> {
        if let Some(ready) = build.spec.as_ref().filter(|spec| !spec.capabilities.is_empty()) {
            tell(&spec::spec(ready, build.work.plan.as_ref()));
            let why =
                "This spec needs capabilities, which --yes does not approve. Approve it in the window or a terminal.";
            return Err(Error::new(Code::Unconfirmed, format!("{why}\n{}", resumable(build.id))));
        }
        let approved = self.approve(build);
        approved.map_err(|error| Error::new(error.code, format!("{error}\n{}", resumable(build.id))))
    }

    fn approve(&mut self, seen: &Build) -> Result<Build> {
        let build = seen.id;
        if seen.work.plan.is_none() {
            return self.host.call(BuildApprove { build });
        }
        let open = self.host.call(GetPlan { owner: PlanOwner::Build { build } })?;
        self.run_plan(&open, PlanDecision::Run, Vec::new())?;
        self.host.call(GetBuild { build })
    }

    fn put_to_person(&mut self, build: &Build) {
        if let Some(question) = &build.question {
            tell(&spec::question(question));
            self.ask("A number or your own words; Enter for the recommendation; or \"just build it\": ");
        } else if let Some(ready) = build.spec.as_ref().filter(|_| build.status == BuildStatus::Ready) {
            tell(&spec::spec(ready, build.work.plan.as_ref()));
            self.ask("Build it? Enter or y approves, n leaves it for later, or say what to change: ");
        } else {
            tell(&build.conversation.last().map(|remark| format!("\n{}", remark.text)).unwrap_or_default());
            self.ask("Your answer, or \"just build it\": ");
        }
    }

    /// Waits until the build has moved on from `seen`, and gives it as it then is.
    fn wait(&mut self, seen: &Build) -> Result<Build> {
        let build = seen.id;
        loop {
            match self.next_asking(|asked| asked.web.as_ref().is_some_and(|web| web.build == Some(build.0))) {
                Event::Changed(Change::Build { build: changed }) if changed == build.0 => {
                    let now = self.host.call(GetBuild { build })?;
                    if seen.work.working
                        || now.work.working
                        || (now.status, now.work.worked_ms) != (seen.status, seen.work.worked_ms)
                        || now.work.plan != seen.work.plan
                    {
                        return Ok(now);
                    }
                }
                Event::Typed(line) if !seen.work.working => return self.answer(seen, line),
                Event::Changed(_) | Event::Typed(_) => {}
                Event::Interrupted if seen.work.working => {
                    // It may have come to rest this very moment, which leaves nothing to stop.
                    let stopped =
                        self.host.call(BuildStop { build }).or_else(|_| self.host.call(GetBuild { build }))?;
                    return if stopped.status == BuildStatus::Live { Ok(stopped) } else { Err(left(build, "stopped")) };
                }
                Event::Interrupted => return Err(left(build, "waiting")),
                Event::HostGone => {
                    return Err(Error::new(Code::Unavailable, format!("Whittle stopped. {}", resumable(build))));
                }
            }
        }
    }

    fn answer(&mut self, seen: &Build, line: String) -> Result<Build> {
        let build = seen.id;
        let text = match (&seen.question, seen.status, line.to_lowercase().as_str()) {
            (_, BuildStatus::Ready, answer) if answer.is_empty() || is_yes(answer) => {
                return self.approve(seen).or_else(|error| again(seen, error));
            }
            (_, BuildStatus::Ready, "n" | "no") => return Err(left(build, "waiting")),
            (_, BuildStatus::Interviewing, "just build it") => return self.host.call(BuildJustBuild { build }),
            (Some(question), ..) => spec::chosen(question, line),
            _ => line,
        };
        self.host.call(BuildReply { build, text }).or_else(|error| again(seen, error))
    }
}

/// An answer that the host refuses is asked for again.
fn again(seen: &Build, error: Error) -> Result<Build> {
    if matches!(error.code, Code::Invalid | Code::Limit | Code::Denied) {
        tell(&error.message);
        return Ok(seen.clone());
    }
    Err(error)
}

fn resumable(build: BuildId) -> String {
    format!("To go on, run `whittle build --resume {build}`.")
}

fn left(build: BuildId, state: &str) -> Error {
    Error::new(Code::Cancelled, format!("The build is {state}. {}", resumable(build)))
}

fn outcome(build: &Build, lacking: &str) -> String {
    let mut lines: Vec<_> = build.app.iter().map(|app| text::live(&build.summary().title, app) + lacking).collect();
    let unmet: Vec<_> = build.criteria.iter().filter(|criterion| criterion.state != CriterionState::Met).collect();
    if !unmet.is_empty() {
        lines.push("It keeps your records, but nothing shows that it does these:".into());
        lines.extend(unmet.iter().map(|criterion| format!("  - {}", criterion.text)));
    }
    let off = |schedule| format!("It proposes a schedule, which is off ({schedule}). See `whittle schedules`.");
    lines.extend(build.schedules.iter().map(off));
    lines.push(follow::cost(&build.work));
    lines.join("\n")
}
