//! The routing policy holds before any byte is sent. `sink` stands for a cloud provider.

use whittle_models::{ModelId, RoutingVerdict};
use whittle_store::{Classification::*, Code};

use crate::*;

fn with_cloud(lab: &ScriptedModel, sink: &ScriptedModel, policy: &str) -> (Rig, ModelId) {
    let config = format!("{}{}{policy}", lab.config(), route("far", "openai-compatible", &sink.url()));
    (Rig::new(&config, Environment::default()), "far:big".parse().unwrap())
}

fn refusal(outcome: Result<Reply, ModelError>) -> Code {
    whittle_store::Error::from(outcome.unwrap_err()).code
}

#[test]
fn a_cloud_route_is_judged_by_classification_list_and_confirmation() {
    let (lab, sink) = (ScriptedModel::start([]), ScriptedModel::start([]));
    for (classification, allow, unconfirmed, confirmed) in [
        (LowSensitive, None, None, None),
        (LowSensitive, Some("[]"), Some(Code::Denied), Some(Code::Denied)),
        (Internal, None, Some(Code::Denied), Some(Code::Denied)),
        (Internal, Some("['lab']"), Some(Code::Denied), Some(Code::Denied)),
        (Internal, Some("['far']"), Some(Code::Unconfirmed), None),
        (PrivateSensitive, None, Some(Code::Denied), Some(Code::Denied)),
    ] {
        let policy = allow.map(|allow| format!("[policy.{classification}]\nallow = {allow}")).unwrap_or_default();
        let (rig, far) = with_cloud(&lab, &sink, &policy);
        let code = |yes| rig.models.clear(Some(&far), classification, yes).err().map(|error| error.code);
        assert_eq!((code(false), code(true)), (unconfirmed, confirmed), "{classification} {allow:?}");
        assert_eq!(rig.models.preview(None, classification).verdict, RoutingVerdict::Allowed);
    }
    assert_eq!(sink.connections(), 0);
}

#[test]
fn settings_cannot_open_private_sensitive_to_the_cloud() {
    let (lab, sink) = (ScriptedModel::start([]), ScriptedModel::start([]));
    let (rig, _) = with_cloud(&lab, &sink, "");
    assert_eq!(rig.models.set_policy(PrivateSensitive, &["far".into()]).unwrap_err().code, Code::Denied);
    assert_eq!(rig.models.set_policy(Internal, &["typo".into()]).unwrap_err().code, Code::Config);
    rig.models.set_policy(Internal, &["far".into()]).unwrap();
    let allowed: Vec<_> = rig.models.settings().policies.iter().map(|policy| policy.allowed.join(" ")).collect();
    assert_eq!(allowed, ["far lab", "far lab", "lab"]);
}

#[test]
fn what_cannot_be_used_says_why() {
    for (config, why) in [
        ("", "No model is set up"),
        ("models.default = 'gone:x'", "on gone, and there is no such route"),
        ("models.default = 'a:x'\nroutes.a = { kind = 'claude-code', location = 'local' }", "never local"),
        ("models.default = 'a:x'\nroutes.a.kind = 'openai-compatible'", "needs a base URL"),
        ("models.default = 'a:x'\nroutes.a = { kind = 'openai', location = 'local' }", "not on this machine"),
        ("[routes", "config.toml:1:"),
    ] {
        let preview = Rig::new(config, Environment::default()).models.preview(None, PrivateSensitive);
        assert_eq!(preview.verdict, RoutingVerdict::Unconfigured);
        assert!(preview.reason.as_ref().unwrap().contains(why), "{preview:?}");
    }
}

#[tokio::test]
async fn a_config_change_holds_from_the_next_request_of_a_conversation() {
    let (lab, sink) = (ScriptedModel::start([]), ScriptedModel::start([]));
    let (rig, far) = with_cloud(&lab, &sink, "[policy.internal]\nallow = ['far', 'lab']");
    let config = rig.config();
    let clear = |model, classification| rig.models.clear(model, classification, true).unwrap();
    let (cloud, local, private) = (clear(Some(&far), Internal), clear(None, Internal), clear(None, PrivateSensitive));
    assert_eq!((cloud.confirmed(), local.confirmed()), (true, false));

    rig.write(&config.replace("'far', ", ""));
    assert_eq!(refusal(rig.send(&cloud).await), Code::Denied);
    rig.write(&config.replace(&sink.url(), &lab.url()));
    assert_eq!(refusal(rig.send(&cloud).await), Code::Unconfirmed);
    rig.write(&config.replace("\"local\"", "'cloud'"));
    assert_eq!(refusal(rig.send(&local).await), Code::Unconfirmed);
    assert_eq!(refusal(rig.send(&private).await), Code::Denied);
    rig.write(&config[..config.len() - 3]);
    assert_eq!(refusal(rig.send(&cloud).await), Code::Config);
    assert_eq!((lab.connections(), sink.connections()), (0, 0));
}

