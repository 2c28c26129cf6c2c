//! Long conversations, with a model that takes 4,000 tokens.

use crate::*;

/// In bytes, at the three to a token that the runner presumes.
const WINDOW: usize = 12_000;

fn small(script: impl IntoIterator<Item = Turn>) -> Bench {
    Bench::new(script).configured("location = \"local\"\nnum_ctx = 4000", "")
}

fn size(messages: &[Value]) -> usize {
    messages.iter().map(|message| message["content"].as_str().unwrap_or_default().len()).sum()
}

fn page(number: usize) -> Turn {
    Turn::call("page", json!({ "number": number }))
}

fn pages<'a>(length: usize) -> [Offered<'a>; 1] {
    [tool("page", Effect::Read, move |_| Ok("é".repeat(length / 2)))]
}

fn too_long() -> Turn {
    Turn::error(400, "This model's maximum context length is 8192 tokens.")
}

/// Gives a conversation of this many turns, each of about 1,000 bytes, and then the person's last question.
fn long(turns: usize) -> Conversation {
    let turn = |number| {
        let question = json!({ "role": "user", "text": format!("Question {number}.") });
        [question, json!({ "role": "assistant", "text": "word ".repeat(200), "calls": [] })]
    };
    let messages: Vec<_> = (0..turns).flat_map(turn).collect();
    let mut conversation: Conversation = serde_json::from_value(json!({ "messages": messages })).unwrap();
    conversation.hear("And the last?");
    conversation
}

fn go_on(bench: &Bench, conversation: &mut Conversation) -> Result<String> {
    bench.run(|runner| Ok(runner.converse(&talk(&[]), conversation)?))
}

#[test]
fn a_long_result_is_cut_and_says_how_to_get_the_rest() {
    let bench = Bench::new([page(1), Turn::text("Done.")]);
    bench.run(|runner| ask(runner, &pages(1_000_000))).unwrap();
    assert!(bench.told(1).len() < 25_000 && bench.told(1).contains("12000 of 500000 characters. To get the rest"));
}

#[test]
fn old_results_go_first_and_many_at_once_so_that_the_prefix_mostly_holds() {
    let bench = small((0..20).map(page).chain([Turn::text("Done.")]));
    bench.run(|runner| ask(runner, &pages(1_000))).unwrap();
    let sent: Vec<_> = (0..=20).map(|chat| bench.sent(chat)).collect();
    assert!(sent.iter().all(|messages| size(messages) < WINDOW));
    assert!((1..=20).all(|chat| bench.told(chat).len() == 1_000));
    let breaks = sent.windows(2).filter(|pair| !pair[1].starts_with(&pair[0])).count();
    assert!((1..=3).contains(&breaks) && bench.seen("Shortened").is_empty(), "{breaks}");
}

#[test]
fn many_results_of_one_reply_share_the_room() {
    let calls = (1..12).fold(page(0), |turn, number| turn.and_call("page", json!({ "number": number })));
    let bench = small([calls, Turn::text("Done.")]);
    bench.run(|runner| ask(runner, &pages(2_000))).unwrap();
    assert!(size(&bench.sent(1)) < WINDOW && bench.told(1).contains("To get the rest"));
}

#[test]
fn then_old_words_are_summarised_unseen_and_the_latest_are_kept() {
    let (bench, mut conversation) = (small(["The gist.", "One.", "Two."].map(Turn::text)), long(30));
    assert_eq!(go_on(&bench, &mut conversation).unwrap(), "One.");
    assert!(size(&bench.sent(0)) < WINDOW && bench.told(0).contains("Question 0."));
    let sent = json!(bench.sent(1)).to_string();
    assert!(sent.contains("The gist.") && sent.contains("Question 29.") && !sent.contains("Question 3."));
    assert_eq!((bench.told(1).as_str(), bench.seen("Shortened").len()), ("And the last?", 1));
    assert!(!bench.seen("").concat().contains("gist"));
    conversation.hear("More.");
    go_on(&bench, &mut conversation).unwrap();
    assert!(bench.sent(2).starts_with(&bench.sent(1)));
}

#[test]
fn a_failed_summary_loses_nothing() {
    let (bench, mut conversation) = (small([Turn::error(401, "No.")]), long(30));
    go_on(&bench, &mut conversation).unwrap_err();
    assert_eq!(conversation.messages(), long(30).messages());
}

#[test]
fn a_refusal_for_length_shortens_the_conversation_and_is_remembered() {
    let [gist, done] = ["The gist.", "Done."].map(Turn::text);
    let (bench, mut conversation) = (Bench::new([too_long(), gist.clone(), done.clone(), gist, done]), long(20));
    go_on(&bench, &mut conversation).unwrap();
    assert!(size(&bench.sent(2)) < size(&bench.sent(0)) / 2);
    conversation.hear(&"more ".repeat(2_500));
    assert_eq!(go_on(&bench, &mut conversation).unwrap(), "Done.");
    assert_eq!(bench.seen("Shortened").len(), 2);
}

#[test]
fn one_message_that_is_too_long_is_reported_at_once_and_does_not_block_the_next() {
    let bench = small([too_long(), Turn::text("The gist."), Turn::text("Yes.")]);
    let mut conversation = Conversation::new("word ".repeat(9_000));
    let error = go_on(&bench, &mut conversation).unwrap_err();
    assert!(error.message.contains("too long") && bench.model.chats().len() == 1, "{error}");
    conversation.hear("Still there?");
    assert_eq!(go_on(&bench, &mut conversation).unwrap(), "Yes.");
    assert!(size(&bench.sent(1)).max(size(&bench.sent(2))) < WINDOW && bench.told(2) == "Still there?");
}

#[test]
fn claudes_signed_reasoning_is_sent_back_only_after_the_history_that_it_was_signed_with() {
    let thinking = |number: usize| {
        let call = json!({ "id": format!("c{number}"), "function": { "name": "page", "arguments": { "n": number } } });
        let signed = json!({ "type": "reasoning.text", "text": "Hm.", "signature": format!("signed {number}.") });
        let delta = json!({ "reasoning_details": [signed], "tool_calls": [call] });
        let chunk = json!({ "choices": [{ "delta": delta, "finish_reason": "tool_calls" }] });
        Turn::raw(200, "text/event-stream", format!("data: {chunk}\n\ndata: [DONE]\n\n"))
    };
    let bench = small((0..14).map(thinking).chain([Turn::text("Done.")]));
    let config = std::fs::read_to_string(bench.store.root.config()).unwrap();
    std::fs::write(bench.store.root.config(), config.replace("lab:scripted", "lab:anthropic/claude")).unwrap();
    bench.run(|runner| ask(runner, &pages(1_000))).unwrap();
    let sent: Vec<_> = (0..=14).map(|chat| bench.sent(chat)).collect();
    let holds = |chat: usize, number: usize| json!(sent[chat]).to_string().contains(&format!("signed {number}."));
    assert!(holds(1, 0) && !holds(14, 0) && holds(14, 13));
    for chat in 1..=14 {
        assert!((0..chat).all(|number| !holds(chat, number) || sent[chat].starts_with(&sent[number])), "{chat}");
    }
}
