//! The real host, in a process of its own, on a clock that the test moves. The process is this test executable again,
//! so that the shipped ones need no way to set the time, and a restart or a crash is a real one.

use std::{
    env,
    io::{self, BufRead, BufReader, Write},
    process::{Child, Stdio},
    thread,
};

use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};
use whittle_api::{Client, Command, Presence, wire::Channel};
use whittle_e2e::World;
use whittle_items::ItemId;
use whittle_pings::{Ping, Pings, Screen};
use whittle_platform::socket;
use whittle_store::{Clock, Result, Root, keychain::Keychain};

use crate::{Host, connection};

const LONDON: &str = "GMT0BST,M3.5.0/1,M10.5.0";
/// Tells the host's lines from the test harness's.
const MARK: &str = "clocked: ";

pub fn local(time: Timestamp) -> ZonedDateTime {
    time.to_zoned_datetime(TimeZone::posix(LONDON).unwrap())
}

struct AlwaysThere;

impl Screen for AlwaysThere {
    fn is_there(&self) -> bool {
        true
    }

    fn show(&self, _: &Ping) {}
}

/// Each line of input is a time. The first starts the host, and at each later one it does what its timers would.
#[test]
#[ignore = "not a test: `Clocked` starts it"]
fn host() {
    let Some(root) = env::var_os("CLOCKED_ROOT") else { return };
    let mut times = io::stdin().lines().map(|line| local(line.unwrap().parse().unwrap()));
    let clock = Clock::stopped(times.next().unwrap());
    let host = Host::open(Root::locate(Some(root.into())).unwrap(), Presence::Serving, clock.clone()).unwrap();
    let pings = Pings::open(host.store.clone(), host.items.clone(), Keychain::Absent, AlwaysThere).unwrap();
    let (listener, serving) = (socket::listen(host.store.root.path()).unwrap(), host.clone());
    thread::spawn(move || connection::accept_all(&serving, &listener));
    println!("{MARK}[]");
    for time in times {
        clock.set(time);
        host.scheduler.fire_due().unwrap().into_iter().for_each(|firing| firing.join().unwrap());
        let shown: Vec<_> = pings.do_due().unwrap().into_iter().map(|ping| ping.items).collect();
        println!("{MARK}{}", serde_json::to_string(&shown).unwrap());
    }
    host.stop();
    host.run_until_stopped();
}

/// Dropping it stops the host in good order.
pub struct Clocked {
    process: Child,
    client: Client,
}

impl Clocked {
    pub fn start(world: &World, now: Timestamp) -> Self {
        let mut command = world.command(env::current_exe().unwrap());
        command.args(["--exact", "month::clocked::host", "--ignored", "--nocapture"]);
        command.env("CLOCKED_ROOT", world.root().path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        tell(&mut process, now);
        hear(&mut process);
        Self { process, client: world.client(Channel::User) }
    }

    /// Gives the items of each ping that was shown.
    pub fn reach(&mut self, now: Timestamp) -> Vec<Vec<ItemId>> {
        tell(&mut self.process, now);
        hear(&mut self.process)
    }

    /// Kills it part of the way through what is due, once `until` has returned.
    pub fn crash_at(&mut self, now: Timestamp, until: impl FnOnce()) {
        tell(&mut self.process, now);
        until();
        self.process.kill().unwrap();
    }

    pub fn call<C: Command>(&mut self, command: C) -> Result<C::Output> {
        self.client.call(command)
    }
}

impl Drop for Clocked {
    fn drop(&mut self) {
        // This closes its input first.
        let _ = self.process.wait();
    }
}

fn tell(process: &mut Child, now: Timestamp) {
    process.stdin.as_mut().unwrap().write_all(format!("{now}\n").as_bytes()).unwrap();
}

fn hear(process: &mut Child) -> Vec<Vec<ItemId>> {
    let mut lines = BufReader::new(process.stdout.as_mut().unwrap()).lines().map(|line| line.unwrap());
    let pings = lines.find_map(|line| Some(serde_json::from_str(line.split_once(MARK)?.1).unwrap()));
    pings.expect("the host has ended")
}
