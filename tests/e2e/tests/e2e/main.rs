//! Whittle as a person uses it: the real executables, the real socket and the real window. Only the model is scripted.

#![cfg(target_os = "linux")]

mod approvals;
mod apps;
mod books;
mod building;
mod capabilities;
mod changing;
mod collections;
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
mod offers;
mod ownership;
mod paper;
mod reach;
mod reshape;
mod review;
mod schedules;
mod sheets;
mod sheets_window;
mod socket;
mod tray;
mod window;
mod workflows;
