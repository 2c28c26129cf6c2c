use whittle_apps::{Apps, REFERENCE, Source};
use whittle_gate::Place;
use whittle_store::Code;

use crate::support::*;

const BOOKS: &str = "create table books (id integer primary key, title text not null, pages integer);";

#[track_caller]
fn finds(source: &Source, expected: &[&str]) {
    let report = World::empty().apps.check(source);
    assert!(!report.passed());
    expected.iter().for_each(|part| assert_has(&report, part));
}

#[track_caller]
fn passes(source: &Source) {
    let report = World::empty().apps.check(source);
    assert!(report.passed(), "{report}");
}

fn with_examples(examples: &str) -> Source {
    let code = r#"export const home = page("/", "Books", () => <Table id="all" table="books" editable />);"#;
    with(
        source(BOOKS, code),
        "examples.ts",
        &format!("import {{ example, expect, migration, sql }} from \"whittle/test\";\n{examples}"),
    )
}

#[test]
fn the_plants_app_passes() {
    let report = World::empty().apps.check_folder(&plants()).unwrap();
    assert_eq!(report.to_string(), "The check passed; 1 of 1 examples pass.");
}

#[test]
fn every_starter_goes_live() {
    let world = World::empty();
    assert_eq!(Apps::starters().len(), 3);
    for starter in Apps::starters() {
        let app =
            world.apps.create_from_starter(Place::Window, None, &starter.id).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!((app.name, app.icon), (starter.name, starter.icon));
    }
    assert_eq!(world.apps.create_from_starter(Place::Window, None, "notes").unwrap().id.as_str(), "notes-2");
}

#[test]
fn the_snippets_of_the_reference_are_an_app_that_passes() {
    let files = REFERENCE.split("\n## ").skip(1).map(|section| {
        let fenced = section.split("```").nth(1).unwrap();
        (section.lines().next().unwrap().to_owned(), fenced.split_once('\n').unwrap().1.to_owned())
    });
    let report = World::empty().apps.check(&Source::new(files).unwrap());
    assert_eq!(report.to_string(), "The check passed; 2 of 2 examples pass.");
    assert_eq!(REFERENCE.matches("```").count(), 10, "every snippet is one of these files");
    assert!(REFERENCE.len() / 3 < 5_000);
}

