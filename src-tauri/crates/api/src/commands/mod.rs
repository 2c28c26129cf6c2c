//! Every command, declared once. The window, the command line and the tests all call these.
//!
//! The window never names a path. Where a command takes one, the window leaves it out and the host asks with a
//! native dialog; the result is then nothing if the person cancels.

mod approvals;
mod apps;
mod ask;
mod batches;
mod bots;
mod clones;
mod collections;
mod connections;
mod costs;
mod desktop;
mod display;
mod edits;
mod engineer;
mod eval;
mod experiments;
mod fields;
mod figures;
mod grants;
mod history;
mod host;
mod inbox;
mod items;
mod layout;
mod lessons;
mod library;
mod mcp;
mod memory;
mod models;
mod offers;
mod ownership;
mod pings;
mod plans;
mod projects;
mod promote;
mod reader;
mod research;
mod reshape;
mod schedules;
mod scope;
mod sheets;
mod skills;
mod stand_ins;
mod tables;
mod tasks;
mod today;
mod traces;
mod updates;
mod voice;
mod web;
mod workflows;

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
    grants::GrantCommands,
    schedules::ScheduleCommands,
    workflows::WorkflowCommands,
    approvals::ApprovalCommands,
    desktop::DesktopCommands,
    mcp::McpCommands,
    ask::AskCommands,
    connections::ConnectionCommands,
    traces::TraceCommands,
    costs::CostCommands,
    memory::MemoryCommands,
    bots::BotCommands,
    items::ItemCommands,
    tasks::TaskCommands,
    pings::PingCommands,
    plans::PlanCommands,
    web::WebCommands,
    lessons::LessonCommands,
    eval::EvalCommands,
    today::TodayCommands,
    inbox::InboxCommands,
    voice::VoiceCommands,
    projects::ProjectCommands,
    library::LibraryCommands,
    reader::ReaderCommands,
    research::ResearchCommands,
    skills::SkillCommands,
    clones::CloneCommands,
    scope::ScopeCommands,
    experiments::ExperimentCommands,
    batches::BatchCommands,
    stand_ins::StandInCommands,
    promote::PromoteCommands,
    tables::TableCommands,
    updates::UpdateCommands,
}
