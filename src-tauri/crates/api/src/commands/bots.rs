//! Bots and their check-ins.

use whittle_checkins::{Bot, CheckIn, Form, Numbers, Settings, Source, SourceId};
use whittle_items::BotId;
use whittle_models::RoutingPreview;

use crate::table::commands;

commands! {
    BotCommands:

    /// By name.
    bots: ListBots {} -> Vec<Bot>;
    bot_find: FindBot { name: String } -> BotId;
    bot: GetBot { bot: BotId } -> Bot;
    /// Every app and connection that a bot could watch.
    bot_sources: BotSources {} -> Vec<Source>;
    /// Where a bot's check-ins would go, with the form saved.
    bot_routing: BotRouting { bot: Option<BotId>, model: Option<String>, sources: Vec<SourceId> } -> RoutingPreview;
    bot_add: BotAdd { form: Form } -> Bot;
    bot_edit: BotEdit { bot: BotId, form: Form } -> Bot;
    /// Its open items go with it, and its tasks stay.
    bot_remove: BotRemove { bot: BotId } -> ();
    /// Answers once the check-in has ended, or with why it was skipped.
    bot_run: BotRun { bot: BotId } -> CheckIn;
    /// Stops the check-in that is under way.
    bot_stop: BotStop { bot: BotId } -> ();
    /// Newest first.
    bot_history: BotHistory { bot: BotId } -> Vec<CheckIn>;
    /// For 7 days, and for 30.
    bot_numbers: GetBotNumbers { bot: BotId } -> Vec<Numbers>;
    check_in_settings: GetCheckInSettings {} -> Settings;
    check_in_settings_set: CheckInSettingsSet { is_on: Option<bool>, daily_cap: Option<u32> } -> Settings;
}
