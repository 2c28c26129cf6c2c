//! Runs `examples.ts`, in an instance apart from the app's code, each example on an empty database of its own.

use std::{collections::HashSet, sync::Arc, time::Duration};

use jiff::{SignedDuration, ZonedDateTime};
use serde::Deserialize;
use serde_json::Value;
use whittle_gate::Effect;
use whittle_sandbox::{Host, Limits, Module, Program, Refusal};
use whittle_store::{Clock, Code, Error};

use super::{
    Checker, ExampleResult, browse,
    replay::{Exchange, is_blind},
    start_clock,
};
use crate::{
    Problem,
    data::{Data, migrate::Migration},
    kind,
    problem::{Failure, fault, suggest},
    reach::Stubs,
    release::{LIMITS, Release, load_and_ask},
    running::Running,
    sdk,
    session::{self, Errors, answer_common, parse},
};

pub(crate) const FILE: &str = "examples.ts";
const MAX_EXAMPLES: usize = 200;
/// Longer than one call, so that a call that never ends is reported as such.
const EXAMPLE_LIMITS: Limits = Limits { time: Duration::from_secs(15), ..LIMITS };

#[derive(Deserialize)]
struct Example {
    name: String,
    /// The migration that it seeds the schema before.
    migration: Option<String>,
}

pub(super) fn check(
    checker: &mut Checker<'_>,
    release: &Arc<Release>,
    migrations: &[Migration<'_>],
    modules: Vec<Module>,
) {
    if checker.source.get(FILE).is_none() {
        return;
    }
    let loaded = load_and_ask(checker.sandbox, modules, sdk::EXAMPLES_ENTRY, "", &start_clock().local());
    let listed = loaded.and_then(|(program, list)| Ok((program, parse::<Vec<Example>>(&list)?)));
    let (program, examples) = match listed {
        Ok((_, examples)) if examples.len() > MAX_EXAMPLES => {
            return checker.add(Problem::in_file(FILE, format!("An app has at most {MAX_EXAMPLES} examples.")));
        }
        Ok(listed) => listed,
        Err(failure) => return checker.failed(FILE, "", failure),
    };
    let (mut names, mut hit_a_limit) = (HashSet::new(), false);
    for (index, example) in examples.iter().enumerate() {
        let outcome = match () {
            // Each of the rest would probably wait out the same limit.
            () if hit_a_limit => None,
            () if !names.insert(&example.name) => Some(Err(fault("Another example has this name.").into())),
            () => Some(run(release, migrations, &program, index, example, checker.closely)),
        };
        let recording = outcome.as_ref().and_then(|outcome| outcome.as_ref().ok());
        let code = checker.source.get(FILE).map_or("", |code| &code[code.find(&example.name).unwrap_or(0)..]);
        let blind = checker.closely && recording.is_some_and(|recording| is_blind(&program, index, code, recording));
        checker.report.examples.push(ExampleResult { name: example.name.clone(), passed: recording.is_some(), blind });
        if let (Some(_), false, Some(name)) = (recording, blind, &example.migration) {
            let named = migrations.iter().filter(|migration| stem(migration.file) == stem(name));
            checker.seen.proven_migrations.extend(named.map(|migration| migration.file.to_owned()));
        }
        let Some(Err(failure)) = outcome else { continue };
        hit_a_limit = failure.error.code == Code::Limit;
        let context = format!("The example \"{}\" fails: ", example.name);
        if failure.at.is_some() || failure.component.is_some() {
            checker.failed(FILE, &context, failure);
        } else {
            let problem = checker.at_text(&[&example.name], FILE, format!("{context}{}", failure.error));
            checker.add(problem);
        }
    }
}

fn run(
    release: &Arc<Release>,
    migrations: &[Migration<'_>],
    program: &Program,
    index: usize,
    example: &Example,
    record: bool,
) -> Result<Vec<Exchange>, Failure> {
    let applied = match &example.migration {
        None => migrations.len(),
        Some(name) => {
            let known = || suggest(name, migrations.iter().map(|migration| stem(migration.file)));
            let found = migrations.iter().position(|migration| stem(migration.file) == stem(name));
            found.ok_or_else(|| fault(format!("There is no migration {name}. {}", known())))?
        }
    };
    let clock = start_clock();
    let app = Running {
        stubs: Some(Stubs::new(release.manifest.capabilities.clone())),
        ..Running::unlinked(release.clone(), Data::scratch(clock.clone())?)
    };
    let recording = record.then(Vec::new);
    let mut host = Examiner { app, migrations, clock, recording, used_the_app: false, errors: Errors::default() };
    host.migrate(applied)?;
    let outcome = match program.call(&index.to_string(), EXAMPLE_LIMITS, &mut host) {
        Ok(assertions) if assertions == "0" => {
            Err(fault("It asserts nothing. Add an expect(…) with a matcher.").into())
        }
        Ok(_) if !host.used_the_app => Err(fault("It never uses the app. Call an operation or open a page.").into()),
        Ok(_) => Ok(host.recording.take().unwrap_or_default()),
        Err(stopped) => Err(host.errors.failure(stopped)),
    };
    outcome.map_err(|mut failure: Failure| {
        host.app.log.take().iter().for_each(|line| failure.error.message += &format!("\n  console: {line}"));
        failure
    })
}

fn stem(file: &str) -> &str {
    file.trim_start_matches("migrations/").trim_end_matches(".sql")
}

struct Examiner<'a> {
    app: Running,
    migrations: &'a [Migration<'a>],
    clock: Clock,
    recording: Option<Vec<Exchange>>,
    used_the_app: bool,
    errors: Errors,
}

