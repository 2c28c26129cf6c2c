//! `whittle change`: asks for a change, follows it to its review, and carries out what the person decides.

mod planned;

use std::process::ExitCode;

use clap::Args;
use serde::Serialize;
use whittle_api::{Client, commands::*};
use whittle_apps::{Activation, Review};
use whittle_engineer::{AppChange, ChangeMessage, ChangeStatus, NewChange, Retry, Terms};
use whittle_models::ModelId;
use whittle_store::{AppId, Change, Classification, Code, Error, Result, Root};

use crate::{
    args::CLASSIFICATIONS,
    follow::{self, Event, Follower, is_yes, on_terminal},
    output::{Output, tell},
    review, text,
};

const SENT: &str = "Your request and the app's source, but none of its rows,";

#[derive(Args)]
pub(crate) struct ChangeArgs {
    pub app: AppId,
    /// What you want, in your own words. It adds to the app's open change, if there is one
    #[arg(required_unless_present = "resume")]
    pub request: Option<String>,
    /// Activate it, unless stored values would be lost or overwritten
    #[arg(long, short)]
    pub yes: bool,
    #[arg(long, value_name = "C", help = format!("Of the request: {CLASSIFICATIONS} [default: internal]"))]
    pub classification: Option<Classification>,
    /// Use this instead of the default model
    #[arg(long, value_name = "ROUTE:MODEL")]
    pub model: Option<ModelId>,
    #[command(flatten)]
    pub approach: crate::plans::ApproachArgs,
    /// Go on with a change that is running, waiting, stopped or failed
    #[arg(long, conflicts_with_all = ["request", "classification"])]
    pub resume: bool,
}

#[derive(Serialize)]
struct Outcome {
    #[serde(flatten)]
    change: AppChange,
    /// While it waits for the person.
    review: Option<Review>,
}

enum Answer {
    Typed(String),
    /// The change has moved on, as when it is activated in the window.
    Overtaken,
    Later,
}

struct Changing {
    follower: Follower,
    /// As it was last seen.
    change: AppChange,
    /// The host was given the `--yes`. If it leaves the draft at the review, it has lapsed or does not reach that far.
    yes_is_given: bool,
}

pub(crate) fn run(root: &Root, args: ChangeArgs, output: Output) -> Result<ExitCode> {
    let mut follower = Follower::open(root, args.yes)?;
    let open = follower.host.call(GetChange { app: args.app.clone() })?;
    let yes_is_given = open.is_none();
    let change = begin(&mut follower, open, args)?;
    conclude(Changing { follower, change, yes_is_given }, output)
}

pub(crate) fn last(host: &mut Client, app: &AppId) -> Result<AppChange> {
    host.call(LastChange { app: app.clone() })?.ok_or_else(closed)
}

fn closed() -> Error {
    Error::new(Code::Conflict, "This change was closed somewhere else.")
}

pub(crate) fn finish(follower: Follower, change: AppChange, output: Output) -> Result<ExitCode> {
    conclude(Changing { follower, change, yes_is_given: false }, output)
}

fn conclude(mut changing: Changing, output: Output) -> Result<ExitCode> {
    let outcome = Outcome { review: changing.follow()?, change: changing.change.clone() };
    if outcome.change.status == ChangeStatus::Planned {
        let waiting = changing.waiting()?;
        return output.done(&outcome, |_| waiting);
    }
    let (app, cost) = (&outcome.change.app, follow::cost(&outcome.change.work));
    let Some(review) = &outcome.review else {
        let said = if outcome.change.status == ChangeStatus::Live { "is live" } else { "was discarded" };
        let (is_new, is_live) = (outcome.change.build.is_some(), outcome.change.status == ChangeStatus::Live);
        let what = if is_new { "The new app" } else { "The change to" };
        let lacking = is_live.then(|| crate::grants::lacking(&mut changing.follower.host, app)).transpose()?;
        let gone = outcome.change.taken_back.iter().filter(|_| is_live).map(|told| format!("\n{}  {told}", text::WARN));
        let more = lacking.into_iter().chain(gone).collect::<String>();
        return output.done(&outcome, |_| format!("{what} {app} {said}.{more}\n{cost}"));
    };
    review::left(&mut changing.follower, &outcome, &outcome.change, review, output)
}

