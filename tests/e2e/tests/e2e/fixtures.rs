//! The apps and the model's lines that several tests share.

use serde_json::Value;
use whittle_e2e::{Running, World, repository};
pub use whittle_e2e::{node, reading_log::*};
use whittle_scripted_model::{ScriptedModel, Turn};

/// The folder of the design's Plants app.
pub fn plants() -> String {
    repository().join("src-tauri/crates/apps/tests/plants").to_str().unwrap().into()
}

pub fn install_plants(world: &World) {
    world.json(&["install", &plants()]);
}

/// Copies it to `plants` in the world's home.
pub fn copy_plants(world: &World) {
    Running::start(world.command("cp").args(["-r", &plants(), "plants"])).finish().exited(0);
}

pub fn plant_names(world: &World) -> Value {
    world.json(&["sql", "plants", "select name from plants"])
}

/// Starts a scripted model, and makes it the world's default.
pub fn model(world: &World, script: impl IntoIterator<Item = Turn>) -> ScriptedModel {
    let model = ScriptedModel::start(script);
    world.configure(&model.config());
    model
}

/// Runs a script in the home folder, where `put` writes a file and `save` commits.
pub fn sh(world: &World, script: &str) -> String {
    let helpers = r#"save() { git add -A; git -c user.name=A -c user.email=a@example.org commit -qm "$1"; }
        put() { mkdir -p "$(dirname "$1")"; printf '%b\n' "$2" >"$1"; }"#;
    let mut shell = world.command("/bin/sh");
    shell.args(["-ec", &format!("{helpers}\n{script}")]).current_dir(world.home());
    Running::start(&mut shell).finish().exited(0).stdout
}
