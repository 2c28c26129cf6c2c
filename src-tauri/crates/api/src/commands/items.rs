//! What bots and apps have found.

use whittle_items::{BotId, Item, ItemId};

use crate::{Need, table::commands};

commands! {
    ItemCommands:

    /// The entries of `needs` that are one bot's.
    bot_needs: BotNeeds { bot: BotId } -> Vec<Need>;
    /// A bot comes once for each entry of `needs` that is its own.
    needing_bots: NeedingBots {} -> Vec<BotId>;
    item: GetItem { item: ItemId } -> Item;
    /// It is not raised again for 30 days.
    item_hide: HideItem { item: ItemId } -> Item;
    item_unhide: UnhideItem { item: ItemId } -> Item;
    /// Those hidden in the last 30 days, the latest first.
    items_hidden: HiddenItems { bot: Option<BotId> } -> Vec<Item>;
}
