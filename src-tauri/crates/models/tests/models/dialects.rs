//! The rarer things that each provider's own SDK or docs say its wire can hold.

use whittle_models::Ending;

use crate::*;

fn delta(delta: Value) -> Value {
    json!({"choices": [{"delta": delta}]})
}

fn finish(reason: &str) -> Value {
    json!({"choices": [{"delta": {}, "finish_reason": reason}]})
}

/// How many requests this answer leads to, when the next would be turned away.
async fn attempts(kind: &str, model: &str, turn: Turn) -> (usize, String) {
    let server = ScriptedModel::start([turn, Turn::error(400, "Again")]);
    let error = Rig::hosted(kind, &server, model).chat(&with_tool()).await.unwrap_err();
    (server.chats().len(), error.to_string())
}

#[tokio::test]
async fn calls_are_told_apart_however_a_compatible_server_numbers_them() {
    for indexes in [json!([0, 1]), json!([1, 2]), json!([0, 0]), json!([null, null])] {
        let piece = |at: usize, id: Value, function| {
            delta(json!({"tool_calls": [{"index": indexes[at], "id": id, "function": function}]}))
        };
        let server = ScriptedModel::start([events(json!([
            piece(0, json!("a"), json!({"name": "edit", "arguments": "{\"path\":"})),
            piece(0, Value::Null, json!({"arguments": "\"a\"}"})),
            piece(1, json!("b"), json!({"name": "edit", "arguments": {"path": "b"}})),
            finish("tool_calls"),
            "[DONE]",
        ]))]);
        let calls = Rig::lab(&server).chat(&with_tool()).await.unwrap().calls;
        let calls: Vec<_> = calls.into_iter().map(|call| json!([call.id, call.arguments.unwrap()["path"]])).collect();
        assert_eq!(json!(calls), json!([["a", "a"], ["b", "b"]]), "{indexes}");
    }
}

#[tokio::test]
async fn a_null_error_listed_content_and_a_missing_done_are_an_ordinary_reply() {
    let parts = json!([{"type": "thinking", "thinking": []}, {"type": "text", "text": "there"}]);
    let first = json!({"error": null, "choices": [{"delta": {"content": "Hi "}}]});
    let server = ScriptedModel::start([events(json!([first, delta(json!({"content": parts})), finish("stop")]))]);
    let (reply, seen) = Rig::lab(&server).watch(&ask()).await;
    assert_eq!((reply.unwrap().text.as_str(), texts(&seen)), ("Hi there", vec!["Hi ", "there"]));
}

#[tokio::test]
async fn an_empty_reply_is_a_reply_and_an_empty_stream_is_not() {
    let server = ScriptedModel::start([events(json!([])), events(json!([finish("stop"), "[DONE]"]))]);
    let reply = Rig::lab(&server).chat(&ask()).await.unwrap();
    assert_eq!((reply.text.as_str(), reply.ending, server.chats().len()), ("", Ending::Finished, 2));
}

#[tokio::test]
async fn a_refusal_is_read_on_both_of_openais_wires_and_none_of_its_calls_runs() {
    let end = |kind: &str, reason: Value| {
        let response =
            json!({"id": "r", "status": kind, "model": "m", "output": [], "incomplete_details": {"reason": reason}});
        json!({"type": format!("response.{kind}"), "response": response})
    };
    let call = delta(json!({"tool_calls": [{"index": 0, "id": "a", "function": {"name": "edit", "arguments": "{}"}}]}));
    for (model, frames, text, ending) in [
        ("gpt-4o", json!([delta(json!({"refusal": "No"})), finish("stop"), "[DONE]"]), "No", Ending::Refused),
        ("gpt-4o", json!([call, finish("content_filter"), "[DONE]"]), "", Ending::Refused),
        (
            "gpt-5.4",
            json!([{"type": "response.refusal.delta", "delta": "No"}, end("completed", Value::Null)]),
            "No",
            Ending::Refused,
        ),
        ("gpt-5.4", json!([end("incomplete", json!("content_filter"))]), "", Ending::Refused),
        ("gpt-5.4", json!([end("incomplete", json!("max_output_tokens"))]), "", Ending::CutOff),
    ] {
        let server = ScriptedModel::start([events(frames)]);
        let reply = Rig::hosted("openai", &server, model).chat(&with_tool()).await.unwrap();
        assert_eq!((reply.text.as_str(), reply.ending, reply.calls.len()), (text, ending, 0));
    }
}

