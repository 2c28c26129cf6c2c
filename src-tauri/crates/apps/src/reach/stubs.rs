//! The world as an example sets it up. It grants what `app.toml` declares and no more, and keeps what it was sent.

use std::{collections::BTreeMap, time::Instant};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use url::Url;
use whittle_gate::{Caller, Place};
use whittle_store::{AppId, Code, Error, Result};

use super::{
    Capabilities, Errands, FetchRequest, FetchResponse, FolderEntry, ModelQuestion, Outing, errands::MAX_TIME, web,
};
use crate::{grants::Declared, problem::fault, session::parse};

pub(crate) struct Stubs {
    declared: Declared,
    world: Mutex<World>,
}

#[derive(Default)]
struct World {
    typed: Vec<Url>,
    /// The latest last. One with no response cannot be reached.
    answers: Vec<(Url, Option<FetchResponse>)>,
    /// For any other address.
    otherwise: Option<FetchResponse>,
    /// By folder and path.
    files: BTreeMap<(String, String), String>,
    model: Option<String>,
    apps: BTreeMap<(String, String), Value>,
    /// What the app has done, under the name by which an example asks for it.
    seen: Vec<(&'static str, Value)>,
}

impl Stubs {
    pub fn new(declared: Declared) -> Self {
        Self { declared, world: Mutex::default() }
    }

    pub fn errands(&self) -> Errands<'_> {
        let outing = Outing {
            app: AppId::nearest("example"),
            caller: Caller::Person(Place::Window),
            run: None,
            deadline: Instant::now() + MAX_TIME,
            stop: CancellationToken::new(),
            within: Vec::new(),
            permit: None,
        };
        Errands::new(Some(self), outing, None)
    }

    pub fn grant_typed(&self, addresses: Vec<Url>) {
        self.world.lock().typed.extend(addresses);
    }

    pub fn answer_the_rest(&self, body: &str) {
        self.world.lock().otherwise = Some(FetchResponse { status: 200, body: body.into(), ..Default::default() });
    }

    /// Answers an example's `stub.…` request.
    pub fn answer(&self, name: &str, request: &str) -> Result<Value> {
        let mut world = self.world.lock();
        match name {
            "fetch" => {
                type Answer = (u16, BTreeMap<String, String>, String);
                let (url, answer): (String, Option<Answer>) = parse(request)?;
                let response = answer.map(|(status, headers, body)| FetchResponse {
                    status,
                    headers: headers.into_iter().collect(),
                    body: body.into(),
                    ..FetchResponse::default()
                });
                world.answers.push((web::address(&url).ok_or_else(web::not_an_address)?, response));
            }
            "file" => {
                let (folder, path, text): (String, String, String) = parse(request)?;
                world.files.insert(self.place(&folder, &path, false)?, text);
            }
            "model" => world.model = Some(parse::<(String,)>(request)?.0),
            "app" => {
                let (app, operation, result) = parse(request)?;
                world.apps.insert((app, operation), result);
            }
            "files" => {
                let (folder, _) = self.place(&parse::<(String,)>(request)?.0, "", false)?;
                let files = world.files.iter().filter(|((within, _), _)| *within == folder);
                return Ok(files.map(|((_, path), text)| (path.clone(), text.as_str())).collect());
            }
            _ => return Ok(world.seen.iter().filter(|(kind, _)| *kind == name).map(|(_, it)| it.clone()).collect()),
        }
        Ok(Value::Null)
    }

    fn place(&self, folder: &str, path: &str, writes: bool) -> Result<(String, String)> {
        if !self.declared.folders.iter().any(|known| known.name == folder && (known.write || !writes)) {
            let write = if writes { " write = true," } else { "" };
            let verb = if writes { "write to" } else { "read" };
            let entry = format!("folders = [{{ name = \"{folder}\",{write} reason = \"…\" }}]");
            return Err(undeclared(&format!("{verb} the folder {folder}"), &entry));
        }
        let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        if path.starts_with('/') || parts.iter().any(|part| part.starts_with('.')) || (writes && parts.is_empty()) {
            return Err(fault(format!(
                "\"{path}\" is not a path within the folder, such as 2027/report.csv. No name in it may start with a dot."
            )));
        }
        Ok((folder.to_owned(), parts.join("/")))
    }

    fn admit(&self, url: &Url, typed: &[Url]) -> Result<()> {
        let host = &url[url::Position::BeforeHost..url::Position::AfterPort];
        let is_typed = self.declared.addresses.is_some() && typed.iter().any(|typed| typed.origin() == url.origin());
        let entry = format!("hosts = [{{ host = \"{host}\", reason = \"…\" }}]");
        match () {
            () if is_typed || self.declared.hosts.iter().any(|used| used.covers(url)) => Ok(()),
            () if self.declared.hosts.iter().any(|used| used.matches(host)) => {
                Err(fault(format!("{host} is reached only by https.")))
            }
            () if self.declared.addresses.is_none() => Err(undeclared(&format!("fetch from {host}"), &entry)),
            () => Err(fault(format!(
                "The app may not fetch from {host}: the person has not typed it into an `address text` column or a \
                 z.address(), and one from SQL, code or a page's `input` grants nothing. For a fixed host, add {entry} \
                 under [capabilities] in app.toml."
            ))),
        }
    }
}

