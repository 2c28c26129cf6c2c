//! How the engineer searches the web.

use whittle_gate::ApprovalId;
use whittle_web::{Results, SearchEngine, WebSettings};

use crate::table::commands;

commands! {
    WebCommands:

    web_settings: GetWebSettings {} -> WebSettings;
    web_turn: TurnWeb { on: bool } -> ();
    /// With no `url`, the engine is at its usual address.
    web_engine: ChooseSearchEngine { engine: SearchEngine, url: Option<String> } -> ();
    /// For the chosen engine. With no key, it is forgotten.
    web_key: SetWebKey { key: Option<String> } -> ();
    /// The person's own search, which shows what the engineer would get.
    web_search: SearchWeb { query: String } -> Results;
    /// Approves the engineer's question, and the rest of that run's searches and pages.
    web_allow_run: AllowWebForRun { approval: ApprovalId } -> ();
}