#[tokio::test]
async fn only_what_may_pass_is_tried_again() {
    let told = |status, retry| Turn::error(status, "Hm").header("x-should-retry", retry);
    let in_stream = |kind| events(json!([{"type": "error", "error": {"type": kind, "message": "Hm"}}]));
    let failed = |code| {
        let response = json!({"id": "r", "status": "failed", "model": "m", "output": [], "error": {"code": code, "message": "Hm"}});
        events(json!([{"type": "response.failed", "response": response}]))
    };
    let stopped =
        |reason| events(json!([{"type": "message_delta", "delta": {"stop_reason": reason}}, {"type": "message_stop"}]));
    let finished = |reason| events(json!([{"candidates": [{"finishReason": reason}]}]));
    let crowded =
        json!({"error": {"code": 402, "message": "Hm", "metadata": {"limit_source": "openrouter_in_flight_budget"}}});
    let (anthropic, openai, gemini) =
        (("anthropic", "claude-sonnet-4-6"), ("openai", "gpt-5.4"), ("gemini", "gemini-3.5-flash"));
    let cases = [
        (anthropic, told(500, "false"), 1),
        (anthropic, told(400, "true"), 2),
        (anthropic, in_stream("billing_error"), 1),
        (anthropic, in_stream("permission_error"), 1),
        (anthropic, in_stream("api_error"), 2),
        (anthropic, stopped("schema_enforcement_failed"), 2),
        (openai, failed("invalid_prompt"), 1),
        (openai, failed("server_error"), 2),
        (openai, events(json!([{"type": "error", "code": "rate_limit_exceeded", "message": "Hm"}])), 2),
        (gemini, finished("UNEXPECTED_TOOL_CALL"), 2),
        (gemini, finished("OTHER"), 2),
        (gemini, events(json!([{"error": {"code": 503, "message": "Hm"}}])), 2),
        (("openai", "gpt-4o"), events(json!([{"choices": [], "x_groq": {"error": "over_capacity"}}, "[DONE]"])), 2),
        (("openai", "gpt-4o"), Turn::json(402, crowded.clone()).header("retry-after", "1"), 2),
        (("openai", "gpt-4o"), Turn::json(402, crowded), 1),
    ];
    let tries = cases.into_iter().enumerate().map(|(case, ((kind, model), turn, expected))| async move {
        let (count, error) = attempts(kind, model, turn).await;
        assert_eq!(count, expected, "case {case}: {error}");
    });
    futures::future::join_all(tries).await;
}

#[tokio::test]
async fn openrouter_is_quoted_for_the_provider_behind_it_and_gets_signed_reasoning_back_whole() {
    let error = json!({"code": 400, "message": "Provider returned error", "metadata": {"raw": "Unknown field"}});
    let (count, said) = attempts("openai", "gpt-4o", events(json!([{"error": error, "choices": []}]))).await;
    assert!(count == 1 && said.contains("Unknown field (HTTP 400)"), "{said}");

    let piece = |text, signature: Value| {
        delta(json!({"reasoning_details": [{"type": "reasoning.text", "text": text, "signature": signature}]}))
    };
    let thought = json!([
        piece("H", Value::Null),
        piece("m", Value::Null),
        piece("", json!("signed")),
        delta(json!({"content": "Hi"})),
        finish("stop")
    ]);
    let server = ScriptedModel::start([events(thought), Turn::text("Bye")]);
    let rig = Rig::lab(&server);
    rig.chat(&after(&rig.chat(&ask()).await.unwrap())).await.unwrap();
    let whole = json!([{"type": "reasoning.text", "text": "Hm", "signature": "signed"}]);
    assert_eq!(server.chats()[1].body["messages"][2]["reasoning_details"], whole);
}

