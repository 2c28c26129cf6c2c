//! `routing.local.toml` can only take away, and a mistake in either file stops everything.

use whittle_models::{Machine, RoutingVerdict};
use whittle_store::{Classification::*, Code};

use crate::*;

/// Local `lab` and `den`; cloud `far`, which is allowed for `internal`, and `near`, which is not.
fn narrowed(server: &ScriptedModel, local: impl AsRef<[u8]>) -> Rig {
    let [den, far, near] = ["den", "far", "near"].map(|name| route(name, "openai-compatible", &server.url()));
    let config = format!("{}{den}location = 'local'\n{far}{near}[policy.internal]\nallow = ['far']\n", server.config());
    let rig = Rig::new(&config, Environment::default());
    fs::write(rig.store.root.local_routing(), local).unwrap();
    rig
}

/// For each classification, who may see it.
fn effective(rig: &Rig) -> Vec<String> {
    let settings = rig.models.settings();
    assert_eq!(settings.policy_error, None);
    let who = |policy: &whittle_models::PolicySummary| {
        for route in &settings.routes {
            let cleared =
                rig.models.clear(Some(&format!("{}:x", route.name).parse().unwrap()), policy.classification, true);
            assert_eq!(cleared.is_ok(), policy.allowed.contains(&route.name));
        }
        assert_eq!(rig.models.clear_clients(policy.classification).is_ok(), policy.clients);
        policy.allowed.join(" ") + if policy.clients { " +mcp" } else { "" }
    };
    settings.policies.iter().map(who).collect()
}

#[test]
fn it_narrows_routes_and_clients() {
    let (server, all) = (ScriptedModel::start([]), "den far lab near +mcp");
    for (local, expected) in [
        ("", [all, "den far lab +mcp", "den lab"]),
        ("policy.internal.cloud = false", [all, "den lab", "den lab"]),
        ("policy.internal = { cloud = false, mcp = true }", [all, "den lab +mcp", "den lab"]),
        ("policy.internal.mcp = false", [all, "den far lab", "den lab"]),
        ("policy.internal.allow = ['far', 'lab']", [all, "far lab", "den lab"]),
        ("policy.private_sensitive.allow = []", [all, "den far lab +mcp", ""]),
        // Raising the classification is no way around it.
        ("policy.low_sensitive.cloud = false\npolicy.internal.mcp = true", ["den lab"; 3]),
        ("policy.low_sensitive.allow = ['near']", ["near", "den lab", "den lab"]),
    ] {
        assert_eq!(effective(&narrowed(&server, local)), expected, "{local}");
    }
}

#[test]
fn it_marks_the_machine_and_a_refusal_names_it() {
    let text = "\u{feff}machine = 'work'\r\n[policy.internal]\r\ncloud = false\r\n";
    let rig = narrowed(&ScriptedModel::start([]), text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(rig.models.machine(), Ok(Some(Machine::Work)));
    assert_eq!(rig.models.settings().policies[1].narrowed, ["far"]);
    let preview = rig.models.preview(Some(&"far:x".parse().unwrap()), Internal);
    assert_eq!(preview.verdict, RoutingVerdict::Denied);
    assert!(preview.reason.unwrap().contains("[policy.internal] in routing.local.toml"));
    assert!(rig.models.clear(None, Internal, false).unwrap().reason().ends_with("routing.local.toml allows it too."));
}

#[tokio::test]
async fn with_a_mistake_in_either_file_nothing_is_sent_even_by_a_run_under_way() {
    let server = ScriptedModel::start([]);
    for (config, local, why) in [
        (
            "",
            "policy.internal.allow = ['near']",
            "routing.local.toml: [policy.internal] allows near, which config.toml",
        ),
        ("", "policy.private_sensitive.allow = ['far']", "never leaves this machine"),
        ("", "policy.private_sensitive.cloud = true", "Remove `cloud = true`"),
        ("", "policy.private_sensitive.mcp = true", "Remove `mcp = true`"),
        ("", "policy.internal.allow = ['lba']", "allows lba, and there is no such route"),
        ("", "policy.secret.allow = []", "routing.local.toml:1:8: expected one of `low_sensitive`"),
        ("", "[routes.far]\nlocation = 'local'", "unknown setting `routes`"),
        ("", "machine = 'home'", "expected `personal` or `work`"),
        ("", "[policy.internal]", "is empty"),
        ("[policy.low_sensitive]\nallow = ['lba']", "", "config.toml: [policy.low_sensitive] allows lba"),
        ("[policy.private_sensitive]\nallow = ['far']", "", "config.toml: [policy.private_sensitive] allows far"),
    ] {
        let rig = narrowed(&server, "");
        let under_way = rig.cleared();
        rig.write(&(rig.config() + config));
        fs::write(rig.store.root.local_routing(), local).unwrap();
        let settings = rig.models.settings();
        let error = settings.policy_error.unwrap();
        assert!(error.code == Code::Config && error.message.contains(why), "{error}");
        assert_eq!(rig.send(&under_way).await, Err(ModelError::Policy(error.clone())));
        assert_eq!(rig.models.clear_clients(LowSensitive), Err(error));
        assert!(settings.routes.len() == 4 && settings.policies.iter().all(|policy| policy.allowed.is_empty()));
    }
    assert_eq!(server.connections(), 0);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_missing_file_lifts_nothing() {
    let rig = narrowed(&ScriptedModel::start([]), "");
    let path = rig.store.root.local_routing();
    fs::remove_file(&path).unwrap();
    assert!(!rig.models.settings().has_local_routing);
    std::os::unix::fs::symlink("unmounted/routing.toml", path).unwrap();
    assert!(rig.models.clear(None, LowSensitive, false).unwrap_err().message.contains("a link"));
}
