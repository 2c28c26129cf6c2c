//! Each way that a call goes wrong either recovers or ends with its cause.

use std::time::Duration;

use whittle_models::Ending;

use crate::*;

fn waits(seen: &[Progress]) -> Vec<Duration> {
    seen.iter().filter_map(|one| if let Progress::Retrying { wait, .. } = one { Some(*wait) } else { None }).collect()
}

/// The wait that this answer leads to, without waiting it out.
async fn wait_after(turn: Turn) -> Duration {
    let server = ScriptedModel::start([turn]);
    let (rig, cancel, mut seen) = (Rig::lab(&server), CancellationToken::new(), Vec::new());
    let on = |progress| {
        if matches!(progress, Progress::Retrying { .. }) {
            cancel.cancel();
        }
        seen.push(progress);
    };
    assert_eq!(rig.models.chat(&rig.cleared(), &ask(), on, &cancel).await.0, Err(ModelError::Cancelled));
    assert_eq!(server.chats().len(), 1);
    waits(&seen)[0]
}

/// The error that this answer ends in, with no second request.
async fn final_error(turn: Turn) -> ModelError {
    let server = ScriptedModel::start([turn]);
    let error = Rig::hosted("openai", &server, "gpt-4o").chat(&with_tool()).await.unwrap_err();
    assert_eq!(server.chats().len(), 1, "{error}");
    assert!(!format!("{error} {error:?}").contains(KEY), "{error}");
    error
}

#[tokio::test]
async fn server_faults_are_retried_with_growing_waits() {
    let server = ScriptedModel::start([Turn::error(500, "Oops"), Turn::error(529, "Overloaded"), Turn::text("Hi")]);
    let (reply, seen) = Rig::lab(&server).watch(&ask()).await;
    assert_eq!(reply.unwrap().text, "Hi");
    assert!(matches!(waits(&seen)[..], [first, second] if first < second));
}

#[tokio::test]
async fn the_wait_that_a_provider_asks_for_is_honoured_in_each_spelling() {
    let limited = |name, value| Turn::error(429, "Slow down").header(name, value);
    let details = json!([{"violations": [{"quotaId": "GenerateRequestsPerMinutePerProject"}]}, {"retryDelay": "36s"}]);
    let gemini = Turn::json(429, json!({"error": {"message": "You exceeded your current quota", "details": details}}));
    assert_eq!(wait_after(limited("retry-after", "17")).await, Duration::from_secs(17));
    assert_eq!(wait_after(limited("retry-after-ms", "250")).await, Duration::from_millis(250));
    assert_eq!(wait_after(limited("retry-after", "Tue, 01 Jan 2030 12:00:45 GMT")).await, Duration::from_secs(45));
    assert_eq!(wait_after(gemini).await, Duration::from_secs(36));
    assert!(wait_after(limited("retry-after", "-1")).await < Duration::from_secs(1));
    assert!(final_error(limited("retry-after", "3600")).await.to_string().contains("a wait of 3600 s"));
}

#[tokio::test]
async fn retries_end_after_five_attempts() {
    let server = ScriptedModel::start(vec![Turn::error(503, "Down for repairs").header("retry-after", "0"); 6]);
    let error = Rig::lab(&server).chat(&ask()).await.unwrap_err();
    assert_eq!(error.to_string(), "Route lab is busy or failing: Down for repairs (HTTP 503). Retry later.");
    assert_eq!(server.turns_left(), 1);
}

