//! The shell around the window: second launches, closing, login, the shortcut, menus, further windows and the log.

use std::fs;

use serde_json::{Value, json};
use whittle_api::{commands::*, wire::Channel};
use whittle_e2e::{Running, World, wait_for, wait_until};

use crate::{
    books::{RESCALE, RESCALED, install_books, rescale},
    fixtures::{REQUEST, edit, install_plants, model, plant_names, spec_named},
};

const WINDOW: &str = "Whittle";
const OFFER: &str = "Whittle is already running";

const UNSEEN: &str = "Whittle is still running";

fn log(world: &World) -> String {
    fs::read_to_string(whittle_api::log::path(&world.root())).unwrap()
}

/// What `doctor` says of one subject.
fn finding(world: &World, subject: &str) -> Value {
    world.json(&["doctor"]).as_array().unwrap().iter().find(|finding| finding["subject"] == subject).unwrap().clone()
}

/// How many of WebKit's page processes the host has.
fn webviews(host: &Running) -> usize {
    let stats =
        fs::read_dir("/proc").unwrap().filter_map(|entry| fs::read_to_string(entry.ok()?.path().join("stat")).ok());
    let parent = host.pid().to_string();
    stats.filter(|stat| stat.contains("(WebKitWebProces)") && stat.split(' ').nth(3) == Some(&parent)).count()
}

fn size(world: &World, window: &str) -> String {
    world.xdotool(&["getwindowgeometry", window]).unwrap().rsplit(' ').next().unwrap().into()
}

#[test]
fn a_second_launch_raises_the_first_window() {
    let world = World::desktop();
    let first = world.start(&[]);
    let window = world.wait_for_window(WINDOW);
    let focused = || world.xdotool(&["getwindowfocus", "-f"]);
    let _cover = world.start(&["--root", "other"]);
    let cover = wait_for("another window", || world.windows(WINDOW).into_iter().find(|id| *id != window));
    wait_until("it to take the focus", || {
        world.xdotool(&["windowfocus", &cover]).and(focused()) == Some(cover.clone())
    });

    assert_eq!(world.json(&[])["pid"], first.pid());
    let owner = || world.xdotool(&["getwindowfocus", "getwindowpid"]);
    wait_until("the first window to take the focus", || owner() == Some(first.pid().to_string()));
    assert_eq!(world.windows(WINDOW).len(), 2);
    world.json(&["stop"]);
    first.finish().exited(0);
}

#[test]
fn a_command_starts_the_host_in_the_tray_which_opens_the_window_and_quits() {
    let world = World::desktop();
    assert_eq!(world.json(&["apps"]), json!([]));
    assert_eq!(world.json(&["status"])["presence"], "desktop");
    assert_eq!(world.windows(WINDOW), [""; 0]);
    let tray = world.tray();
    tray.choose("Open Whittle", || !world.windows(WINDOW).is_empty());
    tray.choose("Quit", || world.json(&["status"])["running"] == false);
}

#[test]
fn with_no_tray_and_no_bus_the_host_still_answers_and_opens_its_window() {
    let mut world = World::desktop();
    // Empty files stand in front of the real libraries, so loading them fails.
    for library in ["libayatana-appindicator3.so", "libappindicator3.so"] {
        world.write(format!("lib/{library}"), "");
        world.write(format!("lib/{library}.1"), "");
    }
    world.set("LD_LIBRARY_PATH", world.home().join("lib"));
    world.set("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/no-bus", world.home().display()));
    assert_eq!(world.json(&["apps"]), json!([]));
    let host = world.json(&["status"])["pid"].take();
    assert_eq!(world.json(&[])["pid"], host);
    world.wait_for_window(WINDOW);
    wait_until("the log to say why", || log(&world).contains("appindicator"));
}

