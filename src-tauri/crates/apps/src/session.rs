//! The host's side of one call into an app's code. Effects are enforced here, whatever the code declares or asks.

use std::time::{Duration, Instant};

use jiff::{Timestamp, ZonedDateTime};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use whittle_gate::Effect;
use whittle_sandbox::{Fault, FaultKind, Host, Refusal};
use whittle_store::{Code, Error, Result};

use crate::{
    Kind,
    data::{Data, Sql},
    kind,
    problem::{Failure, fault},
    reach::{Errands, Ground, Stubs, csv, web},
    release::LIMITS,
    running::Running,
    sdk,
};

const MAX_LOG_LINES: usize = 20;

/// Errors that the host has raised in the guest. Only a token crosses, so the guest cannot forge or alter one.
#[derive(Default)]
pub(crate) struct Errors(Vec<Failure>);

impl Errors {
    /// A limit cannot be caught.
    pub fn throw(&mut self, failure: Failure) -> Refusal {
        if matches!(failure.error.code, Code::Limit | Code::Storage) {
            return self.abort(failure);
        }
        self.raise(failure)
    }

    fn raise(&mut self, failure: Failure) -> Refusal {
        let message = failure.error.message.clone();
        self.0.push(failure);
        Refusal::Throw { message, token: self.0.len() as u32 - 1 }
    }

    pub fn abort(&mut self, failure: Failure) -> Refusal {
        self.0.push(failure);
        Refusal::Abort { token: self.0.len() as u32 - 1 }
    }

    pub fn failure(&self, stopped: Fault) -> Failure {
        let at = stopped.frames.into_iter().find(|frame| !sdk::owns(&frame.file)).map(Box::new);
        let limit = |what: String| Error {
            outline: Some(format!("the code {what}")),
            ..Error::new(Code::Limit, format!("The app's code {what}, and was stopped."))
        };
        let error = match stopped.kind {
            FaultKind::Thrown { token: Some(token), .. } | FaultKind::Aborted { token }
                if self.0.len() > token as usize =>
            {
                let raised = self.0[token as usize].clone();
                return Failure { at: raised.at.or(at), ..raised };
            }
            FaultKind::Time => limit(format!("ran for over {} seconds", LIMITS.time.as_secs())),
            FaultKind::Memory => limit(format!("needed over {} MB of memory", LIMITS.memory >> 20)),
            FaultKind::Recursion => limit("called itself too deeply".into()),
            FaultKind::Output => limit(format!("gave a result of over {} MB", LIMITS.output >> 20)),
            FaultKind::Engine => Error::new(Code::Unavailable, format!("The sandbox failed: {}", stopped.message)),
            FaultKind::Thrown { name, .. } => {
                Error { outline: Some(thrown_kind(&name, &stopped.message)), ..fault(stopped.message) }
            }
            _ => fault(stopped.message),
        };
        Failure { error, at, component: None }
    }
}

/// Code can give an error any name and message, so only known words are passed on.
fn thrown_kind(name: &str, message: &str) -> String {
    let name = ["TypeError", "RangeError", "ReferenceError", "SyntaxError"].into_iter().find(|known| *known == name);
    let absent = ["null", "undefined"].into_iter().find(|word| message.contains(&format!(" of {word}")));
    format!(
        "{}{}",
        name.unwrap_or("a thrown error"),
        absent.map(|word| format!(" (a property of {word} was read)")).unwrap_or_default()
    )
}

pub(crate) struct Session<'a> {
    app: Ground<'a>,
    /// Only an `external` has any.
    errands: Option<Errands<'a>>,
    waited: Duration,
    now: ZonedDateTime,
    /// The effect of the call that passed the gate.
    effect: Effect,
    /// The effects of the nested calls and transactions in progress. Each `Write` holds a savepoint.
    nested: Vec<Effect>,
    errors: Errors,
}

impl<'a> Session<'a> {
    /// Runs one export. The caller holds the transaction of a `write`.
    pub fn run(app: &'a Running, effect: Effect, name: &str, input: Value) -> Result<String, Failure> {
        let errands = app.stubs.as_ref().filter(|_| effect == Effect::External).map(Stubs::errands);
        Self::run_on(Ground::Fixed(app), errands, effect, name, input)
    }

    pub fn run_on(
        app: Ground<'a>,
        errands: Option<Errands<'a>>,
        effect: Effect,
        name: &str,
        input: Value,
    ) -> Result<String, Failure> {
        let (program, now, waited) = (app.release.program.clone(), app.data.now(), Duration::ZERO);
        let mut session = Self { app, errands, waited, now, effect, nested: Vec::new(), errors: Errors::default() };
        let reply = program.call(&json!([name, input]).to_string(), LIMITS, &mut session);
        let unfinished = !session.nested.is_empty();
        while !session.nested.is_empty() {
            session.leave(false)?;
        }
        match reply {
            Ok(_) if unfinished => Err(fault("A transaction was left open, so its writes were undone.").into()),
            reply => reply.map_err(|fault| session.errors.failure(fault)),
        }
    }

    fn effect(&self) -> Effect {
        self.nested.last().copied().unwrap_or(self.effect)
    }

