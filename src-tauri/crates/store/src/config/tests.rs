use std::{fs, sync::Arc};

use super::*;
use crate::{Clock, Store};

const EXAMPLE: &str = r#"# My routes.
[routes.lab]
kind = "openai-compatible"   # or anthropic, openai, gemini, ollama, claude-code
base_url = "http://127.0.0.1:8080/v1"
location = "local"           # or "cloud"

[models]
# The quick one.
default = "lab:some-model" # for now

[policy.internal]
allow = ["lab"]
"#;

fn store_with(bytes: impl AsRef<[u8]>) -> (tempfile::TempDir, Arc<Store>) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(Root::locate(Some(folder.path().into())).unwrap(), Clock::system()).unwrap();
    fs::write(store.root.config(), bytes).unwrap();
    (folder, store)
}

fn load(bytes: impl AsRef<[u8]>) -> Result<Config> {
    Config::load(&store_with(bytes).1.root)
}

#[test]
fn an_approval_can_be_made_shorter_but_never_longer() {
    let seconds = |text: &str| load(text).map(|config| config.approvals.seconds.get()).map_err(|error| error.code);
    assert_eq!([seconds(""), seconds("approvals.seconds = 5")], [Ok(600), Ok(5)]);
    assert_eq!([seconds("approvals.seconds = 0"), seconds("approvals.seconds = 601")], [Err(Code::Config); 2]);
}

fn edited(text: &str, change: impl FnOnce(&mut Editor)) -> String {
    let (_folder, store) = store_with(text);
    Config::edit(&store, |editor| {
        change(editor);
        Ok(())
    })
    .unwrap();
    fs::read_to_string(store.root.config()).unwrap()
}

fn choose_other(editor: &mut Editor) {
    editor.set_default(&"lab:other".parse().unwrap());
}

#[test]
fn a_route_is_cloud_unless_it_says_otherwise() {
    let config = load(format!("{EXAMPLE}[routes.code]\nkind = 'claude-code'")).unwrap();
    assert_eq!(config.routes["lab"].location, Location::Local);
    assert_eq!(config.routes["code"].location, Location::Cloud);
    assert_eq!(config.models.default.unwrap().model(), "some-model");
}

#[test]
fn a_file_saved_on_windows_reads_the_same_and_keeps_its_line_ends() {
    let windows = format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(load(&windows).unwrap(), load(EXAMPLE).unwrap());
    assert_eq!(load(utf16).unwrap(), load(EXAMPLE).unwrap());
    assert_eq!(edited(&windows, choose_other), edited(EXAMPLE, choose_other).replace('\n', "\r\n"));
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (from, to, expected) in [
        ("base_url", "base_uri", "config.toml:4:1: unknown setting `base_uri`, expected one of `kind`, `base_url`"),
        ("[models]", "[model]", ":7:2: unknown setting `model`"),
        ("policy.internal", "policy.secret", ":11:9: expected one of `low_sensitive`"),
        ("\"local\"", "\"near\"", ":5:12: expected `local` or `cloud`"),
        ("http://", "", ":4:12: A base URL is an http or https address"),
        ("lab:some-model", "some-model", ":9:11: A model is written as route:model"),
    ] {
        let error = load(EXAMPLE.replace(from, to)).unwrap_err();
        assert_eq!(error.code, Code::Config);
        assert!(error.message.contains(expected), "{error}");
    }
}

#[test]
fn a_key_pasted_into_the_file_is_never_repeated() {
    for text in [
        "[routes.a]\nkind = 'openai'\napi_key = 'sk-hush'",
        "[routes.a]\nkind = 'sk-hush'",
        "[routes]\na = 'sk-hush'",
        "[routes.a]\nkind = 'openai'\nbase_url = 'https://me:sk-hush@example.com'",
        "[routes.a]\nkind = 'openai'\nbase_url = 'https://example.com?key=sk-hush'",
        "[routes.a]\nkey = sk-hush",
    ] {
        let error = load(text).unwrap_err();
        assert!(!error.message.contains("hush"), "{error}");
    }
}

#[test]
fn a_truncated_or_binary_file_is_an_error_and_is_left_as_it_is() {
    let cut = |end: &str| EXAMPLE.as_bytes()[..EXAMPLE.find(end).unwrap()].to_vec();
    for bytes in [cut("8080"), cut("kind ="), cut("allow"), vec![0xC3, 0x28], vec![0; 64], vec![b'#'; 2 << 20]] {
        let (_folder, store) = store_with(&bytes);
        assert_eq!(Config::edit(&store, |_| Ok(())).unwrap_err().code, Code::Config);
        assert_eq!(fs::read(store.root.config()).unwrap(), bytes);
    }
}

