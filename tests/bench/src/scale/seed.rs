//! Fills a data root. Whittle itself makes at least one of each thing, and the bulk is copied or written in SQL.

use std::{fs, path::Path};

use rusqlite::Connection;
use serde_json::{Value, json};
use walkdir::WalkDir;
use whittle_api::Client;
use whittle_e2e::World;

use super::{clones, connections, engineer, feeds, remote::Remote, size::*, whittle};
use crate::{ledger, loopback, projects::shell, tasks};

/// The app whose table `tasks` has [`ROWS`] rows. The others are `app-0` and so on.
pub const BIG: &str = "big";
/// The app with [`RELEASES`] releases and a full undo history.
pub const OLD: &str = "old";
/// The conversation of [`MESSAGES`] messages.
pub const LONG: &str = "1";
/// The experiment with [`CELLS`] results.
pub const GRID: &str = "Experiment 0";
pub const ANSWER: &str = "You spent about £240, most of it on food.";
/// The model that says what [`Remote::model`] is given to say.
pub const SCRIPTED: &str = "scripted:scripted";
pub const GIT: &str = "git -c user.name=Ann -c user.email=ann@example.com";

/// Leaves no host running. The default model answers at once, for as long as this process lives.
pub fn seed(world: &World, size: Size) -> Remote {
    let (model, remote) = (loopback::model(|_| ANSWER.into()), Remote::start());
    let scripted = remote.model.url();
    // Retention would otherwise cut the largest ledger back while it is being timed.
    world.configure(&format!(
        "[routes.lab]\nkind = 'openai-compatible'\nbase_url = 'http://{model}/v1'\nlocation = 'local'\n\
         [routes.scripted]\nkind = 'openai-compatible'\nbase_url = '{scripted}'\nlocation = 'local'\n\
         [models]\ndefault = 'lab:model'\nvoice = 'scripted:whisper'\n\
         [memory]\non = true\n[runs]\nkeep_count = 2000000\nkeep_megabytes = 2000"
    ));
    whittle(world, &["apps"]);
    Client::stop(&world.root()).unwrap();
    ledger::fill(&database(world), size.of(RUNS));
    apps(world, size);

    let _host = world.serve();
    agents(world, size);
    folders(world, size);
    for seed in [engineer::seed, feeds::seed, clones::seed, connections::seed] {
        seed(world, &remote, size);
    }
    experiments(world, size);
    Client::stop(&world.root()).unwrap();
    let amounts = format!("select {} as runs, {} as messages", size.of(RUNS), size.of(MESSAGES));
    let script = format!("create temp table amounts as {amounts}; {}", include_str!("history.sql"));
    database(world).execute_batch(&script).unwrap();
    remote
}

fn database(world: &World) -> Connection {
    bulk(&world.root().database())
}

fn bulk(file: &Path) -> Connection {
    let db = Connection::open(file).unwrap();
    db.execute_batch("pragma synchronous = off; pragma cache_size = -500000").unwrap();
    db
}

/// Installs the tasks app under this id, with code that differs by edition.
pub fn install(world: &World, app: &str, edition: usize) -> Value {
    write_app(world, app, edition);
    whittle(world, &["install", app])
}

pub fn write_app(world: &World, app: &str, edition: usize) {
    world.write(format!("{app}/app.toml"), &format!("name = \"Tasks of {app}\""));
    world.write(format!("{app}/migrations/001_tasks.sql"), tasks::SCHEMA);
    world.write(format!("{app}/app.tsx"), &code(edition));
}

pub fn code(edition: usize) -> String {
    format!("{}\nexport const edition = read(\"Edition\", () => {edition});\n", tasks::CODE)
}

fn apps(world: &World, size: Size) {
    let _host = world.serve();
    let originals = ["app-0", "app-1", "app-2", "app-3"];
    install(world, originals[0], 0);
    for (app, starter) in originals[1..].iter().zip(["notes", "expenses", "habits"]) {
        whittle(world, &["new", app, "--starter", starter]);
    }
    install(world, BIG, 0);
    for edition in 0..size.of(RELEASES) {
        install(world, OLD, edition);
    }
    for id in 1..=100 {
        whittle(world, &["call", OLD, "tasks.update", &json!({ "id": id, "minutes": 100 }).to_string()]);
    }
    Client::stop(&world.root()).unwrap();

    let (db, folder) = (database(world), |app: &str| world.root().app(&app.parse().unwrap()));
    for number in originals.len()..size.of(APPS) {
        let (app, original) = (format!("app-{number}"), originals[number % originals.len()]);
        copy(&folder(original), &folder(&app));
        let insert = "insert into apps (id, classification, created_at, listing, workspace_key)
            select ?1, classification, created_at, json_set(listing, '$.id', ?1), workspace_key from apps where id = ?2";
        db.execute(insert, [&app, original]).unwrap();
    }
    let fill = "with recursive numbers (n) as (select 1001 union all select n + 1 from numbers where n < ?)
        insert into tasks (title, owner, due, minutes)
        select 'Task ' || n, 'Person ' || (n % 7), printf('2027-03-%02d', n % 28 + 1), n % 90 from numbers";
    bulk(&folder(BIG).join("data.db")).execute(fill, [size.of(ROWS) as u32]).unwrap();
}

