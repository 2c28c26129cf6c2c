//! What depends on the process's own environment: the keychain and proxies. Each test runs itself again as a child,
//! in an environment of its own making.

use std::{env, process::Command, sync::mpsc, thread, time::Duration};

use whittle_models::KeyStatus;

use crate::*;

/// True in the child. In the parent, runs the child at the end of `script` and checks that it passed.
fn as_child(wrapper: &[&str], script: &str, variables: &[(&str, &str)]) -> bool {
    if env::var_os("WHITTLE_TEST_CHILD").is_some() {
        return true;
    }
    let home = tempfile::tempdir().unwrap();
    let log = home.path().join("log");
    let file = fs::File::create(&log).unwrap();
    let status = Command::new("env")
        .args(wrapper)
        .args(["sh", "-c", &format!("{script}\n\"$0\" --exact \"$1\"")])
        .arg(env::current_exe().unwrap())
        .arg(thread::current().name().unwrap())
        .env_clear()
        .envs([("PATH", "/usr/bin:/bin"), ("WHITTLE_TEST_CHILD", "1")])
        .envs([("HOME", home.path()), ("XDG_RUNTIME_DIR", home.path())])
        .envs(variables.iter().copied())
        .stdout(file.try_clone().unwrap())
        .stderr(file)
        .status()
        .unwrap();
    let log = fs::read_to_string(log).unwrap();
    assert!(status.success() && log.contains("1 passed"), "{log}");
    false
}

#[tokio::test]
async fn a_pasted_key_lives_in_the_real_keychain_and_goes_only_to_its_own_server() {
    let start = "printf test | gnome-keyring-daemon --foreground --unlock --components=secrets &
        trap \"kill $!\" EXIT
        until dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.NameHasOwner \
            string:org.freedesktop.secrets | grep -q true; do kill -0 $! || exit 1; sleep 0.1; done";
    if !as_child(&["dbus-run-session", "--"], start, &[]) {
        return;
    }
    let (provider, other) = (ScriptedModel::start([Turn::text("Hi"), Turn::error(401, "")]), ScriptedModel::start([]));
    let mut rig = Rig::new("", Environment::system());
    let mut form = rig.models.settings().presets.remove(1).route;
    form.base_url = Some(provider.url());
    rig.models.set_up(Some(form), key(KEY)).await.unwrap();
    for file in fs::read_dir(rig.store.root.path()).unwrap() {
        assert!(!String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap()).contains(KEY));
    }

    let restart = |rig: &mut Rig| rig.models = Models::new(rig.store.clone(), Environment::system());
    restart(&mut rig);
    let (tell, told) = mpsc::channel();
    rig.store.changes.listen(move |_| tell.send(()).is_ok());
    assert_eq!(rig.models.settings().routes[0].key, KeyStatus::Checking);
    told.recv_timeout(Duration::from_secs(60)).unwrap();
    assert_eq!(rig.models.settings().routes[0].key, KeyStatus::Keychain);
    rig.chat(&ask()).await.unwrap();
    assert_eq!(provider.chats()[0].headers["authorization"], format!("Bearer {KEY}"));
    assert!(rig.chat(&ask()).await.unwrap_err().to_string().contains("in the keychain. Paste a new one in Settings"));

    let config = rig.config();
    rig.write(&config.replace(&provider.url(), &other.url()));
    assert!(matches!(rig.chat(&ask()).await, Err(ModelError::Key(_))));
    assert_eq!(other.connections(), 0);

    rig.write(&config);
    rig.models.remove_route("openai").await.unwrap();
    rig.write(&config);
    restart(&mut rig);
    assert_eq!(rig.models.checked_settings().await.routes[0].key, KeyStatus::Missing);

    rig.models.set_key("openai", key(KEY)).await.unwrap();
    let lock = "--session --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets \
        org.freedesktop.Secret.Service.Lock array:objpath:/org/freedesktop/secrets/collection/login";
    assert!(Command::new("dbus-send").args(lock.split(' ')).status().unwrap().success());
    restart(&mut rig);
    let error = rig.chat(&ask()).await.unwrap_err().to_string();
    assert!(error.contains("locked") && error.contains("OPENAI_API_KEY"), "{error}");
}

#[tokio::test]
async fn with_no_keychain_service_the_variable_is_named() {
    if as_child(&[], "", &[]) {
        let server = ScriptedModel::start([]);
        let error =
            Rig::new(&server.config(), Environment::system()).models.set_key("lab", key(KEY)).await.unwrap_err();
        assert!(error.message.contains("no keychain") && error.message.contains("LAB_API_KEY"), "{error}");
    }
}

#[tokio::test]
async fn a_local_route_ignores_the_proxy_that_other_hosts_are_reached_by() {
    let proxy = ScriptedModel::start([Turn::text("By proxy")]);
    let origin = proxy.origin();
    let variables = ["http_proxy", "HTTP_PROXY", "https_proxy", "ALL_PROXY"].map(|name| (name, origin.as_str()));
    if as_child(&[], "", &variables) {
        let lab = ScriptedModel::start(vec![Turn::text("Hi"); 2]);
        for config in [lab.config(), lab.config().replace("127.0.0.1", "localhost")] {
            assert_eq!(Rig::new(&config, Environment::default()).chat(&ask()).await.unwrap().text, "Hi");
        }
        // Only the proxy is given this name.
        let far = format!("models.default = 'far:x'\n{}", route("far", "openai-compatible", "http://cloud.test/v1"));
        assert_eq!(Rig::new(&far, Environment::default()).chat(&ask()).await.unwrap().text, "By proxy");
    } else {
        let paths: Vec<_> = proxy.requests().into_iter().map(|request| request.path).collect();
        assert_eq!((paths, proxy.connections()), (vec!["http://cloud.test/v1/chat/completions".to_owned()], 1));
    }
}
