//! Every command, declared once. The window, the command line and the tests all call these.
//!
//! The window never names a path. Where a command takes one, the window leaves it out and the host asks with a
//! native dialog; the result is then nothing if the person cancels.

mod apps;
mod collections;
mod display;
mod edits;
mod engineer;
mod fields;
mod figures;
mod history;
mod host;
mod layout;
mod models;
mod offers;
mod ownership;
mod reshape;
mod sheets;
mod tables;

crate::table::groups! {
    apps::AppCommands,
    collections::CollectionCommands,
    display::DisplayCommands,
    edits::EditCommands,
    engineer::EngineerCommands,
    fields::FieldCommands,
    figures::FigureCommands,
    history::HistoryCommands,
    host::HostCommands,
    layout::LayoutCommands,
    models::ModelCommands,
    offers::OfferCommands,
    ownership::OwnershipCommands,
    reshape::ReshapeCommands,
    sheets::SheetCommands,
    tables::TableCommands,
}
