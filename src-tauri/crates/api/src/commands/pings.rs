//! Where the person is told, and when.

use whittle_pings::{Delivery, Kind, QuietHours, Service, Settings};

use crate::table::commands;

commands! {
    PingCommands:

    ping_settings: GetPingSettings {} -> Settings;
    /// With no hours, there are none.
    quiet_hours_set: SetQuietHours { hours: Option<QuietHours> } -> ();
    /// For the channel of that name, or else for the desktop.
    ping_kind_set: SetPingKind { channel: Option<String>, kind: Kind, on: bool } -> ();
    /// The address and the token go to the keychain, and no command gives them back.
    ping_channel_add: AddPingChannel { name: String, service: Service, address: String, token: Option<String> } -> ();
    ping_channel_remove: RemovePingChannel { channel: String } -> ();
    ping_channel_test: TestPingChannel { channel: String } -> Delivery;
    /// The newest first.
    ping_log: GetPingLog {} -> Vec<Delivery>;
}
