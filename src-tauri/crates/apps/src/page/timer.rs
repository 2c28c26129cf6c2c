//! `Timer`: the time since or until a stored moment. The window does the ticking.

use std::fmt::{self, Display, Formatter};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_store::Result;

use super::{
    action::Fields,
    component::{Component, Drawing, Drawn},
    element::Run,
    text::button,
};
use crate::{
    problem::fault,
    view::{Action, Node, Object},
};

/// A call takes a while, so a smaller difference between the clocks is none.
const SAME_TIME: SignedDuration = SignedDuration::from_secs(30);

#[derive(Deserialize)]
pub(super) struct Props {
    id: String,
    label: String,
    since: Option<String>,
    until: Option<String>,
    seconds: Option<f64>,
    hint: Option<String>,
    start: Option<Control>,
    stop: Option<Control>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`start` and `stop` take an operation, or { run, input, label }")]
enum Control {
    Operation(String),
    Action {
        label: Option<String>,
        #[serde(flatten)]
        run: Run,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "TimerNode")]
pub struct Timer {
    pub id: String,
    pub label: String,
    /// The moment at which it reads zero. It is missing while the timer stands.
    #[ts(type = "number | null")]
    pub zero: Option<i64>,
    pub counts_down: bool,
    /// What it read when the page was drawn.
    #[ts(type = "number")]
    pub seconds: i64,
    /// How far the host's clock is ahead of the system's.
    #[ts(type = "number")]
    pub ahead: i64,
    pub hint: Option<String>,
    /// Stop while it runs, and otherwise start.
    pub action: Option<Action>,
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn draw(&self, page: &Drawing<'_>) -> Result<Node> {
        let moment = |name: &str, text: &Option<String>| {
            let wrong = |_| fault(format!("`{name}` takes a datetime, such as now() or a datetime column gives."));
            text.as_ref().map(|text| text.parse().map(Timestamp::as_millisecond).map_err(wrong)).transpose()
        };
        let action = |label: &str, control: &Option<Control>| {
            let (label, run) = match control.as_ref()? {
                Control::Operation(name) => (label, Run { run: Some(name.clone()), ..Run::default() }),
                Control::Action { label: own, run } => (own.as_deref().unwrap_or(label), run.clone()),
            };
            Some(page.app.action(label, run, Fields::Missing, &Object::new()))
        };
        // Both are made, so that a check finds a fault in either.
        let (start, stop) = (action("Start", &self.start).transpose()?, action("Stop", &self.stop).transpose()?);
        let (now, before) = (page.app.data.now().timestamp(), (self.seconds.unwrap_or_default() * 1000.0) as i64);
        let present = now.as_millisecond();
        let (zero, reading) = match (moment("since", &self.since)?, moment("until", &self.until)?) {
            (Some(_), Some(_)) => return Err(fault("Give it `since` to count up or `until` to count down, not both.")),
            (Some(since), _) => (Some(since.saturating_sub(before)), (present - since).saturating_add(before)),
            (_, Some(until)) => (Some(until), until - present + 999),
            _ => (None, before),
        };
        let ahead = now.duration_since(Timestamp::now());
        Ok(Node::Timer(Timer {
            id: self.id.clone(),
            label: self.label.clone(),
            zero,
            counts_down: self.until.is_some(),
            seconds: reading.max(0) / 1000,
            ahead: if ahead.abs() < SAME_TIME { 0 } else { ahead.as_millis() as i64 },
            hint: self.hint.clone(),
            action: if zero.is_some() { stop } else { start },
        }))
    }
}

impl Drawn for Timer {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("timer", Some(&self.label))
    }

    fn value(&self) -> Option<Value> {
        Some(self.seconds.into())
    }

    fn actions(&self) -> Vec<&Action> {
        self.action.iter().collect()
    }
}

impl Display for Timer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let seconds = self.seconds;
        let state = match self.zero {
            None => "stopped",
            Some(_) if !self.counts_down => "running",
            Some(_) if seconds > 0 => "left",
            Some(_) => "time is up",
        };
        write!(f, "{}: {}:{:02}:{:02} {state}", self.label, seconds / 3600, seconds / 60 % 60, seconds % 60)?;
        self.hint.iter().try_for_each(|hint| write!(f, " ({hint})"))?;
        self.action.iter().try_for_each(|action| write!(f, " {}", button(action)))?;
        writeln!(f)
    }
}
