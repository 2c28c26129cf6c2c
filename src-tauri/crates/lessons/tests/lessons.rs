//! Cases, privacy and serving, on a real `whittle.db`.

use tempfile::TempDir;
use whittle_gate::Place;
use whittle_lessons::{ServingOutcome::*, *};
use whittle_store::{AppId, Classification, Clock, Root, RunId, Store};

const PERSON: Place = Place::Window;
const NO_COLUMN: &str = "app.tsx:3:9: no such column: dose_mg\n  | select dose_mg from sertraline_log";
const NO_HOOKS: &str = "app.tsx:1:1: An app has no useState.";

struct Desk {
    lessons: Lessons,
    app: AppId,
    _folder: TempDir,
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(Root::locate(Some(folder.path().into())).unwrap(), Clock::system()).unwrap();
        let desk = Self { lessons: Lessons(store), app: "pills".parse().unwrap(), _folder: folder };
        desk.sql("insert into apps (id, classification, created_at) values ('pills', 'internal', 0)");
        desk
    }

    fn sql(&self, sql: &str) {
        self.lessons.0.db.lock().execute_batch(sql).unwrap();
    }

    fn keep(&self, problem: &str, read_web: bool, padding: usize) -> Stored {
        let request = "Track the sertraline that Åsa Okonkwo takes, as she does not want to be here any more 💊".into();
        let mut files = source("const dueDate = 'Do not tell them'; sql`select dose_mg, last_day from sertraline_log`");
        files.insert("sample.sql".into(), format!("insert into x values ('Dr Patel', 4471);{}", " ".repeat(padding)));
        files.insert("migrations/001.sql".into(), "create table notes (id integer);".into());
        let (scene, classification) = (&Scene { request, topics: Vec::new(), files }, Classification::PrivateSensitive);
        let (app, failed, repaired) = (&self.app, &scene.files, &source("sql`select milligrams`"));
        let case = NewCase { app, classification, read_web, model: "lab:m", scene, problem, failed, repaired };
        self.lessons.keep(&case).unwrap();
        self.lessons.case(self.lessons.cases().unwrap()[0].id).unwrap()
    }

    fn distil(&self, case: &Stored, cues: &str) -> u32 {
        let words = Impersonal::new(cues, &format!("Check the {cues}."), Some(case)).unwrap();
        self.lessons.propose(case, "lab:m", &words).unwrap().id
    }

    fn write(&self, cues: &str) -> u32 {
        self.lessons.write_own(PERSON, cues, &format!("Mind the {cues}."), None).unwrap().id
    }

    fn begin(&self, request: &str) -> Learner {
        let turn = NewTurn { run: RunId(1), app: &self.app, kind: WorkKind::Change, subject: 1, title: "A turn" };
        Learner::begin(Lessons(self.lessons.0.clone()), &turn, request).unwrap()
    }

    fn last_turn(&self) -> Vec<(u32, ServingOutcome)> {
        self.lessons.turns(None).unwrap()[0].servings.iter().map(|serving| (serving.lesson, serving.outcome)).collect()
    }

    fn served_for(&self, request: &str) -> Vec<u32> {
        self.begin(request);
        self.last_turn().into_iter().map(|(lesson, _)| lesson).collect()
    }
}

fn source(code: &str) -> Files {
    [("app.tsx".to_owned(), code.to_owned())].into()
}

#[test]
fn a_lesson_cannot_hold_anything_of_the_person_or_their_app() {
    let desk = Desk::new();
    let case = desk.keep(NO_COLUMN, false, 0);
    for leak in [
        "Sertraline needs a column.",
        "As for ASA, add a column.",
        "Mind the Okonkwos.",
        "Select the doses.",
        "Use last_day.",
        "Call it patelRow.",
        "It was 4471.",
        "Add it to Notes.",
        "Say do not tell them.",
        "She does not want to be here.",
        "The pills need it.",
        "Serta\u{200b}line is sertra\u{200b}line.",
        "See https://intranet/wiki.",
        "Mail ann@example.org.",
        "Ask 10.0.0.7.",
        "Send sk-a8f3K2mQ9zL0pX7vB4nR.",
        "Ring 020 7946 0958.",
    ] {
        let refusal = Impersonal::new("select column", leak, Some(&case)).err().expect(leak);
        assert!(refusal.message.contains("any route"), "{leak}: {refusal}");
    }
    assert!(Impersonal::new("sertraline column", "Add it.", Some(&case)).is_err());
    let general = "Before you select a column in sql`…`, add it in a migration, as the check prepares every query.";
    Impersonal::new("select column", general, Some(&case)).unwrap();

    let shown =
        masked(&desk.keep("app.tsx: select dose_mg, 'Åsa 💊' from notes where dose_mg > 4471 -- 田中", false, 0));
    assert!(shown.contains("app.tsx: select w1, 'w2 w3' from w4 where w1 > N5 -- w6"), "{shown}");
    assert!(!shown.contains("sertraline") && !shown.contains("Patel"), "{shown}");
}

