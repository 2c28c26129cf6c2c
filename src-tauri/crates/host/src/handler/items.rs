//! What bots and apps have found.

use whittle_api::{Need, commands::*};
use whittle_items::{BotId, Item};
use whittle_store::Result;

use super::Session;
use crate::needs;

impl ItemCommands for Session<'_> {
    fn bot_needs(&self, BotNeeds { bot }: BotNeeds) -> Result<Vec<Need>> {
        Ok(needs::fold(self.host)?.into_iter().filter(|need| needs::bot_of(self.host, need) == Some(bot)).collect())
    }

    fn needing_bots(&self, _: NeedingBots) -> Result<Vec<BotId>> {
        Ok(needs::fold(self.host)?.iter().filter_map(|need| needs::bot_of(self.host, need)).collect())
    }

    fn item(&self, GetItem { item }: GetItem) -> Result<Item> {
        self.host.items.get(item)
    }

    fn item_hide(&self, HideItem { item }: HideItem) -> Result<Item> {
        self.host.items.hide(item)
    }

    fn item_unhide(&self, UnhideItem { item }: UnhideItem) -> Result<Item> {
        self.host.items.unhide(item)
    }

    fn items_hidden(&self, HiddenItems { bot }: HiddenItems) -> Result<Vec<Item>> {
        self.host.items.hidden(bot)
    }
}
