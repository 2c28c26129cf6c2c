//! Whittle's real window, driven through WebKitWebDriver.

use std::{
    net::{TcpListener, TcpStream},
    path::Path,
};

use fantoccini::{
    Client, ClientBuilder,
    elements::{Element, ElementRef},
};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::{PATIENCE, Running, World, executable, try_wait, wait_for};

/// The key under which WebDriver returns an element.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

/// Dropping it stops the host, and fails the test if the page has had an error.
pub struct Window<'a> {
    world: &'a World,
    session: Client,
    runtime: Runtime,
    _driver: Running,
}

impl World {
    /// Runs `whittle` with no arguments. No host may be running.
    pub fn open_window(&self) -> Window<'_> {
        let window = Window::launch(self, &executable("whittle"));
        window.script(include_str!("console.js"));
        window
    }
}

impl<'a> Window<'a> {
    /// Drives any Tauri program.
    pub fn launch(world: &'a World, program: &Path) -> Self {
        let (driver, port) = wait_for("WebKitWebDriver to start", || start_driver(world));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let options = json!({ "binary": program, "args": [] });
        builder.capabilities([("webkitgtk:browserOptions".into(), options)].into_iter().collect());
        let session = within_patience(&runtime, builder.connect(&format!("http://127.0.0.1:{port}"))).unwrap();
        Self { world, session, runtime, _driver: driver }
    }

    /// Clicks the enabled element that has this role, and whose name is or begins with `name`, once there is one.
    #[track_caller]
    pub fn click(&self, role: &str, name: &str) {
        // The page can move between the aim and the click, so the element itself says whether it was hit.
        const WATCH: &str = "window.hit = false;
            const event = arguments[0].hasAttribute('aria-haspopup') ? 'pointerdown' : 'click';
            arguments[0].addEventListener(event, () => { window.hit = true }, { once: true, capture: true })";
        self.until(&format!("{role} {name:?} to click"), || {
            let element = self.find(role, name)?;
            self.block(self.session.execute(WATCH, vec![json!(element)])).ok()?;
            if self.block(element.click()).is_err() {
                // It may lie beneath a bar that floats, which WebDriver takes for being in view.
                let reveal = "arguments[0].scrollIntoView({ block: 'center' })";
                return self.block(self.session.execute(reveal, vec![json!(element)])).ok().and(None);
            }
            (self.script("return window.hit") == true).then_some(())
        });
    }

    /// Types into the text box with this label. WebDriver spells Enter `\u{e007}`.
    #[track_caller]
    pub fn fill(&self, label: &str, keys: &str) {
        self.until(&format!("a text box {label:?}"), || self.block(self.find("textbox", label)?.send_keys(keys)).ok());
    }

    /// What the text box with this label holds.
    #[track_caller]
    pub fn value(&self, label: &str) -> String {
        self.until(&format!("a text box {label:?}"), || self.block(self.find("textbox", label)?.prop("value")).ok()?)
    }

    /// Types wherever the focus is.
    pub fn press(&self, keys: &str) {
        self.block(async { self.session.active_element().await?.send_keys(keys).await }).unwrap();
    }

    /// Presses Tab until the element with this role and name has the focus.
    #[track_caller]
    pub fn tab_to(&self, role: &str, name: &str) {
        const MOST_STOPS: usize = 100;
        let has_focus = |element| {
            let asking = self.session.execute("return arguments[0] === document.activeElement", vec![json!(element)]);
            self.block(asking).is_ok_and(|has| has == true)
        };
        self.until(&format!("Tab to reach {role} {name:?}"), || {
            for _ in 0..MOST_STOPS {
                if has_focus(self.find(role, name)?) {
                    return Some(());
                }
                self.block(async { self.session.active_element().await?.send_keys("\u{e004}").await }).ok()?;
            }
            None
        });
    }

    #[track_caller]
    pub fn wait_for(&self, role: &str, name: &str) {
        self.until(&format!("{role} {name:?}"), || self.find(role, name));
    }

