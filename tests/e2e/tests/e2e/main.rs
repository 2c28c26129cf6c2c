//! Whittle as a person uses it: the real executables, the real socket and the real window. Only the model is scripted.

#![cfg(target_os = "linux")]

mod approvals;
mod apps;
mod ask;
mod ask_window;
mod books;
mod building;
mod capabilities;
mod changing;
mod claude_code;
mod collections;
mod connections;
mod costs;
mod crash;
mod desktop;
mod dialogs;
mod fields;
mod figures;
mod fixtures;
mod going_back;
mod grants;
mod grid;
mod layout;
mod lifecycle;
mod mcp;
mod memory;
mod offers;
mod ownership;
mod paper;
mod reach;
mod reshape;
mod review;
mod routing;
mod schedules;
mod sheets;
mod sheets_window;
mod socket;
mod traces;
mod tray;
mod window;
mod workflows;