/// Takes a new app through its review. Gives the review if it is left there.
pub(crate) fn decide_on_new(follower: Follower, change: AppChange) -> Result<(Follower, Option<Review>)> {
    let mut changing = Changing { follower, change, yes_is_given: false };
    changing.follow().map(|review| (changing.follower, review))
}

fn begin(follower: &mut Follower, open: Option<AppChange>, args: ChangeArgs) -> Result<AppChange> {
    let ChangeArgs { app, request, yes, classification, model, approach, .. } = args;
    follower.logged = open.as_ref().and_then(|open| open.work.log.last().cloned());
    match (open, request.map(message)) {
        (None, Some(message)) => {
            let classification = classification.unwrap_or_default();
            let confirmed = follower.clear(model.as_ref(), classification, SENT)?;
            let change = NewChange {
                message,
                terms: Terms { model, classification, confirmed, yes, approach: approach.chosen(), relayed: false },
            };
            follower.host.call(ChangeStart { app, change })
        }
        (Some(AppChange { work, .. }), Some(message)) => {
            let open = format!("{app} has a change open, on {} as {}.", work.model, work.classification);
            let other_model = model.is_some_and(|model| model != work.model);
            if other_model
                || approach.chosen().is_some()
                || classification.is_some_and(|asked| asked != work.classification)
            {
                let advice = "Activate or discard it first, or leave out the options to add to it.";
                return Err(Error::new(Code::Conflict, format!("{open} {advice}")));
            }
            tell(&format!("{open} This adds to it."));
            follower.host.call(ChangeSend { app, message })
        }
        (Some(open), None)
            if open.status == ChangeStatus::Failed && (model.is_some() || !follower.asks_at(&open.work)) =>
        {
            let confirmed = model.is_some() && follower.clear(model.as_ref(), open.work.classification, SENT)?;
            follower.host.call(ChangeRetry { app, retry: Some(Retry { model, confirmed }) })
        }
        (Some(open), None) => Ok(open),
        (None, None) => {
            let message = format!("{app} has no open change. Ask for one with `whittle change {app} \"REQUEST\"`.");
            Err(Error::new(Code::NotFound, message))
        }
    }
}

fn message(request: String) -> ChangeMessage {
    ChangeMessage { request, ..ChangeMessage::default() }
}

impl Changing {
    /// Ends when the change is closed or its plan is left waiting, or with the review at which it is left.
    fn follow(&mut self) -> Result<Option<Review>> {
        loop {
            self.follower.print_log(&self.change.work);
            match self.change.status {
                _ if self.change.work.working => self.wait()?,
                ChangeStatus::Live | ChangeStatus::Discarded => return Ok(None),
                ChangeStatus::Working | ChangeStatus::Failed => {
                    let (owner, resumable) = (self.owner(), self.resumable());
                    self.follower.after_failure(owner, &self.change.work, &resumable)?;
                    self.refresh()?;
                }
                ChangeStatus::Planned => {
                    self.yes_is_given = false;
                    if !self.put_plan()? {
                        return Ok(None);
                    }
                    self.refresh()?;
                }
                ChangeStatus::Review => {
                    if let Some(left) = self.review()? {
                        return Ok(Some(left));
                    }
                    self.refresh()?;
                }
            }
        }
    }

    fn wait(&mut self) -> Result<()> {
        let build = self.change.build.map(|build| build.0);
        let ours = (build, build.is_none().then_some(self.change.id));
        match self.follower.next_asking(|asked| asked.web.as_ref().is_some_and(|web| (web.build, web.change) == ours)) {
            Event::Changed(change) if self.is_moved_by(&change) => self.refresh(),
            Event::Changed(_) | Event::Typed(_) => Ok(()),
            Event::Interrupted => {
                // It may have gone live this very moment, which leaves nothing to stop.
                let _ = self.follower.host.call(ChangeStop { app: self.app() });
                self.refresh()?;
                if self.change.status == ChangeStatus::Live {
                    return Ok(());
                }
                Err(Error::new(Code::Cancelled, format!("The change is stopped. {}", self.resumable())))
            }
            Event::HostGone => Err(self.host_gone()),
        }
    }

