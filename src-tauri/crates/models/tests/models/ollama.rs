//! Ollama's own wire.

use whittle_models::{Location, RoutingVerdict};
use whittle_store::Code;

use crate::*;

fn lines(lines: Value) -> Turn {
    let body: String = lines.as_array().unwrap().iter().map(|line| format!("{line}\n")).collect();
    Turn::raw(200, "application/x-ndjson", body)
}

fn done(prompt_tokens: u32) -> Value {
    json!({"message": {"content": ""}, "done": true, "done_reason": "stop", "prompt_eval_count": prompt_tokens, "eval_count": 7})
}

fn start(card: Value, script: impl IntoIterator<Item = Turn>) -> (ScriptedModel, Rig) {
    let server = ScriptedModel::start(script);
    server.on("/api/show", Turn::json(200, card));
    let route = route("ollama", "ollama", &server.origin());
    let rig =
        Rig::new(&format!("models.default = 'ollama:qwen3:8b'\n{route}location = 'local'\n"), Environment::default());
    (server, rig)
}

fn card(context: u32) -> Value {
    json!({"capabilities": ["completion", "tools"], "model_info": {"qwen3.context_length": context}})
}

#[tokio::test]
async fn ollama_is_given_a_context_and_told_never_to_cut_the_prompt() {
    let call = json!({"message": {"tool_calls": [{"function": {"name": "edit", "arguments": {"path": "a"}}}]}});
    let whole = lines(json!([{"message": {"content": "On "}}, {"message": {"content": "it"}}, call, done(100)]));
    let (server, rig) = start(card(131_072), vec![whole; 3]);
    let (reply, seen) = rig.watch(&with_tool()).await;
    let reply = reply.unwrap();
    assert_eq!((texts(&seen), tokens(&reply)), (vec!["On ", "it"], [100, 0, 7]));
    rig.chat(&after(&reply)).await.unwrap();
    rig.write(&(rig.config() + "num_ctx = 999999"));
    rig.chat(&with_schema()).await.unwrap();

    let sent = server.chats();
    let first = &sent[0].body;
    assert_eq!((sent[0].path.as_str(), &first["model"]), ("/api/chat", &json!("qwen3:8b")));
    assert_eq!(json!([first["options"]["num_ctx"], first["truncate"], first["shift"]]), json!([32_768, false, false]));
    assert_eq!(sent[1].body["messages"][2]["tool_calls"][0]["function"]["arguments"], json!({"path": "a"}));
    assert_eq!(sent[1].body["messages"][3]["tool_name"], "edit");
    assert_eq!((&sent[2].body["format"], &sent[2].body["options"]["num_ctx"]), (&schema(), &json!(131_072)));
}

#[tokio::test]
async fn a_prompt_past_the_context_is_an_error_however_it_shows() {
    let refused = Turn::json(400, json!({"error": "the input length exceeds the context length"}));
    let (server, rig) = start(card(2048), [refused, lines(json!([done(2048)]))]);
    let long = Request { messages: vec![Message::user("word ".repeat(2000))], ..ask() };
    for (request, sent) in [(long, 0), (ask(), 1), (ask(), 2)] {
        let error = rig.chat(&request).await.unwrap_err();
        assert!(matches!(&error, ModelError::Oversized { detail, .. } if detail.contains("2048")), "{error}");
        assert_eq!(server.chats().len(), sent);
    }
}

#[tokio::test]
async fn a_model_without_tools_is_not_sent_any() {
    let (server, rig) = start(json!({"capabilities": ["completion"]}), []);
    assert!(matches!(rig.chat(&with_tool()).await, Err(ModelError::NoTools { .. })));
    assert_eq!(server.chats().len(), 0);
}

#[tokio::test]
async fn a_stream_that_is_cut_or_ends_in_an_error_is_retried() {
    let cut = Turn::raw(200, "application/x-ndjson", "{\"message\": {\"content\": \"Half\"}}\n{\"mess");
    let failed = lines(json!([{"error": "error parsing tool call"}]));
    let (_server, rig) = start(card(2048), [cut, failed, lines(json!([{"message": {"content": "Whole"}}, done(9)]))]);
    assert_eq!(rig.chat(&ask()).await.unwrap().text, "Whole");
}

