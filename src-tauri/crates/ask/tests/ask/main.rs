//! Ask against a scripted model, with a toolbox and chips that stand for apps.

mod keeping;
mod privacy;
mod tiers;
mod turns;
mod world;
