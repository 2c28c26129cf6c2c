//! Today's executables open the data root that each version saved in `tests/e2e/saved-roots`.

mod maker;
mod shown;
mod stored;

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use whittle_e2e::{Running, World, repository};
use whittle_scripted_model::{ScriptedModel, Turn};

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn saved(name: &str) -> PathBuf {
    repository().join("tests/e2e/saved-roots").join(name)
}

/// Those that are neither blank nor a comment.
fn lines(name: &str) -> Vec<String> {
    let text = fs::read_to_string(saved(name)).unwrap();
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(String::from).collect()
}

fn versions() -> Vec<String> {
    let names = fs::read_dir(saved("")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter_map(|name| Some(name.strip_suffix(".tar.gz")?.into())).collect()
}

/// A saved root, in another folder and time zone than it was made in, beside a copy that nothing opens.
struct Opened {
    world: World,
    model: ScriptedModel,
    record: Value,
}

impl Opened {
    fn new(version: &str) -> Self {
        let (mut world, model) = (World::headless(), ScriptedModel::start([]));
        world.set("WHITTLE_ROOT", world.home().join("Zoë's data"));
        world.set("TZ", "Pacific/Kiritimati");
        let record: Value = serde_json::from_slice(&fs::read(saved(&format!("{version}.json"))).unwrap()).unwrap();
        let opened = Self { world, model, record };
        for folder in [opened.world.root().path(), &opened.untouched()] {
            fs::create_dir_all(folder).unwrap();
            let mut tar = opened.world.command("tar");
            tar.arg("-xf").arg(saved(&format!("{version}.tar.gz"))).arg("-C").arg(folder).arg("--no-same-owner");
            Running::start(&mut tar).finish().exited(0);
            opened.point_at_model(&folder.join("config.toml"));
        }
        opened
    }

    /// The port that the maker's model had may be anyone's by now.
    fn point_at_model(&self, config: &Path) {
        let text = fs::read_to_string(config).unwrap();
        fs::write(config, text.replace(self.record["origin"].as_str().unwrap(), &self.model.origin())).unwrap();
    }

    fn untouched(&self) -> PathBuf {
        self.world.home().join("untouched")
    }

    /// Runs each recorded command, and then names all that is not as it was saved.
    fn losses(&self) -> Vec<String> {
        let mut losses = shown::differences(&self.world, &self.record["shown"]);
        self.world.json(&["stop"]);
        losses.extend(stored::missing(&self.untouched(), self.world.root().path()));
        losses
    }
}

#[test]
fn every_saved_root_opens_whole_and_goes_on_working() {
    assert!(versions().contains(&VERSION.into()), "save a root of {VERSION}: see docs/releasing.md");
    for version in versions() {
        let opened = Opened::new(&version);
        let losses = opened.losses();
        assert!(losses.is_empty(), "the root of {version} is not as it was saved: {losses:#?}");
        undo_and_write(&opened.world);
        export_attachments(&opened.world);
        take_changes(&opened);
        for line in lines("goes-on.txt") {
            let (command, expected) = line.split_once(" => ").unwrap();
            let printed = shown::run(&opened.world, command).exited(0).stdout;
            assert!(printed.contains(expected), "{version}: {line}: {printed}");
        }
    }
}

fn beds(world: &World) -> Value {
    world.json(&["sql", "garden", "select group_concat(id || ' ' || name, ', ') as beds from beds"])[0]["beds"].take()
}

fn undo_and_write(world: &World) {
    assert_eq!(beds(world), "1 Border, 2 Kräuter");
    world.json(&["undo", "garden"]);
    assert_eq!(beds(world), "1 Border, 2 Kräuter, 3 Bog");
    world.json(&["redo", "garden"]);
    world.json(&["call", "garden", "beds.create", r#"{"name": "Pots"}"#]);
    assert_eq!(beds(world), "1 Border, 2 Kräuter, 4 Pots");
    world.json(&["undo", "garden"]);
    assert_eq!(beds(world), "1 Border, 2 Kräuter");
}

fn export_attachments(world: &World) {
    world.json(&["export", "garden", "plants", "plants.csv"]);
    let folder = world.home().join("plants-files");
    let files = stored::files(&folder);
    let read = |name| fs::read(folder.join(files.iter().find(|file| file.ends_with(name)).unwrap())).unwrap();
    assert!(read("fern.png").starts_with(b"\x89PNG"));
    assert_eq!(read("care.txt"), b"Mist it.\n");
}

/// The draft that was waiting, and then a new change, whose proof runs the saved examples.
fn take_changes(Opened { world, model, .. }: &Opened) {
    assert_eq!(world.json(&["activate", "garden"])["status"], "live");
    assert_eq!(world.json(&["sql", "garden", "select count(soil) as n from beds"])[0]["n"], 2);
    let example = r#"example("later", (app) => expect(app.page("/").value("later")).toBe(7));"#;
    let files = json!([
        { "path": "app.tsx", "hunks": [{ "old": "</>", "new": r#"<Stat id="later" label="Later" value={7} /></>"# }] },
        { "path": "examples.ts", "hunks": [{ "old": r#"test";"#, "new": format!("test\";\n{example}") }] },
    ]);
    model.push([Turn::call("edit", json!({ "summary": "Added a figure", "files": files }))]);
    assert_eq!(world.json(&["change", "garden", "One more figure", "--yes"])["status"], "live");
    assert!(world.whittle(&["page", "garden"]).exited(0).stdout.contains("Later"));

    model.push([Turn::text("Still the fern.")]);
    world.json(&["ask", "And now?", "--conversation", "1"]);
    assert!(model.chats().last().unwrap().body.to_string().contains("The fern is due"));
}

#[test]
fn a_lost_row_value_or_file_is_noticed() {
    let opened = Opened::new(VERSION);
    let root = opened.world.root().path().to_owned();
    let harm = |file: &str, sql: &str| rusqlite::Connection::open(root.join(file)).unwrap().execute(sql, []).unwrap();
    harm("whittle.db", "delete from captures where id = 1");
    harm("whittle.db", "delete from cell_transcripts where id = 1");
    harm("apps/garden/data.db", "update tags set name = 'Tender' where name = 'Hardy'");
    fs::remove_file(root.join("apps/garden/draft/examples.ts")).unwrap();
    let losses = opened.losses().join("\n");
    for loss in [
        "whittle inbox:",
        "whittle.db: captures lacks",
        "whittle.db: cell_transcripts lacks",
        "apps/garden/data.db: tags lacks",
        "apps/garden/draft/examples.ts",
    ] {
        assert!(losses.contains(loss), "{loss}: {losses}");
    }
}
