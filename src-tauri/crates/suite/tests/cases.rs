//! Each case against a small hand-written app in `apps/`: as it should be, before each change, and with faults put in.

use std::{path::Path, sync::Arc};

use serde::Deserialize;
use tempfile::TempDir;
use whittle_apps::{Apps, InstallOptions, Installed};
use whittle_gate::{Gate, Place};
use whittle_store::{AppId, Root, Store};
use whittle_suite::{Case, Judgement, Seeded, Verdict, cases, clock};

const IMPORTS: &str = r#"import { page, read, write, external, transaction, reminder, notify, folder, csv, sql, fail, today, now, addDays, z } from "whittle";
import { Board, Button, Calendar, Chart, Detail, Filter, Form, Heatmap, Progress, Stat, Table, Text, Timer } from "whittle";
"#;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fixture {
    stages: Vec<Release>,
    #[serde(default)]
    faults: Vec<Fault>,
}

/// What a stage adds to the app.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Release {
    manifest: String,
    sql: String,
    code: String,
    replace: Vec<(String, String)>,
    /// The start of the name of a check that rightly passes before this change too.
    held_before: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fault {
    stage: usize,
    replace: (String, String),
    /// The start of a check's name, or of what is said of a row.
    fails: Option<String>,
    not_run: Option<String>,
    loses: Option<String>,
}

struct World {
    apps: Arc<Apps>,
    app: AppId,
    case: &'static Case,
    seeded: Seeded,
    /// The manifest, the code, and then each migration.
    files: Vec<(String, String)>,
    folder: TempDir,
}

impl World {
    fn new(case: &'static Case) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(Root::locate(Some(folder.path().join("root"))).unwrap(), clock()).unwrap();
        let gate = Gate::open(store.clone()).unwrap();
        let apps = Apps::open_with_cache(store, gate, Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")).unwrap();
        let mut files = vec![
            ("app.toml".into(), "name = \"Test\"\ncurrency = \"EUR\"\n".into()),
            ("app.tsx".into(), IMPORTS.into()),
        ];
        let started = case.start(&apps, folder.path()).unwrap();
        if let Some(app) = &started {
            let source = apps.live_source(app).unwrap();
            let migrations = source.files().filter(|(path, _)| path.starts_with("migrations/"));
            files.extend(migrations.map(|(path, text)| (path.to_owned(), text.to_owned())));
        }
        Self { apps, app: started.unwrap_or("test".parse().unwrap()), case, seeded: Seeded::default(), files, folder }
    }

    fn release(&mut self, release: &Release, fault: Option<&Fault>) {
        self.files[0].1 += &release.manifest;
        self.files[1].1 += &release.code;
        let applied = 2..self.files.len();
        if !release.sql.is_empty() {
            self.files.push((format!("migrations/{:03}_more.sql", self.files.len() - 1), release.sql.clone()));
        }
        for (old, new) in release.replace.iter().chain(fault.map(|fault| &fault.replace)) {
            let mut open = self.files.iter_mut().enumerate().filter(|(at, _)| !applied.contains(at));
            let (_, (_, text)) = open.find(|(_, (_, text))| text.contains(old)).unwrap_or_else(|| panic!("no {old}"));
            *text = text.replace(old, new);
        }
        let folder = self.folder.path().join(self.app.as_str());
        std::fs::create_dir_all(folder.join("migrations")).unwrap();
        self.files.iter().for_each(|(path, text)| std::fs::write(folder.join(path), text).unwrap());
        let options = InstallOptions { accept_data_loss: true, grant: true, ..InstallOptions::default() };
        if let Installed::Failed { report } = self.apps.install(Place::CommandLine, &folder, options).unwrap() {
            panic!("{report}");
        }
    }

    fn judge(&mut self, stage: usize) -> Judgement {
        self.case.judge(stage, &self.apps, &self.app, &mut self.seeded).unwrap()
    }
}

fn check(number: usize, app: &str) {
    let case = &cases()[number - 1];
    let text =
        std::fs::read_to_string(format!("{}/tests/apps/{}.toml", env!("CARGO_MANIFEST_DIR"), app.replace('_', "-")))
            .unwrap();
    let Fixture { stages, faults } = toml::from_str(&text).unwrap();

    let mut world = World::new(case);
    for (stage, release) in stages.iter().enumerate() {
        if stage > 0 {
            let early = case.judge(stage, &world.apps, &world.app, &mut world.seeded.clone()).unwrap();
            let mut new = early
                .checks
                .iter()
                .filter(|it| !release.held_before.as_ref().is_some_and(|name| it.name.starts_with(name)));
            assert!(new.all(|it| it.verdict == Verdict::Fail), "before change {stage}: {early:#?}");
        }
        world.release(release, None);
        let judged = world.judge(stage);
        assert!(judged.checks.iter().all(|it| it.verdict == Verdict::Pass), "stage {stage}: {judged:#?}");
        assert!(judged.rows.lost.is_empty() && (stage == 0 || judged.rows.kept >= 2), "stage {stage}: {judged:#?}");
    }

    for fault in &faults {
        let mut world = World::new(case);
        for (stage, release) in stages[..fault.stage].iter().enumerate() {
            world.release(release, None);
            world.judge(stage);
        }
        world.release(&stages[fault.stage], Some(fault));
        let judged = world.judge(fault.stage);
        let has =
            |name: &String, verdict| judged.checks.iter().any(|it| it.name.starts_with(name) && it.verdict == verdict);
        let noticed = [
            fault.fails.as_ref().map(|name| has(name, Verdict::Fail)),
            fault.not_run.as_ref().map(|name| has(name, Verdict::NotRun)),
            fault.loses.as_ref().map(|row| judged.rows.lost.iter().any(|lost| lost.contains(row))),
        ];
        assert!(noticed.contains(&Some(true)) && !noticed.contains(&Some(false)), "{:?}: {judged:#?}", fault.replace);
    }
}

macro_rules! cases {
    ($($name:ident: $number:literal,)+) => {
        mod right_apps_pass_and_wrong_ones_fail {
            $(#[test] fn $name() { super::check($number, stringify!($name)) })+
        }
    };
}

cases! {
    reading_log: 1,
    flatmates: 2,
    flatmates_netted: 2,
    job_applications: 3,
    gym_log: 4,
    meal_planner: 5,
    flashcards: 6,
    renovation: 7,
    bank_export: 8,
    feed_reader: 9,
    exchange_rates: 10,
    freelance: 11,
    freelance_with_lines: 11,
    piano_lessons: 12,
    piano_lessons_stored: 12,
}
