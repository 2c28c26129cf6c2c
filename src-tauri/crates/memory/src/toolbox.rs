//! What a model is told of the facts, and how it asks to keep or drop one. While memory is off, it is given nothing.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use whittle_gate::ToolUse;
use whittle_runner::{Effect, Offered, Runner, Scope, Source, ToolError, Toolbox, Trust};
use whittle_store::Result;

use crate::{Fact, Memory, no_fact, worded};

const REMEMBER: &str = "Keep a fact about the person for later conversations, when they ask you to or state a lasting \
                        preference. Never for what an app holds already.";

#[derive(Deserialize, JsonSchema)]
struct Remember {
    /// One short sentence that stands alone.
    fact: String,
}

#[derive(Deserialize, JsonSchema)]
struct Forget {
    number: u32,
}

impl Toolbox for Memory {
    fn tools<'a>(&'a self, runner: &'a Runner<'a>, _: &Scope) -> Result<Vec<Offered<'a>>> {
        if !self.is_on()? {
            return Ok(Vec::new());
        }
        Ok(vec![
            Offered::new("remember", REMEMBER, Effect::Write, |Remember { fact }| {
                self.remember(runner, &fact).map_err(ToolError::told)
            }),
            Offered::new("forget", "Drop a fact that is no longer true.", Effect::Write, |Forget { number }| {
                self.drop_fact(runner, number).map_err(ToolError::told)
            }),
        ])
    }

    fn context(&self, runner: &Runner<'_>) -> Result<Option<String>> {
        let facts = if self.is_on()? { self.seen_by(runner)? } else { Vec::new() };
        let Some(highest) = facts.iter().map(|fact| fact.classification).max() else { return Ok(None) };
        let told: Vec<_> = facts.iter().map(|fact| Source::Fact(fact.id)).collect();
        runner.reads_from(&told, highest, Trust::Trusted)?;
        let lines: String = facts.iter().map(|fact| format!("\n{}. {}", fact.id, fact.text)).collect();
        Ok(Some(format!("What you remember of the person, from earlier conversations:{lines}")))
    }
}

impl Memory {
    /// None above the run's own classification, so that memory never raises a conversation by itself.
    fn seen_by(&self, runner: &Runner<'_>) -> Result<Vec<Fact>> {
        Ok(self.facts()?.into_iter().filter(|fact| fact.classification <= runner.classification()).collect())
    }

    fn remember(&self, runner: &Runner<'_>, text: &str) -> Result<String> {
        let (text, gate) = (worded(text)?, runner.gate());
        let input = json!({ "fact": text });
        let mut used = ToolUse::whittles(runner.caller(), "remember", Effect::Write, &input, "Remember a fact");
        // A fact is in every later prompt, so the person reads any that a stranger's text may have planted.
        used.fingerprint = (!runner.untrusted()).then_some("");
        let conversation = gate.ledger.run(runner.run)?.conversation;
        let fact = gate.pass_tool(used, |_| self.add(&text, runner.classification(), conversation))?;
        Ok(format!("Remembered, as number {}.", fact.id))
    }

    fn drop_fact(&self, runner: &Runner<'_>, id: u32) -> Result<String> {
        let fact = self.seen_by(runner)?.into_iter().find(|fact| fact.id == id).ok_or_else(|| no_fact(id))?;
        let input = json!({ "fact": fact.text });
        let used = ToolUse::whittles(runner.caller(), "forget", Effect::Write, &input, "Forget a fact");
        runner.gate().pass_tool(used, |_| self.forget(id)).map(|()| "Forgotten.".into())
    }
}
