//! The signed updater: it checks only when asked or turned on, and installs only what its publisher signed.

mod site;

use std::fs;

use serde_json::json;
use whittle_api::{commands::*, wire::Channel};
use whittle_e2e::{Running, Window, World, executable, wait_for, wait_until};
use whittle_scripted_model::Turn;

use self::site::{NEWER, Site, image, manifest_path, package, sign, start_in_tray};
use crate::fixtures::{install_plants, model, sh};

const INSTALL: &[&str] = &["update", "--install"];

fn signed(kind: &'static str) -> (World, Site) {
    let mut world = World::desktop();
    let site = Site::open(&mut world, kind);
    site.publish_newer(&world);
    (world, site)
}

fn about(world: &World) -> AboutBuild {
    world.client(Channel::User).call(GetAbout {}).unwrap()
}

#[track_caller]
fn assert_fails(world: &World, args: &[&str], why: &str) {
    let said = world.whittle(args).exited(1).stderr;
    assert!(said.contains(why), "{said}");
}

fn is_replaced(world: &World) -> bool {
    fs::read(image(world)).unwrap() == package(world)
}

/// Waits for a host other than `old`, and gives the name of its executable.
fn successor(world: &World, old: u32) -> String {
    let pid =
        wait_for("the next host", || world.json(&["status"])["pid"].as_u64().filter(|pid| *pid != u64::from(old)));
    fs::read_link(format!("/proc/{pid}/exe")).unwrap().file_name().unwrap().to_string_lossy().into()
}

#[test]
fn a_build_that_cannot_update_says_why_and_asks_nobody() {
    let mut world = World::desktop();
    assert_fails(&world, &["update"], "This is an unsigned build");
    assert!(world.whittle(&["doctor"]).exited(0).stdout.contains("This is an unsigned build"));
    world.json(&["stop"]);

    let desktop = executable("whittle-desktop");
    sh(&world, &format!("mkdir -p cargo/bin && touch cargo/.crates.toml && cp '{}' cargo/bin", desktop.display()));
    let mut host = Running::start(world.command(world.home().join("cargo/bin/whittle-desktop")).arg("--no-window"));
    host.wait_for_output("is running");
    assert_fails(&world, INSTALL, "made by `cargo install`");
    drop(host);

    let site = Site::open(&mut world, "appimage");
    let host = world.serve();
    assert_fails(&world, INSTALL, "running with no window");
    assert!(world.client(Channel::User).call(UpdateDailySet { on: true }).is_err());
    drop(host);
    assert_fails(&world, INSTALL, "not in a package");
    assert_eq!(site.heard().len(), 0);
}

#[test]
fn nothing_is_requested_until_the_person_asks_and_the_request_is_the_same_for_everyone() {
    let (world, site) = signed("appimage");
    let _host = start_in_tray(&world);
    install_plants(&world);
    world.client(Channel::User).call(UpdateDailySet { on: false }).unwrap();
    assert!(world.whittle(&["doctor"]).stdout.contains("checks only when you run `whittle update`"));
    assert!(world.client(Channel::Mcp).call(UpdateCheck {}).is_err());
    assert_eq!((site.heard().len(), about(&world).checks_daily), (0, false));

    let found = world.json(&["update"]);
    assert_eq!((&found["found"], &found["installed"]), (&json!(NEWER), &json!(false)));
    let [request] = &site.heard()[..] else { panic!("{:?}", site.heard()) };
    let mut request: Vec<_> =
        request.iter().filter(|line| !line.starts_with("host:") && !line.starts_with("accept-encoding:")).collect();
    request.sort();
    assert_eq!(
        request,
        [&format!("GET {} HTTP/1.1", manifest_path()), "accept: application/json", "user-agent: whittle"]
    );
    assert!(world.whittle(&["doctor"]).stdout.contains("99.0.0 is available"));
    assert!(!is_replaced(&world));
}

