use std::thread;

use serde_json::json;
use whittle_gate::*;
use whittle_scripted_model::Turn;
use whittle_store::{Classification, Code, RunId};

use super::*;

impl World {
    fn begin(&self) -> RunId {
        let (kind, title, channel) = (RunKind::Build, "Tides".into(), Channel::Ai);
        self.server.on("/search", Turn::json(200, json!({"results": []})));
        let run = NewRun { kind, title, channel, app: None, classification: None, route: None, model: None };
        self.gate.ledger.begin(&run).unwrap()
    }

    /// Searches within a run, and gives the question if the person was asked.
    fn asked(&self, run: RunId, seen: Option<Seen>, answer: impl FnOnce(ApprovalId)) -> (Option<Approval>, Result<()>) {
        let before = self.server.requests().len();
        thread::scope(|scope| {
            let asker = Asker { caller: Caller::Ai(run), seen, stop: &self.stop };
            let search = scope.spawn(move || self.web.search(asker, "tide times").map(drop));
            while self.gate.approvals.pending().is_empty() && !search.is_finished() {
                thread::yield_now();
            }
            let question = self.gate.approvals.pending().pop().inspect(|question| {
                let sent = self.server.requests().len() - before;
                answer(question.id);
                assert_eq!(sent, 0);
            });
            (question, search.join().unwrap())
        })
    }
}

#[test]
fn the_web_is_allowed_for_one_run_and_only_until_it_has_seen_the_persons_data() {
    let world = World::new(SearchEngine::Searxng);
    let (run, gate) = (world.begin(), &world.gate);
    let deny = |id| gate.approvals.answer(id, false, Place::Window).unwrap();
    let (question, outcome) = world.asked(run, None, |id| gate.allow_web_for_run(id, Place::Window).unwrap());
    assert_has(
        &question.unwrap().text(),
        &["The engineer wants to search the web", "Query: tide times", "SearXNG (127"],
    );
    outcome.unwrap();
    gate.ledger.raise(run, Classification::Internal, Trust::Untrusted).unwrap();
    assert!(matches!(world.asked(run, None, deny), (None, Ok(()))));
    let calls = gate.ledger.events(run).unwrap().into_iter().filter(|event| event.kind == EventKind::Call);
    assert_eq!(Vec::from_iter(calls.map(|call| call.detail["allowedBy"]["kind"].clone())), ["approved", "standing"]);

    assert_eq!(world.asked(world.begin(), None, deny).1.unwrap_err().code, Code::Denied);

    let try_for_run = |id| {
        let allowed = gate.allow_web_for_run(id, Place::Window).is_ok();
        let _ = gate.approvals.answer(id, false, Place::Window);
        assert!(!allowed);
    };
    let question = world.asked(run, Some(Seen::File), try_for_run).0.unwrap();
    assert!(!question.web.as_ref().unwrap().for_run && !question.can_stand && question.needs_look);
    assert_has(&question.text(), &["made from your file", "cannot be allowed for the whole run"]);
    gate.ledger.raise(run, Classification::PrivateSensitive, Trust::Trusted).unwrap();
    assert_has(&world.asked(run, None, try_for_run).0.unwrap().text(), &["is private"]);
    assert_eq!(world.server.requests().len(), 2);
}

#[test]
fn a_yes_does_not_outlive_the_settings_that_it_was_given_under() {
    let world = World::new(SearchEngine::Searxng);
    let (run, approve) = (world.begin(), |id| world.gate.approvals.answer(id, true, Place::Window).unwrap());
    let moved = world.asked(run, None, |id| {
        world.web.choose(SearchEngine::Searxng, Some(world.at("127.0.0.1", "/other"))).unwrap();
        approve(id);
    });
    let off = world.asked(run, None, |id| {
        world.web.turn(false).unwrap();
        approve(id);
    });
    assert_eq!([moved, off].map(|(_, outcome)| outcome.unwrap_err().code), [Code::Conflict, Code::Config]);
    assert!(world.asked(run, None, approve).0.is_none() && world.server.requests().is_empty());
}