impl Capabilities for Stubs {
    fn fetch(
        &self,
        _: &Outing<'_>,
        FetchRequest { url, method, headers, body }: FetchRequest,
    ) -> Result<FetchResponse> {
        let mut world = self.world.lock();
        self.admit(&url, &world.typed)?;
        let headers: Value = headers.into_iter().collect();
        world.seen.push(("sent", json!({ "url": url.as_str(), "method": method, "headers": headers, "body": body })));
        let find = |wanted: &str| world.answers.iter().rfind(|(stubbed, _)| stubbed.as_str() == wanted);
        match find(url.as_str()).or_else(|| find(&url[..url::Position::AfterPath])) {
            Some((_, Some(response))) => Ok(FetchResponse { url: url.into(), ..response.clone() }),
            Some((_, None)) => {
                let host = url.host_str().unwrap_or_default();
                Err(Error::new(Code::Unavailable, format!("Could not reach {host}.")))
            }
            None => match &world.otherwise {
                Some(response) => Ok(FetchResponse { url: url.into(), ..response.clone() }),
                None => Err(unstubbed(url.as_str(), &format!("app.stub(\"{url}\", body)"))),
            },
        }
    }

    fn read_file(&self, _: &Outing<'_>, folder: &str, path: &str) -> Result<Vec<u8>> {
        let text = self.world.lock().files.get(&self.place(folder, path, false)?).cloned();
        text.map(Vec::from).ok_or_else(|| Error::new(Code::NotFound, format!("There is no file {path} in {folder}.")))
    }

    fn write_file(&self, _: &Outing<'_>, folder: &str, path: &str, bytes: &[u8]) -> Result<()> {
        self.world.lock().files.insert(self.place(folder, path, true)?, web::decode(bytes, None));
        Ok(())
    }

    fn list_files(&self, _: &Outing<'_>, folder: &str, path: &str) -> Result<Vec<FolderEntry>> {
        let (folder, path) = self.place(folder, path, false)?;
        let start = if path.is_empty() { path } else { path + "/" };
        let mut entries = BTreeMap::new();
        for ((_, path), text) in self.world.lock().files.iter().filter(|((within, _), _)| *within == folder) {
            let Some(rest) = path.strip_prefix(&start) else { continue };
            let (name, size) = rest.split_once('/').map_or((rest, text.len() as u64), |(name, _)| (name, 0));
            entries.insert(name.to_owned(), FolderEntry { name: name.to_owned(), is_folder: name != rest, size });
        }
        Ok(entries.into_values().collect())
    }

    fn notify(&self, _: &Outing<'_>, title: &str, body: &str) -> Result<()> {
        self.declared.notify.as_ref().ok_or_else(|| undeclared("notify", "notify = { reason = \"…\" }"))?;
        self.world.lock().seen.push(("notified", json!({ "title": title, "body": body })));
        Ok(())
    }

    fn ask_model(&self, _: &Outing<'_>, question: ModelQuestion) -> Result<String> {
        let entry = "model = { daily_tokens = 50000, reason = \"…\" }";
        self.declared.model.as_ref().ok_or_else(|| undeclared("ask a model", entry))?;
        let mut world = self.world.lock();
        world.seen.push(("asked", json!(question)));
        world.model.clone().ok_or_else(|| unstubbed("the model", "app.stubModel(\"its answer\")"))
    }

    fn call_app(&self, _: &Outing<'_>, app: &AppId, operation: &str, input: &Value) -> Result<String> {
        if !self.declared.apps.iter().any(|used| used.app == app.as_str() && used.operation == operation) {
            let entry = format!("apps = [{{ app = \"{app}\", operation = \"{operation}\", reason = \"…\" }}]");
            return Err(undeclared(&format!("call {operation} of {app}"), &entry));
        }
        let mut world = self.world.lock();
        world.seen.push(("called", json!({ "app": app, "operation": operation, "input": input })));
        let result = world.apps.get(&(app.to_string(), operation.to_owned())).map(Value::to_string);
        result.ok_or_else(|| unstubbed(operation, &format!("app.stubApp(\"{app}\", \"{operation}\", result)")))
    }
}

fn undeclared(what: &str, entry: &str) -> Error {
    fault(format!("The app may not {what}. Add {entry} under [capabilities] in app.toml."))
}

fn unstubbed(what: &str, call: &str) -> Error {
    fault(format!("There is no stub for {what}. Call {call} first."))
}
