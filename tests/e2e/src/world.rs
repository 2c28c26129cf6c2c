//! A home folder, a data root and an environment that share nothing with the machine's own.

use std::{
    collections::BTreeMap,
    env,
    ffi::{OsStr, OsString},
    fs,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;
use tokio::net::TcpSocket;
use whittle_api::{Client, wire::Channel};
use whittle_store::Root;

use crate::{Display, Ended, Running};

pub fn repository() -> PathBuf {
    let package = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    Path::new(&package).ancestors().find(|folder| folder.join("Cargo.lock").exists()).unwrap().into()
}

/// One that cargo built with the same profile as the running test or benchmark, or else one that is installed.
pub fn executable(name: &str) -> PathBuf {
    let path = env::var_os("WHITTLE_INSTALLED").map_or_else(profile_folder, PathBuf::from).join(name);
    assert!(path.exists(), "{} is missing: run `cargo xtask test`", path.display());
    path
}

fn profile_folder() -> PathBuf {
    let this = env::current_exe().unwrap();
    this.ancestors().skip(1).find(|folder| !folder.ends_with("deps") && !folder.ends_with("examples")).unwrap().into()
}

pub struct World {
    variables: BTreeMap<String, OsString>,
    pub(crate) display: Option<Display>,
    /// Bound and not listening, so the search for a local Ollama is refused and can reach nothing else.
    _no_ollama: TcpSocket,
    home: TempDir,
}

impl World {
    /// With an empty root and no display.
    pub fn headless() -> Self {
        let home = tempfile::tempdir().unwrap();
        let runtime = home.path().join("runtime");
        fs::DirBuilder::new().mode(0o700).create(&runtime).unwrap();
        let no_ollama = TcpSocket::new_v4().unwrap();
        no_ollama.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let variables: [(&str, OsString); _] = [
            ("PATH", "/usr/bin:/bin".into()),
            ("LANG", "C.UTF-8".into()),
            ("HOME", home.path().into()),
            ("XDG_RUNTIME_DIR", runtime.into()),
            ("WHITTLE_ROOT", home.path().join("root").into()),
            // Shared, so that the type checker is unpacked once and not for every world.
            ("WHITTLE_CACHE", profile_folder().join("whittle-cache").into()),
            ("OLLAMA_HOST", no_ollama.local_addr().unwrap().to_string().into()),
            ("NO_AT_BRIDGE", "1".into()),
        ];
        let variables = variables.into_iter().map(|(name, value)| (name.into(), value)).collect();
        Self { variables, display: None, _no_ollama: no_ollama, home }
    }

    /// With an X server and a session bus of its own.
    pub fn desktop() -> Self {
        let mut world = Self::headless();
        world.add_display();
        world
    }

    pub fn add_display(&mut self) {
        let display = Display::start(self);
        self.set("DISPLAY", &display.name);
        self.set("DBUS_SESSION_BUS_ADDRESS", &display.bus_address);
        self.display = Some(display);
    }

    pub fn set(&mut self, variable: &str, value: impl AsRef<OsStr>) {
        self.variables.insert(variable.into(), value.as_ref().into());
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn root(&self) -> Root {
        Root::locate(Some(self.variables["WHITTLE_ROOT"].clone().into())).unwrap()
    }

    /// Writes a file below the home folder, which is where commands run.
    pub fn write(&self, path: impl AsRef<Path>, text: &str) {
        let path = self.home().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn configure(&self, config: &str) {
        self.write(self.root().config(), config);
    }

    /// Any program, with only this world's environment.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.variables).current_dir(self.home());
        command
    }

    /// Starts `whittle` with these arguments.
    pub fn start(&self, args: &[&str]) -> Running {
        Running::start(self.command(executable("whittle")).args(args))
    }

    /// Starts `whittle` on a pseudo-terminal. The arguments are shell text, and both outputs come as one.
    pub fn start_on_terminal(&self, args: &str) -> Running {
        let mut script = self.command("script");
        script.env("WHITTLE", executable("whittle")).args(["--quiet", "--return", "--flush", "--command"]);
        Running::start(script.arg(format!(r#"exec "$WHITTLE" {args}"#)).arg("/dev/null"))
    }

    #[track_caller]
    pub fn whittle(&self, args: &[&str]) -> Ended {
        self.start(args).finish()
    }

    /// What a command that must succeed prints with `--json`.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.whittle(&[&["--json"], args].concat()).exited(0).json()
    }

    /// Starts `whittle serve`, and waits until it listens.
    #[track_caller]
    pub fn serve(&self) -> Running {
        let mut host = self.start(&["serve"]);
        host.wait_for_output("is running");
        host
    }

    /// On the `mcp` channel, the person has let it see internal data.
    #[track_caller]
    pub fn client(&self, channel: Channel) -> Client {
        if channel == Channel::Mcp {
            self.json(&["clients", "allow", "Unnamed client"]);
        }
        Client::connect(&self.root(), channel).unwrap().expect("no host is running")
    }
}

impl Drop for World {
    fn drop(&mut self) {
        let _ = Client::stop(&self.root());
        if std::thread::panicking() {
            eprintln!("{}", fs::read_to_string(whittle_api::log::path(&self.root())).unwrap_or_default());
        }
    }
}