#[tokio::test]
async fn a_retry_asks_the_policy_again() {
    let (lab, sink) = (ScriptedModel::start([]), ScriptedModel::start([Turn::error(500, "Oops")]));
    let (rig, far) = with_cloud(&lab, &sink, "[policy.internal]\nallow = ['far']");
    let cleared = rig.models.clear(Some(&far), Internal, true).unwrap();
    let withdraw = |progress| {
        if matches!(progress, Progress::Retrying { .. }) {
            rig.models.set_policy(Internal, &[]).unwrap();
        }
    };
    assert_eq!(refusal(rig.models.chat(&cleared, &ask(), withdraw, &CancellationToken::new()).await.0), Code::Denied);
    assert_eq!(sink.connections(), 1);
}

#[tokio::test]
async fn a_failed_route_never_falls_back_to_another() {
    let lab = ScriptedModel::start(vec![Turn::error(503, "Down").header("retry-after", "0"); 5]);
    let sink = ScriptedModel::start([Turn::text("Hi")]);
    assert_eq!(refusal(with_cloud(&lab, &sink, "").0.chat(&ask()).await), Code::Model);
    assert_eq!(sink.connections(), 0);
}

#[test]
fn a_clearance_only_rises_and_only_as_far_as_its_route_may_see() {
    let (lab, sink) = (ScriptedModel::start([]), ScriptedModel::start([]));
    let (rig, far) = with_cloud(&lab, &sink, "[policy.internal]\nallow = ['far']");
    let raise = |from: &Cleared, to, yes| rig.models.raise(from, to, yes).map_err(|error| error.code);
    // Nothing asked for this yes.
    let low = rig.models.clear(Some(&far), LowSensitive, true).unwrap();
    assert_eq!(raise(&low, Internal, false).unwrap_err(), Code::Unconfirmed);
    let internal = raise(&low, Internal, true).unwrap();
    assert!(
        internal.reason().ends_with("is allowed for internal data, and you confirmed it."),
        "{}",
        internal.reason()
    );
    assert_eq!(raise(&internal, LowSensitive, false).unwrap().classification(), Internal);
    assert_eq!(raise(&internal, PrivateSensitive, true).unwrap_err(), Code::Denied);
    assert_eq!(raise(&rig.cleared(), PrivateSensitive, false).unwrap().classification(), PrivateSensitive);
}

#[test]
fn a_confirmation_covers_one_route_at_one_address() {
    let (lab, sink) = (ScriptedModel::start([]), ScriptedModel::start([]));
    let twin = route("twin", "openai-compatible", &sink.url());
    let (rig, far) = with_cloud(&lab, &sink, &format!("{twin}[policy.internal]\nallow = ['far', 'twin']"));
    let given = rig.models.clear(Some(&far), Internal, true).unwrap();
    let verdict =
        |model: &str| rig.models.preview_resumed(Some(&model.parse().unwrap()), Internal, given.confirmation()).verdict;
    assert_eq!([verdict("far:small"), verdict("twin:big")], [RoutingVerdict::Allowed, RoutingVerdict::Confirm]);
    let low = rig.models.resume(Some(&far), LowSensitive, given.confirmation(), false).unwrap();
    assert!(rig.models.raise(&low, Internal, false).is_ok());
    rig.write(&rig.config().replace(&sink.url(), &lab.url()));
    assert_eq!(verdict("far:big"), RoutingVerdict::Confirm);
}

#[tokio::test]
async fn a_local_route_that_redirects_sends_nothing_on() {
    let sink = ScriptedModel::start([]);
    for (kind, status) in [("openai-compatible", 307), ("openai-compatible", 302), ("ollama", 308)] {
        let lab = ScriptedModel::start([Turn::raw(status, "text/plain", "").header("location", &sink.url())]);
        lab.on("/api/show", Turn::json(200, json!({})));
        let config = format!("models.default = 'lab:x'\n{}location = 'local'", route("lab", kind, &lab.url()));
        let error = Rig::new(&config, Environment::default()).chat(&ask()).await.unwrap_err();
        assert!(error.to_string().contains("redirects"), "{error}");
        assert_eq!((lab.chats().len(), sink.connections()), (1, 0));
    }
}
