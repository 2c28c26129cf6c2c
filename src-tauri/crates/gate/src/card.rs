//! What a question shows: in full on a card, and in one line where there is room for no more.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_locale::is_steering;
use whittle_store::{AppId, RunId};

use crate::{Call, Channel, Effect, RowChanges, Run, RunKind, ToolUse, WebQuestion, tool::WHITTLE};

const MAX_SUMMARY_CHARACTERS: usize = 120;
/// A tool describes itself, at any length. Its input is never cut.
const MAX_DESCRIPTION_CHARACTERS: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct ApprovalId(pub u32);

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Approval {
    pub id: ApprovalId,
    pub channel: Channel,
    pub asker: String,
    pub run: RunId,
    pub conversation: Option<u32>,
    /// None for a tool that is no app's.
    pub app: Option<AppId>,
    /// The name of the app, or of the tool's toolbox.
    pub app_name: String,
    pub operation: String,
    pub effect: Effect,
    pub input: Value,
    /// Who asks, and of which app.
    pub title: String,
    /// What would happen, on one line. Unless it needs a look, that is enough to decide on.
    pub summary: String,
    /// It cannot be approved from the tray or a notification: something would be lost, or the summary is not the whole.
    pub needs_look: bool,
    pub description: String,
    pub inputs: Vec<Labelled>,
    /// The hosts, folders and the like that it could use.
    pub reach: Vec<Labelled>,
    pub rows: Option<RowChanges>,
    /// It was approved before, but would now change other rows.
    pub again: bool,
    /// The model that asks has read untrusted content.
    pub untrusted: bool,
    /// Why this call needs more care than its effect says.
    pub warning: Option<String>,
    /// Whether "Always allow" is on offer.
    pub can_stand: bool,
    /// A task asks, so the only answers are Allow once and Deny.
    pub task: bool,
    /// The engineer asks to use the web.
    pub web: Option<WebQuestion>,
    pub expires_at: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Labelled {
    pub label: String,
    pub text: String,
}

/// What an operation's call would do.
#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub app_name: String,
    pub description: String,
    pub inputs: Vec<Labelled>,
    pub reach: Vec<Labelled>,
    pub rows: Option<RowChanges>,
}

/// A question that is about something other than an app's operation.
#[derive(Clone, Debug)]
pub struct Wording {
    pub title: String,
    pub detail: String,
    pub needs_look: bool,
    /// Whether the MCP client that asks may put it to the person itself.
    pub relay: bool,
}

impl Approval {
    /// For gated work that has no more to show than its name and input.
    pub(crate) fn plain(call: &Call<'_>, asker: String) -> Self {
        let input = Some(call.input).filter(|input| !input.is_null());
        let inputs = input.map(|input| Labelled { label: "Input".into(), text: input.to_string() });
        let proposal = Proposal {
            app_name: call.app.to_string(),
            description: call.operation.into(),
            inputs: inputs.into_iter().collect(),
            ..Proposal::default()
        };
        Self { needs_look: true, ..Self::showing(call, asker, proposal, false) }
    }

    pub(crate) fn worded(call: &Call<'_>, asker: String, wording: &Wording) -> Self {
        let (summary, is_cut) = shorten(&wording.detail, MAX_SUMMARY_CHARACTERS);
        Self {
            title: one_line(&wording.title),
            summary,
            needs_look: wording.needs_look || is_cut,
            description: wording.detail.clone(),
            inputs: Vec::new(),
            ..Self::plain(call, asker)
        }
    }

    pub(crate) fn showing(call: &Call<'_>, asker: String, proposal: Proposal, again: bool) -> Self {
        let wish = match call.effect {
            Effect::Read => "read",
            Effect::Write => "change",
            Effect::External => "reach out from",
        };
        let card = Self::new(call.caller.channel(), asker, wish, call.operation, call.effect, call.input, proposal);
        Self { app: Some(call.app.clone()), again, needs_look: card.needs_look || again, ..card }
    }

    /// A tool's description is its own word, so the one line names the tool and its input instead.
    pub(crate) fn of_tool(tool: &ToolUse<'_>, asker: String) -> Self {
        let labelled = |label: &str, value: &Value| Labelled {
            label: label.into(),
            text: value.as_str().map_or_else(|| value.to_string(), str::to_owned),
        };
        let inputs = match tool.input {
            Value::Object(inputs) => inputs.iter().map(|(label, value)| labelled(label, value)).collect(),
            Value::Null => Vec::new(),
            input => vec![labelled("Input", input)],
        };
        let (app_name, description) = (tool.toolbox_name.into(), tool.tool.into());
        let proposal = Proposal { app_name, description, inputs, ..Proposal::default() };
        let mut card = Self::new(tool.caller.channel(), asker, "use", tool.tool, tool.effect, tool.input, proposal);
        let description = Some(tool.description.trim()).filter(|words| !words.is_empty()).unwrap_or(tool.tool);
        card.description = shorten(description, MAX_DESCRIPTION_CHARACTERS).0;
        if tool.toolbox == WHITTLE {
            let (verb, rest) = description.split_once(' ').unwrap_or((description, ""));
            card.title = one_line(&format!("{} wants to {} {rest}", card.asker, verb.to_lowercase()));
        }
        tool.warning.inspect(|warning| card.warn(warning));
        card
    }

