//! The engineer with the real apps, gate and SQLite. Only the model is scripted.

mod bad_models;
mod books;
mod building;
mod changing;
mod grants;
mod instructions;
mod interview;
mod lifecycle;
mod no_tools;
mod ollama;
mod planning;
mod privacy;
mod reading;
mod scaffold;
mod steering;
mod steps;
mod turns;
mod web;
mod world;
