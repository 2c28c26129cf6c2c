//! Experiments on disk: their files, the edits that Whittle makes in them, and those made by hand.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use whittle_api::{Command, commands::*, wire::Channel};
use whittle_e2e::World;
use whittle_scripted_model::{ScriptedModel, Turn};
use whittle_store::{Code, Result};

use crate::ownership::back_up;

const TONE: &str = r#"# Does brevity cost politeness?
models = ["lab:scripted"]
repeats = 2 # Enough for now
inputs = [
  "Say hello", # The usual
  "Say goodbye", # Rare
]

# What we ship
[[variants]]
name = "baseline"
text = "Answer politely."

[[checks]]
name = "greets" # From a complaint
kind = "text_matches"
pattern = '(?i)hello'
"#;

/// With a local route and a cloud one, both the scripted model's.
fn world() -> (World, ScriptedModel) {
    let (world, model) = (World::headless(), ScriptedModel::start([]));
    model.answer_with(|_| Turn::text("Hello"));
    let far = format!("[routes.far]\nkind = \"openai-compatible\"\nbase_url = \"{}\"\n", model.url());
    world.configure(&format!("{}{far}", model.config()));
    (world, model)
}

fn place(world: &World, path: &str) -> PathBuf {
    world.root().path().join("lab").join(path)
}

fn put(world: &World, path: &str, text: &str) {
    world.write(place(world, path), text);
}

fn read(world: &World, path: &str) -> String {
    fs::read_to_string(place(world, path)).unwrap()
}

fn show(world: &World, name: &str) -> Value {
    world.json(&["lab", "show", name])
}

fn listed(world: &World, options: &[&str], key: &str) -> Value {
    let all = world.json(&[&["lab", "list"], options].concat());
    all.as_array().unwrap().iter().map(|experiment| experiment[key].clone()).collect()
}

/// A command as the window sends it.
fn call<C: Command>(world: &World, args: Value) -> Result<Value> {
    let answer = world.client(Channel::User).call(serde_json::from_value::<C>(args).unwrap())?;
    Ok(serde_json::to_value(answer)?)
}

fn set_up(world: &World, shown: &Value, change: impl FnOnce(&mut Value)) -> Result<Value> {
    let mut args =
        json!({ "experiment": shown["summary"]["id"], "setup": shown["setup"], "version": shown["version"] });
    change(&mut args["setup"]);
    call::<SetUpExperiment>(world, args)
}

fn with_projects(world: &World) {
    world.write("code/api/README.md", "");
    world.write("code/ferns/README.md", "");
    world.json(&["projects", "code"]);
    world.json(&["project", "domain", "api", "work"]);
}

#[test]
fn an_experiment_is_made_set_up_run_renamed_and_deleted() {
    let (world, model) = world();
    assert!(world.whittle(&["lab", "list"]).exited(0).stdout.contains("No experiments yet"));
    world.write("polite.md", "\u{feff}Answer politely.\r\nSign off.");
    let made = world.json(&["lab", "new", "Tone", "--from", "polite.md"]);
    assert_eq!((&made["problems"], &made["setup"]["models"]), (&json!([]), &json!(["lab:scripted"])));
    assert_eq!(read(&world, "Tone/variants/baseline.md"), "Answer politely.\nSign off.");
    for taken in ["tone", "../up", ".hidden", " "] {
        world.whittle(&["lab", "new", taken]).exited(1);
    }
    let folder = place(&world, "Tone").display().to_string();
    assert!(world.whittle(&["lab", "check", &folder]).exited(1).stdout.contains("no inputs yet"));

    world.json(&["lab", "set", "tone", "--input", "Say hello", "--repeats", "1"]);
    world.write("terse.md", "Be brief.\nSign off.\n");
    world.json(&["lab", "variant", "add", "Tone", "Terse", "terse.md"]);
    let diff = world.whittle(&["lab", "variant", "diff", "Tone", "Terse"]).exited(0).stdout;
    assert!(diff.contains("- Answer politely.") && diff.contains("+ Be brief.") && !diff.contains("+ Sign"), "{diff}");
    world.json(&["lab", "variant", "rename", "Tone", "Terse", "Very brief"]);
    assert!(place(&world, "Tone/variants/very-brief.md").exists() && !place(&world, "Tone/variants/terse.md").exists());
    world.json(&["lab", "variant", "baseline", "Tone", "Very brief"]);
    world.whittle(&["lab", "variant", "delete", "Tone", "baseline"]).exited(1);
    world.json(&["lab", "variant", "delete", "Tone", "baseline", "--yes"]);
    world.whittle(&["lab", "variant", "delete", "Tone", "Very brief", "--yes"]).exited(1);
    assert_eq!(fs::read_dir(place(&world, "Tone/variants")).unwrap().count(), 1);

    put(&world, "Tone/variants/very-brief.md", "Edited by hand.");
    world.json(&["lab", "run", &format!("{folder}/experiment.toml")]);
    assert!(model.chats()[0].body.to_string().contains("Edited by hand."));

    assert_eq!(world.json(&["lab", "rename", "Tone", "Manners"])["summary"]["id"], made["summary"]["id"]);
    world.whittle(&["lab", "delete", "Manners"]).exited(1);
    world.json(&["lab", "delete", "Manners", "--yes"]);
    assert_eq!(fs::read_dir(place(&world, "")).unwrap().count(), 0);
}

