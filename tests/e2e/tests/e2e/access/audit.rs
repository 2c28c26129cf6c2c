//! Looks at screens with the checks of `audit.js`, in each size and theme.

use std::{env, fs, path::Path};

use serde_json::{Value, json};
use whittle_e2e::{Window, World, repository, wait_until};

const MAIN: &str = "Whittle";
const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";

#[derive(Clone, Copy, Debug)]
pub struct View {
    size: [u32; 2],
    theme: &'static str,
    with_ask: bool,
}

pub const LAPTOP: View = View { size: [1280, 720], theme: "light", with_ask: true };
pub const SMALLEST: View = View { size: [720, 480], theme: "dark", with_ask: false };

pub struct Audit<'a> {
    world: &'a World,
    pub window: Window<'a>,
    /// Of the native window.
    title: &'a str,
}

pub fn beside(file: &str) -> String {
    repository().join("tests/e2e/tests/e2e/access").join(file).to_str().unwrap().into()
}

impl<'a> Audit<'a> {
    pub fn open(world: &'a World) -> Self {
        let window = world.open_window();
        window.wait_for("link", "Today");
        Self { world, window, title: MAIN }.equipped()
    }

    /// Goes on in the own window of the app that is open, which has this name.
    pub fn alone(self, title: &'a str) -> Self {
        self.window.click("button", "Open in its own window");
        self.world.wait_for_window(title);
        self.window.switch();
        self.window.wait_for("button", "Back");
        Self { title, ..self }.equipped()
    }

    /// WebDriver's scripts are not the page's, so the content security policy stays as it is.
    fn equipped(self) -> Self {
        for script in [repository().join("node_modules/axe-core/axe.min.js"), beside("audit.js").into()] {
            assert_eq!(self.window.script(&(fs::read_to_string(script).unwrap() + "\n")), Value::Null);
        }
        self
    }

    pub fn take(&self, View { size: [width, height], theme, with_ask }: View) {
        let native = self.world.wait_for_window(self.title);
        // With no window manager, the window has the focus only while the pointer is over it.
        self.world.xdotool(&["mousemove", "--window", &native, "1", "1"]);
        self.world.xdotool(&["windowsize", &native, &width.to_string(), &height.to_string()]);
        wait_until("the size", || self.window.script("return [innerWidth, innerHeight]") == json!([width, height]));
        self.window.script(&format!("document.documentElement.dataset.theme = '{theme}'"));
        if self.title != MAIN {
            return;
        }
        self.window.script("location.hash = '#/today'");
        self.settle();
        if self.has(".beside") != with_ask {
            self.window.click("button", if with_ask { "Ask" } else { "Close Ask" });
            wait_until("the panel", || self.has(".beside textarea") == with_ask);
        }
    }

    /// Fails with every fault of the screens in this list, whose format `empty.txt` describes.
    pub fn tour(&self, list: &str) {
        let list = fs::read_to_string(beside(list)).unwrap();
        let mut faults = Vec::new();
        for view in [LAPTOP, SMALLEST] {
            self.take(view);
            for screen in list.lines().filter(|line| line.starts_with('/')) {
                let found = self.visit(screen, view);
                eprintln!("{} {screen} {found:#?}", view.theme);
                faults.extend(found.iter().map(|fault| format!("{screen} at {:?}: {fault}", view.size)));
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    fn visit(&self, screen: &str, View { theme, .. }: View) -> Vec<String> {
        let mut ways = screen.split(" < ");
        let mut steps = ways.next().unwrap().split(" > ");
        self.window.script(&format!("location.hash = '{}'", steps.next().unwrap()));
        self.settle();
        steps.for_each(|step| self.step(step));
        if let Some(folder) = env::var_os("WHITTLE_SCREENSHOTS") {
            self.settle();
            let name = screen.replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
            self.window.screenshot(Path::new(&folder).join(format!("{name}-{theme}.png")));
        }
        // A fault stays. What was only a screen caught between two states does not.
        let mut faults = self.faults();
        if !faults.is_empty() {
            faults = self.faults();
        }
        faults.extend(self.leave());
        ways.for_each(|step| self.step(step));
        faults
    }

    fn step(&self, step: &str) {
        match step.split_once(' ').unwrap() {
            ("see", text) => self.window.wait_for_text(text),
            ("dialog", title) => self.window.wait_for("dialog", title),
            ("menu", item) => self.window.wait_for("menuitem", item),
            ("type", text) => self.window.press(&text.replace("⏎", ENTER)),
            ("pick", what) => {
                let (file, title) = what.split_once(" in ").unwrap();
                self.world.pick(title, &self.world.home().join(file));
                self.world.xdotool(&["windowfocus", &self.world.wait_for_window(self.title)]);
            }
            (role, name) => self.window.click(role, name),
        }
    }

    pub fn faults(&self) -> Vec<String> {
        self.settle();
        let mut faults = self.check("[...audit.misfits(), ...audit.strayWords(), ...await audit.violations()]");
        faults.extend(if self.has("[role=menu]") { self.check("await audit.walkMenu()") } else { self.walk() });
        if faults.is_empty() {
            self.window.script("audit.pass()");
        }
        faults
    }

    fn walk(&self) -> Vec<String> {
        let presses = self.window.script("return audit.beginWalk()").as_u64().unwrap() as usize;
        // Some controls have several stops, and some appear only once the focus is near.
        for _ in 0..3 {
            self.window.press(&TAB.repeat(presses));
            if self.window.script("return audit.hasArrived()") == true {
                break;
            }
        }
        self.check("await audit.endWalk()")
    }

    /// Escape closes what is open, one thing at a time, and the focus is then somewhere.
    pub fn leave(&self) -> Option<String> {
        let count = |layers: &str| self.window.script(&format!("return audit.{layers}")).as_u64().unwrap();
        let mut fault = None;
        while count("layers().length") > 0 {
            let beneath = count("beneath()");
            wait_until("Escape to close it", || {
                self.window.press(ESCAPE);
                self.settle();
                count("layers().length") <= beneath
            });
            if count("layers().length") < beneath {
                fault = Some("closed too much: Escape took what was beneath".into());
            } else if self.window.script("return audit.hasFocus()") != true {
                fault = Some("focus lost: after Escape".into());
            }
        }
        fault
    }

    fn settle(&self) {
        wait_until("the screen to settle", || self.window.script("return audit.isSettled()") == true);
    }

    fn has(&self, selector: &str) -> bool {
        self.window.script(&format!("return !!document.querySelector('{selector}')")) == true
    }

    fn check(&self, faults: &str) -> Vec<String> {
        let found = self.window.script(&format!("try {{ return {faults} }} catch (thrown) {{ return `${{thrown}}` }}"));
        serde_json::from_value(found.clone()).unwrap_or_else(|_| panic!("the check broke: {found}"))
    }
}
