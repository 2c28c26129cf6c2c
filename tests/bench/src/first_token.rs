//! What Whittle adds to the first token of an answer, beside the same loopback model asked directly.

use std::{
    io::{self, BufRead, BufReader, Write},
    net::{SocketAddr, TcpStream},
    thread,
    time::Duration,
};

use serde_json::json;
use whittle_api::{
    Subscription,
    commands::{AskSend, GetAnswer, GetConversation},
    wire::Channel,
};
use whittle_e2e::{World, wait_until};
use whittle_store::Change;

use crate::{
    figures::{Row, Unit, in_turns, timed},
    loopback::{self, Connection},
};

const QUESTION: &str = "What did I spend on food in March?";
const FIRST: &str = "About";
/// Between the first word and the rest, and again before the next question.
const PAUSE: Duration = Duration::from_millis(100);

pub fn beside_the_model_alone() {
    // A model that answers at once also shows any wait that a real model's own delay would hide.
    for (work, thinking) in
        [("Added to a first token after 100 ms", PAUSE), ("Added to an instant first token", Duration::ZERO)]
    {
        let (world, model) = (World::headless(), loopback::serve(move |connection| answer(connection, thinking)));
        let route = format!("kind = 'openai-compatible'\nbase_url = 'http://{model}/v1'\nlocation = 'local'");
        world.configure(&format!("[routes.lab]\n{route}\n[models]\ndefault = 'lab:model'"));
        let _host = world.serve();
        for starter in ["notes", "expenses", "habits"] {
            world.json(&["new", starter, "--starter", starter]);
        }
        let (mut client, mut changes) = (world.client(Channel::User), Subscription::open(&world.root()).unwrap());
        // As the window does: it sends, hears that an answer is being written, and reads it.
        let mut through_whittle = || {
            let (conversation, took) = timed(|| {
                let send = AskSend { conversation: None, text: QUESTION.into(), choice: Default::default() };
                let conversation = client.call(send).unwrap().id;
                loop {
                    changes.find(|change| *change == Change::Answering { conversation: conversation.0 }).unwrap();
                    let part = client.call(GetAnswer { conversation, have: None }).unwrap();
                    if part.is_some_and(|part| part.text.starts_with(FIRST)) {
                        return conversation;
                    }
                }
            });
            wait_until("the turn to end", || {
                json!(client.call(GetConversation { conversation }).unwrap().state) == "idle"
            });
            thread::sleep(PAUSE);
            took
        };
        let [whittle, direct] = in_turns(21, 1, [&mut through_whittle, &mut || timed(|| ask_directly(model)).1]);
        let peers = &[("model alone", direct)];
        Row { work, unit: Unit::Milliseconds, whittle: whittle - direct, peers, target: 10.0 }.print();
    }
}

fn ask_directly(model: SocketAddr) {
    let body =
        json!({ "model": "model", "stream": true, "messages": [{ "role": "user", "content": QUESTION }] }).to_string();
    let mut stream = TcpStream::connect(model).unwrap();
    let request = format!("POST /v1/chat/completions HTTP/1.1\r\ncontent-length: {}\r\n\r\n{body}", body.len());
    stream.write_all(request.as_bytes()).unwrap();
    assert!(BufReader::new(stream).lines().any(|line| line.unwrap().contains(FIRST)));
}

fn answer(connection: &mut Connection, thinking: Duration) -> io::Result<()> {
    loopback::posted(connection)?;
    let stream = connection.get_mut();
    thread::sleep(thinking);
    let event = |text, end: Option<&str>| json!({ "choices": [{ "index": 0, "delta": { "content": text }, "finish_reason": end }] });
    let head = "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n";
    stream.write_all(format!("{head}data: {}\n\n", event(FIRST, None)).as_bytes())?;
    thread::sleep(PAUSE);
    stream.write_all(format!("data: {}\n\ndata: [DONE]\n\n", event(" £240.", Some("stop"))).as_bytes())
}
