//! The MCP servers that the person added.

use whittle_api::commands::*;
use whittle_connections::{Call, Connection, Imported, Offers, Tool};
use whittle_store::{Classification, Result};

use super::Session;
use crate::Dialog;

impl ConnectionCommands for Session<'_> {
    fn connections(&self, _: ListConnections) -> Result<Vec<Connection>> {
        self.host.connections.list()
    }

    fn connection(&self, GetConnection { connection }: GetConnection) -> Result<Connection> {
        self.host.connections.get(connection)
    }

    fn connection_add(&self, AddConnection { form }: AddConnection) -> Result<Connection> {
        self.host.connections.add(form)
    }

    fn connection_edit(&self, EditConnection { connection, form, confirmed }: EditConnection) -> Result<Connection> {
        self.host.connections.edit(connection, form, confirmed)
    }

    fn connection_turn(&self, TurnConnection { connection, on }: TurnConnection) -> Result<Connection> {
        self.host.connections.turn(connection, on)
    }

    fn connection_remove(&self, RemoveConnection { connection }: RemoveConnection) -> Result<()> {
        self.host.connections.remove(connection)
    }

    fn connection_test(&self, TestConnection { connection }: TestConnection) -> Result<Connection> {
        self.host.connections.test(connection)
    }

    fn connection_tools(&self, ListConnectionTools { connection }: ListConnectionTools) -> Result<Vec<Tool>> {
        self.host.connections.tools_of(connection)
    }

    fn connection_review(&self, ReviewConnection { connection, verdicts }: ReviewConnection) -> Result<()> {
        self.host.connections.review(connection, &verdicts)
    }

    fn connection_call(&self, CallConnection { connection, tool, input }: CallConnection) -> Result<String> {
        let (caller, carries, stop) = (self.caller, Classification::LowSensitive, &Default::default());
        Ok(self.host.connections.call(Call { caller, connection, tool: &tool, input, carries, stop })?)
    }

    fn connection_sign_in(&self, SignIn { connection }: SignIn) -> Result<String> {
        self.host.connections.sign_in(connection)
    }

    fn connection_sign_in_end(&self, EndSignIn { connection, give_up }: EndSignIn) -> Result<Connection> {
        self.host.connections.end_of_sign_in(connection, give_up)
    }

    fn connection_sign_out(&self, SignOut { connection }: SignOut) -> Result<Connection> {
        self.host.connections.sign_out(connection)
    }

    fn connection_offers(&self, _: ConnectionOffersFound) -> Result<Offers> {
        self.host.connections.offers(None)
    }

    fn connection_offers_in(&self, ConnectionOffersIn { file }: ConnectionOffersIn) -> Result<Option<Offers>> {
        self.at_path(file, Dialog::McpConfig, |file| self.host.connections.offers(Some(&file)))
    }

    fn connections_import(&self, ImportConnections { offers, classification }: ImportConnections) -> Result<Imported> {
        self.host.connections.import(&offers, classification)
    }
}