#[test]
fn an_edit_changes_only_its_own_value() {
    assert_eq!(edited(EXAMPLE, choose_other), EXAMPLE.replace("some-model", "other"));
    assert_eq!(edited("# Mine", choose_other), "# Mine\n[models]\ndefault = \"lab:other\"\n");
}

#[test]
fn a_route_can_be_added_to_any_layout() {
    let route = load(EXAMPLE).unwrap().routes.remove("lab").unwrap();
    let name = RouteName::try_from("new".to_owned()).unwrap();
    for text in [EXAMPLE, "routes = { lab = { kind = 'ollama' } }", "routes.lab.kind = 'ollama'"] {
        let config = load(edited(text, |editor| editor.set_route(&name, &route))).unwrap();
        assert_eq!((config.routes.len(), &config.routes["new"]), (2, &route));
    }
}

#[test]
fn removing_a_route_removes_what_names_it() {
    let text = edited(EXAMPLE, |editor| editor.remove_route("lab"));
    assert!(text.starts_with("# My routes.\n") && !text.contains("lab"), "{text}");
}

#[cfg(unix)]
#[test]
fn a_linked_file_stays_linked() {
    let (folder, store) = store_with(EXAMPLE);
    let target = folder.path().join("dotfile.toml");
    fs::rename(store.root.config(), &target).unwrap();
    std::os::unix::fs::symlink(&target, store.root.config()).unwrap();
    Config::edit(&store, |editor| {
        choose_other(editor);
        Ok(())
    })
    .unwrap();
    assert!(fs::read_to_string(target).unwrap().contains("lab:other"));
}

/// The restored config and the routes that lost something, given the backup's config and the present one.
fn restored(then: &str, now: Option<&str>) -> (Config, Vec<String>) {
    let ((_then, backup), (_now, present)) = (store_with(then), store_with(now.unwrap_or_default()));
    if now.is_none() {
        fs::remove_file(present.root.config()).unwrap();
    }
    let narrowed = Config::narrow_restored(&backup, &present.root).unwrap();
    (Config::load(&backup.root).unwrap(), narrowed)
}

#[test]
fn a_restored_config_allows_nothing_that_the_present_one_does_not() {
    let routes = "routes.a.kind = 'openai'\nroutes.b.kind = 'gemini'\n";
    let then = format!("{routes}policy.internal.allow = ['a', 'b']");
    let moved = format!("routes.a.base_url = 'https://proxy.test'\n{then}");
    for (now, low, internal, narrowed) in [
        (None, None, "a b", ""),
        (Some(then.clone()), None, "a b", ""),
        (Some(routes.into()), None, "", "a b"),
        (Some(then.replace("'a', ", "")), None, "b", "a"),
        (Some(moved), None, "b", "a"),
        (Some(format!("{then}\npolicy.low_sensitive.allow = ['a']")), Some("a"), "a b", "b"),
        (Some("[damaged".into()), Some(""), "", "a b"),
    ] {
        let (config, lost) = restored(&then, now.as_deref());
        let list =
            |of| config.policy.get(&of).map(|it| it.allow.iter().map(RouteName::as_str).collect::<Vec<_>>().join(" "));
        assert_eq!(list(Classification::LowSensitive).as_deref(), low, "{now:?}");
        assert_eq!(
            (list(Classification::Internal).unwrap(), lost.join(" ")),
            (internal.into(), narrowed.into()),
            "{now:?}"
        );
    }
}

#[test]
fn a_route_that_was_since_marked_cloud_is_not_restored_as_local() {
    let now = EXAMPLE.replace("\"local\"", "'cloud'").replace("lab", "gateway").replace("127.0.0.1", "localhost");
    let (config, lost) = restored(EXAMPLE, Some(&now));
    assert_eq!((config.routes["lab"].location, lost), (Location::Cloud, vec!["lab".to_owned()]));
}

#[test]
fn a_restored_config_turns_nothing_on_that_lets_more_out() {
    let then =
        "memory.on = true\nclaude_code.own_settings = true\notlp = { endpoint = 'http://a.test', prompts = true }";
    assert_eq!(restored(then, Some(then)).0, load(then).unwrap());
    assert_eq!(restored(then, Some("")).0, Config::default());
}

#[test]
fn an_edit_of_the_same_length_holds_at_once_and_so_does_a_mistake() {
    let (_folder, store) = store_with("");
    let at_once = |value: &str| {
        fs::write(store.root.config(), format!("[runs]\nat_once = {value}")).unwrap();
        Config::load(&store.root).ok().and_then(|config| config.runs.at_once).map(u32::from)
    };
    assert_eq!(["2", "2", "3", "x", "3"].map(at_once), [Some(2), Some(2), Some(3), None, Some(3)]);
}
