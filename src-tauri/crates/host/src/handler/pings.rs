//! Where the person is told, and when.

use whittle_api::commands::*;
use whittle_pings::{Delivery, Settings};
use whittle_store::Result;

use super::Session;

impl PingCommands for Session<'_> {
    fn ping_settings(&self, _: GetPingSettings) -> Result<Settings> {
        self.host.pings.settings()
    }

    fn quiet_hours_set(&self, SetQuietHours { hours }: SetQuietHours) -> Result<()> {
        self.host.pings.set_quiet(hours)
    }

    fn ping_kind_set(&self, SetPingKind { channel, kind, on }: SetPingKind) -> Result<()> {
        self.host.pings.set_kind(channel.as_deref(), kind, on)
    }

    fn ping_channel_add(&self, AddPingChannel { name, service, address, token }: AddPingChannel) -> Result<()> {
        self.host.pings.add_channel(&name, service, &address, token.as_deref())
    }

    fn ping_channel_remove(&self, RemovePingChannel { channel }: RemovePingChannel) -> Result<()> {
        self.host.pings.remove_channel(&channel)
    }

    fn ping_channel_test(&self, TestPingChannel { channel }: TestPingChannel) -> Result<Delivery> {
        self.host.pings.test(&channel)
    }

    fn ping_log(&self, _: GetPingLog) -> Result<Vec<Delivery>> {
        self.host.pings.log()
    }
}
