//! The engineer with the real apps, gate and SQLite. Only the model is scripted.

mod books;
mod building;
mod changing;
mod grants;
mod interview;
mod lifecycle;
mod no_tools;
mod ollama;
mod privacy;
mod reading;
mod scaffold;
mod steering;
mod turns;
mod world;
