//! `whittle models`: the routes, their keys and the default model.

use std::process::ExitCode;

use clap::{Args, Subcommand};
use whittle_api::{Client, commands::*};
use whittle_apps::suggest;
use whittle_models::{KeyStatus, ListedModel, Location, ModelId, ModelSettings, RouteForm, RouteKind, RouteSummary};
use whittle_store::{Code, Error, Result};

use crate::{
    grants::read_key,
    output::{Output, table},
    text::location,
};

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Set up a route, make its model the default, and allow it for internal data
    Connect(ConnectArgs),
    /// List a route's models
    List { route: String },
    /// Choose the model that Ask and builds use
    Default {
        #[arg(value_name = "ROUTE:MODEL")]
        model: ModelId,
    },
    /// Remove a route, and forget its key
    Remove { route: String },
}

#[derive(Args)]
pub(crate) struct ConnectArgs {
    /// A provider, such as anthropic or ollama, or your own name with --url [default: a running Ollama, or a key in
    /// the environment]
    route: Option<String>,
    /// Where it answers, such as http://127.0.0.1:8080/v1
    #[arg(long, requires = "route")]
    url: Option<String>,
    /// The models at that address run on this machine, and so may see private data
    #[arg(long, requires = "url")]
    local: bool,
    /// Put its key in the keychain. It is read from a prompt or standard input
    #[arg(long, requires = "route")]
    key: bool,
}

pub(crate) fn run(host: &mut Client, action: Option<Action>, output: Output) -> Result<ExitCode> {
    match action {
        None => {}
        Some(Action::Connect(args)) => {
            let route = match &args.route {
                Some(name) => named(&settings(host)?, name, &args)?,
                None => found(host)?,
            };
            let key = args.key.then(|| read_key(&format!("The key for {}", route.name))).transpose()?;
            host.call(RouteSetUp { route: Some(route), key })?;
        }
        Some(Action::List { route }) => return output.done(&host.call(RouteModels { route })?, |all| listed(all)),
        Some(Action::Default { model }) => host.call(DefaultModelSet { model })?,
        Some(Action::Remove { route }) => host.call(RouteRemove { route })?,
    }
    output.done(&settings(host)?, routes)
}

fn settings(host: &mut Client) -> Result<ModelSettings> {
    let settings = host.call(GetModelSettings {})?;
    settings.config_error.clone().map_or(Ok(settings), Err)
}

/// What a first run would offer. Where there are several, which to pay for is the person's choice.
fn found(host: &mut Client) -> Result<RouteForm> {
    let mut offers = host.call(RouteOffers {})?;
    let message = match offers.len() {
        1 => return Ok(offers.remove(0).route),
        0 => "No new route was found: no running Ollama, and no key in the environment. Name one, as in `whittle \
              models connect anthropic --key` or `whittle models connect NAME --url URL`."
            .to_owned(),
        _ => {
            let names: Vec<_> = offers.iter().map(|offer| offer.route.name.as_str()).collect();
            format!("Several were found: {}. Name one: `whittle models connect NAME`.", names.join(", "))
        }
    };
    Err(Error::new(Code::Invalid, message))
}

/// A route that is saved, or else a provider's, or else another OpenAI-compatible server.
fn named(settings: &ModelSettings, name: &str, args: &ConnectArgs) -> Result<RouteForm> {
    let saved = settings.routes.iter().map(|RouteSummary { name, kind, base_url, location, .. }| {
        let base_url = (*kind != RouteKind::ClaudeCode).then(|| base_url.clone());
        RouteForm { name: name.clone(), kind: *kind, base_url, location: *location }
    });
    let known: Vec<_> = saved.chain(settings.presets.iter().map(|preset| preset.route.clone())).collect();
    let route = known.iter().find(|route| route.name == name);
    if args.url.is_some() {
        let kind = route.map_or(RouteKind::OpenaiCompatible, |route| route.kind);
        let location = if args.local { Location::Local } else { Location::Cloud };
        return Ok(RouteForm { name: name.into(), kind, base_url: args.url.clone(), location });
    }
    route.cloned().ok_or_else(|| {
        let known = suggest(name, known.iter().map(|route| &route.name));
        Error::new(Code::NotFound, format!("There is no provider {name}. {known} For a server of your own, add --url."))
    })
}

fn routes(ModelSettings { routes, default_model, .. }: &ModelSettings) -> String {
    if routes.is_empty() {
        return "No routes yet. `whittle models connect` sets one up.".into();
    }
    let rows = routes.iter().map(|route| {
        let key = match route.key {
            KeyStatus::Keychain => "Key in the keychain".into(),
            KeyStatus::Environment => format!("Key from {}", route.key_variable),
            KeyStatus::Missing => "Key missing".into(),
            KeyStatus::Checking | KeyStatus::NotNeeded => String::new(),
        };
        let note = route.problem.clone().unwrap_or(key);
        vec![route.name.clone(), location(route.location).into(), route.base_url.clone(), note]
    });
    let default = match default_model {
        Some(model) => format!("The default model is {model}."),
        None => "There is no default model. `whittle models connect ROUTE` picks one.".into(),
    };
    format!("{}\n{default}", table(rows))
}

fn listed(models: &[ListedModel]) -> String {
    if models.is_empty() {
        return "It has no models.".into();
    }
    table(models.iter().map(|model| vec![model.id.to_string(), location(model.location).into()]))
}