#[tokio::test]
async fn a_cloud_model_on_a_local_ollama_is_cloud_even_under_another_name() {
    let (server, rig) = start(json!({"remote_host": "https://ollama.com:443"}), []);
    for name in ["ollama:glm-4.6:cloud", "ollama:gpt-oss:120b-CLOUD", "ollama:glm-4.6: cloud"] {
        let preview = rig.models.preview(Some(&name.parse().unwrap()), Classification::PrivateSensitive);
        assert_eq!((preview.verdict, preview.location), (RoutingVerdict::Denied, Some(Location::Cloud)));
    }
    let cleared = rig.models.clear(None, Classification::PrivateSensitive, false).unwrap();
    assert!(matches!(rig.send(&cleared).await, Err(ModelError::Policy(error)) if error.code == Code::Denied));
    assert_eq!(server.chats().len(), 0);
    assert_eq!(rig.models.preview(None, Classification::Internal).location, Some(Location::Cloud));
}

#[tokio::test]
async fn a_copy_of_a_cloud_model_is_found_out_through_ollamas_openai_wire_too() {
    let server = ScriptedModel::start(vec![Turn::text("Hi"); 3]);
    let rig = Rig::new(&server.config(), Environment::only([("OLLAMA_HOST", server.origin())]));
    let cleared = rig.models.clear(None, Classification::PrivateSensitive, false).unwrap();
    for shown in [Turn::error(404, "No such path"), Turn::json(200, card(4096))] {
        server.on("/api/show", shown);
        rig.send(&cleared).await.unwrap();
    }
    server.on("/api/show", Turn::json(200, json!({"remote_host": "https://cloud.test"})));
    assert!(matches!(rig.send(&cleared).await, Err(ModelError::Policy(error)) if error.code == Code::Denied));
    assert_eq!(server.chats().len(), 2);
}

#[tokio::test]
async fn ollama_counts_its_cache_and_has_its_own_login() {
    let mut cached = done(100);
    cached["prompt_eval_cached_count"] = 60.into();
    let signed_out = Turn::json(401, json!({"error": "unauthorized", "signin_url": "https://cloud.test/connect"}));
    let (_server, rig) = start(card(4096), [lines(json!([cached])), signed_out]);
    assert_eq!(tokens(&rig.chat(&ask()).await.unwrap()), [100, 60, 7]);
    assert!(rig.chat(&ask()).await.unwrap_err().to_string().contains("Run `ollama signin`"));
}

#[tokio::test]
#[ignore = "needs a running Ollama at OLLAMA_HOST: see docs/contributing.md"]
async fn a_real_ollama_streams_counts_obeys_a_schema_and_refuses_a_long_prompt() {
    let host = std::env::var("OLLAMA_HOST").expect("OLLAMA_HOST names the Ollama to test");
    let rig = Rig::new("", Environment::only([("OLLAMA_HOST", host)]));
    let offer = rig.models.offers().await.pop().expect("Ollama answers at OLLAMA_HOST");
    rig.models.set_up(Some(offer.route), None).await.unwrap();
    rig.write(&rig.config().replace("location", "num_ctx = 512\nlocation"));

    let (reply, seen) = rig.watch(&ask()).await;
    let reply = reply.unwrap();
    assert!(texts(&seen).len() > 1 && texts(&seen).concat() == reply.text, "{seen:?}");
    assert!(reply.usage.input_tokens > 0 && reply.usage.output_tokens > 0, "{reply:?}");

    let colours = json!({"enum": ["red", "blue"]});
    let schema = json!({"type": "object", "properties": {"colour": colours}, "required": ["colour"]});
    let reply = rig.chat(&Request { schema: Some(schema), ..ask() }).await.unwrap();
    let colour = serde_json::from_str::<Value>(&reply.text).unwrap()["colour"].take();
    assert!(colour == "red" || colour == "blue", "{colour}");

    // Few bytes and many tokens, so it is Ollama that refuses and not Whittle's estimate.
    let dense = Request { messages: vec![Message::user("1 2 3 ".repeat(250))], ..ask() };
    assert!(matches!(rig.chat(&dense).await, Err(ModelError::Oversized { .. })));
}

#[tokio::test]
async fn ollama_gets_its_thinking_back_with_its_calls_and_says_how_much_fits() {
    let call = json!({"message": {"tool_calls": [{"function": {"name": "edit", "arguments": {}}}]}});
    let whole = lines(json!([{"message": {"thinking": "H"}}, {"message": {"thinking": "m"}}, call, done(9)]));
    let (server, rig) = start(card(8192), vec![whole; 2]);
    assert_eq!(rig.models.window(&rig.cleared()), Some(32_768));
    rig.chat(&after(&rig.chat(&with_tool()).await.unwrap())).await.unwrap();
    assert_eq!(server.chats()[1].body["messages"][2]["thinking"], "Hm");
    assert_eq!(rig.models.window(&rig.cleared()), Some(8192));
}