#[tokio::test]
async fn a_conversation_that_gemini_began_has_ids_that_anthropic_takes() {
    let call =
        json!({"content": {"parts": [{"functionCall": {"name": "edit", "args": {}}}]}, "finishReason": "CONTINUATION"});
    let counts_alone = json!({"usageMetadata": {"promptTokenCount": 9}});
    let server = ScriptedModel::start([events(json!([counts_alone, {"candidates": [call]}]))]);
    let reply = Rig::hosted("gemini", &server, "gemini-3.5-flash").chat(&with_tool()).await.unwrap();
    assert_eq!((reply.ending, tokens(&reply)), (Ending::CutOff, [9, 0, 0]));
    let mut twice = after(&reply);
    twice.messages.extend_from_within(1..);
    Rig::hosted("anthropic", &server, "claude-sonnet-4-6").chat(&twice).await.unwrap_err();
    let sent = &server.chats()[1].body["messages"];
    let ids =
        [(1, "id"), (2, "tool_use_id"), (3, "id"), (4, "tool_use_id")].map(|(turn, id)| &sent[turn]["content"][0][id]);
    assert_eq!(ids, ["renamed_0", "renamed_0", "renamed_1", "renamed_1"]);
}

#[tokio::test]
async fn a_list_may_be_left_out_and_may_say_how_much_a_model_takes() {
    let server = ScriptedModel::start([]);
    let rig = Rig::hosted("gemini", &server, "gemini-3.5-flash");
    server.on("/v1beta/models", Turn::json(200, json!({})));
    assert_eq!((rig.models.list("gemini").await, rig.models.window(&rig.cleared())), (Ok(vec![]), Some(128_000)));
    let model = json!({"name": "models/gemini-3.5-flash", "inputTokenLimit": 1_048_576});
    server.on("/v1beta/models", Turn::json(200, json!({"models": [model]})));
    rig.models.list("gemini").await.unwrap();
    assert_eq!(rig.models.window(&rig.cleared()), Some(1_048_576));
    rig.write(&(rig.config() + "num_ctx = 5000"));
    assert_eq!(rig.models.window(&rig.cleared()), Some(5000));
}

#[tokio::test]
async fn mistral_is_not_asked_to_count_and_a_field_that_it_refuses_is_named() {
    let field = json!({"type": "extra_forbidden", "loc": ["body", "seed"], "msg": "Extra inputs are not permitted"});
    let refusal = Turn::json(422, json!({"object": "error", "message": {"detail": [field]}}));
    let server = ScriptedModel::start([Turn::text("Hi"), Turn::text("Hi"), refusal]);
    Rig::lab(&server).chat(&ask()).await.unwrap();
    let rig = Rig::new(&server.config().replace("lab", "mistral"), Environment::default());
    assert_eq!(tokens(&rig.chat(&ask()).await.unwrap()), [100, 40, 20]);
    let asked: Vec<_> = server.chats().iter().map(|chat| chat.body.get("stream_options").is_some()).collect();
    assert_eq!(asked, [true, false]);
    let error = rig.chat(&ask()).await.unwrap_err().to_string();
    assert!(error.contains(r#"failed: Extra inputs are not permitted at ["body","seed"]"#), "{error}");
}

#[tokio::test]
async fn a_deprecated_model_is_not_recommended_and_one_that_cannot_chat_is_not_listed() {
    let server = ScriptedModel::start([]);
    let models = json!([
        {"id": "claude-sonnet-9", "lifecycle": "deprecated"},
        {"id": "claude-sonnet-8", "lifecycle": "retired"},
        {"id": "gpt-7", "deprecation": "2030-01-01T00:00:00Z"},
        {"id": "ocr", "capabilities": {"completion_chat": false}},
        {"id": "plain", "deprecation": null},
    ]);
    server.on("/v1/models", Turn::json(200, json!({"data": models})));
    let listed = Rig::lab(&server).models.list("lab").await.unwrap();
    let listed: Vec<_> = listed.iter().map(|model| (model.id.model(), model.recommended)).collect();
    assert_eq!(listed, [("claude-sonnet-9", false), ("gpt-7", false), ("plain", true)]);
}