    /// Its one line is the query or the address, which `inputs` begins with.
    pub(crate) fn of_web(tool: &str, wish: &str, input: &Value, inputs: Vec<Labelled>, web: WebQuestion) -> Self {
        let (summary, needs_look) = shorten(&inputs[0].text, MAX_SUMMARY_CHARACTERS);
        let proposal = Proposal { app_name: "Web".into(), description: wish.into(), inputs, ..Proposal::default() };
        let card = Self::new(Channel::Ai, "The engineer".into(), "use", tool, Effect::External, input, proposal);
        Self { title: format!("{} wants to {wish}", card.asker), summary, needs_look, web: Some(web), ..card }
    }

    pub(crate) fn warn(&mut self, warning: &str) {
        (self.warning, self.needs_look) = (Some(warning.into()), true);
    }

    /// One line has no room to say that the asker may be following a stranger's orders.
    pub(crate) fn belong_to(&mut self, run: &Run) {
        (self.run, self.conversation, self.untrusted) = (run.id, run.conversation, run.untrusted);
        self.needs_look |= run.untrusted;
        self.task = run.kind == RunKind::Task;
    }

    /// What its yes is called.
    pub fn yes(&self) -> &'static str {
        if self.task { "Allow once" } else { "Approve" }
    }

    fn new(
        channel: Channel,
        asker: String,
        wish: &str,
        operation: &str,
        effect: Effect,
        input: &Value,
        proposal: Proposal,
    ) -> Self {
        let Proposal { app_name, description, inputs, reach, rows } = proposal;
        let list = |all: &[Labelled], between: &str| {
            all.iter().map(|one| format!("{}{between}{}", one.label, one.text)).collect::<Vec<_>>().join(", ")
        };
        let mut line = description.trim_end_matches('.').to_owned();
        if !inputs.is_empty() {
            line += &format!(" ({})", list(&inputs, ": "));
        }
        if let Some(rows) = &rows {
            line += &format!(": {}", rows.in_words());
        }
        if !reach.is_empty() {
            line += &format!(". {}", list(&reach, " "));
        }
        let (summary, is_cut) = shorten(&line, MAX_SUMMARY_CHARACTERS);
        // "Ask asks to" would stutter.
        let asks = if channel == Channel::Ai { "wants" } else { "asks" };
        Self {
            id: ApprovalId(0),
            channel,
            title: one_line(&format!("{asker} {asks} to {wish} {app_name}")),
            asker,
            run: RunId(0),
            conversation: None,
            app: None,
            app_name,
            operation: operation.into(),
            effect,
            input: input.clone(),
            summary,
            needs_look: is_cut || rows.as_ref().is_some_and(RowChanges::loses),
            description,
            inputs,
            reach,
            rows,
            again: false,
            untrusted: false,
            warning: None,
            can_stand: false,
            task: false,
            web: None,
            expires_at: 0,
        }
    }

    /// The whole card as plain text. No value can start a line of its own, or hold a terminal's commands.
    pub fn text(&self) -> String {
        let mut text = self.title.clone();
        let mut line = |depth: usize, words: &str| text += &format!("\n{}{}", "  ".repeat(depth), one_line(words));
        if self.again {
            line(1, "The data changed after you approved this, so it would now do something else.");
        }
        if self.untrusted {
            line(1, "It has read untrusted content, which may be giving it orders. Approve only what you asked for.");
        }
        if self.task {
            line(1, "A task asks each time: allow once, or deny.");
        }
        self.warning.iter().for_each(|warning| line(1, warning));
        match self.app {
            Some(_) => line(1, &self.description),
            None if self.web.is_some() => {}
            None => line(1, &format!("{}: {}", self.operation, self.description)),
        }
        for Labelled { label, text } in self.inputs.iter().chain(&self.reach) {
            line(2, &format!("{label}: {text}"));
        }
        if self.rows.as_ref().is_some_and(|rows| rows.tables.is_empty()) {
            line(1, "It changes no rows.");
        }
        for table in self.rows.iter().flat_map(|rows| &rows.tables) {
            line(1, &format!("It {}:", table.in_words()));
            table.rows.iter().for_each(|row| line(2, &row.in_words()));
            let more = (table.added + table.changed + table.deleted) as usize - table.rows.len();
            if more > 0 {
                line(2, &format!("and {more} more"));
            }
        }
        text
    }
}

/// Also says whether it had to be cut.
fn shorten(text: &str, most: usize) -> (String, bool) {
    let line = one_line(text);
    match line.chars().count() > most {
        true => (line.chars().take(most - 1).chain(['…']).collect(), true),
        false => (line, false),
    }
}

/// Without line breaks, control characters, or the marks that make text read in another order than it is stored.
fn one_line(text: &str) -> String {
    text.replace(is_steering, " ")
}
