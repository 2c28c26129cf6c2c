//! `whittle web`: how the engineer searches the web.

use std::process::ExitCode;

use clap::{Subcommand, ValueEnum};
use whittle_api::commands::*;
use whittle_store::{Result, Root};
use whittle_web::{Hit, KEY_VARIABLE, Results, SearchEngine, WebKey, WebSettings};

use crate::{grants::read_key, launch::reach, output::Output};

#[derive(Subcommand)]
pub(crate) enum WebVerb {
    /// Show or change how the engineer searches the web
    Web {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Let the engineer ask to search and to read pages
    On,
    /// Give the engineer no web tools
    Off,
    /// Choose the search engine
    Engine {
        engine: Engine,
        /// Where it answers. SearXNG needs this
        #[arg(long)]
        url: Option<String>,
    },
    /// Put Brave's key in the keychain. It is read from the terminal, or from standard input
    Key {
        /// Take it out instead
        #[arg(long)]
        forget: bool,
    },
    /// Try a search, and see what the engineer would get
    Search { query: String },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Engine {
    Duckduckgo,
    Searxng,
    Brave,
}

pub(crate) fn run(root: &Root, WebVerb::Web { action }: WebVerb, output: Output) -> Result<ExitCode> {
    let mut host = reach(root)?;
    match action {
        None => {}
        Some(Action::On) => host.call(TurnWeb { on: true })?,
        Some(Action::Off) => host.call(TurnWeb { on: false })?,
        Some(Action::Engine { engine, url }) => {
            let engine = match engine {
                Engine::Duckduckgo => SearchEngine::Duckduckgo,
                Engine::Searxng => SearchEngine::Searxng,
                Engine::Brave => SearchEngine::Brave,
            };
            host.call(ChooseSearchEngine { engine, url })?;
        }
        Some(Action::Key { forget }) => {
            host.call(SetWebKey { key: (!forget).then(|| read_key("The Brave Search key")).transpose()? })?;
        }
        Some(Action::Search { query }) => return output.done(&host.call(SearchWeb { query })?, results),
    }
    output.done(&host.call(GetWebSettings {})?, settings)
}

fn settings(WebSettings { on, sent_to, key, problem, .. }: &WebSettings) -> String {
    let state = match on {
        true => "The engineer may search and read pages, and asks you first.",
        false => "The web is off. `whittle web on` turns it on.",
    };
    let key = key.map(|key| match key {
        WebKey::Keychain => "Its key is in the keychain.".into(),
        WebKey::Environment => format!("Its key is in {KEY_VARIABLE}."),
    });
    let engine = sent_to.as_ref().map(|engine| format!("Searches go to {engine}."));
    [Some(state.into()), engine, key, problem.clone()].into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn results(Results { hits, .. }: &Results) -> String {
    let hit = |Hit { title, url, snippet }: &Hit| format!("{title}\n  {url}\n  {snippet}").trim_end().to_owned();
    if hits.is_empty() { "Nothing was found.".into() } else { hits.iter().map(hit).collect::<Vec<_>>().join("\n\n") }
}
