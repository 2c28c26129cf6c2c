//! The check: one pass over an app's source that reports every problem at once.

mod browse;
mod code;
mod examples;
mod pages;
mod reminders;
mod replay;
mod schema;
mod statements;
mod types;

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    fmt,
    sync::Arc,
    time::Instant,
};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_gate::Effect;
use whittle_sandbox::{Compiled, Module, Sandbox, compile};
use whittle_store::Clock;

use crate::{
    OperationSummary, Part, Problem, ProblemKind, Source,
    data::{
        Data, Sql,
        migrate::Migration,
        tokens::{statements, tokens},
    },
    manifest::{self, Manifest},
    problem::{Failure, suggest},
    release::{LIMITS, MAIN, Release},
    running::Running,
};

pub(crate) use examples::FILE as EXAMPLES;
pub(crate) use pages::crawl;

pub(crate) const SAMPLE: &str = "sample.sql";
/// A fixed time, so that a check gives the same answer on any day.
const START: &str = "2027-03-15T09:00:00+00:00[+00:00]";
/// More than this only buries the first, which are the likeliest causes.
const MAX_PROBLEMS: usize = 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Report {
    /// A failed example is one too.
    pub problems: Vec<Problem>,
    pub examples: Vec<ExampleResult>,
    /// Empty if the app did not load.
    pub operations: Vec<OperationSummary>,
    pub milliseconds: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ExampleResult {
    pub name: String,
    pub passed: bool,
    /// It would pass whatever the app answered. Only a close check looks for that.
    #[serde(skip)]
    pub blind: bool,
}

impl Report {
    pub fn passed(&self) -> bool {
        self.problems.is_empty()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.problems.iter().try_for_each(|problem| write!(f, "{problem}\n\n"))?;
        match self.problems.len() {
            0 => write!(f, "The check passed")?,
            1 => write!(f, "1 problem")?,
            count => write!(f, "{count} problems")?,
        }
        match (self.examples.iter().filter(|example| example.passed).count(), self.examples.len()) {
            (_, 0) => write!(f, "."),
            (passed, all) => write!(f, "; {passed} of {all} examples pass."),
        }
    }
}

/// What a check saw of an app, by which two versions of it are compared.
#[derive(Default)]
pub(crate) struct Survey {
    pub report: Report,
    pub parts: Vec<Part>,
    /// The values behind each component, by the address of its page and its id.
    pub values: BTreeMap<(String, String), Value>,
    /// The text of each `sql` template, without its spacing.
    pub statements: BTreeSet<String>,
    /// The files that have a passing migration example.
    pub proven_migrations: Vec<String>,
}

/// `previous` is the live release, on whose sample rows the new migrations are tried too.
pub(crate) fn check(sandbox: &Sandbox, source: &Source, previous: Option<&Source>) -> Report {
    examine(Checker::new(sandbox, source), previous).report
}

/// Also finds the examples that assert nothing of the app.
pub(crate) fn check_fully(sandbox: &Sandbox, source: &Source, previous: Option<&Source>) -> Survey {
    examine(Checker { closely: true, ..Checker::new(sandbox, source) }, previous)
}

fn examine(mut checker: Checker<'_>, previous: Option<&Source>) -> Survey {
    let (started, sandbox, source) = (Instant::now(), checker.sandbox, checker.source);
    let type_problems = std::thread::scope(|scope| {
        let types = scope.spawn(|| types::check(sandbox, source));
        checker.run(previous);
        types.join().expect("the type check does not panic")
    });
    let seen = std::mem::take(&mut checker.seen);
    Survey { report: checker.finish(type_problems, started), ..seen }
}

/// Runs an app's pages and examples, for what they show rather than for its problems.
pub(crate) fn survey(sandbox: &Sandbox, source: &Source) -> Survey {
    let mut checker = Checker::new(sandbox, source);
    checker.run(None);
    Survey { report: checker.report, ..checker.seen }
}

struct Checker<'a> {
    sandbox: &'a Sandbox,
    source: &'a Source,
    report: Report,
    seen: Survey,
    /// The causes already reported, so that one broken query is not repeated for each page and example that uses it.
    said: HashSet<String>,
    closely: bool,
    /// Of the problems that are found now.
    kind: ProblemKind,
}