/// Bots, schedules and workflows, all on copies of the tasks app.
fn agents(world: &World, size: Size) {
    let app = |number: usize| format!("app-{}", number * 4 % size.of(APPS));
    // The feeds bring one more.
    for number in 0..size.of(SCHEDULES) - 1 {
        let input = json!({ "after": number }).to_string();
        whittle(world, &["automations", "set", &app(number), "list", "1 week", "--input", &input]);
    }
    for number in 0..size.of(BOTS) {
        whittle(world, &["bot", "add", &format!("Bot {number}"), "--watch", &app(number), "--every", "1440", "--on"]);
    }
    for number in 0..size.of(WORKFLOWS) {
        let step = |name| json!({ "name": name, "app": app(number), "operation": name, "input": { "after": 0 } });
        let workflow = json!({ "name": format!("Workflow {number}"), "steps": [step("list"), step("summarise")] });
        world.write("workflow.json", &workflow.to_string());
        whittle(world, &["workflow", "save", "--file", "workflow.json"]);
        whittle(world, &["workflow", "run", &format!("Workflow {number}")]);
    }
}

/// Projects in `code`, skills, and a corpus in `notes`.
fn folders(world: &World, size: Size) {
    for file in 0..10 {
        world.write(format!("code/project-0/src/{file}.rs"), &format!("// {file}\n").repeat(200));
    }
    let commit = format!("{GIT} commit -qm First");
    shell(world, &format!("cd code/project-0; git init -qb main --template=; git add .; {commit}; git gc -q"));
    for number in 1..size.of(PROJECTS) {
        copy(&world.home().join("code/project-0"), &world.home().join(format!("code/project-{number}")));
    }
    whittle(world, &["projects", "code"]);

    let mut random = fastrand::Rng::with_seed(1);
    for number in 0..size.of(SKILLS) {
        let skill = format!("---\nname: skill-{number}\ndescription: Does job {number}.\n---\n{}", prose(&mut random));
        world.write(format!(".claude/skills/skill-{number}/SKILL.md"), &skill);
    }
    for number in 0..size.of(FILES) {
        let note = format!("# Note {number}\n\nOn topic{number}.\n\n{}", prose(&mut random));
        world.write(format!("notes/{}/{number}.md", number / 100), &note);
    }
    assert_eq!(whittle(world, &["library", "add", "notes"])["lastPass"]["read"], size.of(FILES));
}

/// As in real text, a few words are in every file and most are in few.
pub fn prose(random: &mut fastrand::Rng) -> String {
    const PARTS: [&str; 16] =
        ["the", "in", "tho", "an", "re", "con", "ter", "al", "ing", "pro", "men", "is", "or", "ver", "sta", "ly"];
    let mut word = || {
        let rank = 50_000f64.powf(random.f64()) as usize - 1;
        let digits = std::iter::successors(Some(rank), |rest| (*rest >= 16).then_some(rest / 16));
        digits.map(|rest| PARTS[rest % 16]).collect::<String>()
    };
    Vec::from_iter((0..250).map(|_| word())).join(" ")
}

fn experiments(world: &World, size: Size) {
    for number in 0..size.of(EXPERIMENTS) {
        let inputs = if number == 0 { size.of(CELLS) / 4 } else { 1 };
        let file = format!(
            "models = ['lab:small', 'lab:large']\ninputs = {}\n\
             variants = [{{ name = 'baseline', text = 'Be brief.' }}, {{ name = 'warm', text = 'Be warm.' }}]\n\
             checks = [{{ name = 'names it', kind = 'text_matches', pattern = 'food' }}]",
            Value::from_iter((0..inputs).map(|week| format!("What did I spend in week {week}?"))),
        );
        world.write(world.root().path().join(format!("lab/Experiment {number}/experiment.toml")), &file);
    }
    for number in 0..size.of(EXPERIMENTS) {
        whittle(world, &["lab", "run", &format!("Experiment {number}")]);
    }
}

pub fn copy(from: &Path, to: &Path) {
    for entry in WalkDir::new(from).into_iter().map(Result::unwrap) {
        let to = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.file_type().is_dir() { fs::create_dir(to) } else { fs::copy(entry.path(), to).map(drop) }.unwrap();
    }
}
