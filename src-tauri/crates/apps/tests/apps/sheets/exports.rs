use std::path::PathBuf;

use proptest::{collection::vec, option, prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use whittle_apps::sheets::ExportRequest;
use whittle_gate::Place;

use super::{BANK, long_file};
use crate::support::{PERSON, World};

const THINGS: &str = "
    create table owners (id integer primary key, name text not null);
    create table things (
      id integer primary key, name text not null, note markdown text default 'none', count integer, weight real,
      price money, done boolean, day date, at datetime, owner_id integer references owners,
      part_of_id integer references things, created_at datetime, updated_at datetime);";
const ALBUM: &str = "
    create table photos (id integer primary key, name text not null, scan file text);
    create table tags (id integer primary key, name text not null unique);
    create table photo_tags (
      photo_id integer not null references photos, tag_id integer not null references tags, primary key (photo_id, tag_id));";

pub(super) fn export(world: &World, table: &str, name: &str) -> PathBuf {
    let file = world.folder.path().join(name);
    let request = ExportRequest { table, view: None, file: &file, format: None, attachments: true, job: None };
    world.apps.export_rows(Place::CommandLine, &world.id, request).unwrap();
    file
}

fn text() -> impl Strategy<Value = String> {
    let awkward = [
        "=1+1",
        "'=x",
        "+44 20",
        "-",
        "@a",
        "00042",
        "1,234",
        "Total",
        "a;b\tc",
        "two\nlines",
        "\"",
        " x ",
        "03/04/2026",
        "TRUE",
        "=\"1\"",
    ];
    prop_oneof![proptest::sample::select(awkward.to_vec()).prop_map(str::to_owned), "[a-zß書][ -~é]{0,12}"]
}

fn thing() -> impl Strategy<Value = Value> {
    let real = prop_oneof![-1e9..1e9f64, Just(1.234), Just(2.0)];
    let numbers = (
        option::of(-(1i64 << 52)..1 << 52),
        option::of(real),
        option::of(-(1i64 << 46)..1 << 46),
        option::of(any::<bool>()),
    );
    (text(), option::of(text()), numbers, option::of(0..4_000_000_000i64), option::of(1..=2)).prop_map(
        |(name, note, (count, weight, price, done), second, owner)| {
            let at = second.map(|second| jiff::Timestamp::from_second(second).unwrap().to_string());
            json!({ "name": name, "note": note, "count": count, "weight": weight, "price": price, "done": done,
                    "day": at.as_ref().map(|at| &at[..10]), "at": at, "owner_id": owner })
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), cases: 16, max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_export_adds_nothing_to_its_own_table_and_is_the_same_rows_in_an_empty_copy(things in vec(thing(), 3..14)) {
        let [world, copy] = [(); 2].map(|()| World::with_app(THINGS, ""));
        (0..2).for_each(|_| drop(world.call("owners.create", json!({ "name": "Same" })).unwrap()));
        for thing in &things {
            world.call("things.create", thing.clone()).unwrap();
        }
        world.call("things.delete", json!({ "id": 2 })).unwrap();
        world.call("things.update", json!({ "id": 1, "part_of_id": 3 })).unwrap();
        copy.clock.advance(jiff::SignedDuration::from_hours(1));
        copy.import_file("owners", &export(&world, "owners", "owners.csv"), json!({}), false).unwrap();
        for name in ["things.csv", "things.tsv", "things.xlsx", "things.json"] {
            let file = export(&world, "things", name);
            let again = world.import_file("things", &file, json!({}), false).unwrap();
            prop_assert_eq!((again.added, again.already_there as usize), (0, things.len() - 1), "{} {:?}", name, again.problems);
            let copied = copy.import_file("things", &file, json!({}), false).unwrap();
            prop_assert_eq!(copy.select("select * from things"), world.select("select * from things"), "{} {:?}", name, copied.problems);
            copy.apps.undo(PERSON, &copy.id).unwrap();
        }
    }
}

#[test]
fn attachments_and_tags_go_with_an_export_and_come_back() {
    let [world, copy] = [(); 2].map(|()| World::with_app(ALBUM, ""));
    let scan = world.apps.attach(PERSON, &world.id, "a scan.txt", b"contents").unwrap();
    world.call("photos.create", json!({ "name": "One", "scan": scan, "tags": ["Sea, salt", "Sun"] })).unwrap();
    let file = export(&world, "photos", "photos.xlsx");
    assert_eq!(world.import_file("photos", &file, json!({}), false).unwrap().already_there, 1);
    assert!(copy.import_file("photos", &file, json!({}), false).unwrap().saved);
    assert_eq!(copy.call("photos.list", json!({})), world.call("photos.list", json!({})));
    assert_eq!(copy.apps.attachment(PERSON, &copy.id, &scan).unwrap().1, b"contents");
    copy.apps.undo(PERSON, &copy.id).unwrap();
    assert_eq!(["photos", "tags", "photo_tags"].map(|table| copy.rows_in(table)), [0, 0, 0]);
}

#[test]
#[cfg(unix)]
fn no_cell_attaches_a_file_from_outside_the_folder_or_a_hidden_one() {
    use super::problems;
    use crate::support::assert_has;

    let world = World::with_app(ALBUM, "");
    let (secret, inner) = (world.file("secret.txt", "secret"), world.folder.path().join("inner"));
    std::fs::create_dir(&inner).unwrap();
    std::os::unix::fs::symlink(&secret, inner.join("link.txt")).unwrap();
    world.file("inner/.hidden", "secret");
    let text = format!("Name,Scan\nA,../secret.txt\nB,{}\nC,link.txt\nD,.hidden\n", secret.display());
    let found = problems(&world.import_file("photos", &world.file("inner/rows.csv", &text), json!({}), false).unwrap());
    assert_eq!(found.len(), 4);
    found.iter().for_each(|problem| assert_has(problem, "cannot be attached"));
}

#[test]
fn the_rows_in_view_are_written_in_their_order_and_with_the_columns_that_show() {
    let page = r#"export const home = page("/", "Home", () => (
      <Table id="paid" query={sql`select payee, category_id, amount * 2 as twice from spending where amount > 100`}
        columns={{ twice: "money" }} />));"#;
    let world = World::with_app(BANK, page);
    world.import_text("spending", &long_file(0..3000));
    world.call("categories.create", json!({ "name": "Food" })).unwrap();
    world.call("spending.update", json!({ "id": 3000, "category_id": 1 })).unwrap();
    let lines = |arrangement: Value| {
        let view = serde_json::from_value(json!({ "path": "/", "arrangement": arrangement })).unwrap();
        let file = world.folder.path().join("view.csv");
        let request =
            ExportRequest { table: "paid", view: Some(&view), file: &file, format: None, attachments: true, job: None };
        world.apps.export_rows(Place::CommandLine, &world.id, request).unwrap();
        Vec::from_iter(std::fs::read_to_string(file).unwrap().trim_start_matches('\u{feff}').lines().map(str::to_owned))
    };
    let sort = json!({ "column": "twice", "descending": true });
    assert_eq!(lines(json!({ "search": "shop food" })), ["Payee,Category,Twice", "Shop 2999,Food,5999.00"]);
    let all = lines(json!({ "sort": sort }));
    assert_eq!((all.len(), &*all[2], &*all[2999]), (3000, "Shop 2998,,5997.00", "Shop 1,,3.00"));
    assert_eq!(lines(json!({ "sort": sort, "group": { "column": "category_id", "collapsed": true } })), all);
    assert_eq!(lines(json!({ "search": "nowhere" })).len(), 1);
}