#[test]
fn setting_up_keeps_comments_and_line_ends_and_names_the_field_of_a_refusal() {
    let (world, _model) = world();
    let _host = world.serve();
    put(&world, "Tone/experiment.toml", &TONE.replace('\n', "\r\n"));
    let shown = show(&world, "Tone");
    let refusal = set_up(&world, &shown, |setup| setup["checks"][0]["pattern"] = "(".into()).unwrap_err();
    assert_eq!(refusal.field.as_deref(), Some("checks.0.pattern"));
    assert_eq!(set_up(&world, &shown, |_| {}).unwrap()["source"], TONE);

    let change = |setup: &mut Value| {
        setup["repeats"] = 7.into();
        setup["inputs"].as_array_mut().unwrap().remove(1);
        setup["inputs"][0]["turns"] = json!(["Yes"]);
        setup["checks"][0]["pattern"] = "Hi".into();
    };
    set_up(&world, &shown, change).unwrap();
    let expected = TONE
        .replace("= 2", "= 7")
        .replace("  \"Say goodbye\", # Rare\n", "")
        .replace("\"Say hello\"", r#"{ text = "Say hello", turns = ["Yes"] }"#)
        .replace("'(?i)hello'", "\"Hi\"");
    assert_eq!(read(&world, "Tone/experiment.toml"), expected.replace('\n', "\r\n"));
    assert_eq!(set_up(&world, &shown, |_| {}).unwrap_err().code, Code::Conflict);
}

#[test]
fn a_save_never_overwrites_an_edit_made_elsewhere() {
    let (world, _model) = world();
    let _host = world.serve();
    put(&world, "Tone/experiment.toml", TONE);
    world.json(&["lab", "variant", "add", "Tone", "terse"]);
    let id = show(&world, "Tone")["summary"]["id"].clone();
    for (index, file) in ["Tone/experiment.toml", "Tone/variants/terse.md"].into_iter().enumerate() {
        let save = |seen: &Value| {
            let args = json!({ "experiment": id, "variant": seen["name"], "text": "Mine\n\"\"\"", "version": seen["version"] });
            call::<SaveVariant>(&world, args)
        };
        let seen = show(&world, "Tone")["variants"][index].clone();
        put(&world, file, &read(&world, file).replace("politely", "kindly"));
        assert_eq!(save(&seen).unwrap_err().code, Code::Conflict);
        let seen = show(&world, "Tone")["variants"][index].clone();
        assert_eq!(seen["text"], "Answer kindly.");
        assert_eq!(save(&seen).unwrap()["text"], "Mine\n\"\"\"");
    }
    assert!(read(&world, "Tone/experiment.toml").contains("# What we ship"));

    let fixture = |name: &str, version: &Value| {
        call::<SaveFixture>(&world, json!({ "experiment": id, "name": name, "text": "One", "version": version }))
    };
    let saved = fixture("files/a.txt", &Value::Null).unwrap();
    assert_eq!(show(&world, "Tone")["fixtures"], json!([{ "name": "files/a.txt", "bytes": 3 }]));
    put(&world, "Tone/fixtures/files/a.txt", "Theirs");
    for version in [&saved["version"], &Value::Null] {
        assert_eq!(fixture("files/a.txt", version).unwrap_err().code, Code::Conflict);
    }
    assert_eq!(fixture("../experiment.toml", &Value::Null).unwrap_err().code, Code::Invalid);
    call::<RemoveFixture>(&world, json!({ "experiment": id, "name": "files/a.txt" })).unwrap();
    assert_eq!(show(&world, "Tone")["fixtures"], json!([]));
}

#[test]
fn a_broken_experiment_is_listed_with_its_line_and_is_not_rewritten() {
    let (world, model) = world();
    let _host = world.serve();
    let broken = TONE.replace("repeats", "repeets").replace("lab:scripted", "lab:scirpted");
    put(&world, "Tone/experiment.toml", &broken);
    assert!(world.whittle(&["lab", "list"]).exited(0).stdout.contains("Tone/experiment.toml:3:1: `repeets`"));
    let file = place(&world, "Tone/experiment.toml").display().to_string();
    let checked = world.whittle(&["lab", "check", &file]).exited(1).stdout;
    assert!(checked.contains("Did you mean scripted?") && checked.contains("Did you mean repeats?"), "{checked}");
    assert!(world.whittle(&["lab", "run", &file]).exited(1).stderr.contains("experiment.toml:3:1"));
    world.whittle(&["lab", "set", "Tone", "--repeats", "4"]).exited(1);
    world.whittle(&["lab", "variant", "add", "Tone", "terse"]).exited(1);
    assert_eq!((read(&world, "Tone/experiment.toml"), model.chats().len()), (broken, 0));
    assert!(!place(&world, "Tone/variants/terse.md").exists());

    let shown = show(&world, "Tone");
    let args = json!({ "experiment": shown["summary"]["id"], "source": TONE, "version": shown["version"] });
    assert_eq!(call::<SaveExperimentSource>(&world, args).unwrap()["problems"], json!([]));
    assert!(world.whittle(&["lab", "check", &file]).exited(0).stdout.contains("ready"));
}

#[test]
fn no_edit_rename_or_copy_by_hand_lowers_a_classification() {
    let (world, model) = world();
    let _host = world.serve();
    put(&world, "Tone/experiment.toml", &format!("classification = \"private_sensitive\"\n{TONE}"));
    let id = show(&world, "Tone")["summary"]["id"].clone();
    assert!(
        world.whittle(&["lab", "set", "Tone", "--model", "far:scripted"]).exited(1).stderr.contains("never leaves")
    );

    let lowered = format!("classification = \"low_sensitive\"\n{}", TONE.replace("lab:", "far:"));
    for file in ["Tone/experiment.toml", "Tone/other.toml", "Copy/experiment.toml"] {
        put(&world, file, &lowered);
    }
    put(&world, "Copy/.key", &read(&world, "Tone/.key"));
    let run = |file: &str| world.whittle(&["lab", "run", &place(&world, file).display().to_string()]);
    run("Copy/experiment.toml").exited(1);
    fs::rename(place(&world, "Tone"), place(&world, "Manners")).unwrap();
    run("Manners/experiment.toml").exited(1);
    run("Manners/other.toml").exited(1);
    assert_eq!(model.chats().len(), 0);
    assert_eq!(listed(&world, &[], "classification"), json!(["private_sensitive", "private_sensitive"]));
    assert_eq!(show(&world, "Manners")["summary"]["id"], id);

    world.json(&["lab", "set", "Manners", "--classification", "low_sensitive"]);
    run("Manners/experiment.toml").exited(0);
}

#[test]
fn an_experiment_and_its_runs_belong_to_its_project() {
    let (world, _model) = world();
    with_projects(&world);
    assert_eq!(world.json(&["lab", "new", "Errors", "--project", "api"])["summary"]["classification"], "internal");
    world.json(&["lab", "new", "Fronds", "--project", "ferns", "--classification", "low_sensitive"]);
    world.json(&["lab", "new", "general"]);
    assert_eq!(listed(&world, &[], "name"), json!(["Errors", "Fronds", "general"]));
    assert_eq!(listed(&world, &["--project", "ferns"], "name"), json!(["Fronds", "general"]));

    world.json(&["lab", "set", "Fronds", "--input", "Name a fern", "--repeats", "2"]);
    world.json(&["lab", "run", &place(&world, "Fronds/experiment.toml").display().to_string()]);
    let runs = |project: &str| world.json(&["traces", "--project", project])["runs"].as_array().unwrap().len();
    assert_eq!([runs("ferns"), runs("api")], [2, 0]);
    assert_eq!(world.json(&["lab", "move", "Fronds", "api"])["summary"]["classification"], "internal");
    assert_eq!([runs("ferns"), runs("api")], [0, 2]);
    assert_eq!(world.json(&["lab", "move", "Fronds"])["summary"]["project"], Value::Null);
}

#[test]
fn a_restore_brings_the_files_back_at_the_stricter_classification() {
    let (world, _model) = world();
    let _host = world.serve();
    world.json(&["lab", "new", "Tone", "--classification", "low_sensitive"]);
    put(&world, "Tone/variants/baseline.md", "As backed up");
    put(&world, "Tone/fixtures/files/a.txt", "Kept");
    back_up(&world);
    put(&world, "Tone/variants/baseline.md", "Later");
    world.json(&["lab", "set", "Tone", "--classification", "private_sensitive"]);
    world.json(&["stop"]);
    world.json(&["restore-root", "vault"]);
    let shown = show(&world, "Tone");
    assert_eq!(shown["variants"][0]["text"], "As backed up");
    assert_eq!(read(&world, "Tone/fixtures/files/a.txt"), "Kept");
    assert_eq!(shown["summary"]["classification"], "private_sensitive");
}

#[test]
fn the_library_never_indexes_the_lab() {
    let (mut world, _model) = world();
    let notes = world.home().join("notes");
    let root = notes.join("whittle");
    world.set("WHITTLE_ROOT", &root);
    world.write("notes/zebra.md", "A zebra in the notes.");
    world.write("zebra.md", "A zebra in a variant.");
    let _host = world.serve();
    let made = world.json(&["lab", "new", "Tone", "--from", "zebra.md"]);
    let folder = made["folder"].as_str().unwrap();
    assert!(Path::new(folder).starts_with(&notes));
    world.json(&["library", "add", "notes"]);
    let hits = world.json(&["search", "zebra"])["hits"].clone();
    assert!(hits.as_array().unwrap().len() == 1 && !hits.to_string().contains("variant"), "{hits}");
    assert!(world.whittle(&["library", "add", folder]).exited(1).stderr.contains("Whittle's own data"));
}

#[test]
fn a_skill_brings_its_folders_name_and_its_other_files() {
    let (world, _model) = world();
    world.write("skills/notes/SKILL.md", "See references/style.md.");
    world.write("skills/notes/references/style.md", "Short lines.");
    let made = world.json(&["lab", "new", "Tone", "--from", "skills/notes/SKILL.md"]);
    assert_eq!(made["variants"][0]["files"], json!(["references/style.md"]));
    assert_eq!(read(&world, "Tone/skill/references/style.md"), "Short lines.");
    assert!(read(&world, "Tone/experiment.toml").contains("artifact_name = \"notes\""));
}

#[test]
fn a_variant_with_a_stray_byte_is_not_opened_garbled() {
    let (world, _model) = world();
    put(&world, "tone/experiment.toml", &TONE.replace(r#"text = "Answer politely.""#, r#"file = "old.md""#));
    fs::write(place(&world, "tone/old.md"), b"Un caf\xc3\xa9, s\x92il vous plait").unwrap();
    let checked = world.whittle(&["lab", "check", place(&world, "tone/experiment.toml").to_str().unwrap()]);
    let checked = checked.exited(1);
    assert!(format!("{}{}", checked.stdout, checked.stderr).contains("old.md: This file has bytes that are not UTF-8"));
}
