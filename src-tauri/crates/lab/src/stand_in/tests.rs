//! Stand-ins, called as a model would call them.

use std::cell::RefCell;

use serde_json::Value;

use super::*;
use crate::{experiment::HeldFile, transcript::Happening};

fn tools() -> Value {
    let read = json!({ "readOnlyHint": true });
    let wanted = json!({ "type": "object", "required": ["title"], "additionalProperties": false, "properties": {
        "title": { "type": "string", "minLength": 1 },
        "due": { "type": "string", "format": "date" },
        "size": { "type": ["integer", "null"], "exclusiveMinimum": 0, "maximum": 5 },
        "state": { "enum": ["open", "closed"] },
        "labels": { "type": "array", "maxItems": 2, "items": { "$ref": "#/$defs/label" } },
        "code": { "anyOf": [{ "type": "string", "pattern": "^[A-Z]+$" }, { "type": "number" }] },
    }, "$defs": { "label": { "type": "object", "required": ["name"] } } });
    let issue = json!({ "type": "object", "required": ["id", "title", "html_url", "state", "closed_at"], "properties": {
        "id": { "type": "string" }, "title": { "type": "string" }, "html_url": { "type": "string" },
        "state": { "enum": ["open", "closed"] }, "closed_at": { "type": ["string", "null"] }, "body": { "type": "string" },
    } });
    let search = json!({ "type": "object", "properties": {
        "words": { "type": "string" }, "page": { "type": "number" }, "since": { "type": "string" },
    } });
    let endless = json!({ "anyOf": [{ "$ref": "#" }, { "$ref": "#" }] });
    let tree = json!({ "required": ["a", "b"], "properties": { "a": { "$ref": "#" }, "b": { "$ref": "#" } } });
    json!({ "off": ["delete"], "tools": [
        { "name": "create", "inputSchema": wanted, "outputSchema": issue },
        { "name": "search", "inputSchema": search, "annotations": read },
        { "name": "comment", "inputSchema": {} },
        { "name": "../endless", "inputSchema": endless, "outputSchema": tree },
    ] })
}

fn experiment(files: &[(&str, &str)]) -> Experiment {
    let list = tools().to_string();
    let held = |(name, text): &(&str, &str)| HeldFile {
        path: format!("tools/tracker/{name}"),
        bytes: text.as_bytes().to_vec(),
        is_executable: false,
    };
    Experiment {
        stand_ins: vec![StandIn::Connection("Tracker".into())],
        file: "lab/one/experiment.toml".into(),
        fixtures: "lab/one/fixtures".into(),
        fixture_files: files.iter().chain(&[("tools.json", &*list)]).map(held).collect(),
        ..Experiment::default()
    }
}

/// Of one run: each result, with `!` before a failure and the note after it.
fn run(files: &[(&str, &str)], calls: &[(&str, Value)]) -> Vec<String> {
    let (stand_ins, recorded) = (load(None, &experiment(files)).unwrap(), RefCell::new(Vec::new()));
    let record = |happening| recorded.borrow_mut().push(happening);
    let served = stand_ins.tools(&record);
    let call = |(name, given): &(&str, Value)| {
        let told = (served.iter().find(|it| it.tool == *name).unwrap().offered.run)(given.clone());
        let Some(Happening::Called { tool, arguments, result, failed, note, .. }) = recorded.borrow_mut().pop() else {
            panic!("the call was not recorded");
        };
        assert_eq!((tool, &arguments), (format!("tracker__{name}"), given));
        assert_eq!(told.ok(), (!failed).then(|| result.clone()));
        format!(
            "{}{result}{}",
            if failed { "!" } else { "" },
            note.map(|note| format!(" ({note})")).unwrap_or_default()
        )
    };
    calls.iter().map(call).collect()
}

fn refusal(files: &[(&str, &str)]) -> String {
    load(None, &experiment(files)).err().unwrap().message
}

const SEARCHES: &str = r#"
[[answer]]
text = "Anything"

[[answer]]
when = { words = "fern", page = 2.0 }
json = [{ due = 2027-01-04 }]