    /// Gives the review back if the change is to be left at it.
    fn review(&mut self) -> Result<Option<Review>> {
        let review = review::fetch(&mut self.follower.host, &self.change.app)?;
        let is_covered = self.change.work.needs_reading().is_none() && review.comparison.terms.is_none();
        if self.follower.yes && !self.yes_is_given && review.impact.loss.is_none() && is_covered {
            return self.activate(&review);
        }
        if self.follower.yes || !on_terminal() {
            return Ok(Some(review));
        }
        tell(&format!("\n{}", review::text(&review, &review::Told::of(&mut self.follower.host, &self.change)?)));
        Ok((!self.decide(&review)?).then_some(review))
    }

    /// False if the person leaves it for later.
    fn decide(&mut self, review: &Review) -> Result<bool> {
        loop {
            let choice = match self.answer("Activate (a), Keep working (k), Discard (d), or Enter to decide later: ")? {
                Answer::Typed(choice) => choice.to_lowercase(),
                other => return Ok(matches!(other, Answer::Overtaken)),
            };
            let question = match choice.as_str() {
                "" => return Ok(false),
                "a" | "activate" => match (&review.impact.loss, &review.comparison.terms) {
                    (None, None) => return self.activate(review).map(|_| true),
                    (Some(_), None) => "This loses or overwrites the values above. Accept the loss? [y/N] ",
                    (None, Some(_)) => "Grant the new capabilities above? [y/N] ",
                    (Some(_), Some(_)) => "Accept the loss above, and grant the new capabilities? [y/N] ",
                },
                "k" | "keep working" => "What else should change? ",
                "d" | "discard" => return self.follower.host.call(DraftDiscard { app: self.app() }).map(|()| true),
                _ => continue,
            };
            match self.answer(question)? {
                Answer::Typed(request) if choice.starts_with('k') && !request.is_empty() => {
                    let send = ChangeSend { app: self.app(), message: message(request) };
                    return self.follower.host.call(send).map(|_| true);
                }
                Answer::Typed(answer) if is_yes(&answer) => return self.activate(review).map(|_| true),
                Answer::Typed(_) => {}
                other => return Ok(matches!(other, Answer::Overtaken)),
            }
        }
    }

    /// Accepts the loss and capabilities of this review and no other. Gives the new review if that stopped it.
    fn activate(&mut self, review: &Review) -> Result<Option<Review>> {
        let (draft, accepted_loss) = (review.comparison.draft.clone(), review.impact.loss.clone());
        let accepted_terms = review.comparison.terms.clone();
        match self.follower.host.call(Activate { app: self.app(), draft, accepted_loss, accepted_terms })? {
            Activation::Live { .. } => Ok(None),
            Activation::Stopped { reason, review } => {
                tell(&reason);
                Ok(Some(*review))
            }
        }
    }

    fn answer(&mut self, question: &str) -> Result<Answer> {
        self.follower.ask(question);
        let position = |change: &AppChange| (change.status, change.requests.len(), change.work.plan.clone());
        let asked_at = position(&self.change);
        while position(&self.change) == asked_at {
            match self.follower.next() {
                Event::Changed(change) if self.is_moved_by(&change) => self.refresh()?,
                Event::Changed(_) => {}
                Event::Typed(line) => return Ok(Answer::Typed(line)),
                Event::Interrupted => return Ok(Answer::Later),
                Event::HostGone => return Err(self.host_gone()),
            }
        }
        Ok(Answer::Overtaken)
    }

    fn is_moved_by(&self, change: &Change) -> bool {
        match change {
            Change::Draft { app } => *app == self.change.app,
            Change::Build { build } => self.change.build.is_some_and(|own| own.0 == *build),
            _ => false,
        }
    }

    fn refresh(&mut self) -> Result<()> {
        let now = self.follower.host.call(LastChange { app: self.app() })?.filter(|now| now.id == self.change.id);
        // A discarded build leaves no record.
        let discarded = || AppChange { status: ChangeStatus::Discarded, ..self.change.clone() };
        let now = now.or_else(|| self.change.build.map(|_| discarded()));
        self.change = now.ok_or_else(closed)?;
        Ok(())
    }

    fn app(&self) -> AppId {
        self.change.app.clone()
    }

    fn host_gone(&self) -> Error {
        Error::new(Code::Unavailable, format!("Whittle stopped. {}", self.resumable()))
    }

    fn resumable(&self) -> String {
        format!("To go on, run `whittle change {0} --resume`. To drop it, run `whittle discard {0}`.", self.change.app)
    }
}