    fn answer(&mut self, name: &str, request: &str) -> Result<String> {
        let answer = match name {
            "enter" => {
                let (name, input): (String, Value) = parse(request)?;
                let operation = self.app.operation(&name)?;
                let input = self.app.validate(&operation.inputs, &input)?;
                self.enter(operation.effect, &name)?;
                input.into()
            }
            "begin" => self.enter(Effect::Write, "A transaction").map(|()| Value::Null)?,
            "leave" => self.leave(parse::<(bool,)>(request)?.0).map(|()| Value::Null)?,
            "fail" => {
                let (message, field): (String, _) = parse(request)?;
                return Err(Error { field, ..Error::new(Code::Refused, message) });
            }
            _ => return answer_common(&self.app, self.effect(), name, request),
        };
        Ok(answer.to_string())
    }

    fn enter(&mut self, effect: Effect, what: &str) -> Result<()> {
        if effect > self.effect() {
            let (inner, outer) = (json!(effect), json!(self.effect()));
            return Err(fault(format!("{what} has the effect {inner}, so it cannot run where the effect is {outer}.")));
        }
        if self.nested.len() == 100 {
            return Err(Error::new(Code::Limit, "Operations called each other over 100 deep, and were stopped."));
        }
        if effect == Effect::Write {
            self.app.data.begin()?;
        }
        // An external may outlast the call that started it, and can only be entered from another.
        self.nested.extend(Some(effect).filter(|&effect| effect != Effect::External));
        Ok(())
    }

    fn leave(&mut self, keep: bool) -> Result<()> {
        if self.nested.pop() == Some(Effect::Write) { self.app.data.end(keep) } else { Ok(()) }
    }

    /// Waits for the world, with the app left free meanwhile.
    fn run_errand(&mut self, spelling: &str, name: &str, request: &str) -> Result<String, Refusal> {
        if self.effect() != Effect::External {
            let message = format!("Only an external can use {spelling}, and not inside a transaction or a write.");
            return Err(self.errors.abort(fault(message).into()));
        }
        let Some(errands) = &mut self.errands else { return Err(self.errors.throw(Errands::nowhere().into())) };
        let started = Instant::now();
        let answer = self.app.wait(|| errands.run(name, request)).map_err(|lost| self.errors.abort(lost.into()))?;
        (self.waited, self.now) = (started.elapsed(), self.app.data.now());
        answer.map_err(|error| match errands.is_final(&error) {
            true => self.errors.abort(error.into()),
            false => self.errors.raise(error.into()),
        })
    }
}

impl Host for Session<'_> {
    fn call(&mut self, name: &str, request: &str) -> Result<String, Refusal> {
        if let Some(Err(ended)) = self.errands.as_ref().map(Errands::may_go_on) {
            return Err(self.errors.abort(ended.into()));
        }
        if let Some(spelling) = Errands::spelling(name) {
            return self.run_errand(spelling, name, request);
        }
        let was_open = self.app.data.in_transaction();
        self.answer(name, request).map_err(|error| {
            // `insert or rollback` ends the transaction, and whatever ran next would be committed for good.
            let is_lost = was_open && name != "leave" && !self.app.data.in_transaction();
            if is_lost { self.errors.abort(error.into()) } else { self.errors.throw(error.into()) }
        })
    }

    fn take_wait(&mut self) -> Duration {
        std::mem::take(&mut self.waited)
    }

    fn now_ms(&self) -> i64 {
        self.now.timestamp().as_millisecond()
    }

    fn utc_offset(&self, unix_seconds: i64) -> i32 {
        utc_offset(&self.now, unix_seconds)
    }
}

/// The requests that an app and its examples both make.
pub(crate) fn answer_common(app: &Running, effect: Effect, name: &str, request: &str) -> Result<String> {
    let data: &Data = &app.data;
    let sql = || parse::<Sql>(request);
    let answer = match name {
        "all" => return data.json(&sql()?, effect, usize::MAX),
        "one" => return data.json(&sql()?, effect, 1),
        "csv" => return csv::write(app, parse::<(_,)>(request)?.0),
        _ if name.starts_with("url.") => return web::url(name, request),
        "value" => data.value(&sql()?, effect)?,
        "count" => data.value(&crate::order::unsorted(&data.schema, sql()?).count(), effect)?,
        "run" => data.run(&sql()?, effect)?,
        "today" => data.now().date().to_string().into(),
        "now" => kind::spell(data.now().timestamp()).into(),
        "format" => {
            let (value, kind): (Value, Kind) = parse(request)?;
            app.locale().show(&value, kind).into()
        }
        "log" => {
            let mut log = app.log.borrow_mut();
            if log.len() < MAX_LOG_LINES {
                log.push(parse::<(String,)>(request)?.0.chars().take(500).collect());
            }
            Value::Null
        }
        _ => return Err(fault("That cannot be done from here.")),
    };
    Ok(answer.to_string())
}

pub(crate) fn parse<T: DeserializeOwned>(request: &str) -> Result<T> {
    serde_json::from_str(request).map_err(|error| fault(format!("Wrong arguments: {}.", without_place(&error))))
}

/// A place in the JSON would be taken for one in the source.
pub(crate) fn without_place(error: &serde_json::Error) -> String {
    error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "")
}

pub(crate) fn utc_offset(now: &ZonedDateTime, unix_seconds: i64) -> i32 {
    now.time_zone().to_offset(Timestamp::from_second(unix_seconds).unwrap_or(now.timestamp())).seconds()
}
