//! Whittle as a person uses it: the real executables, the real socket and the real window. Only the model is scripted.

#![cfg(target_os = "linux")]

mod apps;
mod books;
mod building;
mod changing;
mod collections;
mod crash;
mod desktop;
mod dialogs;
mod fields;
mod figures;
mod fixtures;
mod going_back;
mod grid;
mod layout;
mod lifecycle;
mod offers;
mod ownership;
mod paper;
mod reach;
mod reshape;
mod review;
mod sheets;
mod sheets_window;
mod socket;
mod window;
mod capabilities;
mod grants;
mod schedules;
mod workflows;
mod approvals;
mod tray;
mod mcp;