impl<'a> Checker<'a> {
    fn new(sandbox: &'a Sandbox, source: &'a Source) -> Self {
        Self {
            sandbox,
            source,
            report: Report::default(),
            seen: Survey::default(),
            said: HashSet::new(),
            kind: ProblemKind::Format,
            closely: false,
        }
    }

    fn run(&mut self, previous: Option<&Source>) -> Option<()> {
        let manifest = Manifest::read(self.source).map_err(|problem| self.add(problem)).unwrap_or_default();
        let compiled: Vec<(&str, Compiled)> =
            self.source.code().map(|(path, text)| (path, compile(path, text, "whittle"))).collect();
        let loads = code::check(self, &compiled);

        self.kind = ProblemKind::Sql;
        for (path, sql) in self.source.files().filter(|(path, _)| path.ends_with(".sql")) {
            // SQLite reads one as part of a name, and complains somewhere else.
            if let Some(token) =
                tokens(sql).find(|token| token.text.contains('\u{a0}') && token.unquoted() == token.text)
            {
                self.add(
                    Problem::at_offset(path, sql, token.start, "There is a no-break space here.")
                        .fix("Type a plain space.".to_owned()),
                );
            }
        }
        let migrations = Migration::all(self.source).map_err(|problem| self.add(problem)).ok()?;
        let data = self.migrated(&migrations, start_clock())?;
        for table in manifest.tables.keys().filter(|&table| data.schema.table_names().all(|known| known != table)) {
            let problem = self.at_text(&[table], manifest::FILE, format!("There is no table {table}."));
            self.add(problem.fix(suggest(table, data.schema.table_names())));
        }
        if let Some(previous) = previous {
            self.rehearse(previous, &migrations);
        }
        schema::check(self, &migrations, &data);
        statements::check(self, &compiled, &data);

        let modules: Vec<Module> = compiled.into_iter().filter_map(|(_, compiled)| compiled.module).collect();
        let sampled = self.migrated(&migrations, start_clock()).filter(|data| self.fill(data, self.source));
        loads.then_some(())?;
        self.kind = ProblemKind::Format;
        let release = Release::load(self.sandbox, self.source, manifest, modules.clone(), &data.now());
        let release = Arc::new(release.map_err(|failure| self.failed(MAIN, "", failure)).ok()?);
        let app = Running::new(release.clone(), data).map_err(|error| self.failed(MAIN, "", error.into())).ok()?;
        self.report.operations = app.summaries();
        let sampled = sampled.and_then(|data| Running::new(release.clone(), data).ok());
        self.kind = ProblemKind::Page;
        pages::check(self, &app, sampled.as_ref());
        reminders::check(self, &app, sampled.as_ref());
        self.kind = ProblemKind::Example;
        examples::check(self, &release, &migrations, modules);
        Some(())
    }

