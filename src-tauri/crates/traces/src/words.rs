//! Runs in plain words, for a terminal or a model.

use std::fmt::{self, Display, Formatter};

use jiff::{Timestamp, tz::TimeZone};
use whittle_gate::{Answer, EventKind, Place};
use whittle_store::word_for;

use crate::{SpanAnswer, Trace, TraceRow, TraceSpan};

pub fn lasting(milliseconds: i64) -> String {
    match milliseconds {
        ..1000 => format!("{} ms", milliseconds.max(0)),
        1000..60_000 => format!("{:.1} s", milliseconds as f64 / 1e3),
        _ => format!("{} min {} s", milliseconds / 60_000, milliseconds / 1000 % 60),
    }
}

pub(crate) fn answer(answer: Answer) -> SpanAnswer {
    let at = |place| match place {
        Place::Window => "in the window",
        Place::CommandLine => "on the command line",
        Place::Tray => "in the tray",
        Place::Notification => "from a notification",
        Place::McpClient => "in the MCP client",
    };
    let (allowed, words) = match answer {
        Answer::Approved { place } => (true, format!("Approved by you {}", at(place))),
        Answer::Denied { place } => (false, format!("Denied by you {}", at(place))),
        Answer::Standing { reason, place, .. } => (true, format!("Allowed ahead by you {}: {reason}", at(place))),
        Answer::Lasting { id, place } => (true, format!("Allowed by standing answer {id}, given {}", at(place))),
        Answer::Expired => (false, "Nobody answered in time".into()),
        Answer::Withdrawn => (false, "Withdrawn, as its caller hung up".into()),
        Answer::NobodyToAsk => (false, "There was nobody to ask".into()),
        Answer::TooMany => (false, "Too many questions were waiting".into()),
        Answer::Reader => (false, "Refused, as a reader changes nothing".into()),
        Answer::Stopped => (false, "Withdrawn, as the run was stopped".into()),
    };
    SpanAnswer { allowed, words }
}

impl Display for TraceRow {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let at = Timestamp::from_millisecond(self.started_at).unwrap_or_default().to_zoned_datetime(TimeZone::system());
        let (kind, status) = (word_for(self.kind), word_for(self.status));
        write!(f, "Run {}, {} {:02}:{:02}, {kind} {:?}", self.id.0, at.date(), at.hour(), at.minute(), self.title)?;
        if !self.apps.is_empty() {
            write!(f, " in {}", self.apps.iter().map(|app| app.as_str()).collect::<Vec<_>>().join(", "))?;
        }
        write!(f, ", on the {} channel: {}", word_for(self.channel), if self.queued { "queued" } else { &status })?;
        if let Some(end) = self.ended_at {
            write!(f, " after {}", lasting(end - self.started_at))?;
        }
        if let (Some(route), Some(model)) = (&self.route, &self.model) {
            write!(f, ", {route}:{model}")?;
        }
        if self.usage.model_calls > 0 {
            write!(f, ", {} tokens in and {} out", self.usage.input_tokens, self.usage.output_tokens)?;
        }
        if let Some(cost) = &self.cost {
            write!(f, ", {cost}")?;
        }
        self.error.as_ref().map_or(Ok(()), |error| write!(f, ". {error:?}"))
    }
}

impl Display for TraceSpan {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = if self.kind == EventKind::Model { self.about("model").unwrap_or(&self.name) } else { &self.name };
        write!(f, "{} {name:?}", word_for(self.kind))?;
        if let Some(owner) = self.about("app").or(self.about("toolboxName")) {
            write!(f, " in {owner}")?;
        }
        write!(f, ": {}", word_for(self.status))?;
        if let Some(milliseconds) = self.milliseconds() {
            write!(f, " after {}", lasting(milliseconds))?;
        }
        if let Some(answer) = &self.answer {
            write!(f, ". {}", answer.words)?;
        }
        self.error.as_ref().map_or(Ok(()), |error| write!(f, ". {error:?}"))
    }
}

impl Display for Trace {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}\nClassification: {}", self.run, self.run.classification)?;
        if let Some(tier) = &self.tier {
            write!(
                f,
                "\nTier: {}{}",
                word_for(tier),
                if self.untrusted { ", and it has read untrusted content" } else { "" }
            )?;
        }
        if let Some(decision) = &self.decision {
            write!(f, "\nRouting: {}", decision.reason)?;
        }
        for span in &self.spans {
            let indent = if span.parent.is_some() { "  " } else { "" };
            write!(f, "\n{:>10}  {indent}{span}", format!("+{}", lasting(span.started_at - self.run.started_at)))?;
        }
        if self.left_out > 0 {
            write!(f, "\nAnd {} more, which an export has.", self.left_out)?;
        }
        self.link.as_ref().map_or(Ok(()), |link| write!(f, "\n{link}"))
    }
}
