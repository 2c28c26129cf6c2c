//! A world's X server and session bus, and what can be seen and done on them from outside the webview.

use std::path::Path;

use x11rb::{
    protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask},
    rust_connection::RustConnection,
};

use crate::{Running, World, wait_for, wait_until};

/// It names no service folders, so nothing installed on the machine is started through the bus.
const BUS_CONFIG: &str = r#"<busconfig>
  <type>session</type>
  <listen>unix:runtime=yes</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"#;

pub struct Display {
    pub name: String,
    pub bus_address: String,
    _servers: [Running; 2],
}

impl Display {
    pub(crate) fn start(world: &World) -> Self {
        let screen = ["-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset"];
        let mut x = Running::start(world.command("Xvfb").args(screen));
        world.write("bus.conf", BUS_CONFIG);
        let mut bus = Running::start(world.command("dbus-daemon").args(["--config-file=bus.conf", "--print-address"]));
        let name = format!(":{}", x.wait_for_output("\n").trim());
        Self { name, bus_address: bus.wait_for_output("\n").trim().into(), _servers: [x, bus] }
    }
}

impl World {
    /// The ids of the visible native windows with exactly this title.
    pub fn windows(&self, title: &str) -> Vec<String> {
        let search = ["search", "--onlyvisible", "--name", &format!("^{title}$")];
        // xdotool fails with an X error if any window goes away while it looks.
        let found = wait_for("a whole search of the windows", || {
            Some(self.command("xdotool").args(search).output().unwrap()).filter(|found| found.stderr.is_empty())
        });
        String::from_utf8_lossy(&found.stdout).lines().map(String::from).collect()
    }

    #[track_caller]
    pub fn wait_for_window(&self, title: &str) -> String {
        wait_for(&format!("a window called {title:?}"), || self.windows(title).pop())
    }

    /// Does what a window manager's close button does.
    pub fn close_window(&self, title: &str) {
        let window = self.wait_for_window(title).parse().unwrap();
        let (server, _) = RustConnection::connect(Some(&self.display.as_ref().unwrap().name)).unwrap();
        let atom = |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let request = ClientMessageEvent::new(32, window, atom("WM_PROTOCOLS"), [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
        server.send_event(false, window, EventMask::NO_EVENT, request).unwrap().check().unwrap();
        wait_until("the window to close", || !self.windows(title).contains(&window.to_string()));
    }

    /// Presses a button of the native dialog with this title, counting from the left in a row of `of`.
    pub fn press(&self, title: &str, button: u32, of: u32) {
        self.wait_for_window(title);
        wait_until("the dialog to close", || {
            let Some(dialog) = self.windows(title).pop() else { return true };
            let geometry = self.xdotool(&["getwindowgeometry", "--shell", &dialog]).unwrap_or_default();
            let size = |name| geometry.lines().find_map(|line| line.strip_prefix(name)?.parse::<u32>().ok());
            if let (Some(width), Some(height)) = (size("WIDTH="), size("HEIGHT=")) {
                let (x, y) = (width * (2 * button - 1) / (2 * of), height.saturating_sub(16));
                self.xdotool(&["mousemove", "--window", &dialog, &x.to_string(), &y.to_string(), "click", "1"]);
            }
            false
        });
    }

    /// Types a path into the native file or folder dialog with this title, and accepts it.
    pub fn pick(&self, title: &str, path: &Path) {
        self.wait_for_window(title);
        // Keys that come before the dialog is ready are lost, so all of them are sent again until it closes.
        wait_until("the dialog to close", || {
            let Some(dialog) = self.windows(title).pop() else { return true };
            self.xdotool(&["windowfocus", &dialog, "key", "--delay", "100", "alt+Home", "ctrl+l", "ctrl+a"]);
            self.xdotool(&["type", path.to_str().unwrap()]);
            self.xdotool(&["key", "--delay", "400", "Delete", "Return"]);
            false
        });
    }

    /// Gives what it printed, if it succeeded.
    pub fn xdotool(&self, args: &[&str]) -> Option<String> {
        let output = self.command("xdotool").args(args).output().unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    }

    /// The whole screen, native dialogs included. It needs ImageMagick.
    pub fn screenshot(&self, path: impl AsRef<Path>) {
        Running::start(self.command("import").args(["-window", "root"]).arg(path.as_ref())).finish().exited(0);
    }
}