impl Examiner<'_> {
    /// Applies the first `count` migrations. The app can run once that is all of them.
    fn migrate(&mut self, count: usize) -> Result<(), Error> {
        self.app.data.migrate(&self.migrations[..count], LIMITS.time)?;
        if count == self.migrations.len() { self.app.link() } else { Ok(()) }
    }

    fn answer(&mut self, name: &str, request: &str) -> Result<String, Failure> {
        self.used_the_app |= matches!(name, "app.call" | "app.migrate" | "app.reminders") || name.starts_with("page.");
        match name {
            "app.call" => {
                let (operation, input): (String, Value) = parse(request)?;
                self.app.pretend_typed(&operation, input.as_object().unwrap_or(&Default::default()));
                return self.app.call(&operation, &input);
            }
            "app.reminders" => return Ok(self.app.due_reminders()?.to_string()),
            "app.migrate" => self.migrate(self.migrations.len())?,
            "app.advance" => {
                let seconds = parse::<(f64,)>(request)?.0 * 60.0;
                self.clock.advance(SignedDuration::from_secs(seconds as i64));
            }
            "app.today" => {
                let day = kind::date(&parse::<(String,)>(request)?.0);
                let then: Option<ZonedDateTime> = day.and_then(|day| self.clock.local().with().date(day).build().ok());
                self.clock.set(then.ok_or_else(|| fault("setToday takes a date such as 2027-03-15."))?);
            }
            _ if let Some((name, stubs)) = name.strip_prefix("stub.").zip(self.app.stubs.as_ref()) => {
                return Ok(stubs.answer(name, request)?.to_string());
            }
            _ if name.starts_with("page.") => return Ok(browse::answer(&self.app, name, request)?.to_string()),
            _ => {
                self.app.begin_call();
                return Ok(self.app.data.atomically(|| answer_common(&self.app, Effect::Write, name, request))?);
            }
        }
        Ok("null".into())
    }
}

impl Host for Examiner<'_> {
    fn call(&mut self, name: &str, request: &str) -> Result<String, Refusal> {
        let answer = self.answer(name, request);
        if let Some(recording) = &mut self.recording {
            let answer = answer.as_ref().cloned().map_err(|failure| failure.error.message.clone());
            recording.push(Exchange { name: name.into(), request: request.into(), answer, clock: self.clock.local() });
        }
        answer.map_err(|mut failure| {
            // A refusal is best shown at the example's line, and a fault at the app's own.
            if !matches!(failure.error.code, Code::AppFault | Code::Limit) {
                failure.at = None;
            }
            self.errors.throw(failure)
        })
    }

    fn now_ms(&self) -> i64 {
        self.clock.now_ms()
    }

    fn utc_offset(&self, unix_seconds: i64) -> i32 {
        session::utc_offset(&self.clock.local(), unix_seconds)
    }
}
