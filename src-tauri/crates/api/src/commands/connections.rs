//! The MCP servers that the person added. Only `connection_add` and `connection_edit` take a command line.

use std::path::PathBuf;

use serde_json::{Map, Value};
use whittle_connections::{Connection, Form, Imported, Offers, Tool, Verdict};
use whittle_store::Classification;

use crate::table::commands;

commands! {
    ConnectionCommands:

    connections: ListConnections {} -> Vec<Connection>;
    connection: GetConnection { connection: u32 } -> Connection;
    /// It has no tools until it is tested.
    connection_add: AddConnection { form: Form } -> Connection;
    /// Lowering the classification needs `confirmed`.
    connection_edit: EditConnection { connection: u32, form: Form, confirmed: bool } -> Connection;
    connection_turn: TurnConnection { connection: u32, on: bool } -> Connection;
    connection_remove: RemoveConnection { connection: u32 } -> ();
    /// Starts it afresh and lists its tools. The server's fault is in the result.
    connection_test: TestConnection { connection: u32 } -> Connection;

    connection_tools: ListConnectionTools { connection: u32 } -> Vec<Tool>;
    connection_review: ReviewConnection { connection: u32, verdicts: Vec<Verdict> } -> ();
    connection_call: CallConnection { connection: u32, tool: String, input: Map<String, Value> } -> String;

    /// Gives the page to open in a browser.
    connection_sign_in: SignIn { connection: u32 } -> String;
    /// Waits until no sign-in is under way.
    connection_sign_in_end: EndSignIn { connection: u32, give_up: bool } -> Connection;
    connection_sign_out: SignOut { connection: u32 } -> Connection;

    /// The servers that Claude and Cursor know.
    connection_offers: ConnectionOffersFound {} -> Offers;
    connection_offers_in: ConnectionOffersIn { file: Option<PathBuf> } -> Option<Offers>;
    connections_import: ImportConnections { offers: Vec<String>, classification: Classification } -> Imported;
}