[[answer]]
when = { words = "fern" }
file = "ferns.txt"

[[answer]]
when.since = 2020-01-01
error = "Too old"
"#;

#[test]
fn a_read_gets_the_first_fixture_that_fits_however_the_file_was_saved() {
    let calls = [json!({ "words": "fern", "page": 2 }), json!({ "words": "fern" }), json!({ "since": "2020-01-01" })];
    let calls: Vec<_> = calls.into_iter().chain([json!({ "words": "oak" })]).map(|it| ("search", it)).collect();
    for text in [SEARCHES.to_owned(), format!("\u{feff}{}", SEARCHES.replace('\n', "\r\n"))] {
        let files = [("search.toml", &*text), ("ferns.txt", "Two ferns"), ("._search.toml", "\0"), ("delete.toml", "")];
        assert_eq!(run(&files, &calls), [r#"[{"due":"2027-01-04"}]"#, "Two ferns", "!Too old", "Anything"]);
    }
}

#[test]
fn a_read_with_no_fixture_finds_nothing_and_only_the_evidence_says_why() {
    let said = "Nothing was found. (No fixture answers this read, so it found nothing. Add one to \
                fixtures/tools/tracker/search.toml.)";
    let other = ("search.toml", "[[answer]]\nwhen = { words = 'oak' }\ntext = 'An oak'");
    assert_eq!(run(&[], &[("search", json!({}))]), [said]);
    assert_eq!(run(&[other], &[("search", json!({ "words": "fern" }))]), [said]);
}

#[test]
fn a_write_echoes_what_it_was_given_with_a_fresh_id_and_the_same_in_every_run() {
    let calls = [("create", json!({ "title": "Leak" })), ("comment", json!({ "on": 3, "text": "x".repeat(600) }))];
    let issue = r#"{"id":"9001","title":"Leak","html_url":"https://example.com/9001","state":"open","closed_at":null}"#;
    for _ in 0..2 {
        assert_eq!(run(&[], &calls), [issue, r#"{"ok":true,"id":9002,"on":3}"#]);
    }
    assert_eq!(run(&[("create.toml", "[[answer]]\nerror = 'Read only'")], &calls[..1]), ["!Read only"]);
}

#[test]
fn arguments_that_break_the_schema_are_refused_with_their_place() {
    for (more, why) in [
        (json!({ "title": 3 }), "title must be of type string"),
        (json!({ "title": "" }), "title must have at least 1 characters"),
        (json!({ "colour": "red" }), "there is no argument colour"),
        (json!({ "due": "2027-02-30" }), "due must be a date, as YYYY-MM-DD"),
        (json!({ "due": null }), "due must be of type string"),
        (json!({ "size": 0 }), "size must be above 0"),
        (json!({ "size": 1.5 }), "size must be of type integer or null"),
        (json!({ "state": "lost" }), r#"state must be one of ["open","closed"]"#),
        (json!({ "labels": [{ "name": "a" }, {}] }), "labels[1].name is required"),
        (json!({ "code": "a" }), "code must match ^[A-Z]+$, or code must be of type number"),
    ] {
        let mut given = json!({ "title": "Leak" });
        given.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        assert_eq!(run(&[], &[("create", given)]), [format!("!Invalid arguments for tool create: {why}.")]);
    }
    let right = json!({ "title": "Leak", "due": "2028-02-29", "size": null, "labels": [{ "name": "a" }], "code": 7 });
    assert!(run(&[], &[("create", right)])[0].starts_with('{'));
    assert!(run(&[], &[("comment", json!([1]))])[0].ends_with("the input must be an object."));
}

#[test]
fn a_schema_without_end_is_answered_and_a_tools_name_is_no_path() {
    assert!(run(&[], &[("___endless", json!({}))])[0].len() < 10_000);
}

#[test]
fn a_bad_fixture_names_its_file_and_line() {
    for (text, line, why) in [
        ("[[answer]]\ntext = 'a'\n\n[[answer]]\ntxet = 'b'", 5, "unknown field `txet`"),
        ("[[answer]]\ntext = 'a", 2, "This is not a fixture"),
        ("# Mine\n[[answer]]\ntext = 'a'\nerror = 'b'", 2, "exactly one of"),
        ("[[answer]]\ntext = 'a'\nwhen = { word = 'b' }", 3, "no argument word. Did you mean words?"),
        ("[[answer]]\ntext = 'a'\nwhen = { page = '2' }", 3, "page must be of type number"),
        ("[[answer]]\nfile = '../../../experiment.toml'", 2, "is missing"),
    ] {
        let message = refusal(&[("search.toml", text)]);
        let place = format!("fixtures/tools/tracker/search.toml:{line}: ");
        assert!(message.starts_with(&place) && message.contains(why), "{message}");
    }
    assert!(refusal(&[("serch.toml", "")]).ends_with("Rename or remove this file. Did you mean search?"));
    assert!(refusal(&[("tools.json", "{\n\"tools\": 3}")]).starts_with("fixtures/tools/tracker/tools.json:2: "));
}

#[test]
fn a_started_fixture_answers_nothing_until_its_lines_are_uncommented() {
    let stand_ins = load(None, &experiment(&[])).unwrap();
    let server = &stand_ins.servers[0];
    for tool in &server.tools {
        let starter = fixtures::starter(tool);
        let answers = |text: &str| fixtures::parse(text, tool, &server.folder).unwrap().len();
        let uncommented = starter.split_once("\n\n").unwrap().1.replace("# ", "");
        assert_eq!((answers(&starter), answers(&uncommented.replace("title = \"\"", "title = 'a'"))), (0, 1));
    }
}

#[test]
fn the_fingerprint_follows_what_a_model_could_be_told_and_nothing_else() {
    let of = |text: &str, ferns: &str| {
        load(None, &experiment(&[("search.toml", text), ("ferns.txt", ferns)])).unwrap().fingerprint()
    };
    assert_eq!(of(SEARCHES, "Two"), of(&format!("# A remark{SEARCHES}"), "Two"));
    assert_ne!(of(SEARCHES, "Two"), of(SEARCHES, "Three"));
    assert_ne!(of(SEARCHES, "Two"), of(&SEARCHES.replace("2.0", "3"), "Two"));
}

#[test]
fn a_check_may_name_a_tool_with_or_without_its_server() {
    let named = |name| is_named("whittle-plants__plants_create", name);
    assert!(["plants_create", "plants.create", "mcp__whittle-plants__plants_create"].into_iter().all(named));
    assert!(!["create", "other__plants_create", ""].into_iter().any(named));
}

#[test]
fn json_may_be_pasted_between_quotes() {
    let pasted = ("search.toml", "[[answer]]\njson = '''\n[{ \"due\": null }]\n'''");
    assert_eq!(run(&[pasted], &[("search", json!({}))]), [r#"[{"due":null}]"#]);
    assert!(refusal(&[("search.toml", "[[answer]]\njson = '[1,'")]).contains("search.toml:1: `json` is not JSON"));
}

#[test]
fn the_folder_may_be_spelled_as_the_connection_is_and_its_list_may_have_nulls() {
    let list = json!({ "nextCursor": null, "tools": [
        { "name": "a", "description": null, "inputSchema": {}, "outputSchema": null, "annotations": null },
        { "name": "b", "inputSchema": {}, "annotations": { "readOnlyHint": null } },
    ] });
    let held = |(name, text): (&str, String)| HeldFile {
        path: format!("tools/Tracker/{name}"),
        bytes: text.into(),
        is_executable: false,
    };
    let files = [("tools.json", list.to_string()), ("b.toml", "[[answer]]\ntext = 'Bee'".into())];
    let experiment = Experiment { fixture_files: files.into_iter().map(held).collect(), ..experiment(&[]) };
    let stand_ins = load(None, &experiment).unwrap();
    assert_eq!((stand_ins.tools(&drop)[1].offered.run)(json!({})).ok().as_deref(), Some("Bee"));
}
