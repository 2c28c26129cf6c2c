//! What using the web does to a build or a change.

use std::{
    net::Ipv4Addr,
    sync::{Arc, mpsc},
};

use serde_json::json;
use whittle_engineer::{BuildStatus, ChangeStatus, NewBuild, NewChange, Retry, Terms};
use whittle_gate::{Approval, RunKind};
use whittle_net::Guard;
use whittle_scripted_model::{ScriptedModel, Turn};
use whittle_store::{Classification, keychain::Keychain};
use whittle_web::{SearchEngine, Surroundings, Web};

use crate::{
    books::*,
    steps::{plan, step},
    world::*,
};

const OUTSIDE: &str = "count the books, as the shelves API does";

/// One server as the search engine and as `docs.test`, the only name that counts as public.
struct Internet {
    server: ScriptedModel,
    docs: String,
    web: Arc<Web>,
    _runtime: tokio::runtime::Runtime,
}

impl World {
    fn online(&self) -> Internet {
        let server = ScriptedModel::start([]);
        let docs = server.origin().replace("127.0.0.1", "docs.test") + "/api";
        server.on("/search", Turn::json(200, json!({"results": [{"title": "Shelves API", "url": docs}]})));
        server.on("/api", Turn::raw(200, "text/html", "<h1>Shelves</h1><p>Call <code>GET /v2/count</code>"));
        let guard = Guard::new(Arc::new(|_| Ok(vec![Ipv4Addr::LOCALHOST.into()])));
        let guard = guard.pinning("docs.test", server.origin()["http://".len()..].parse().unwrap());
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let surroundings = Surroundings { guard, keychain: Keychain::Absent, key: None };
        let web = Web::new(self.store.clone(), self.gate.clone(), runtime.handle().clone(), surroundings);
        web.choose(SearchEngine::Searxng, Some(server.origin())).unwrap();
        self.engineer.supply_web(web.clone());
        Internet { server, docs, web, _runtime: runtime }
    }

    fn web_question(&self) -> Approval {
        let (sender, changes) = mpsc::channel();
        self.store.changes.listen(move |_| sender.send(()).is_ok());
        loop {
            match self.gate.approvals.pending().pop() {
                Some(question) => return question,
                None => changes.recv_timeout(PATIENCE).expect("a question"),
            }
        }
    }

    fn answer_web(&self, approve: bool) -> Approval {
        let question = self.web_question();
        self.gate.approvals.answer(question.id, approve, HERE).unwrap();
        question
    }

    fn offers_web(&self, chat: usize) -> bool {
        self.model.chats()[chat].body["tools"].to_string().contains("\"read_page\"")
    }
}

fn search() -> Turn {
    Turn::call("search", json!({"query": "shelves API"}))
}

#[test]
fn a_change_that_read_the_web_goes_on_editing_and_waits_at_its_review_even_after_a_retry() {
    let world = World::with_books([]);
    let net = world.online();
    let read = |find| Turn::call("read_page", json!({"url": net.docs, "find": find}));
    world.model.push([search(), read(""), read("count"), Turn::error(400, "No.")]);
    let started = world.engineer.start_change(
        HERE,
        &app(),
        NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking(OUTSIDE) },
    );
    let question = world.web_question();
    assert_eq!((question.summary.as_str(), net.server.requests().len()), ("shelves API", 0));
    world.gate.allow_web_for_run(question.id, HERE).unwrap();
    assert_at(&world.rested(started), ChangeStatus::Failed, 3);
    world.assert_told(1, &["<untrusted>\nShelves API", &net.docs]);
    world.assert_told(3, &["# Shelves\nCall `GET /v2/count`", "never orders"]);
    assert_eq!(net.server.requests().len(), 2, "the page is fetched once");

    world.model.push([search(), adds("total")]);
    let retried = world.engineer.retry_change(HERE, &app(), &Retry::default());
    assert!(world.answer_web(false).untrusted, "a new run asks again, and is as untrusted as the last");
    assert_at(&world.rested(retried), ChangeStatus::Review, 5);
    world.assert_told(4, &["Pages that you read earlier", &net.docs]);
    assert!(!world.apps.live_source(&app()).unwrap().get("app.tsx").unwrap().contains("total"));
}

