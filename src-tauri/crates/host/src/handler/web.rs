//! How the engineer searches the web.

use tokio_util::sync::CancellationToken;
use whittle_api::commands::*;
use whittle_gate::Caller;
use whittle_store::Result;
use whittle_web::{Asker, Results, WebSettings};

use super::Session;

impl WebCommands for Session<'_> {
    fn web_settings(&self, _: GetWebSettings) -> Result<WebSettings> {
        self.host.web.settings()
    }

    fn web_turn(&self, TurnWeb { on }: TurnWeb) -> Result<()> {
        self.host.web.turn(on)
    }

    fn web_engine(&self, ChooseSearchEngine { engine, url }: ChooseSearchEngine) -> Result<()> {
        self.host.web.choose(engine, url)
    }

    fn web_key(&self, SetWebKey { key }: SetWebKey) -> Result<()> {
        self.host.web.set_key(key.map(TryInto::try_into).transpose()?)
    }

    fn web_search(&self, SearchWeb { query }: SearchWeb) -> Result<Results> {
        let asker = Asker { caller: Caller::Person(self.place()?), seen: None, stop: &CancellationToken::new() };
        self.host.web.search(asker, &query)
    }

    fn web_allow_run(&self, AllowWebForRun { approval }: AllowWebForRun) -> Result<()> {
        self.host.gate.allow_web_for_run(approval, self.place()?)
    }
}