    /// A scratch database with these migrations applied.
    fn migrated(&mut self, migrations: &[Migration<'_>], clock: Clock) -> Option<Data> {
        let mut data = Data::scratch(clock).map_err(|error| self.failed(MAIN, "", error.into())).ok()?;
        self.migrate(&mut data, migrations, "").then_some(data)
    }

    fn migrate(&mut self, data: &mut Data, migrations: &[Migration<'_>], context: &str) -> bool {
        let Err(refused) = data.migrate(migrations, LIMITS.time) else { return true };
        let problems = match refused.failures() {
            Ok(failures) => failures.into_iter().map(|failure| failure.problem).collect(),
            Err(error) => vec![Problem::in_file("migrations", error.message)],
        };
        problems
            .into_iter()
            .for_each(|problem| self.add(Problem { message: format!("{context}{}", problem.message), ..problem }));
        false
    }

    /// A migration can pass on an empty table and fail on a full one.
    fn rehearse(&mut self, previous: &Source, migrations: &[Migration<'_>]) {
        let before = Migration::all(previous).ok().and_then(|old| self.migrated(&old, start_clock()));
        if let Some(mut data) = before {
            self.fill(&data, previous);
            self.migrate(&mut data, migrations, "On the live release's schema and sample rows: ");
        }
    }

    /// Loads the sample rows. False if there are none, or they are wrong.
    fn fill(&mut self, data: &Data, source: &Source) -> bool {
        let Some(sample) = source.get(SAMPLE) else { return false };
        let before = self.report.problems.len();
        data.begin_call(LIMITS.time);
        for statement in statements(sample) {
            let (start, end) = (statement[0].start, statement[statement.len() - 1].end());
            if let Err(error) = data.atomically(|| data.run(&Sql::new(&sample[start..end], []), Effect::Write)) {
                self.add(Problem::at_offset(SAMPLE, sample, start, error.message));
                // Later rows usually refer to these, and would only fail for that.
                break;
            }
        }
        self.report.problems.len() == before
    }

    fn add(&mut self, problem: Problem) {
        self.said.insert(problem.message.clone());
        self.report.problems.push(Problem { kind: self.kind, ..problem });
    }

    /// Reports an error from running the app, unless its cause is already known. `context` begins the message.
    fn failed(&mut self, file: &str, context: &str, failure: Failure) {
        let is_fault = failure.error.code == whittle_store::Code::AppFault;
        let is_known = failure.at.as_ref().is_some_and(|at| self.has_problem_at(&at.file, at.line));
        if is_known
            || (is_fault
                && failure.at.as_ref().is_none_or(|at| at.file != examples::FILE)
                && !self.said.insert(failure.error.message.clone()))
        {
            return;
        }
        let message = format!("{context}{}", failure.error.message);
        let problem = match (&failure.at, &failure.component) {
            (_, Some(id)) => self.at_text(
                &[&format!("id=\"{id}\""), &format!("\"{id}\"")],
                file,
                format!("{context}in {id}: {}", failure.error.message),
            ),
            (Some(at), _) => Problem::at(at, message),
            (None, None) => Problem::in_file(file, message),
        };
        self.report.problems.push(Problem { kind: self.kind, ..problem });
    }

    fn has_problem_at(&self, file: &str, line: u32) -> bool {
        self.report.problems.iter().any(|problem| problem.file == file && problem.line == Some(line))
    }

    /// A problem at the first of `needles` that is found: in `file`, or else in the app's other code.
    fn at_text(&self, needles: &[&str], file: &str, message: String) -> Problem {
        let others = self.source.code().filter(|(path, _)| *path != examples::FILE);
        let files = self.source.get(file).map(|text| (file, text)).into_iter().chain(others);
        let found = needles
            .iter()
            .find_map(|needle| files.clone().find_map(|(path, text)| Some((path, text, text.find(needle)?))));
        match found {
            Some((path, text, offset)) => Problem::at_offset(path, text, offset, message),
            None => Problem::in_file(file, message),
        }
    }

    fn finish(mut self, type_problems: Vec<Problem>, started: Instant) -> Report {
        // Where the format's own rules have spoken for a line, they say more than the type checker can.
        let is_new = |problem: &Problem| {
            !self
                .report
                .problems
                .iter()
                .any(|known| known.fix.is_some() && (&known.file, known.line) == (&problem.file, problem.line))
        };
        let mut problems: Vec<_> = type_problems.into_iter().filter(is_new).collect();
        problems.iter_mut().for_each(|problem| problem.kind = ProblemKind::Types);
        for problem in self.report.problems.drain(..) {
            if !problems.iter().any(|known| {
                (&known.file, known.line, &known.message) == (&problem.file, problem.line, &problem.message)
            }) {
                problems.push(problem);
            }
        }
        // Causes before symptoms.
        problems.sort_by_key(|problem| {
            let stage = [manifest::FILE, "migrations", SAMPLE].iter().position(|start| problem.file.starts_with(start));
            (stage.unwrap_or(3 + usize::from(problem.file == examples::FILE)), problem.file.clone(), problem.line)
        });
        problems.truncate(MAX_PROBLEMS);
        for problem in &mut problems {
            let line = problem
                .line
                .and_then(|line| self.source.get(&problem.file)?.lines().nth(line.checked_sub(1)? as usize));
            let skipped = (problem.column.unwrap_or(0) as usize).saturating_sub(120);
            problem.excerpt =
                line.map(|line| line.chars().skip(skipped).take(200).collect::<String>().trim().to_owned());
        }
        Report { problems, milliseconds: started.elapsed().as_millis() as u32, ..self.report }
    }
}

pub(crate) fn start_clock() -> Clock {
    Clock::stopped(START.parse().expect("the start is a valid time"))
}
