//! `whittle ask`: sends one message and follows the turn. The answer goes to standard output as it is written, and
//! all else to standard error.

use std::process::ExitCode;

use serde_json::json;
use whittle_api::{Client, commands::*};
use whittle_ask::{
    AnswerMark, AskChoice, AskConversation, AskState, Chip, ConversationId, Said, ThreadEntry, ToolStatus,
};
use whittle_gate::Tier;
use whittle_models::RoutingVerdict;
use whittle_store::{Change, Code, Error, Result, Root, RunId};

use super::{AskArgs, NONE, entries_after, last_number, worded};
use crate::{
    bots,
    follow::{Event, Follower},
    output::{Output, tell},
};

pub(super) fn run(root: &Root, args: AskArgs, output: Output) -> Result<ExitCode> {
    let mut follower = Follower::open(root, args.yes)?;
    let conversation = match args.conversation {
        None if args.latest => {
            let latest = follower.host.call(ListConversations { search: None, project: None, limit: Some(1) })?.pop();
            Some(latest.ok_or_else(|| Error::new(Code::NotFound, NONE))?.conversation.id)
        }
        named => named.map(ConversationId),
    };
    let choice = choose(&mut follower, conversation, &args)?;
    let before = conversation.map_or(Ok(0), |id| last_number(&mut follower.host, id))?;
    let AskConversation { id, speaker, .. } = match (conversation, args.text) {
        (Some(conversation), None) => follower.host.call(AskRetry { conversation, choice })?,
        (_, text) => follower.host.call(AskSend { conversation, text: text.unwrap_or_default(), choice })?,
    };
    let mut turn = Turn { follower, output, id, speaker, before, shown: Vec::new(), streamed: None, queued: false };
    let conversation = turn.follow()?;
    turn.report(&conversation)
}

/// Says where the message will go, and gets a yes for that if it needs one.
fn choose(follower: &mut Follower, conversation: Option<ConversationId>, args: &AskArgs) -> Result<AskChoice> {
    let apps = args.app.iter().map(|app| Chip::App { app: app.clone() });
    let page = args.app.last().cloned().zip(args.page.clone()).map(|(app, path)| Chip::Page { app, path });
    let runs = args.run.iter().map(|run| Chip::Run { run: RunId(*run) });
    let entries = args.entry.iter().map(|entry| Chip::Entry { entry: entry.clone() });
    let project = args.project.as_deref().map(|name| crate::projects::named(&mut follower.host, name)).transpose()?;
    let mut choice = AskChoice {
        chips: apps
            .chain(page)
            .chain(runs)
            .chain(entries)
            .chain(project.map(|project| Chip::Project { project }))
            .collect(),
        project,
        bot: args.bot.as_deref().map(|name| bots::find(&mut follower.host, name)).transpose()?.map(|bot| bot.0),
        model: args.model.clone(),
        classification: args.classification,
        tier: args.reader.then_some(Tier::Reader).or(args.actor.then_some(Tier::Actor)),
        cloud_confirmed: false,
        // Typing it out is the confirmation.
        lowering_confirmed: true,
    };
    let preview = follower.host.call(PreviewAsk { conversation, choice: choice.clone() })?;
    if let Some(mut refusal) = preview.refusal {
        if let (Some(ConversationId(id)), Some("tier")) = (conversation, refusal.field.as_deref()) {
            refusal.message += &format!(
                "\nReview `whittle conversations summary {id}`, and pass it to `whittle conversations act {id} \"SUMMARY\"`."
            );
        }
        return Err(refusal);
    }
    let routing = preview.routing;
    if routing.verdict == RoutingVerdict::Confirm {
        let what = "This conversation and the data that it reads";
        choice.cloud_confirmed = follower.clear(routing.model.as_ref(), routing.classification, what)?;
    } else if let Some(model) = &routing.model {
        let location = routing.location.map_or("cloud", crate::text::location);
        tell(&format!("Model {model} ({location}), classification {}.", routing.classification));
    }
    // So that the message goes where the person was told, even if the default changes meanwhile.
    Ok(AskChoice { model: routing.model, ..choice })
}

struct Turn {
    follower: Follower,
    output: Output,
    id: ConversationId,
    speaker: String,
    /// The number of the last entry before this turn.
    before: u32,
    shown: Vec<ThreadEntry>,
    /// What has been printed of the answer being written.
    streamed: Option<(AnswerMark, String)>,
    queued: bool,
}