#[tokio::test]
async fn a_spent_quota_is_not_retried() {
    for (status, error) in [
        (429, json!({"type": "insufficient_quota", "message": "You exceeded your current quota"})),
        (429, json!({"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}})),
        (429, json!({"details": [{"violations": [{"quotaId": "GenerateRequestsPerDayPerProject"}]}]})),
        (400, json!({"message": "Your credit balance is too low to access the Anthropic API."})),
        (402, json!({"message": "Insufficient credits"})),
    ] {
        let error = final_error(Turn::json(status, json!({"error": error}))).await;
        assert!(matches!(error, ModelError::Quota { .. }), "{error}");
    }
}

#[tokio::test]
async fn a_rejected_key_stops_at_once_and_says_where_to_mend_it() {
    for turn in [Turn::error(401, &format!("Incorrect API key: {KEY}")), Turn::error(400, "API key not valid.")] {
        assert!(matches!(final_error(turn).await, ModelError::Key(text) if text.contains("the key in OPENAI_API_KEY")));
    }
}

#[tokio::test]
async fn a_missing_key_names_its_variable_and_sends_nothing() {
    let server = ScriptedModel::start([]);
    let config = format!("models.default = 'work:x'\n{}", route("work", "anthropic", &server.origin()));
    let error = Rig::new(&config, Environment::default()).chat(&ask()).await.unwrap_err().to_string();
    assert!(error.contains("no keychain") && error.contains("ANTHROPIC_API_KEY"), "{error}");
    assert_eq!(server.connections(), 0);
}

#[tokio::test]
async fn a_providers_words_are_shown_short_and_plain_and_without_the_key() {
    let error = final_error(Turn::error(400, &format!("Bad\u{1b}[2J {KEY} {}", "x".repeat(9000)))).await.to_string();
    assert!(error.contains("Bad [2J [key] xxx") && error.len() < 450, "{error}");
}

#[tokio::test]
async fn an_oversized_prompt_and_a_model_without_tools_are_told_apart() {
    for (status, message) in [
        (400, "prompt is too long: 210000 tokens > 200000 maximum"),
        (400, "This model's maximum context length is 8192 tokens."),
        (400, "The input token count (9) exceeds the maximum number of tokens allowed (8)."),
        (500, "the request exceeds the available context size"),
        (413, ""),
    ] {
        assert!(matches!(final_error(Turn::error(status, message)).await, ModelError::Oversized { .. }), "{message}");
    }
    let error = final_error(Turn::error(404, "No endpoints found that support tool use.")).await;
    assert!(matches!(error, ModelError::NoTools { .. }));
}

#[tokio::test]
async fn a_path_that_is_not_found_is_blamed_on_a_base_url_with_no_version() {
    for (path, is_blamed) in [("", true), ("/vllm", true), ("/v1", false), ("/v1beta/openai", false)] {
        let server = ScriptedModel::start([Turn::raw(404, "text/plain", "404 page not found")]);
        let base = format!("{}{path}", server.origin());
        let config = format!("models.default = 'lab:m'\n{}", route("lab", "openai-compatible", &base));
        let error = Rig::new(&config, Environment::default()).chat(&ask()).await.unwrap_err().to_string();
        assert!(error.contains("404 page not found"), "{error}");
        assert_eq!(error.contains(&format!("may lack /v1, so try {base}/v1.")), is_blamed, "{error}");
    }
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = ScriptedModel::start([]);
    let error = final_error(Turn::raw(307, "text/plain", "").header("location", &elsewhere.url())).await;
    assert!(error.to_string().contains("redirects"), "{error}");
    assert_eq!(elsewhere.connections(), 0);
}

#[tokio::test]
async fn a_cut_stream_is_asked_for_again_and_none_of_it_is_kept() {
    let cut = Turn::text("Half").and_call("edit", json!({"path": "a"})).cut();
    let half_a_frame = Turn::raw(200, "text/event-stream", "data: {\"choi");
    let server = ScriptedModel::start([cut.clone(), Turn::text("Whole"), cut.clone(), half_a_frame, cut]);
    let rig = Rig::lab(&server);
    let reply = rig.chat(&with_tool()).await.unwrap();
    assert_eq!((reply.text.as_str(), reply.calls.len()), ("Whole", 0));
    assert_eq!(rig.chat(&with_tool()).await, Err(ModelError::CutStream { route: "lab".into() }));
}

#[tokio::test]
async fn a_bad_call_comes_with_a_sentence_for_the_model_and_can_be_sent_back() {
    let cut_off = Turn::call("edit", json!({"path": "a"})).and_call("edit", json!({"path": "b"})).out_of_tokens();
    let server = ScriptedModel::start([cut_off, Turn::malformed_call("edit", "{path: a}"), Turn::text("Sorry")]);
    let rig = Rig::lab(&server);
    let reply = rig.chat(&with_tool()).await.unwrap();
    assert_eq!((reply.ending, reply.calls[0].arguments.is_ok()), (Ending::CutOff, true));
    assert!(reply.calls[1].arguments.as_ref().unwrap_err().contains("cut off"));
    let reply = rig.chat(&with_tool()).await.unwrap();
    assert!(reply.calls[0].arguments.as_ref().unwrap_err().contains("not valid JSON"));
    rig.chat(&after(&reply)).await.unwrap();
    assert_eq!(server.chats()[2].body["messages"][2]["tool_calls"][0]["function"]["arguments"], "{}");
}

#[tokio::test]
async fn a_call_sent_as_text_is_recovered_only_when_its_tool_was_offered() {
    let written = r#"<tool_call>{"name": "edit", "arguments": {"path": "a"}}</tool_call>"#;
    let server = ScriptedModel::start(vec![Turn::text(written); 2]);
    let rig = Rig::lab(&server);
    let reply = rig.chat(&with_tool()).await.unwrap();
    assert_eq!((reply.text.as_str(), &reply.calls[0].arguments), ("", &Ok(json!({"path": "a"}))));
    assert!(!reply.calls[0].id.is_empty());
    assert_eq!(rig.chat(&ask()).await.unwrap().text, written);
}

#[tokio::test]
async fn keep_alives_count_as_life_and_silence_does_not() {
    let server = ScriptedModel::start([Turn::text("At last").held(), Turn::hang()]);
    let config = server.config().replace("location", "silence_seconds = 3\nlocation");
    let rig = Rig::new(&config, Environment::default());
    // They come 50 ms apart or more, so this many outlast the limit on silence.
    let mut alive = 0;
    let on = |progress| {
        alive += usize::from(progress == Progress::Alive);
        if alive == 80 {
            server.release();
        }
    };
    assert_eq!(rig.models.chat(&rig.cleared(), &ask(), on, &CancellationToken::new()).await.0.unwrap().text, "At last");
    assert_eq!(rig.chat(&ask()).await, Err(ModelError::Silence { route: "lab".into(), after: Duration::from_secs(3) }));
}

#[tokio::test]
async fn a_stream_of_nothing_but_keep_alives_ends_too() {
    let server = ScriptedModel::start([Turn::text("Never").held()]);
    let rig = Rig::new(&server.config().replace("location", "silence_seconds = 1\nlocation"), Environment::default());
    assert!(matches!(rig.chat(&ask()).await, Err(ModelError::Silence { .. })));
}

#[tokio::test]
async fn after_stop_nothing_more_is_sent_and_the_conversation_can_go_on() {
    let server = ScriptedModel::start([Turn::call("edit", json!({})), Turn::text("Never").held(), Turn::text("Hi")]);
    let (rig, cancel) = (Rig::lab(&server), CancellationToken::new());
    let mut request = with_tool();
    request.messages.extend([rig.chat(&request).await.unwrap().message(), Message::user("Go on")]);
    let mut signs = 0;
    let on = |_| {
        signs += 1;
        if signs == 3 {
            cancel.cancel();
        }
    };
    assert_eq!(rig.models.chat(&rig.cleared(), &request, on, &cancel).await.0, Err(ModelError::Cancelled));
    assert_eq!(rig.models.chat(&rig.cleared(), &request, |_| (), &cancel).await.0, Err(ModelError::Cancelled));
    assert_eq!((signs, server.chats().len()), (3, 2));

    assert_eq!(rig.chat(&request).await.unwrap().text, "Hi");
    let messages = &server.chats()[2].body["messages"];
    assert!(messages[3]["content"].as_str().unwrap().contains("did not run"), "{messages}");
    assert_eq!(messages[4]["content"], "Go on");
}

#[tokio::test]
async fn a_server_that_is_not_running_is_named_with_its_address() {
    // Bound and not listening, so the port stays this test's own.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}/v1", socket.local_addr().unwrap());
    let config = format!("models.default = 'lab:x'\n{}location = 'local'", route("lab", "openai-compatible", &url));
    let (reply, seen) = Rig::new(&config, Environment::default()).watch(&ask()).await;
    assert!(matches!(reply, Err(ModelError::Unreachable { url: named, .. }) if named == url));
    assert_eq!(waits(&seen), []);
}

#[tokio::test]
async fn what_a_providers_own_model_writes_is_never_taken_for_a_call() {
    let example = "I would send this:\n```json\n{\"name\": \"edit\", \"arguments\": {\"path\": \"a\"}}\n```";
    let server = ScriptedModel::start(vec![Turn::text(example); 2]);
    let reply = Rig::hosted("anthropic", &server, "claude-sonnet-4-6").chat(&with_tool()).await.unwrap();
    assert_eq!((reply.text.as_str(), reply.calls.len()), (example, 0));
    assert_eq!(Rig::lab(&server).chat(&with_tool()).await.unwrap().calls.len(), 1);
}
