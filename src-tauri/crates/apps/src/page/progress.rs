//! `Progress`: a value against a limit or a goal.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_store::Result;

use super::component::{Component, Drawing, Drawn};
use crate::{
    Kind,
    problem::fault,
    view::{Node, Tone},
};

#[derive(Deserialize)]
pub(super) struct Props {
    id: String,
    label: String,
    #[serde(default)]
    value: Value,
    #[serde(default)]
    max: Value,
    goal: Option<bool>,
    format: Option<Kind>,
    hint: Option<String>,
    tone: Option<Tone>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "ProgressNode")]
pub struct Progress {
    pub id: String,
    pub label: String,
    pub value: Value,
    /// Such as "€40.00 of €100.00".
    pub text: String,
    /// Above 1 past the maximum, and missing where there is none.
    pub fraction: Option<f64>,
    /// Such as "€60.00 left" or "€5.00 over".
    pub standing: Option<String>,
    pub hint: Option<String>,
    pub tone: Option<Tone>,
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn draw(&self, page: &Drawing<'_>) -> Result<Node> {
        let number = |name: &str, value: &Value| match value {
            Value::Null | Value::Number(_) => Ok(value.as_f64()),
            _ => Err(fault(format!("`{name}` takes one number. Use .value() or .count() on the query."))),
        };
        let (kind, locale) = (self.format.unwrap_or(Kind::Real), page.app.locale());
        let show = |number: f64| locale.show(&number.into(), kind);
        let value = number("value", &self.value)?.unwrap_or_default();
        let max = number("max", &self.max)?.or((kind == Kind::Percent).then_some(1.0));
        let mut progress = Progress {
            id: self.id.clone(),
            label: self.label.clone(),
            value: if self.value.is_null() { 0.into() } else { self.value.clone() },
            text: show(value),
            fraction: None,
            standing: None,
            hint: self.hint.clone(),
            tone: self.tone,
        };
        let Some(max) = max else { return Ok(Node::Progress(progress)) };
        // Spending may be counted below zero, and its limit with it.
        let (used, room) = (if max < 0.0 { -value } else { value }, max.abs());
        // 0.1 + 0.2 is not over 0.3.
        let left = if (room - used).abs() <= room * f64::EPSILON * 4.0 { 0.0 } else { room - used };
        let (standing, tone) = match self.goal == Some(true) {
            true if left > 0.0 || room == 0.0 && left == 0.0 => (format!("{} to go", show(left)), None),
            true if left < 0.0 => (format!("Reached, and {} more", show(-left)), Some(Tone::Ok)),
            true => ("Reached".into(), Some(Tone::Ok)),
            false if left < 0.0 => (format!("{} over", show(-left)), Some(Tone::Fail)),
            false => (format!("{} left", show(left)), None),
        };
        if kind != Kind::Percent || max != 1.0 {
            progress.text = format!("{} of {}", progress.text, show(max));
        }
        let fraction = if room > 0.0 { (used / room).max(0.0) } else { f64::from(used > 0.0) };
        let tone = self.tone.or(tone);
        Ok(Node::Progress(Progress { fraction: Some(fraction), standing: Some(standing), tone, ..progress }))
    }
}

impl Drawn for Progress {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("progress bar", Some(&self.label))
    }

    fn value(&self) -> Option<Value> {
        Some(self.value.clone())
    }
}

impl Display for Progress {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.label, self.text)?;
        self.standing.iter().try_for_each(|standing| write!(f, ", {standing}"))?;
        self.hint.iter().try_for_each(|hint| write!(f, " ({hint})"))?;
        writeln!(f)
    }
}
