mod orphans;
mod prune;
mod releases;
mod snapshots;
mod undo;

use jiff::SignedDuration;
use serde_json::{Value, json};
use whittle_apps::{
    Source,
    history::{Restored, Snapshot},
};
use whittle_gate::Place;

use crate::support::{World, source, with};

const HERE: Place = Place::CommandLine;

/// Its home page shows `word`.
fn release(word: &str, later_migrations: &[&str]) -> Source {
    let code =
        format!(r#"export const home = page("/", "Home", () => "{word} " + sql`select name from plants`.count());"#);
    let first = source("create table plants (id integer primary key, name text not null, photo file text)", &code);
    let numbered = later_migrations.iter().zip(2..);
    numbered.fold(first, |source, (sql, number)| with(source, &format!("migrations/00{number}_later.sql"), sql))
}

fn add(world: &World, name: &str) {
    world.call("plants.create", json!({ "name": name })).unwrap();
}

fn names(world: &World) -> Value {
    world.select("select name from plants")
}

fn next_day(world: &World) {
    world.clock.advance(SignedDuration::from_hours(24));
    world.apps.take_daily_snapshots();
}

/// Accepts what the preview shows, and gives the snapshot that was taken first.
pub fn restore(world: &World, snapshot: &Snapshot) -> Option<Snapshot> {
    let preview = world.apps.restore_preview(HERE, &world.id, &snapshot.name).unwrap();
    match world.apps.restore(HERE, &world.id, &snapshot.name, preview.impact.loss.as_deref()).unwrap() {
        Restored::Live { before, .. } => before,
        Restored::Stopped { preview } => panic!("{}", preview.impact),
    }
}
