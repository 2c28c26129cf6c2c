//! An app's question to the default model, under the app's classification, its daily cap of tokens and the budgets.

use std::pin::pin;

use serde_json::json;
use whittle_apps::{ModelQuestion, Outing};
use whittle_costs::{Spender, Urgency};
use whittle_models::{Cleared, Ending, Message, Progress, Reply, Request, Spent};
use whittle_store::{AppId, Code, Error, Result};

use crate::{Outside, not_granted};

const DEFAULT_ANSWER_TOKENS: u32 = 4_000;
const MAX_ANSWER_TOKENS: u32 = 16_000;
/// An answer shorter than this is not worth its prompt, unless the app asked for one.
const LEAST_ANSWER_TOKENS: u32 = 64;
const MAX_PROMPT_BYTES: usize = 400_000;
/// Fewer than in ordinary text, so that a guess is rather too high.
const BYTES_PER_TOKEN: usize = 3;
/// More than in any text, so that only a server that ignores the limit is cut off.
const MOST_BYTES_PER_TOKEN: usize = 10;

pub(crate) fn ask(outside: &Outside, outing: &Outing<'_>, question: ModelQuestion) -> Result<String> {
    let granted = outside.grants.of(&outing.app)?;
    let grant = granted.model.ok_or_else(|| not_granted("ask a model", granted.declared.model.is_some()))?;
    let cleared = clear(outside, &outing.app, grant.confirmed.as_deref())?;
    let (system, prompt) = (question.system.unwrap_or_default(), question.prompt);
    if prompt.trim().is_empty() || system.len() + prompt.len() > MAX_PROMPT_BYTES {
        return Err(Error::new(Code::Invalid, "A prompt must hold some text, and at most 400 KB."));
    }
    let input = tokens(system.len() + prompt.len());
    let wanted = question.max_tokens.unwrap_or(DEFAULT_ANSWER_TOKENS).clamp(1, MAX_ANSWER_TOKENS);
    let output = set_aside(outside, &outing.app, grant.daily_tokens, input, wanted)?;
    let urgency = if (outside.by_hand)(outing.caller) { Urgency::Asked } else { Urgency::Background };
    let spender = Spender { run: outing.run, urgency, app: Some(outing.app.clone()) };
    let meter = outside.costs.meter(&spender, &cleared, input + output).or_else(|held| {
        outside.grants.spend_tokens(&outing.app, -i64::from(input + output))?;
        Err(held)
    })?;
    let messages = vec![Message::user(prompt)];
    let request = Request { system, messages, max_output_tokens: Some(output), ..Request::default() };

    let (cut_short, mut heard) = (outing.stop.child_token(), 0);
    let is_overrun = |heard: usize| heard > output as usize * MOST_BYTES_PER_TOKEN;
    let on = |progress| {
        if let Progress::Text(text) = progress {
            heard += text.len();
        }
        if is_overrun(heard) {
            cut_short.cancel();
        }
    };
    let (reply, Spent { usage, cut }) = {
        let mut call = pin!(outside.models.chat(&cleared, &request, on, &cut_short));
        match outside.wait(outing, async { Ok(call.as_mut().await) }) {
            Ok((reply, spent)) => (reply.map_err(Error::from), spent),
            // Only the call knows what it has cost so far.
            Err(error) => {
                cut_short.cancel();
                (Err(error), outside.runtime.block_on(call).1)
            }
        }
    };
    meter.record(usage, cut)?;
    // A cost is the least that it can have been, but the app's cap errs the other way.
    let guessed = if cut { i64::from(input) + i64::from(tokens(heard)) } else { 0 };
    let used = guessed.max(i64::from(usage.input_tokens) + i64::from(usage.output_tokens));
    outside.grants.spend_tokens(&outing.app, used - i64::from(input + output))?;
    if let Some(run) = outing.run {
        // One run can hold the questions of several apps, so each says for itself what went where.
        let (ledger, classification) = (&outside.gate.ledger, cleared.classification());
        let detail = json!({ "app": outing.app, "model": cleared.model(), "classification": classification, "routing": cleared.reason(), "usage": usage });
        ledger.add_usage(run, usage)?;
        ledger.end_event(ledger.begin_event(run, "model:usage", &detail)?, None)?;
    }
    if is_overrun(heard) && !outing.stop.is_cancelled() {
        return Err(too_long(output));
    }
    text(reply?, output)
}

fn clear(outside: &Outside, app: &AppId, confirmed: Option<&str>) -> Result<Cleared> {
    let classification = outside.apps()?.get(app)?.classification;
    let cleared = outside.models.clear(None, classification, true)?;
    let model = cleared.model().to_string();
    if cleared.confirmed() && confirmed != Some(&cleared.destination()) {
        let advice = "Confirm it in the app's Permissions, or choose a local model.";
        let message = format!("{model} runs in the cloud, and this app's data is {}. {advice}", classification.word());
        return Err(Error::new(Code::Unconfirmed, message));
    }
    Ok(cleared)
}

/// Counts the most that the call can cost before it is made, so that neither a crash nor a second call gets it for
/// nothing. Gives how long the answer may be.
fn set_aside(outside: &Outside, app: &AppId, cap: u32, input: u32, wanted: u32) -> Result<u32> {
    let _alone = outside.budget.lock();
    let left = cap.saturating_sub(outside.grants.tokens_today(app)?);
    let output = left.saturating_sub(input).min(wanted);
    if output < wanted.min(LEAST_ANSWER_TOKENS) {
        let message = format!(
            "This app has {left} of its {cap} tokens left today, which is too few for this question. \
             Try again tomorrow, or change the app to ask for more."
        );
        return Err(Error::new(Code::Denied, message));
    }
    outside.grants.spend_tokens(app, (input + output).into())?;
    Ok(output)
}

/// Half an answer would be stored as if it were whole.
fn text(reply: Reply, most: u32) -> Result<String> {
    match reply.ending {
        Ending::Finished => Ok(reply.text),
        Ending::CutOff => Err(too_long(most)),
        Ending::Refused => Err(Error::new(Code::Model, "The model declined to answer. Ask in other words.")),
    }
}

fn too_long(most: u32) -> Error {
    Error::new(Code::Model, format!("The model's answer did not fit in {most} tokens. Ask for a shorter one."))
}

fn tokens(bytes: usize) -> u32 {
    bytes.div_ceil(BYTES_PER_TOKEN) as u32
}
