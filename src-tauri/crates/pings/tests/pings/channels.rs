//! What reaches a phone or a chat, and what the log says of it.

use std::fs;

use serde_json::{Value, json};
use whittle_pings::{Kind, Outcome, Service};
use whittle_scripted_model::{ScriptedModel, Turn};

use crate::{BILLS, MAIL, Rig};

fn says(status: u16, body: &str) -> Turn {
    Turn::raw(status, "text/plain", body)
}

impl Rig {
    /// A server that gives these answers in turn.
    fn channel(&self, service: Service, answers: impl IntoIterator<Item = Turn>) -> ScriptedModel {
        let (server, token) = (ScriptedModel::start(answers), (service == Service::Ntfy).then_some("tk_s3cret"));
        let address = format!("{}/hooks/s3cret", server.origin());
        self.pings.add_channel(&service.to_string(), service, &address, token).unwrap();
        server
    }

    fn last(&self) -> (Outcome, String) {
        let entry = self.pings.log().unwrap().remove(0);
        (entry.outcome, entry.note)
    }
}

fn sections(message: &Value) -> Vec<&str> {
    message["blocks"].as_array().unwrap().iter().map(|block| block["text"]["text"].as_str().unwrap()).collect()
}

#[test]
fn each_service_gets_the_ping_once_as_plain_text_with_private_items_as_a_count() {
    let rig = Rig::new();
    let ntfy = rig.channel(Service::Ntfy, [says(200, r#"{"id":"a1"}"#)]);
    let slack = rig.channel(Service::Slack, [says(200, "ok")]);
    let teams = rig.channel(Service::Teams, [says(202, "")]);
    rig.set(
        rig.raise(MAIL, "Stand-in"),
        "title = '<!channel> [pay](x) &' || char(13, 10) || 'Click: http://a.example'",
    );
    rig.set(rig.raise(BILLS, "Call the clinic"), "classification = 'private_sensitive'");
    rig.after(0);
    let rig = rig.restart();
    rig.after(600);

    let [ntfy, slack, teams] = [ntfy, slack, teams].map(|server| {
        let [request] = server.requests().try_into().unwrap();
        assert!(!["clinic", "Bills"].iter().any(|private| format!("{request:?}").contains(private)));
        request
    });
    let (title, count) = ("2 things need you", "1 private item");
    let line = "Mail: <!channel> [pay](x) & Click: http\u{2236}//a\u{2024}example";
    assert_eq!((ntfy.path.as_str(), ntfy.headers["authorization"].as_str()), ("/hooks/", "Bearer tk_s3cret"));
    assert_eq!(ntfy.body, json!({ "topic": "s3cret", "title": title, "message": format!("{line}\n{count}") }));
    let escaped = "Mail: &lt;!channel&gt; [pay](x) &amp; Click: http\u{2236}//a\u{2024}example";
    assert_eq!((slack.path.as_str(), sections(&slack.body)), ("/hooks/s3cret", vec![title, escaped, count]));
    assert_eq!(slack.body["blocks"][1]["text"]["type"], "plain_text");
    let run = &teams.body["attachments"][0]["content"]["body"][1]["inlines"][0];
    assert_eq!((&run["type"], &run["text"]), (&json!("TextRun"), &json!(line)));
    assert_eq!(Vec::from_iter(rig.pings.log().unwrap().iter().map(|entry| entry.outcome)), [Outcome::Sent; 4]);

    for file in fs::read_dir(rig.folder.path()).unwrap().filter_map(|file| fs::read(file.unwrap().path()).ok()) {
        assert!(!String::from_utf8_lossy(&file).contains("s3cret"));
    }
    ["ntfy", "slack", "Teams"].iter().for_each(|name| rig.pings.remove_channel(name).unwrap());
    assert!(rig.machine.keys.lock().is_empty());
}

#[test]
fn the_longest_ping_fits_ntfy() {
    let rig = Rig::new();
    let ntfy = rig.channel(Service::Ntfy, [says(200, r#"{"id":"a1"}"#)]);
    (0..8).for_each(|number| _ = rig.raise(MAIL, &format!("Thing {number}")));
    rig.sql(&format!("update items set title = '{0}', raiser_name = '{0}'", "🌵".repeat(200)));
    rig.set(rig.raise(BILLS, "Call the clinic"), "classification = 'private_sensitive'");
    rig.after(0);
    assert!((3500..=4096).contains(&ntfy.requests()[0].body["message"].as_str().unwrap().len()));
}

#[test]
fn a_message_that_did_not_arrive_is_tried_again_as_things_then_stand() {
    let rig = Rig::new();
    let answers = [says(429, "").header("retry-after", "1800"), says(503, ""), says(503, ""), says(200, "ok")];
    let slack = rig.channel(Service::Slack, answers);
    let [ann, bob, _] = ["Answer Ann", "Answer Bob", "Answer Cy"].map(|title| rig.raise(MAIL, title));
    rig.after(0);
    let note = "Slack asked for fewer messages. Whittle will try again in 30 minutes.";
    assert_eq!(rig.last(), (Outcome::Waiting, note.into()));
    let rig = rig.restart();
    rig.after(29);
    assert_eq!(slack.requests().len(), 1);
    rig.after(1);
    rig.quiet("12:31", "13:00");
    rig.after(20);
    assert_eq!(slack.requests().len(), 2);
    rig.after(10);

    rig.items.hide(ann).unwrap();
    rig.set(bob, "classification = 'private_sensitive'");
    rig.raise(BILLS, "Pay the rent");
    rig.after(1);
    rig.after(600);
    let [.., last] = <[_; 4]>::try_from(slack.requests()).unwrap();
    assert_eq!(sections(&last.body), ["3 things need you", "Mail: Answer Cy", "Bills: Pay the rent", "1 private item"]);
}

#[test]
fn a_refusal_or_a_doubt_is_explained_and_never_tried_again() {
    use {Outcome::*, Service::*};
    let cases = [
        (Slack, says(410, "channel_is_archived"), Failed, "the channel is archived"),
        (Slack, says(404, "no_service /hooks/s3cret"), Failed, "does not know this address"),
        (Slack, says(200, "<html>"), Failed, "Check the address"),
        (Slack, says(302, "").header("location", "/elsewhere"), Failed, "has moved"),
        (Slack, says(500, "rollup_error"), Unknown, "not sent again"),
        (Ntfy, says(403, "{}"), Failed, "with a token"),
        (Teams, says(401, ""), Failed, "Let anyone trigger"),
        (Teams, says(200, "Microsoft Teams endpoint returned HTTP error 413"), Failed, "Check the address"),
    ];
    let rig = Rig::new();
    for (number, (service, answer, outcome, words)) in cases.into_iter().enumerate() {
        let server = rig.channel(service, [answer]);
        rig.raise(MAIL, &format!("Thing {number}"));
        rig.after(0);
        rig.after(600);
        let (found, note) = rig.last();
        assert!(found == outcome && note.contains(words) && !note.contains("s3cret"), "{found:?} {note}");
        assert_eq!(server.requests().len(), 1);
        rig.pings.remove_channel(&service.to_string()).unwrap();
    }

    let teams = rig.channel(Teams, [says(200, "Microsoft Teams endpoint returned HTTP error 429")]);
    rig.raise(MAIL, "Answer Ann");
    rig.after(0);
    assert_eq!(rig.last().0, Waiting);
    // As a crash in the middle of the next try would leave it.
    rig.sql("update ping_deliveries set outcome = 'sending' where outcome = 'waiting'");
    let rig = rig.restart();
    rig.after(600);
    assert_eq!((rig.last().0, teams.requests().len()), (Unknown, 1));
}

#[test]
fn other_kinds_go_only_where_chosen_and_a_burst_is_one_message() {
    let rig = Rig::new();
    let slack = rig.channel(Service::Slack, [says(200, "ok"), says(503, "")]);
    rig.pings.set_kind(Some("Slack"), Kind::Approval, true).unwrap();
    [Kind::Finished, Kind::Approval, Kind::Approval].into_iter().for_each(|kind| rig.pings.forward(kind).unwrap());
    rig.after(1);
    assert_eq!(
        Vec::from_iter(slack.requests().iter().map(|sent| sent.body["text"].clone())),
        ["An approval is waiting"]
    );
    rig.pings.forward(Kind::Approval).unwrap();
    rig.after(0);
    rig.after(10);
    assert_eq!((rig.last().0, slack.requests().len()), (Outcome::Dropped, 2));
}

#[test]
fn a_bad_channel_is_refused_beside_its_field_and_leaves_no_secret() {
    let (rig, good) = (Rig::new(), "https://127.0.0.1/s3cret");
    let cases = [
        ("Phone", Service::Ntfy, "s3cret", None, "address"),
        ("Phone", Service::Ntfy, "https://127.0.0.1/", None, "address"),
        ("Phone", Service::Slack, "http://chat.invalid/s3cret", None, "address"),
        ("Phone", Service::Ntfy, "https://me:s3cret@127.0.0.1/topic", None, "address"),
        ("Phone", Service::Ntfy, good, Some("s3cret\r\nEmail: x"), "token"),
        ("Phone", Service::Slack, good, Some("s3cret"), "token"),
        (" ", Service::Ntfy, good, None, "name"),
        ("desktop", Service::Ntfy, good, None, "name"),
    ];
    for (name, service, address, token, field) in cases {
        let refusal = rig.pings.add_channel(name, service, address, token).unwrap_err();
        assert!(refusal.field.as_deref() == Some(field) && !refusal.message.contains("s3cret"), "{refusal:?}");
    }
    assert!(rig.machine.keys.lock().is_empty());
}
