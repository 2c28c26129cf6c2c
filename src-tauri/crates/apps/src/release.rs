//! An app's code, loaded and ready to call, with the operations and pages that it exports.

use std::time::Duration;

use jiff::ZonedDateTime;
use serde::Deserialize;
use whittle_gate::Effect;
use whittle_sandbox::{Host, Limits, Module, Program, Refusal, Sandbox, compile};
use whittle_store::{Code, Error, ReleaseId, Result};

use crate::{
    Source,
    input::Inputs,
    manifest::Manifest,
    problem::{Failure, fault},
    reach::web,
    sdk,
    session::{self, Errors},
};

pub(crate) const MAIN: &str = "app.tsx";

/// For one call, its SQL included.
pub(crate) const LIMITS: Limits = Limits { time: Duration::from_secs(5), memory: 64 << 20, output: 16 << 20 };

pub(crate) struct Release {
    pub id: ReleaseId,
    pub source: Source,
    pub manifest: Manifest,
    pub program: Program,
    /// In the order of the source.
    pub definitions: Vec<Definition>,
}

/// An operation, page or reminder, as the app's code describes it.
#[derive(Debug, Deserialize)]
pub(crate) struct Definition {
    /// Missing where it is not exported.
    pub name: Option<String>,
    pub title: String,
    pub effect: Option<Effect>,
    pub path: Option<String>,
    #[serde(default)]
    pub reminds: bool,
    pub inputs: Inputs,
}

impl Release {
    /// Loads source that has already passed its check.
    pub fn open(sandbox: &Sandbox, source: &Source, now: &ZonedDateTime) -> Result<Self> {
        let modules = source.code().filter_map(|(path, text)| compile(path, text, "whittle").module).collect();
        Self::load(sandbox, source, Manifest::read(source)?, modules, now).map_err(Failure::into_error)
    }

    pub fn load(
        sandbox: &Sandbox,
        source: &Source,
        manifest: Manifest,
        modules: Vec<Module>,
        now: &ZonedDateTime,
    ) -> Result<Self, Failure> {
        if source.get(MAIN).is_none() {
            return Err(Error::new(
                Code::CheckFailed,
                format!("The app has no {MAIN}. Add it, with at least one page."),
            )
            .into());
        }
        let (program, described) = load_and_ask(sandbox, modules, sdk::APP_ENTRY, "[]", now)?;
        let definitions = serde_json::from_str(&described)
            .map_err(|error| fault(format!("An operation or page is defined wrongly: {error}.")))?;
        Ok(Self { id: source.id(), source: source.clone(), manifest, program, definitions })
    }
}

/// Loads a program and asks it one question, with no data to reach.
pub(crate) fn load_and_ask(
    sandbox: &Sandbox,
    mut modules: Vec<Module>,
    entry: &str,
    question: &str,
    now: &ZonedDateTime,
) -> Result<(Program, String), Failure> {
    modules.extend_from_slice(&sdk::MODULES);
    let mut host = Loading { now, errors: Errors::default() };
    let loaded = sandbox.load(&modules, entry, LIMITS, &mut host).and_then(|program| {
        let answer = program.call(question, LIMITS, &mut host)?;
        Ok((program, answer))
    });
    loaded.map_err(|fault| host.errors.failure(fault))
}

struct Loading<'a> {
    now: &'a ZonedDateTime,
    errors: Errors,
}

impl Host for Loading<'_> {
    fn call(&mut self, name: &str, request: &str) -> Result<String, Refusal> {
        if name == "log" {
            return Ok("null".into());
        }
        if name.starts_with("url.") {
            return web::url(name, request).map_err(|error| self.errors.throw(error.into()));
        }
        let frozen = "This runs once, as the file loads, so it cannot use data or the clock. Move it into a function.";
        Err(self.errors.abort(fault(frozen).into()))
    }

    fn now_ms(&self) -> i64 {
        self.now.timestamp().as_millisecond()
    }

    fn utc_offset(&self, unix_seconds: i64) -> i32 {
        session::utc_offset(self.now, unix_seconds)
    }
}
