//! What an `external` asks of the world, within the limits of one call. Each errand is recorded before it is run.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use whittle_gate::{Ledger, Status};
use whittle_store::{AppId, Code, Error, Result};

use super::{Capabilities, FetchResponse, MAX_BODY_BYTES, ModelQuestion, Outing, web};
use crate::{problem::fault, session::parse};

/// For one call, its waits included.
pub(super) const MAX_TIME: Duration = Duration::from_secs(300);
const MAX_ERRANDS: u32 = 500;
/// Sent and received together.
const MAX_BYTES: usize = 100 << 20;

pub(crate) struct Errands<'a> {
    capabilities: Option<&'a dyn Capabilities>,
    outing: Outing<'a>,
    ledger: Option<&'a Ledger>,
    count: u32,
    bytes: usize,
    responses: Vec<FetchResponse>,
}

impl<'a> Errands<'a> {
    pub(super) fn new(
        capabilities: Option<&'a dyn Capabilities>,
        outing: Outing<'a>,
        ledger: Option<&'a Ledger>,
    ) -> Self {
        Self { capabilities, outing, ledger, count: 0, bytes: 0, responses: Vec::new() }
    }

    /// What the code calls it, if this request is an errand.
    pub fn spelling(request: &str) -> Option<&'static str> {
        Some(match request {
            "fetch" | "body.text" | "body.json" | "body.feed" => "fetch",
            "folder.read" | "folder.write" | "folder.list" => "folder",
            "notify" => "notify",
            "model" => "askModel",
            "app" => "callApp",
            _ => return None,
        })
    }

    /// Whether the code may not catch this. An example must not pass by catching the lack of a stub or a capability.
    pub fn is_final(&self, error: &Error) -> bool {
        matches!(error.code, Code::Limit | Code::Cancelled | Code::Held)
            || (self.ledger.is_none() && error.code == Code::AppFault)
    }

    pub fn nowhere() -> Error {
        Error::new(Code::Denied, "Nothing outside the app can be reached from here.")
    }

    pub fn may_go_on(&self) -> Result<()> {
        if self.outing.stop.is_cancelled() {
            return Err(stopped());
        }
        let late = || limit(&format!("took over {} minutes", MAX_TIME.as_secs() / 60));
        (Instant::now() < self.outing.deadline).then_some(()).ok_or_else(late)
    }

    pub fn run(&mut self, name: &str, request: &str) -> Result<String> {
        let answer = self.answer(name, request);
        self.may_go_on().and(answer)
    }

    fn answer(&mut self, name: &str, request: &str) -> Result<String> {
        if let Some(form) = name.strip_prefix("body.") {
            let response = self.responses.get(parse::<(usize,)>(request)?.0);
            return web::body(response.ok_or_else(|| fault("There is no such response."))?, form);
        }
        self.count += 1;
        if self.count > MAX_ERRANDS {
            return Err(limit(&format!("reached outside the app over {MAX_ERRANDS} times")));
        }
        self.carry(request.len())?;
        let answer = match name {
            "fetch" => self.fetch(request)?,
            "folder.read" => {
                let (folder, path): (String, String) = parse(request)?;
                let detail = json!({ "folder": folder, "path": path });
                let bytes = self.record("file:read", detail, |to, outing| to.read_file(outing, &folder, &path))?;
                web::decode(&bytes, None)
            }
            "folder.write" => {
                let (folder, path, text): (String, String, String) = parse(request)?;
                if text.len() > MAX_BODY_BYTES {
                    return Err(limit(&format!("made a file of over {} MB", MAX_BODY_BYTES >> 20)));
                }
                let detail = json!({ "folder": folder, "path": path });
                self.record("file:write", detail, |to, outing| to.write_file(outing, &folder, &path, text.as_bytes()))?;
                "null".into()
            }
            "folder.list" => {
                let (folder, path): (String, String) = parse(request)?;
                let detail = json!({ "folder": folder, "path": path });
                json!(self.record("file:list", detail, |to, outing| to.list_files(outing, &folder, &path))?).to_string()
            }
            "notify" => {
                let (title, body): (String, String) = parse(request)?;
                self.record("person:notify", json!({}), |to, outing| to.notify(outing, &title, &body))?;
                "null".into()
            }
            "model" => {
                let (question,): (ModelQuestion,) = parse(request)?;
                self.record("model:ask", json!({}), |to, outing| to.ask_model(outing, question))?
            }
            _ => {
                let (app, operation, input): (String, String, Value) = parse(request)?;
                let (detail, app): (_, AppId) = (json!({ "to": app, "operation": operation }), app.parse()?);
                self.record("app:call", detail, |to, outing| to.call_app(outing, &app, &operation, &input))?
            }
        };
        self.carry(answer.len()).map(|()| answer)
    }

    fn fetch(&mut self, request: &str) -> Result<String> {
        let request = web::request(request)?;
        let detail = json!({ "host": request.url.host_str(), "method": request.method });
        let response = self.record("host:fetch", detail, |to, outing| to.fetch(outing, request))?;
        self.carry(response.body.len())?;
        let head = web::head(&response, self.responses.len());
        self.responses.push(response);
        Ok(head.to_string())
    }

    fn carry(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        let too_much = || limit(&format!("sent and received over {} MB", MAX_BYTES >> 20));
        (self.bytes <= MAX_BYTES).then_some(()).ok_or_else(too_much)
    }

    /// `detail` says where it goes, and never what it carries.
    fn record<T>(
        &self,
        name: &str,
        mut detail: Value,
        errand: impl FnOnce(&dyn Capabilities, &Outing<'_>) -> Result<T>,
    ) -> Result<T> {
        let capabilities = self.capabilities.ok_or_else(Self::nowhere)?;
        let Some((ledger, run)) = self.ledger.zip(self.outing.run) else {
            return errand(capabilities, &self.outing);
        };
        if ledger.run(run)?.status != Status::Running {
            return Err(stopped());
        }
        for value in detail.as_object_mut().into_iter().flat_map(|detail| detail.values_mut()) {
            *value = value.as_str().unwrap_or_default().chars().take(300).collect::<String>().into();
        }
        detail["app"] = json!(self.outing.app);
        let event = ledger.begin_event(run, name, &detail)?;
        let outcome = errand(capabilities, &self.outing);
        if let Err(error) = ledger.end_event(event, outcome.as_ref().err()) {
            tracing::error!(code = ?error.code, "could not record the end of an outside call");
        }
        outcome
    }
}

fn stopped() -> Error {
    Error::new(Code::Cancelled, "The operation was stopped. What it had saved by then is kept.")
}

fn limit(what: &str) -> Error {
    Error {
        outline: Some(format!("the operation {what}")),
        ..Error::new(Code::Limit, format!("The operation {what}, and was stopped. It has to do less in one call."))
    }
}
