use whittle_store::Classification::*;

use super::*;

#[test]
fn filters_narrow_the_runs_alone_and_together() {
    let it = Fixture::new();
    it.read(CLIENT, "plants", "thirsty", 0, None);
    it.read(CLIENT, "diary", "entries", 0, Some("Échec at 100%"));
    it.ask("Ask", None, |run| it.read(Caller::Ai(run), "plants", "thirsty", 0, Some("No such room")));
    it.ask("Ask", None, |_| ());
    let all = RunFilter::default;
    let (plants, ask) = (|| Some("plants".parse().unwrap()), Some(RunKind::Ask));
    assert_eq!(it.ids(all()), [4, 3, 2, 1]);
    assert_eq!(it.ids(RunFilter { kind: ask, ..all() }), [4, 3]);
    assert_eq!(it.ids(RunFilter { app: plants(), ..all() }), [3, 1]);
    assert_eq!(it.ids(RunFilter { problems: true, ..all() }), [3, 2]);
    assert_eq!(
        it.ids(RunFilter { kind: ask, app: plants(), problems: true, text: Some("ATLAS".into()), ..all() }),
        [3]
    );

    let search = |text: &str| it.ids(RunFilter { text: Some(text.into()), ..all() });
    assert_eq!([search("THIRST"), search("éCHEC"), search("%"), search(" #4 ")], [[1], [2], [2], [4]]);
    assert!(["_", "\\", "é*", "é[", "' or 1 --"].into_iter().all(|text| search(text).is_empty()));
    let long = RunFilter { text: Some("x".repeat(201)), ..all() };
    assert_eq!(it.traces.list(&long, None, 5).unwrap_err().code, Code::Invalid);
}

#[test]
fn whittles_own_operations_are_shown_and_found_in_plain_words() {
    let it = Fixture::new();
    it.read(CLIENT, "plants", "draft:edit", 0, None);
    it.read(CLIENT, "plants", "thirsty", 0, None);
    let trace = it.traces.get(RunId(1)).unwrap();
    assert_eq!(
        [&trace.run.title, &trace.spans[0].title, &trace.spans[0].name],
        ["Edit the draft", "Edit the draft", "draft:edit"]
    );
    for text in ["edit THE", "draft:edit"] {
        assert_eq!(it.ids(RunFilter { text: Some(text.into()), ..Default::default() }), [1]);
    }
}

#[test]
fn the_persons_write_is_listed_below_a_run_that_began_after_it() {
    let it = Fixture::new();
    assert!(it.call(Caller::Person(Place::Window), "plants", "water", Effect::Write, || None));
    let run = it.ask("Ask", None, |_| ());
    assert_eq!(it.ids(RunFilter::default()), [run.0, 1]);
}

#[test]
fn pages_neither_repeat_nor_skip_while_runs_arrive() {
    let it = Fixture::new();
    (0..4).for_each(|_| it.read(CLIENT, "plants", "thirsty", 0, None));
    let page = |before| it.traces.list(&RunFilter::default(), before, 2).unwrap();
    let first = page(None);
    it.read(CLIENT, "plants", "thirsty", 0, None);
    let second = page(first.next);
    assert_eq!(first.runs.iter().chain(&second.runs).map(|run| run.id.0).collect::<Vec<_>>(), [4, 3, 2, 1]);
    assert_eq!(second.next, None);
    assert_eq!(it.traces.list(&RunFilter::default(), None, 0).unwrap_err().code, Code::Invalid);
}