    #[track_caller]
    pub fn wait_for_text(&self, text: &str) {
        self.until(&format!("the text {text:?}"), || self.text().contains(text).then_some(()));
    }

    /// All the text that is shown.
    pub fn text(&self) -> String {
        let text = self.block(self.session.execute("return document.body.innerText", Vec::new()));
        text.ok().and_then(|text| text.as_str().map(String::from)).unwrap_or_default()
    }

    /// Runs the body of an async function in the page, and gives what it returns.
    pub fn script(&self, body: &str) -> Value {
        let script = format!("(async () => {{ {body} }})().then(arguments[0], (thrown) => arguments[0]({{ thrown }}))");
        self.block(self.session.execute_async(&script, Vec::new())).unwrap()
    }

    /// Takes the errors that the console has had, for a test that causes some.
    pub fn complaints(&self) -> Vec<Value> {
        let taking = self.session.execute("return window.complaints?.splice(0)", Vec::new());
        // The window may have been closed.
        let taken = self.runtime.block_on(async { tokio::time::timeout(PATIENCE, taking).await.ok()?.ok() });
        taken.and_then(|taken| taken.as_array().cloned()).unwrap_or_default()
    }

    /// Goes on in the other of two windows.
    pub fn switch(&self) {
        let present = self.block(self.session.window()).unwrap();
        let other = || self.block(self.session.windows()).ok()?.into_iter().find(|handle| *handle != present);
        self.block(self.session.switch_to_window(wait_for("another window", other))).unwrap();
    }

    pub fn screenshot(&self, path: impl AsRef<Path>) {
        // Without OpenGL, the driver waits for a repaint that a still page would never make.
        self.script(
            "const unseen = { outline: ['1px solid #00000001', '2px solid #00000001'], outlineOffset: ['-2px', '-2px'] };
             window.repainting = document.body.animate(unseen, { duration: 50, iterations: Infinity });
             await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))",
        );
        std::fs::write(path, self.block(self.session.screenshot()).unwrap()).unwrap();
        self.script("repainting.cancel()");
    }

    fn find(&self, role: &str, name: &str) -> Option<Element> {
        let found = self.block(self.session.execute(include_str!("find.js"), vec![role.into(), name.into()])).ok()?;
        Some(Element::from_element_id(self.session.clone(), ElementRef::from(found[ELEMENT].as_str()?.to_owned())))
    }

    #[track_caller]
    fn until<T>(&self, what: &str, look: impl FnMut() -> Option<T>) -> T {
        match try_wait(look) {
            Some(found) => found,
            None => panic!("gave up waiting for {what}. The window says:\n{}", self.text()),
        }
    }

    fn block<T>(&self, work: impl Future<Output = T>) -> T {
        within_patience(&self.runtime, work)
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        let complaints = if std::thread::panicking() { Vec::new() } else { self.complaints() };
        let _ = whittle_api::Client::stop(&self.world.root());
        let _ = self.runtime.block_on(async { tokio::time::timeout(PATIENCE, self.session.clone().close()).await });
        assert!(complaints.is_empty(), "the console had errors: {complaints:#?}");
    }
}

fn within_patience<T>(runtime: &Runtime, work: impl Future<Output = T>) -> T {
    runtime.block_on(async { tokio::time::timeout(PATIENCE, work).await }).expect("WebDriver did not answer")
}

/// The driver cannot choose its own port. If another program takes this one first, the driver ends.
fn start_driver(world: &World) -> Option<(Running, u16)> {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut command = world.command("WebKitWebDriver");
    let mut driver = Running::start(command.arg(format!("--port={port}")).env("TAURI_WEBVIEW_AUTOMATION", "true"));
    try_wait(|| (!driver.is_running() || TcpStream::connect(("127.0.0.1", port)).is_ok()).then_some(()));
    driver.is_running().then_some((driver, port))
}