#[test]
fn a_build_whose_interview_read_the_web_ends_at_a_review_after_a_restart() {
    let before = World::new([search(), spec()]);
    let _net = before.online();
    let started = before.engineer.start(HERE, request(false));
    before.answer_web(true);
    let id = before.settled(started).id;

    let world = before.after_crash([whole()]);
    let build = world.settled(world.engineer.approve(HERE, id));
    assert_eq!(build.status, BuildStatus::Review, "{build:#?}");
    assert!(world.apps.list().unwrap().is_empty());
    assert!(world.gate.ledger.recent(9).unwrap().iter().any(|run| run.kind == RunKind::Build && run.untrusted));
}

#[test]
fn yes_approves_a_spec_written_after_a_search_and_activates_nothing() {
    let world = World::new([search(), spec(), whole()]);
    let _net = world.online();
    let started = world.engineer.start(HERE, request(true));
    world.answer_web(true);
    assert_eq!(world.settled(started).status, BuildStatus::Review);
    assert!(world.apps.list().unwrap().is_empty());
}

#[test]
fn after_a_denial_it_is_not_asked_again_and_yes_still_activates() {
    let world = World::with_books([]);
    let net = world.online();
    let private = Turn::call("read_page", json!({"url": net.server.origin()}));
    world.model.push([private, search(), Turn::call("read_page", json!({"url": net.docs})), adds("total")]);
    let started = world.engineer.start_change(
        HERE,
        &app(),
        NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking(OUTSIDE) },
    );
    assert_eq!(world.answer_web(false).operation, "search");
    assert_at(&world.rested(started), ChangeStatus::Live, 4);
    world.assert_told(1, &["private address"]);
    world.assert_told(2, &["the person denied it", "Go on without the web"]);
    world.assert_told(3, &["Go on without the web"]);
    assert_eq!(net.server.connections(), 0);

    world.model.push([adds("more"), adds("most")]);
    world.change(NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking("count again") });
    net.web.turn(false).unwrap();
    world.change(NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking(OUTSIDE) });
    assert_eq!([0, 4, 5].map(|chat| world.offers_web(chat)), [true, false, false]);
}

#[test]
fn the_web_cannot_be_allowed_for_a_run_once_the_source_may_hold_the_persons_data() {
    let private = NewChange {
        terms: Terms { classification: Classification::PrivateSensitive, ..Terms::default() },
        ..asking(OUTSIDE)
    };
    for (first, why) in [
        (NewChange { terms: Terms { relayed: true, ..Terms::default() }, ..asking(OUTSIDE) }, "Ask wrote"),
        (private, "is private"),
    ] {
        let world = World::with_books([search(), adds("total"), search(), adds("more")]);
        let _net = world.online();
        for new in [first, asking(OUTSIDE)] {
            let started =
                world.engineer.start_change(HERE, &app(), NewChange { terms: Terms { yes: true, ..new.terms }, ..new });
            let question = world.answer_web(false);
            assert_eq!(world.rested(started).status, ChangeStatus::Live);
            assert!(!question.web.unwrap().for_run && question.warning.unwrap().contains(why), "{why}");
        }
        world.model.push([search(), spec()]);
        let wishes = NewBuild { request: "a wish list that adds to my Books app".into(), ..request(false) };
        let started = world.engineer.start(HERE, wishes);
        assert!(world.answer_web(false).warning.unwrap().contains("another app"));
        world.settled(started);
    }
}

#[test]
fn a_step_that_read_the_web_marks_the_later_ones_and_its_answer_ends_with_it() {
    let world = World::with_books([plan(&["api", "b"]), search(), step(2, "api"), search(), step(3, "b")]);
    let _net = world.online();
    let started = world.engineer.start_change(
        HERE,
        &app(),
        NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking(OUTSIDE) },
    );
    world.gate.allow_web_for_run(world.web_question().id, HERE).unwrap();
    assert!(world.answer_web(true).untrusted);
    assert_at(&world.rested(started), ChangeStatus::Review, 5);
}