impl Turn {
    fn follow(&mut self) -> Result<AskConversation> {
        let mut stopping = false;
        loop {
            let conversation = self.follower.host.call(GetConversation { conversation: self.id })?;
            self.print()?;
            match conversation.state {
                AskState::Idle => return Ok(conversation),
                AskState::Queued if !std::mem::replace(&mut self.queued, true) => {
                    tell("Waiting for other runs to end.")
                }
                _ => self.follower.put_question(|approval| approval.conversation == Some(self.id.0))?,
            }
            loop {
                match self.follower.next() {
                    Event::Changed(Change::Answering { conversation }) if conversation == self.id.0 => self.stream()?,
                    Event::Changed(Change::Conversation { conversation }) if conversation == self.id.0 => break,
                    Event::Changed(Change::Approvals) => break,
                    Event::Changed(_) => {}
                    Event::Typed(line) => self.follower.answer_question(&line),
                    // The second time, the person does not want to wait.
                    Event::Interrupted if stopping => return Err(Error::new(Code::Cancelled, "Stopped.")),
                    Event::Interrupted => {
                        stopping = true;
                        self.follower.host.call(AskStop { conversation: self.id })?;
                    }
                    Event::HostGone => return Err(Client::lost()),
                }
            }
        }
    }

    fn printed(&self) -> u32 {
        self.before + self.shown.len() as u32
    }

    /// Prints the entries that have settled, in order, and then what there is of the next answer.
    fn print(&mut self) -> Result<()> {
        let printed = self.printed();
        for entry in entries_after(&mut self.follower.host, self.id, printed)? {
            match &entry.said {
                Said::Tool { status: ToolStatus::Running, .. } => break,
                Said::Answer { text, .. } => {
                    self.write(text);
                    self.end_line();
                }
                Said::Tool { .. } | Said::Notice { .. } => tell(&worded(&entry, &self.speaker)),
                Said::Person { .. } | Said::Summary { .. } | Said::Task { .. } | Said::End { .. } => {}
            }
            self.shown.push(entry);
        }
        self.stream()
    }

    fn stream(&mut self) -> Result<()> {
        let have = self.streamed.as_ref().map(|(mark, _)| *mark);
        let part = self.follower.host.call(GetAnswer { conversation: self.id, have })?;
        // Any other has been printed, or comes after entries that are yet to be.
        let Some(part) = part.filter(|part| part.number == self.printed() + 1) else { return Ok(()) };
        let had = self.streamed.as_ref().filter(|_| part.follows).map(|(_, text)| text.as_str());
        let whole = format!("{}{}", had.unwrap_or_default(), part.text);
        self.write(&whole);
        self.streamed = Some((part.mark, whole));
        Ok(())
    }

    /// Prints what is new of `whole`. If the model began again, so does this, on a new line.
    fn write(&self, whole: &str) {
        match whole.strip_prefix(self.streamed.as_ref().map_or("", |(_, text)| text)) {
            Some(more) => self.output.stream(more),
            None => self.output.stream(&format!("\n{whole}")),
        }
    }

    fn end_line(&mut self) {
        self.streamed = None;
        self.output.stream("\n");
    }

    fn report(&self, conversation: &AskConversation) -> Result<ExitCode> {
        let said = || self.shown.iter().rev().map(|entry| &entry.said);
        let answer = said().find_map(|said| if let Said::Answer { text, .. } = said { Some(text) } else { None });
        let Some(end @ ThreadEntry { said: Said::End { run, failure, cost, .. }, .. }) = self.shown.last() else {
            return Err(Client::lost());
        };
        let id = self.id.0;
        let value = json!({
            "conversation": id,
            "answer": answer,
            "run": run,
            "cost": cost,
            "model": conversation.model,
            "classification": conversation.classification,
            "entries": self.shown,
        });
        if let Some(failure) = failure {
            let next = format!("To go on from here:  whittle ask --conversation {id} --retry");
            return self.output.stopped(&value, "", &Error::new(failure.code, format!("{failure}\n{next}")));
        }
        if self.output.json {
            return self.output.done(&value, |_| String::new());
        }
        tell(&format!("{} To go on:  whittle ask --conversation {id} \"TEXT\"", worded(end, &self.speaker)));
        Ok(ExitCode::SUCCESS)
    }
}