#[test]
fn a_launch_that_finds_a_windowless_host_offers_to_take_over() {
    let world = World::desktop();
    let windowless = world.serve();
    install_plants(&world);
    world.json(&["call", "plants", "plants.create", r#"{"name": "Fern"}"#]);

    let declined = world.start(&[]);
    world.press(OFFER, 2, 2);
    declined.finish().exited(0);
    assert_eq!(world.json(&["status"])["pid"], windowless.pid());

    let mut accepted = world.start(&[]);
    world.press(OFFER, 1, 2);
    windowless.finish().exited(0);
    accepted.wait_for_output("on the desktop");
    world.wait_for_window(WINDOW);
    assert_eq!(world.json(&["status"])["pid"], accepted.pid());
    assert_eq!(plant_names(&world), json!([{ "name": "Fern" }]));
}

#[test]
fn a_root_that_cannot_be_opened_gets_a_dialog() {
    let world = World::desktop();
    world.write("a-file", "mine");
    let launch = world.start(&["--root", "a-file"]);
    world.press("Whittle cannot open", 2, 2);
    assert!(launch.finish().exited(1).stderr.contains("a-file"));
}

#[test]
fn a_build_that_ends_unseen_is_notified_as_plain_text_and_a_click_opens_the_window() {
    let world = World::desktop();
    let mut notifications = world.notification_daemon();
    let _model = model(&world, [spec_named("Books <b> & Co"), edit()]);
    world.json(&["build", REQUEST, "--yes"]);
    let shown = notifications.daemon.wait_for_output("Books &lt;b&gt; &amp; Co is ready");
    assert_eq!(shown.matches("summary: ").count(), 1, "{shown}");

    notifications.click();
    world.wait_for_window(WINDOW);
}

#[test]
fn a_change_that_is_ready_unseen_is_notified_once_and_a_click_leads_to_its_review() {
    let world = World::desktop();
    let mut notifications = world.notification_daemon();
    let _model = model(&world, [rescale()]);
    let window = world.open_window();
    window.wait_for("link", "Today");
    install_books(&world);
    let _cover = world.start(&["--root", "other"]);
    let ours = world.json(&["status"])["pid"].to_string();
    wait_until("another window to take the focus", || {
        let other = |id: &String| world.xdotool(&["getwindowpid", id]).is_some_and(|pid| pid != ours);
        world
            .windows(WINDOW)
            .into_iter()
            .find(other)
            .is_some_and(|cover| world.xdotool(&["windowfocus", &cover]).is_some())
            && window.script("return document.hasFocus()") == false
    });
    world.json(&["change", "books", RESCALE]);
    notifications.daemon.wait_for_output(RESCALED);
    world.json(&["review", "books", "--fresh"]);

    notifications.click();
    window.wait_for("heading", "Review the change to Books");
    assert_eq!(notifications.daemon.wait_for_output("A change to Books is ready").matches("summary: ").count(), 1);
}

#[test]
fn closing_the_window_frees_the_webview_and_with_no_tray_says_once_that_whittle_goes_on() {
    let world = World::desktop();
    let host = world.start(&[]);
    let window = world.wait_for_window(WINDOW);
    wait_until("the webview", || webviews(&host) == 1);
    world.xdotool(&["windowsize", "--sync", &window, "910", "620"]);
    world.tray();
    assert_eq!(finding(&world, "Tray")["health"], "warn");

    world.close_window(WINDOW);
    world.press(UNSEEN, 2, 2);
    wait_until("the webview to end", || webviews(&host) == 0);
    assert_eq!(world.json(&[])["pid"], host.pid());
    let window = world.wait_for_window(WINDOW);
    wait_until("its size to come back", || size(&world, &window) == "910x620");

    world.close_window(WINDOW);
    wait_until("the webview to end", || webviews(&host) == 0);
    assert_eq!(finding(&world, "Notifications")["health"], "warn");
    assert_eq!(world.windows(UNSEEN), [""; 0]);
    world.json(&["stop"]);
    host.finish().exited(0);

    let _next = world.start(&[]);
    let window = world.wait_for_window(WINDOW);
    wait_until("its size to outlast a restart", || size(&world, &window) == "910x620");
    assert!(world.root().path().join("window/state.json").exists());
}

#[test]
fn the_login_entry_starts_the_same_root_in_the_tray() {
    let mut world = World::desktop();
    world.set("WHITTLE_ROOT", world.home().join(r#"my "$HOME" \ 50%u"#));
    install_plants(&world);
    let entries = || fs::read_dir(world.home().join(".config/autostart")).into_iter().flatten().flatten();
    assert_eq!(entries().count(), 0);
    world.client(Channel::User).call(LoginSet { on: true }).unwrap();
    world.json(&["stop"]);

    let mut login = world.command("gio");
    let _login = Running::start(login.env_remove("WHITTLE_ROOT").arg("launch").arg(entries().next().unwrap().path()));
    wait_until("the host", || world.json(&["status"])["presence"] == "desktop");
    world.tray().item("Plants");
    assert_eq!(world.windows(WINDOW), [""; 0]);
    let mut host = world.client(Channel::User);
    assert!(host.call(GetDesktop {}).unwrap().starts_at_login);
    host.call(LoginSet { on: false }).unwrap();
    assert_eq!(entries().count(), 0);
}

#[test]
fn the_shortcut_a_few_letters_and_enter_land_in_a_form() {
    let world = World::desktop();
    let window = world.open_window();
    window.click("link", "Settings");
    install_plants(&world);
    world.json(&["new", "expenses", "--starter", "expenses"]);
    window.click("link", "Desktop");
    window.fill("Shortcut", "\u{e009}\u{e00a}p\u{e000}");
    window.wait_for_text("Ctrl+Alt+P opens quick entry");

    world.xdotool(&["key", "ctrl+alt+p"]);
    window.wait_for("option", "Add plant");
    window.press("add pl\u{e007}");
    window.fill("Name", "Fern\u{e007}");
    wait_until("the row", || plant_names(&world) == json!([{ "name": "Fern" }]));
    world.xdotool(&["key", "ctrl+alt+p"]);
    window.wait_for("option", "Add expense");
    window.press("add exp\u{e007}");
    window.wait_for("heading", "Add expense");
}

#[test]
fn the_shortcut_opens_a_closed_window_and_keys_that_cannot_be_had_say_why() {
    let mut world = World::desktop();
    world.json(&["apps"]);
    assert_eq!(finding(&world, "Shortcut")["detail"], "Ctrl+Alt+Space opens the palette.");
    world.xdotool(&["key", "ctrl+alt+space"]);
    world.wait_for_window(WINDOW);

    let first = world.root();
    world.set("WHITTLE_ROOT", world.home().join("other"));
    assert_eq!(finding(&world, "Shortcut")["detail"], "Another program has Ctrl+Alt+Space. Choose other keys.");
    let set = |keys: &str| world.client(Channel::User).call(ShortcutSet { keys: Some(keys.into()) });
    set("Super+F5").unwrap();
    for keys in ["Ctrl+Alt+Space", "K", "Shift+K", "Ctrl+", "Hyper+K"] {
        set(keys).unwrap_err();
    }
    assert_eq!(finding(&world, "Shortcut")["detail"], "Super+F5 opens the palette.");
    whittle_api::Client::stop(&first).unwrap();
    world.json(&["stop"]);

    world.set("WAYLAND_DISPLAY", "absent");
    assert!(finding(&world, "Shortcut")["detail"].as_str().unwrap().contains("`whittle palette`"));
    world.json(&["palette"]);
    world.wait_for_window(WINDOW);
}

#[test]
fn the_native_menu_presses_the_keys_of_the_page_and_the_palette_quits() {
    let world = World::desktop();
    let window = world.open_window();
    window.wait_for("link", "Today");
    world.tray();
    window.click("button", "Menu");
    let menu_is_open =
        || world.xdotool(&["search", "--onlyvisible", "--class", "whittle"]).is_some_and(|all| all.lines().count() > 1);
    wait_until("the menu", menu_is_open);
    // Leaving a submenu must not hold up the window.
    world.xdotool(&["key", "--delay", "300", "Home", "Right", "Escape"]);
    wait_until("the menu to close", || !menu_is_open());
    window.click("button", "Menu");
    wait_until("the menu", menu_is_open);
    // View, and then Commands.
    world.xdotool(&["key", "--delay", "300", "Home", "Down", "Down", "Right", "Return"]);
    window.wait_for("option", "Quit Whittle");
    window.script("setTimeout(() => document.querySelector('[data-value$=\"Quit Whittle\"]').click(), 500)");
    wait_until("the host to end", || world.json(&["status"])["running"] == false);
}

#[test]
fn an_app_has_a_window_of_its_own_which_shows_nothing_else_and_outlives_the_main_one() {
    let world = World::desktop();
    let window = world.open_window();
    window.wait_for("link", "Today");
    install_plants(&world);
    window.click("link", "Plants");
    window.click("button", "Open in its own window");
    world.wait_for_window("Plants");
    window.click("link", "Today");

    window.switch();
    window.wait_for_text("Need water");
    assert!(!window.text().contains("Settings"));
    world.json(&["call", "plants", "plants.create", r#"{"name": "Fern"}"#]);
    window.wait_for_text("Fern");
    let inject = "const script = document.createElement('script'); script.text = 'window.ran = true';
        document.head.append(script); location.href = 'about:blank'; return window.ran ?? false";
    assert_eq!(window.script(inject), false);
    window.script("location.hash = '#/history/plants'");
    window.switch();
    window.wait_for("heading", "History");
    window.switch();
    assert_eq!(window.script("return location.hash"), "#/apps/plants/");

    // Only this window is left to print from.
    world.close_window(WINDOW);
    let save = "{ command: 'pdf_save', args: { title: 'Plants', html: '<p>Fern</p>' } }";
    window.script(&format!("void __TAURI_INTERNALS__.invoke('command', {{ request: {save} }})"));
    let pdf = world.home().join("plants.pdf");
    world.pick("Save page", &pdf);
    wait_until("the PDF", || fs::read(&pdf).is_ok_and(|bytes| bytes.starts_with(b"%PDF")));

    world.json(&["remove", "plants"]);
    wait_until("its window to close", || world.windows("Plants").is_empty());
}

#[test]
fn the_log_holds_no_key_and_no_value() {
    let mut world = World::desktop();
    world.set("OPENAI_API_KEY", "hunter2-key");
    world.set("RUST_LOG", "trace");
    let _model = model(&world, [spec_named("hunter2 books"), edit()]);
    world.json(&["build", "Build me a log of hunter2", "--yes"]);
    install_plants(&world);
    world.json(&["call", "plants", "plants.create", r#"{"name": "hunter2"}"#]);
    world.whittle(&["call", "plants", "plants.create", r#"{"name": "Fern", "room": "hunter2"}"#]).exited(1);
    world.whittle(&["sql", "plants", "select hunter2 from plants"]).exited(1);
    world.write("root/config.toml", "key = hunter2");
    world.whittle(&["doctor"]);
    world.json(&["stop"]);
    let log = log(&world);
    assert!(log.contains("started") && !log.contains("hunter2"), "{log}");
}