#[test]
fn a_run_is_as_sensitive_as_any_app_that_it_called_even_once_the_app_is_replaced() {
    let it = Fixture::new();
    let low = it.ask("Ask", None, |run| it.read(Caller::Ai(run), "plants", "thirsty", 0, None));
    let private = it.ask("Ask", None, |run| it.read(Caller::Ai(run), "diary", "entries", 0, None));
    let unlisted = it.ask("Ask", None, |run| it.read(Caller::Ai(run), "nobody-knows", "entries", 0, None));
    let of = |run| it.traces.get(run).unwrap().run.classification;
    assert_eq!([of(low), of(private), of(unlisted)], [LowSensitive, PrivateSensitive, PrivateSensitive]);
    it.sql(
        "update apps set classification = 'internal' where id = 'plants';
         delete from apps where id = 'diary';
         insert into apps (id, classification, created_at) values ('diary', 'low_sensitive', 1)",
    );
    assert_eq!([of(low), of(private)], [Internal, PrivateSensitive]);
}

#[test]
fn a_trace_nests_each_call_in_its_tool_and_says_who_answered_where() {
    let it = Fixture::new();
    let run = it.ask("Ask", None, |run| {
        it.span(run, EventKind::Model, "model", json!({ "model": "lab:atlas" }), |_| ());
        it.asked_write(run, true, Place::Window);
        it.asked_write(run, false, Place::Tray);
    });
    let trace = it.traces.get(run).unwrap();
    let parents: Vec<_> = trace.spans.iter().map(|span| span.parent).collect();
    assert_eq!(parents, [None, None, Some(2), Some(2), None, Some(5), Some(5)]);
    // The person's no is an answer, and no problem.
    assert!(trace.spans[4..].iter().map(|span| span.status).eq([Status::Skipped, Status::Succeeded, Status::Skipped]));
    assert!(it.ids(RunFilter { problems: true, ..Default::default() }).is_empty());
    let text = trace.to_string();
    for line in ["approval \"water\"", "1 min 0 s", "Approved by you in the window", "Denied by you in the tray"] {
        assert!(text.contains(line), "{text}");
    }
    assert_eq!(it.traces.get(RunId(9)).unwrap_err().code, Code::NotFound);
}

#[test]
fn an_export_has_a_line_for_every_run_under_the_filter_and_stays_out_of_the_root() {
    let it = Fixture::new();
    (0..1200).for_each(|n| it.read(CLIENT, ["plants", "diary"][n % 2], "list", 0, Some("two\nlines")));
    let (filter, file) = (RunFilter { app: "diary".parse().ok(), ..Default::default() }, it.folder.path().join("runs"));
    let stop = |done: f32| Err(Error::new(Code::Cancelled, format!("{done:.1}")));
    assert_eq!(it.traces.export(&filter, &file, stop).unwrap_err().message, "0.8");
    assert_eq!(std::fs::read_dir(it.folder.path()).unwrap().count(), 1, "only the root is there");
    assert_eq!(it.traces.export(&filter, &file, |_| Ok(())).unwrap().runs, 600);
    let lines: Vec<Trace> =
        std::fs::read_to_string(file).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().map(|line| line.run.id.0).eq((1..=600).rev().map(|n| n * 2)));
    assert_eq!(lines[599].spans[0].error.as_deref(), Some("two\nlines"));
    for refused in [&it.store.root.database(), it.folder.path()] {
        assert_eq!(it.traces.export(&filter, refused, |_| Ok(())).unwrap_err().code, Code::Invalid);
    }
}

#[test]
fn settings_are_saved_together_or_not_at_all() {
    let it = Fixture::new();
    let refused = |bad| it.traces.set(vec![RunSetting::AtOnce(5), bad]).unwrap_err().field.unwrap();
    assert_eq!(refused(RunSetting::KeepDays(0)), "keep_days");
    assert_eq!(refused(RunSetting::Endpoint(Some("http://me:key@collector.test".into()))), "endpoint");
    assert_eq!(refused(RunSetting::Link(Some("http://viewer.test/trace".into()))), "link");
    assert_eq!(refused(RunSetting::Link(Some("file:///{trace_id}".into()))), "link");
    assert_eq!(it.traces.settings().unwrap().at_once, 3);
    assert_eq!(it.traces.set(vec![RunSetting::AtOnce(5)]).unwrap().at_once, 5);
}
