//! Notifications and the tray, as a person meets them, through the world's session bus.

use std::fs;

use serde_json::Value;

use crate::{Running, World, wait_for, wait_until};

const NOTIFICATIONS: [&str; 2] = ["org.freedesktop.Notifications", "/org/freedesktop/Notifications"];
const DUNST: &str = "org.dunstproject.cmd0";
const ICON: &str = "/org/ayatana/NotificationItem/tray_icon_tray_app_whittle";

/// A real notification daemon. Nothing that it shows times out.
pub struct Notifications<'a> {
    world: &'a World,
    /// It prints each notification.
    pub daemon: Running,
}

pub struct Tray<'a> {
    world: &'a World,
    owner: String,
}

#[derive(Clone, Debug)]
pub struct TrayItem {
    id: i64,
    /// As it is drawn.
    pub label: String,
    pub children: Vec<TrayItem>,
}

impl World {
    pub fn notification_daemon(&self) -> Notifications<'_> {
        // Its menu of buttons is this script, which notes what was offered and picks one.
        self.write("pick.sh", "cat >offered; grep -F -f choice offered | head -n 1");
        let rules = "[global]\nmarkup = full\nstack_duplicates = no\ndmenu = /bin/sh pick.sh\n[all]\ntimeout = 0\n";
        self.write("dunstrc", rules);
        let daemon = Running::start(self.command("stdbuf").args(["-oL", "dunst", "-config", "dunstrc", "-print"]));
        wait_until("dunst", || self.bus_names().contains(&NOTIFICATIONS[0].into()));
        Notifications { world: self, daemon }
    }

    pub fn tray(&self) -> Tray<'_> {
        let owners = || self.bus_names().into_iter().filter(|name| name.starts_with(':'));
        wait_for("the tray's menu", || {
            owners().map(|owner| Tray { world: self, owner }).find(|tray| !tray.items().is_empty())
        })
    }

    /// The values of the reply, if there is one.
    fn bus(&self, args: &[&str]) -> Option<Value> {
        let reply = self.command("busctl").args(["--user", "--json=short", "--timeout=2"]).args(args).output().unwrap();
        serde_json::from_slice::<Value>(&reply.stdout).ok().map(|mut reply| reply["data"].take())
    }

    fn bus_names(&self) -> Vec<String> {
        let names = self.bus(&["call", "org.freedesktop.DBus", "/", "org.freedesktop.DBus", "ListNames"]);
        serde_json::from_value(names.unwrap_or_default()[0].take()).unwrap_or_default()
    }
}

impl Notifications<'_> {
    #[track_caller]
    pub fn wait_until_showing(&self, count: u64) {
        let showing =
            || self.world.bus(&["get-property", NOTIFICATIONS[0], NOTIFICATIONS[1], DUNST, "displayedLength"]);
        wait_until(&format!("{count} notifications"), || showing() == Some(count.into()));
    }

    /// Clicks the body of the topmost.
    pub fn click(&self) {
        self.world.bus(&["call", NOTIFICATIONS[0], NOTIFICATIONS[1], DUNST, "NotificationAction", "u", "0"]);
    }

    /// Presses the first button with this title, and gives the titles of all that were on offer.
    pub fn press(&self, title: &str) -> Vec<String> {
        let mut monitor = Running::start(self.world.command("dbus-monitor").arg("member=ActionInvoked"));
        // It gives up its name as it begins to listen.
        monitor.wait_for_output("NameLost");
        self.world.write("choice", &format!("#{title} ("));
        self.world.bus(&["call", NOTIFICATIONS[0], NOTIFICATIONS[1], DUNST, "ContextMenuCall"]);
        monitor.wait_for_output("ActionInvoked");
        let lines = fs::read_to_string(self.world.home().join("offered")).unwrap();
        let titles = lines.lines().filter_map(|line| Some(line.strip_prefix('#')?.split_once(" (")?.0.to_owned()));
        let mut titles: Vec<_> = titles.filter(|title| !title.is_empty()).collect();
        titles.sort();
        titles
    }
}

impl Tray<'_> {
    pub fn items(&self) -> Vec<TrayItem> {
        let layout = self.menu(&["GetLayout", "iias", "--", "0", "-1", "0"]);
        layout.map(|layout| TrayItem::read(&layout[1]).children).unwrap_or_default()
    }

    /// Waits for an item that has this text, in its own label or in its submenu.
    #[track_caller]
    pub fn item(&self, text: &str) -> TrayItem {
        let has = |item: &TrayItem| [item].into_iter().chain(&item.children).any(|item| item.label.contains(text));
        wait_for(&format!("{text:?} in the tray"), || self.items().into_iter().find(has))
    }

    /// It does not wait for Whittle.
    pub fn click(&self, item: &TrayItem) {
        self.menu(&["--expect-reply=no", "Event", "isvu", &item.id.to_string(), "clicked", "i", "0", "0"]);
    }

    /// Clicks an item of a menu that may be changing, until `done` holds.
    #[track_caller]
    pub fn choose(&self, text: &str, mut done: impl FnMut() -> bool) {
        wait_until(text, || {
            self.items().iter().filter(|item| item.label == text).for_each(|item| self.click(item));
            done()
        });
    }

    /// The bytes of the picture.
    pub fn icon(&self) -> Option<Vec<u8>> {
        let property = |name| self.world.bus(&["get-property", &self.owner, ICON, "org.kde.StatusNotifierItem", name]);
        fs::read(format!("{}/{}.png", property("IconThemePath")?.as_str()?, property("IconName")?.as_str()?)).ok()
    }

    fn menu(&self, call: &[&str]) -> Option<Value> {
        self.world.bus(&[&["call", &self.owner, &format!("{ICON}/Menu"), "com.canonical.dbusmenu"], call].concat())
    }
}

impl TrayItem {
    fn read(node: &Value) -> Self {
        // One underscore marks a mnemonic, and two are an underscore.
        let marked = node[1]["label"]["data"].as_str().unwrap_or_default();
        let label = marked.split("__").map(|part| part.replace('_', "")).collect::<Vec<_>>().join("_");
        let children = node[2].as_array().into_iter().flatten().map(|child| Self::read(&child["data"])).collect();
        Self { id: node[0].as_i64().unwrap(), label, children }
    }

    pub fn child(&self, label: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.label == label)
    }
}