#[test]
fn one_pass_reports_every_kind_of_problem_with_its_place() {
    let code = r#"export const unused = read("Never called", () => sql`
      select titel from books`.all());
      export const home = page("/", "Books", () => <Stat id="n" lable="Books" value={1} />);"#;
    let broken = with(source(BOOKS, code), "app.toml", "name = \"Books\"\ncolour = \"red\"");
    let broken = with(
        broken,
        "sample.sql",
        "insert into books (title) values ('Emma');\ninsert into books (title, pages) values ('Ulysses', 'many');",
    );
    finds(
        &broken,
        &[
            "app.toml:2:1: unknown field `colour`",
            "app.tsx:3:14: SQL: no such column: titel. Did you mean title?\n  | select titel from books",
            "app.tsx:4:",
            "lable",
            "sample.sql:2:1: Pages must be a whole number.",
        ],
    );
}

#[test]
fn habits_from_react_and_the_browser_are_answered_with_what_to_write() {
    let code = r#"import { useState } from "react";
      export const home = page("/", "Books", () => <div>
        <Button label="Go" onClick={() => 1} />
        {(5).toLocaleString("de")}
        {new Intl.NumberFormat().format(1)}
      </div>);"#;
    finds(
        &source(BOOKS, code),
        &[
            "no useState",
            "query parameter",
            "no <div>",
            "no onClick",
            "run={operation}",
            "no toLocaleString",
            "no Intl",
        ],
    );
}

#[test]
fn a_schema_outside_the_format_is_located_and_explained() {
    let schema = "create table a (name text);\ncreate table b (\n id integer primary key,\n price decimal,\n a_id integer references c);";
    finds(
        &source(schema, ""),
        &[
            "001_tables.sql:1:14: a has no primary key",
            "001_tables.sql:4:2: b.price has the type `decimal`",
            "references c",
        ],
    );
    finds(
        &source("create table a (id integer primary key,\n name text not nul);", ""),
        &["001_tables.sql:2:16: SQL: near \"nul\""],
    );
    let local_index = "create table a (id integer primary key, at datetime); create index by_day on a (date(at));";
    finds(&source(local_index, ""), &["depends on the time zone"]);
}

#[test]
fn a_value_inside_quotes_is_caught_without_running_it() {
    let code = r#"export const find = read("Find", { text: z.string() }, ({ text }) => sql`select * from books where title like '%${text}%'`.all());"#;
    finds(&source(BOOKS, code), &["inside quotes"]);
}

#[test]
fn fragments_raise_no_false_alarm_and_hide_no_mistake() {
    let code = r#"import { longer } from "./parts";
      const join = () => sql`join books other on other.id = b.id`;
      const rank = sql`select count(*) from books where pages > b.pages`;
      export const find = read("Find", { ids: z.array(z.number()), all: z.boolean() }, ({ ids, all }) => sql`
        select other.title, (${rank}) as rank from books b ${join()}
        where b.id in ${ids} and b.id in (${ids}) ${all ? sql`` : sql`and b.pages > 0`} order by ${sql`b.title`}`.all());
      export const more = read("More", () => sql`select (${longer}) from books b ${longer ? longer : longer}`.count);"#;
    let parts = "import { sql } from \"whittle\";\nexport const longer = sql`select count(*) from books where pages > b.pages`;";
    passes(&with(source(BOOKS, code), "parts.ts", parts));
    finds(
        &with(source(BOOKS, &code.replace("b.pages > 0", "b.pgs > 0")), "parts.ts", parts),
        &["app.tsx:7:", "no such column: b.pgs"],
    );
}

#[test]
fn pages_are_rendered_empty_and_with_the_sample_rows() {
    let code = r#"export const home = page("/", "Books", () => <Table id="all" table="books" link="/books/:id" />);
      export const book = page("/books/:id", "Book", ({ id }) => {
        const row = sql`select * from books where id = ${id}`.one();
        if (!row) fail("Gone.");
        return row.pages.toFixed(0);
      });"#;
    passes(&source(BOOKS, code));
    let sampled = with(source(BOOKS, code), "sample.sql", "insert into books (id, title) values (7, 'Emma');");
    finds(&sampled, &["app.tsx:6:", "/books/7 fails with the sample rows"]);
    finds(&source(BOOKS, &code.replace("if (!row) fail(\"Gone.\");", "")), &["/books/1 fails with no rows"]);
}

#[test]
fn wrong_names_in_a_component_fail_even_with_no_rows() {
    let page =
        |component: &str| source(BOOKS, &format!("export const home = page(\"/\", \"Books\", () =>\n{component});"));
    finds(&page(r#"<Table id="t" table="books" show={["titel"]} />"#), &["app.tsx:3:", "Did you mean title?"]);
    finds(&page(r#"<Table id="t" table="books" link="/nowhere/:id" />"#), &["no page at /nowhere/1"]);
    finds(
        &page(r#"<Table id="t" table="books" actions={[{ label: "X", run: "book.delete" }]} />"#),
        &["books.delete?"],
    );
    finds(&page(r#"<Link to="/nowhere">Go</Link>"#), &["leads nowhere"]);
    finds(&page(r#"<><Text id="a">1</Text><Text id="a">2</Text></>"#), &["Two components have the id a"]);
}

#[test]
fn what_runs_as_a_file_loads_cannot_freeze_data_or_the_clock() {
    finds(&source(BOOKS, "const day = today();"), &["app.tsx:2:", "Move it into a function"]);
    finds(&source(BOOKS, r#"const hidden = write("Hidden", () => {});"#), &["\"Hidden\" is not exported"]);
}

#[test]
fn an_example_must_assert_something_about_the_app() {
    finds(
        &with_examples(r#"example("idle", (app) => { app.page("/"); expect(1); });"#),
        &["examples.ts:2:", "asserts nothing"],
    );
    finds(&with_examples(r#"example("sums", () => expect(1 + 1).toBe(2));"#), &["never uses the app"]);
    finds(
        &with_examples(
            "example(\"counts\", (app) => {\n console.log({ seen: 1 });\n expect(app.page(\"/\").rows(\"all\")).toHaveLength(1); });",
        ),
        &["examples.ts:4:", "Expected [] to have length 1", "console: {\"seen\":1}", "0 of 1 examples"],
    );
}

#[test]
fn every_matcher_can_pass_and_can_fail() {
    let cases = [
        ("1", "toBe(1)", "toBe('1')"),
        ("{ a: [1] }", "toEqual({ a: [1] })", "toEqual({})"),
        ("[{ a: 1, b: 2 }]", "toMatchObject([{ a: 1 }])", "toMatchObject([])"),
        ("'abc'", "toContain('b')", "toContain('x')"),
        ("[{ a: 1, b: 2 }]", "toContainEqual(expect.objectContaining({ a: 1 }))", "toContainEqual({ a: 1 })"),
        ("{ a: 1 }", "toHaveProperty('a', 1)", "toHaveProperty('a', 2)"),
        ("'abc'", "toMatch(/^a/)", "toMatch(/^b/)"),
        ("0.1 + 0.2", "toBeCloseTo(0.3)", "toBeCloseTo(0.4)"),
        ("2", "toBeGreaterThanOrEqual(2)", "toBeGreaterThan(2)"),
        ("2", "toBeLessThanOrEqual(2)", "toBeLessThan(2)"),
        ("null", "toBeNull()", "toBeUndefined()"),
        ("0", "toBeFalsy()", "toBeTruthy()"),
        ("0", "toBeDefined()", "not.toBeDefined()"),
        ("() => app.call('books.create')", "toThrow('Title is required')", "toThrow('Pages')"),
    ];
    let example = |actual, matcher| {
        format!(
            "example({:?}, (app) => {{ app.page('/'); expect({actual}).{matcher}; }});\n",
            format!("{actual} {matcher}")
        )
    };
    let examples: String =
        cases.iter().map(|(actual, right, wrong)| example(actual, right) + &example(actual, wrong)).collect();
    let report = World::empty().apps.check(&with_examples(&examples));
    assert_eq!(
        report.examples.iter().map(|example| example.passed).collect::<Vec<_>>(),
        [true, false].repeat(cases.len())
    );
}

#[test]
fn each_example_starts_afresh_and_cannot_reach_into_the_app() {
    let twice = r#"for (const name of ["one", "two"]) example(name, (app) => {
      expect(app.page("/").submit("all", { title: "Emma" }).rows("all")).toHaveLength(1); });"#;
    passes(&with_examples(twice));
    finds(
        &with_examples(r#"import { home } from "./app"; example("x", () => expect(home).toBeDefined());"#),
        &["only through app.call"],
    );
}

#[test]
fn a_migration_example_seeds_the_old_schema() {
    let example = r#"migration("pages become leaves", "002_leaves",
      () => sql`insert into books (title, pages) values ('Emma', 400)`.run(),
      (app) => expect(app.call("books.list")).toMatchObject([{ leaves: 200 }]));"#;
    let with_migration = |sql| with(with_examples(example), "migrations/002_leaves.sql", sql);
    passes(&with_migration("alter table books rename pages to leaves; update books set leaves = leaves / 2;"));
    finds(&with_migration("alter table books rename pages to leaves;"), &["\"leaves\":400"]);
}

#[test]
fn an_external_awaits_a_stubbed_network_in_examples() {
    let code = r#"export const pull = external("Pull", async () => {
      const { title } = await (await fetch("https://books.test/1")).json();
      return transaction(() => sql`insert into books (title) values (${title})`.run().id);
    });"#;
    let examples = r#"import { example, expect } from "whittle/test";
      example("pulls", (app) => {
        app.stub("https://books.test/1", { title: "Emma" });
        expect(app.call("books.get", { id: app.call("pull") }).title).toBe("Emma");
      });"#;
    let world = World::empty();
    let manifest = "name = 'Books'\ncapabilities.hosts = [{ host = 'books.test', reason = 'Look up titles' }]";
    world.make_live(&with(with(source(BOOKS, code), "examples.ts", examples), "app.toml", manifest));
    assert_eq!(world.call("pull", serde_json::Value::Null).unwrap_err().code, Code::Denied);
}

#[test]
fn files_saved_on_windows_are_the_same_source() {
    let (world, clean) = (World::empty(), Source::read(&plants()).unwrap());
    let folder = world.write(&clean);
    let crlf = |path| format!("\u{feff}{}", clean.get(path).unwrap().replace('\n', "\r\n"));
    std::fs::write(folder.join("app.toml"), crlf("app.toml")).unwrap();
    std::fs::write(
        folder.join("app.tsx"),
        crlf("app.tsx").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    )
    .unwrap();
    std::fs::write(folder.join("Thumbs.db"), [0xff, 0]).unwrap();
    assert_eq!(Source::read(&folder).unwrap(), clean);

    std::fs::write(folder.join("app.toml"), b"name = \"Caf\xe9\"").unwrap();
    assert_has(Source::read(&folder).unwrap_err(), "app.toml is not UTF-8");
}

#[test]
fn a_path_cannot_leave_the_app() {
    for path in
        ["../x.ts", "/x.ts", "a/../../x.ts", ".git/x.ts", "a\\b.ts", "C:x.ts", "@whittle.ts", "package.json", "x.d.ts"]
    {
        assert_eq!(Source::default().set(path, String::new()).unwrap_err().code, Code::Invalid, "{path}");
    }
}

#[test]
fn a_schema_that_would_fail_only_on_a_write_fails_now() {
    let with_table = |rest: &str| source(&format!("{BOOKS} create table loans (id integer primary key, {rest};"), "");
    finds(
        &with_table("a text unique on conflict replace, up integer references loans)"),
        &["in the middle of an update"],
    );
    finds(&with_table("day date default 'today')"), &["default of loans.day"]);
    finds(&with_table("at datetime default (datetime('now', 'localtime')))"), &["default of loans.at"]);
    finds(&with_table("title text references books (title))"), &["foreign key mismatch"]);
    finds(
        &with_table("a text); create trigger t after insert on loans begin select new.b; end"),
        &["no such column: new.b"],
    );
    finds(
        &with_table("updated_at datetime); create trigger t after update on loans begin select 1; end"),
        &["would also fire"],
    );
    finds(&with_table("a\u{a0}text)"), &["no-break space"]);
    passes(&with_table(
        "day date default (date('now')), at datetime default current_timestamp, out boolean default 0)",
    ));
}

#[test]
fn sql_that_would_quietly_do_the_wrong_thing_fails() {
    let with_write = |body: &str| source(BOOKS, &format!("export const go = write('Go', () => {{\n{body}\n}});"));
    finds(&with_write("sql`delete from books`;"), &["app.tsx:3:", "never runs"]);
    finds(
        &with_write("return sql`select * from books a join books b using (title)`.all();"),
        &["Two columns are called id"],
    );
    passes(&with_write("const wipe =\n sql`delete from books`;\n wipe.run();"));
    passes(&with_write(
        "const by = (c) => sql`select ${c} from books order by label`; return by(sql`title as label`).all();",
    ));
}

#[test]
fn an_action_cannot_be_aimed_at_the_wrong_table() {
    let schema = format!("{BOOKS} create table loans (id integer primary key, book_id integer references books);");
    let table = |props: &str| {
        source(&schema, &format!("export const home = page(\"/\", 'All', () => <Table id=\"t\" {props} />);"))
    };
    finds(&table("editable query={sql`select id from books union all select id from loans`}"), &["rows of a union"]);
    finds(&table("table='loans' actions={[{ label: 'Bin', run: 'books.delete' }]}"), &["holds one of loans"]);
    passes(&table("table='loans' actions={[{ label: 'Bin', run: 'books.delete', from: { id: 'book_id' } }]}"));
}

#[test]
fn each_topic_is_small_and_its_snippets_are_an_app_that_passes() {
    let world = World::empty();
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/sdk/topics")).unwrap();
    assert_eq!(folder.count(), whittle_apps::TOPICS.len(), "every file is listed");
    for topic in whittle_apps::TOPICS {
        let fenced =
            |language| topic.text.split_once(&format!("```{language}\n")).unwrap().1.split("```").next().unwrap();
        let indented = topic.text.split("```").next().unwrap().lines().filter_map(|line| line.strip_prefix("    "));
        let files = [
            ("app.toml", format!("name = \"Topic\"\n{}", indented.collect::<Vec<_>>().join("\n"))),
            ("migrations/001_tables.sql", fenced("sql").into()),
            ("app.tsx", fenced("tsx").into()),
            ("examples.ts", fenced("ts").into()),
        ];
        let source = Source::new(files.map(|(path, text)| (path.to_owned(), text))).unwrap();
        let report = world.apps.check(&source);
        assert!(report.passed() && !report.examples.is_empty(), "{}: {report}", topic.name);
        assert!(topic.is_used_in(&source) && topic.text.len() < 3_000, "{}", topic.name);
    }
}

#[test]
fn a_fragment_may_begin_with_the_function_replace() {
    let code = r#"const spaced = (text) => sql`replace(${text}, '-', ' ')`;
      export const home = page("/", "Books", () => <Stat id="n" label="Words" query={sql`select ${spaced("a-b")}`} />);"#;
    assert_has(World::with_app(BOOKS, code).text("/"), "Words: a b");
}