#[test]
fn a_daily_check_tells_of_a_version_once_and_downloads_nothing() {
    let (world, site) = signed("appimage");
    let mut notifications = world.notification_daemon();
    let host = start_in_tray(&world);
    world.client(Channel::User).call(UpdateDailySet { on: true }).unwrap();
    notifications.wait_until_showing(1);
    assert_eq!(site.heard().len(), 1);

    // A day goes by, twice. Only the second brings a version that is news.
    let mut host = Some(host);
    for (version, requests) in [(NEWER, 2), ("99.1.0", 3)] {
        drop(host.take());
        site.publish(&world, version, "");
        sh(&world, r#"sed -i 's/"at": [0-9]*/"at": 0/' root/desktop.json"#);
        host = Some(start_in_tray(&world));
        wait_until("the check", || about(&world).checked_at != Some(0));
        assert_eq!((site.heard().len(), about(&world).found.as_deref()), (requests, Some(version)));
    }
    let shown = notifications.daemon.wait_for_output("Whittle 99.1.0 is available");
    assert_eq!(shown.matches("summary: 'Whittle 99.0.0 is available").count(), 1, "{shown}");
    assert_eq!(site.downloads(), 0);
}

#[test]
fn only_a_newer_version_that_the_publisher_signed_as_such_is_installed() {
    let (world, site) = signed("appimage");
    let mut host = start_in_tray(&world);
    let before = fs::read(image(&world)).unwrap();

    site.serve("/package", [package(&world), vec![0]].concat());
    assert_fails(&world, INSTALL, "does not bear Whittle's signature");
    for (signature, why) in [
        (sign(&world, "other", "version:99.0.0"), "does not bear Whittle's signature"),
        (String::new(), "does not bear Whittle's signature"),
        (sign(&world, "ours", "version:0.0.1"), "was not signed as the version"),
        (sign(&world, "ours", "unversioned"), "was not signed as the version"),
    ] {
        site.publish(&world, NEWER, &signature);
        assert_fails(&world, INSTALL, why);
    }
    site.publish(&world, "0.0.1", &sign(&world, "ours", "version:0.0.1"));
    assert!(world.whittle(INSTALL).exited(0).stdout.contains("is up to date"));

    site.publish_newer(&world);
    let seen = UpdateInstall { version: "98.0.0".into(), interrupt: false, job: None };
    assert!(world.client(Channel::User).call(seen).unwrap_err().message.contains("no longer the latest"));
    site.serve(&manifest_path(), "<html>Sign in to this network".into());
    assert_fails(&world, INSTALL, "no whole release");

    assert_eq!(site.downloads(), 5);
    assert!(host.is_running() && fs::read(image(&world)).unwrap() == before);
}

#[test]
fn an_install_spares_work_under_way_and_then_hands_the_root_to_the_new_version() {
    let (world, site) = signed("appimage");
    let model = model(&world, [Turn::hang()]);
    let host = start_in_tray(&world);
    site.stall(true);
    let installing = world.start(INSTALL);
    wait_until("the download", || site.downloads() == 1);
    let _asking = world.start(&["ask", "How are the ferns?"]);
    model.wait_for_chats(1);
    site.stall(false);
    assert!(installing.finish().exited(1).stderr.contains("waits for a restart"));
    assert_fails(&world, INSTALL, "add --interrupt");
    assert_eq!(world.json(&["status"])["answersRunning"], 1);

    assert_eq!(world.json(&["update", "--install", "--interrupt"])["installed"], true);
    assert_eq!(successor(&world, host.pid()), "new");
    host.finish().exited(0);
    assert!(is_replaced(&world) && site.downloads() == 1);
    assert_eq!(world.windows("Whittle"), [""; 0]);
    let log = fs::read_to_string(whittle_api::log::path(&world.root())).unwrap();
    assert!(log.find("stopped").unwrap() < log.rfind("started").unwrap(), "{log}");
}

#[test]
fn a_deb_is_installed_through_the_desktop_s_password_dialog_or_else_by_hand() {
    let (mut world, _site) = signed("deb");
    // The real programs are out of reach, and these only note that they were run.
    for (name, then) in
        [("sudo", "exit 1"), ("zenity", "exit 1"), ("pkexec", r#"read code < "$HOME/code"; exit $code"#)]
    {
        world.write(format!("bin/{name}"), &format!("#!/bin/sh\necho {name} \"$@\" >> \"$HOME/ran\"; {then}\n"));
    }
    sh(&world, "chmod +x bin/*");
    world.set("PATH", world.home().join("bin"));
    let host = start_in_tray(&world);
    let file = world.root().cache().join("update.deb");

    world.write("code", "126\n");
    assert_fails(&world, INSTALL, &format!("sudo apt-get install --yes {}", file.display()));
    assert_eq!(fs::read(&file).unwrap(), package(&world));
    world.write("code", "0\n");
    world.json(INSTALL);
    assert_eq!(successor(&world, host.pid()), "old");
    let asked = format!("pkexec --disable-internal-agent apt-get install --yes {}\n", file.display());
    assert_eq!(fs::read_to_string(world.home().join("ran")).unwrap(), asked.repeat(2));
    assert!(!file.exists() && !is_replaced(&world));
}

#[test]
fn the_window_checks_stops_a_download_and_asks_before_it_cuts_work_short() {
    let (world, site) = signed("appimage");
    let model = model(&world, [Turn::hang()]);
    let window = Window::launch(&world, &image(&world));
    window.click("link", "Settings");
    window.click("link", "About");
    window.wait_for_text("Signed");
    let direct = "return window.__TAURI_INTERNALS__.invoke('plugin:updater|check').then(() => 'ran', String)";
    assert!(window.script(direct).as_str().unwrap().contains("not allowed"));
    assert_eq!(site.heard().len(), 0);

    site.stall(true);
    window.click("button", "Check now");
    window.click("button", "Install and restart");
    wait_until("half of the download", || {
        window.script("return document.querySelector('progress')?.value > 40") == true
    });
    window.click("button", "Stop");
    window.wait_for_text("It was stopped, and nothing was installed");
    site.stall(false);

    let _asking = world.start(&["ask", "How are the ferns?"]);
    model.wait_for_chats(1);
    window.click("button", "Install and restart");
    window.wait_for("button", "Install and restart anyway");
    window.click("button", "Cancel");
    assert!(site.downloads() == 1 && !is_replaced(&world));
}
