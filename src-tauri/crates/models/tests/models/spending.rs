//! What a call cost, on each wire and however it ended.

use whittle_models::{Spent, Usage};

use crate::*;

async fn spent(rig: &Rig, request: &Request) -> Spent {
    rig.models.chat(&rig.cleared(), request, |_| (), &CancellationToken::new()).await.1
}

fn counts(Spent { usage, cut }: Spent) -> ([u32; 4], bool) {
    ([usage.input_tokens, usage.cached_tokens, usage.cache_write_tokens, usage.output_tokens], cut)
}

fn completion(usage: Value) -> Turn {
    events(json!([{"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}], "usage": usage}, "[DONE]"]))
}

#[tokio::test]
async fn anthropics_cache_is_part_of_the_input_and_a_cut_attempt_counts() {
    let usage = json!({"input_tokens": 10, "cache_read_input_tokens": 80, "cache_creation_input_tokens": 5, "output_tokens": 1});
    let start = json!({"type": "message_start", "message": {"usage": usage}});
    let usage = json!({"input_tokens": 12, "cache_read_input_tokens": null, "output_tokens": 7});
    let whole = events(json!([
        start,
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]));
    let server = ScriptedModel::start([whole.clone(), events(json!([start])), whole]);
    let rig = Rig::hosted("anthropic", &server, "claude-sonnet-4-6");
    assert_eq!(counts(spent(&rig, &ask()).await), ([97, 80, 5, 7], false));
    assert_eq!(counts(spent(&rig, &ask()).await), ([192, 160, 10, 8], true));
}

#[tokio::test]
async fn reasoning_is_part_of_the_output_wherever_a_provider_counts_it() {
    let usage = json!({"promptTokenCount": 100, "thoughtsTokenCount": 50});
    let server = ScriptedModel::start([
        events(json!([{"candidates": [{"finishReason": "MAX_TOKENS"}], "usageMetadata": usage}])),
        completion(json!({"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 155})),
    ]);
    assert_eq!(
        counts(spent(&Rig::hosted("gemini", &server, "gemini-3.5-flash"), &ask()).await),
        ([100, 0, 0, 50], false)
    );
    assert_eq!(counts(spent(&Rig::lab(&server), &ask()).await), ([100, 0, 0, 55], false));
}

#[tokio::test]
async fn only_openrouters_cost_is_taken_as_dollars() {
    let details = json!({"cached_tokens": 60, "cache_write_tokens": 30});
    let mut usage =
        json!({"prompt_tokens": 100, "completion_tokens": 5, "prompt_tokens_details": details, "cost": 0.0021});
    usage["cost_details"] = json!({"upstream_inference_cost": 0.04});
    let server = ScriptedModel::start(vec![completion(usage.clone()); 2]);
    usage["is_byok"] = true.into();
    server.push([completion(usage.clone()), Turn::text("Half of it").cut(), completion(usage)]);
    assert_eq!(spent(&Rig::lab(&server), &ask()).await.usage.cost_micros, None);
    let rig = Rig::new(&server.config().replace("lab", "openrouter"), Environment::only([("OPENROUTER_API_KEY", KEY)]));
    let plain = spent(&rig, &ask()).await;
    assert_eq!((counts(plain), plain.usage.cost_micros), (([100, 60, 30, 5], false), Some(2100)));
    assert_eq!(spent(&rig, &ask()).await.usage.cost_micros, Some(42_100));
    assert_eq!(spent(&rig, &ask()).await.usage.cost_micros, None, "the cut attempt's charge is not known");
}

#[tokio::test]
async fn a_stopped_or_uncounted_call_is_guessed_low_and_a_refused_one_is_free() {
    let long = Request { messages: vec![Message::user("x".repeat(600))], ..Request::default() };
    let server = ScriptedModel::start([Turn::text("y".repeat(60)), completion(Value::Null), Turn::error(400, "No")]);
    let (rig, cancel) = (Rig::lab(&server), CancellationToken::new());
    let stop = |progress| {
        if matches!(progress, Progress::Text(_)) {
            cancel.cancel();
        }
    };
    let (reply, stopped) = rig.models.chat(&rig.cleared(), &long, stop, &cancel).await;
    assert_eq!(reply, Err(ModelError::Cancelled));
    assert!(stopped.usage.input_tokens == 100 && stopped.usage.output_tokens >= 10, "{stopped:?}");
    assert_eq!(counts(spent(&rig, &long).await), ([100, 0, 0, 0], true));
    assert_eq!(spent(&rig, &long).await, Spent { usage: Usage::default(), cut: false });
}