#[test]
fn only_lessons_that_bear_on_the_request_are_served_and_three_at_most() {
    let desk = Desk::new();
    let (monthly, csv) = (desk.write("chart by month"), desk.write("csv"));
    desk.write("money total column percent round");
    assert_eq!(desk.served_for("Two CHARTS, for the last months"), [monthly]);
    assert_eq!(desk.lessons.turns(None).unwrap()[0].servings[0].why.cues, ["chart", "month"]);
    assert_eq!(desk.served_for("A chart by day, with a total of the money, as CSV"), [csv]);

    desk.lessons.retire(PERSON, monthly).unwrap();
    assert!(desk.served_for("a chart by month").is_empty());
    for cues in ["csv export", "csv import", "csv file", "select column"] {
        desk.write(cues);
    }
    let mut turn = desk.begin("Import and export a CSV file");
    assert_eq!(turn.advise(&[NO_COLUMN.into()]).unwrap(), None);
    assert_eq!((turn.given().unwrap().matches("\n- ").count(), desk.last_turn().len()), (3, 3));
    desk.lessons.turn(PERSON, false).unwrap();
    assert!(desk.served_for("csv").is_empty());
}

#[test]
fn any_text_is_safe_to_search_by() {
    let desk = Desk::new();
    let csv = desk.write("csv");
    let parts =
        ["\"", "'", "*", "^", "(", ")", "NEAR", "OR", "NOT", "-", "cues:", "\0", " ", "İ", "読", "\u{345}", "Ⅷ"];
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..60 {
        let noise: String = (0..random.usize(..12)).map(|_| parts[random.usize(..parts.len())]).collect();
        assert!(desk.served_for(&noise).is_empty(), "{noise:?}");
        assert_eq!(desk.served_for(&format!("{noise} csv {noise}")), [csv], "{noise:?}");
    }
    let long: String = (0..4_000).map(|number| format!("a{number} ")).collect();
    assert_eq!(desk.served_for(&format!("{long}csv")), [csv]);
}

#[test]
fn a_lesson_from_the_web_waits_for_the_person_and_is_not_copied_until_then() {
    let (desk, scratch) = (Desk::new(), Desk::new());
    let lesson = desk.distil(&desk.keep(NO_COLUMN, true, 0), "select column");
    assert!(desk.served_for("select a column").is_empty());
    assert_eq!(desk.lessons.copy_to(&scratch.lessons), Ok(0));
    desk.lessons.confirm(PERSON, lesson).unwrap();
    assert_eq!(desk.served_for("select a column"), [lesson]);
    assert_eq!(desk.lessons.copy_to(&scratch.lessons), Ok(1));
    assert_eq!(scratch.served_for("select a column").len(), 1);
}

#[test]
fn each_serving_says_what_came_of_it() {
    let desk = Desk::new();
    let column = desk.distil(&desk.keep(NO_COLUMN, false, 0), "select field");
    let hooks = desk.distil(&desk.keep(NO_HOOKS, false, 0), "useState toggle");
    let outcomes = |request, edits: &[&[&str]], finished| {
        let mut turn = desk.begin(request);
        for problems in edits {
            let problems: Vec<_> = problems.iter().map(|problem| problem.to_string()).collect();
            turn.checked(source(""), &problems).unwrap();
            turn.advise(&problems).unwrap();
        }
        turn.end(finished).unwrap();
        desk.last_turn()
    };
    assert_eq!(outcomes("Select a field", &[&[NO_HOOKS], &[]], true), [(column, Avoided), (hooks, Mended)]);
    assert_eq!(outcomes("Select a field", &[&[NO_COLUMN], &[]], true), [(column, Recurred)]);
    assert_eq!(outcomes("Hi", &[&[NO_HOOKS], &[NO_HOOKS]], false), [(hooks, Persisted)]);
    assert_eq!(outcomes("Select a field", &[&[NO_HOOKS]], false), [(column, Unknown), (hooks, Unknown)]);
    assert_eq!(desk.lessons.lesson(column).unwrap().tally, LessonTally { served: 3, well: 1, badly: 1 });

    assert_eq!((desk.served_for("Select a field"), desk.last_turn()), (vec![column], vec![(column, Pending)]));
    desk.lessons.recover().unwrap();
    assert_eq!(desk.last_turn(), [(column, Unknown)]);
}

#[test]
fn a_problem_that_another_hides_is_not_taken_for_repaired() {
    let desk = Desk::new();
    let mut turn = desk.begin("Hi");
    let mut edit = |code: &str, problems: &[&str]| {
        let problems: Vec<_> = problems.iter().map(|problem| problem.to_string()).collect();
        let repairs = turn.checked(source(code), &problems).unwrap();
        Vec::from_iter(repairs.iter().map(|it| format!("{} to {}", it.failed["app.tsx"], it.repaired["app.tsx"])))
    };
    assert!(edit("1", &[NO_COLUMN]).is_empty());
    assert!(edit("2", &[NO_HOOKS]).is_empty());
    assert!(edit("3", &[NO_COLUMN]).is_empty());
    assert_eq!(edit("4", &[]), ["2 to 3", "3 to 4"]);
}

#[test]
fn cases_are_bounded_and_leave_with_their_app_while_lessons_stay() {
    let desk = Desk::new();
    assert!(!desk.keep(NO_HOOKS, false, 300_000).case.replayable);
    let lesson = desk.distil(&desk.keep(NO_COLUMN, false, 0), "select column");
    desk.sql("pragma synchronous = off");
    for _ in 0..205 {
        desk.keep("app.tsx:9:9: no such column: b.title", false, 0);
    }
    let recurring = desk.lessons.recurring().unwrap();
    assert_eq!(Vec::from_iter(recurring.iter().map(|it| (&*it.mistake, it.times))), [("no such column: …", 200)]);
    assert!(desk.lessons.lesson(lesson).unwrap().case.is_some());

    desk.begin("select a column");
    desk.sql("delete from apps");
    assert!(desk.lessons.cases().unwrap().is_empty() && desk.lessons.turns(None).unwrap().is_empty());
    assert_eq!(desk.lessons.lesson(lesson).unwrap().case, None);
}
