//! Bots and their check-ins.

use whittle_api::commands::*;
use whittle_checkins::{Bot, CheckIn, Numbers, Settings, Source};
use whittle_items::BotId;
use whittle_models::RoutingPreview;
use whittle_store::Result;

use super::Session;

impl BotCommands for Session<'_> {
    fn bots(&self, _: ListBots) -> Result<Vec<Bot>> {
        self.host.bots.list()
    }

    fn bot_find(&self, FindBot { name }: FindBot) -> Result<BotId> {
        self.host.bots.find(&name)
    }

    fn bot(&self, GetBot { bot }: GetBot) -> Result<Bot> {
        self.host.bots.get(bot)
    }

    fn bot_sources(&self, _: BotSources) -> Result<Vec<Source>> {
        self.host.bots.sources()
    }

    fn bot_routing(&self, BotRouting { bot, model, sources }: BotRouting) -> Result<RoutingPreview> {
        self.host.bots.routing(bot, model.as_deref(), &sources)
    }

    fn bot_add(&self, BotAdd { form }: BotAdd) -> Result<Bot> {
        self.host.bots.add(self.place()?, form)
    }

    fn bot_edit(&self, BotEdit { bot, form }: BotEdit) -> Result<Bot> {
        self.host.bots.edit(self.place()?, bot, form)
    }

    fn bot_remove(&self, BotRemove { bot }: BotRemove) -> Result<()> {
        self.host.bots.remove(bot)
    }

    fn bot_run(&self, BotRun { bot }: BotRun) -> Result<CheckIn> {
        self.host.bots.run_now(bot)
    }

    fn bot_stop(&self, BotStop { bot }: BotStop) -> Result<()> {
        self.host.bots.stop(bot)
    }

    fn bot_history(&self, BotHistory { bot }: BotHistory) -> Result<Vec<CheckIn>> {
        self.host.bots.history(bot)
    }

    fn bot_numbers(&self, GetBotNumbers { bot }: GetBotNumbers) -> Result<Vec<Numbers>> {
        self.host.bots.numbers(bot)
    }

    fn check_in_settings(&self, _: GetCheckInSettings) -> Result<Settings> {
        self.host.bots.settings()
    }

    fn check_in_settings_set(&self, CheckInSettingsSet { is_on, daily_cap }: CheckInSettingsSet) -> Result<Settings> {
        self.host.bots.change_settings(is_on, daily_cap)
    }
}
