//! What a manifest may ask for, and how long a grant lasts.

use jiff::SignedDuration;
use whittle_apps::{
    InstallOptions, Installed, Source,
    grants::{Granted, Lack},
};
use whittle_gate::Place;
use whittle_store::Code;

use crate::support::{World, assert_has, source, with};

const HERE: Place = Place::Window;
const CODE: &str = r#"export const tick = write("Tick", () => {});
export const look = read("Look", () => 1);
export const add = write("Add", { text: z.string() }, () => {});"#;
pub const EVERYTHING: &str = r#"hosts = [{ host = "a.test", reason = "A" }, { host = "b.test", reason = "B" }]
addresses = { reason = "Feeds" }
secrets = [{ name = "key", label = "API key", host = "a.test", query = "key", reason = "Sign in" }]
folders = [{ name = "reports", write = false, reason = "Reports" }]
model = { daily_tokens = 500, reason = "Summaries" }"#;

pub fn asking(capabilities: &str) -> Source {
    let manifest = format!("name = \"Test\"\n[capabilities]\n{capabilities}\n");
    let follow = r#"export const follow = write("Follow", { url: z.address() }, () => {});"#;
    let code = CODE.to_owned() + if capabilities.contains("addresses") { follow } else { "" };
    with(source("create table notes (id integer primary key, text text);", &code), "app.toml", &manifest)
}

impl World {
    pub fn granting(capabilities: &str) -> Self {
        let world = Self::empty();
        let options = InstallOptions { grant: true, ..InstallOptions::default() };
        if let Installed::Failed { report } =
            world.apps.install(HERE, &world.write(&asking(capabilities)), options).unwrap()
        {
            panic!("{report}");
        }
        world
    }

    pub fn granted(&self) -> Granted {
        self.apps.grants().of(&self.id).unwrap()
    }

    pub fn has_no_grant(&self) -> bool {
        self.granted().fingerprint() == Granted::default().fingerprint() && self.granted().addresses.is_empty()
    }

    fn pick_reports(&self) {
        let folder = self.folder.path().join("reports");
        std::fs::create_dir_all(&folder).unwrap();
        self.apps.grants().set_folder(HERE, &self.id, "reports", &folder).unwrap();
    }
}

#[test]
fn the_check_says_what_is_wrong_with_a_capability_or_schedule_and_how_to_write_it() {
    let world = World::empty();
    let secret = |rest: &str| {
        let hosts = "hosts = [{ host = \"*.a.test\", reason = \"A\" }]";
        format!("{hosts}\nsecrets = [{{ name = \"key\", label = \"Key\", reason = \"A\", {rest} }}]")
    };
    let schedule = |name: &str, every: &str| format!("[[schedules]]\noperation = \"{name}\"\nevery = \"{every}\"");
    let cases = [
        ("hosts = [\"a.test\"]".into(), "Write `hosts = [{ host ="),
        ("notify = true".into(), "Write `notify = { reason"),
        ("camera = { reason = \"A\" }".into(), "unknown field `camera`"),
        ("notify = { reason = \" \" }".into(), "The reason for notify must be one line"),
        ("notify = { reason = \"a\\u202eb\" }".into(), "The reason for notify must be one line"),
        ("hosts = [{ host = \"https://A.test\", reason = \"A\" }]".into(), "Write \"a.test\""),
        ("hosts = [{ host = \"*.test\", reason = \"A\" }]".into(), "app.toml:3:19: \"*.test\" cannot be granted"),
        ("folders = [{ name = \"a\", reason = \"A\" }, { name = \"a\", reason = \"B\" }]".into(), "listed twice"),
        ("folders = [{ name = \"../a\", reason = \"A\" }]".into(), "cannot be a name"),
        ("model = { daily_tokens = 0, reason = \"A\" }".into(), "`daily_tokens` must be from 1"),
        ("apps = [{ app = \"A B\", operation = \"x\", reason = \"A\" }]".into(), "cannot be an app's id"),
        (secret("host = \"b.test\", query = \"k\""), "not among `hosts`"),
        (secret("host = \"*.a.test\", query = \"k\""), "goes to one host"),
        (secret("host = \"x.a.test\""), "one header or one query"),
        (secret("host = \"x.a.test\", header = \"Host\""), "one header or one query"),
        (schedule("tock", "2 hours"), "Did you mean tick?"),
        (schedule("look", "2 hours"), "only reads"),
        (schedule("add", "2 hours"), "add needs text"),
        (schedule("tick", "sometimes"), "every = \"30 minutes\""),
    ];
    for (capabilities, said) in cases {
        assert_has(world.apps.check(&asking(&capabilities)), said);
    }
    let sound = secret("host = \"x.a.test\", header = \"X-Key\"") + "\n" + &schedule("tick", "friday 17:00");
    assert!(world.apps.check(&asking(&sound)).passed());
}

#[test]
fn an_app_installed_without_a_grant_opens_and_says_what_it_lacks() {
    let world = World::empty();
    world.make_live(&asking(EVERYTHING));
    assert!(world.has_no_grant());
    assert_has(world.text("/"), "Hello");
    let missing: Vec<_> =
        world.apps.grants().permissions(&world.id).unwrap().iter().flat_map(|it| it.missing()).collect();
    assert_eq!(
        [&*missing[0], &missing[3], &missing[4]],
        ["permission to connect to a.test", "your API key", "a reports folder"]
    );
    assert!(!world.apps.grants().grant_address(HERE, &world.id, "https://blog.test").unwrap());
    assert_eq!(world.apps.grants().named(&world.id, "notify").unwrap_err().code, Code::NotFound);
}

#[test]
fn what_a_release_widens_is_no_longer_granted_and_going_back_does_not_grant_it_again() {
    let world = World::granting(EVERYTHING);
    world.pick_reports();
    let before = world.granted();
    assert_eq!((before.secrets.len(), before.folders.len(), before.model.is_some()), (1, 1, true));

    world.make_live(&asking(&EVERYTHING.replace("Reports", "Your reports")));
    assert_eq!(world.granted().fingerprint(), before.fingerprint(), "a new reason reaches no further");

    let wider = EVERYTHING.replace("false", "true").replace("500", "501").replace("\"a.test\", q", "\"b.test\", q");
    world.make_live(&asking(&wider));
    let is_narrowed =
        |now: Granted| now.hosts.len() == 2 && now.secrets.is_empty() && now.folders.is_empty() && now.model.is_none();
    assert!(is_narrowed(world.granted()));
    world.apps.go_back(HERE, &world.id, 1).unwrap();
    assert_eq!(world.granted().declared, before.declared);
    assert!(is_narrowed(world.granted()));
}

#[test]
fn a_grant_narrows_with_a_release_and_ends_with_one_that_drops_it() {
    let world = World::granting(EVERYTHING);
    world.apps.grants().grant_address(HERE, &world.id, "https://blog.test").unwrap();
    world.make_live(&asking("model = { daily_tokens = 100, reason = \"Less\" }"));
    assert_eq!(world.granted().model.unwrap().daily_tokens, 100);
    world.make_live(&asking(EVERYTHING));
    assert!(world.has_no_grant());
    world.apps.grants().grant(HERE, &world.id, &world.granted().declared.all()).unwrap();
    assert!(world.granted().takes_addresses && world.granted().addresses.is_empty());
}

const CALLS: &str = r#"apps = [{ app = "other", operation = "tick", reason = "Tick" }]"#;

fn install_other(world: &World, capabilities: &str, effect: &str) {
    let source = asking(capabilities);
    let (_, code) = source.files().find(|(path, _)| *path == "app.tsx").unwrap();
    let code = code.replace("write(\"Tick", &format!("{effect}(\"Tick"));
    let (folder, options) = (world.folder.path().join("other"), InstallOptions { grant: true, ..Default::default() });
    std::fs::remove_dir_all(&folder).ok();
    std::fs::rename(world.write(&with(source, "app.tsx", &code)), &folder).unwrap();
    assert!(matches!(world.apps.install(HERE, &folder, options).unwrap(), Installed::Live { .. }));
}

#[test]
fn an_apps_reach_changes_with_that_of_an_operation_that_it_calls() {
    let world = World::granting(CALLS);
    let reach = |capabilities, effect| {
        install_other(&world, capabilities, effect);
        world.granted().fingerprint()
    };
    let host = r#"hosts = [{ host = "a.test", reason = "A" }]"#;
    let inside = reach("", "write");
    assert_eq!(reach(host, "write"), inside, "a write reaches no host");
    let outside = reach("", "external");
    assert_ne!(outside, inside);
    assert_ne!(reach(host, "external"), outside);
    assert_ne!(reach(CALLS, "external"), outside, "and a circle of calls ends");
}

#[test]
fn an_app_is_called_for_as_long_as_a_live_one_declares_the_call() {
    let (world, other) = (World::granting(CALLS), "other".parse().unwrap());
    install_other(&world, "", "write");
    assert_eq!([&other, &world.id].map(|app| world.apps.is_called(app).unwrap()), [true, false]);
    world.apps.remove_app(HERE, &world.id).unwrap();
    assert!(!world.apps.is_called(&other).unwrap());
}

#[test]
fn leave_to_call_an_app_does_not_pass_to_the_next_with_its_id() {
    let world = World::granting(CALLS);
    install_other(&world, "", "write");
    assert_eq!(world.granted().apps.len(), 1);
    world.apps.remove_app(HERE, &"other".parse().unwrap()).unwrap();
    install_other(&world, "", "write");
    assert!(world.has_no_grant());
}

#[test]
fn typed_addresses_are_granted_and_revoked_one_by_one_and_survive_a_restart() {
    let world = World::granting(EVERYTHING);
    let before = world.granted().fingerprint();
    let typed = ["https://Blog.test/feed?a", "http://old.test/", "file:///etc", "https://me:pw@c.test", "words"];
    let taken = typed.map(|address| world.apps.grants().grant_address(HERE, &world.id, address).unwrap());
    assert_eq!(taken, [true, true, false, false, false]);
    let world = world.restart();
    assert_eq!(world.granted().addresses, ["blog.test", "http://old.test"]);
    assert_eq!(world.granted().fingerprint(), before);

    let grants = world.apps.grants();
    grants.revoke_address(HERE, &world.id, "blog.test").unwrap();
    assert_eq!(world.granted().addresses, ["http://old.test"]);
    assert_eq!(grants.revoke_address(HERE, &world.id, "blog.test").unwrap_err().code, Code::NotFound);
    grants.revoke(HERE, &world.id, "addresses").unwrap();
    assert!(world.granted().addresses.is_empty() && world.granted().fingerprint() != before);
}

#[test]
fn a_folder_is_never_whittles_own_and_is_forgotten_when_revoked() {
    let world = World::granting(EVERYTHING);
    let grants = world.apps.grants();
    for folder in [world.app_folder(), world.folder.path().into(), world.folder.path().join("nowhere")] {
        assert_eq!(grants.set_folder(HERE, &world.id, "reports", &folder).unwrap_err().code, Code::Invalid);
    }
    let lacks = || grants.permissions(&world.id).unwrap()[4].lacks;
    world.pick_reports();
    assert_eq!(lacks(), None);
    grants.revoke(HERE, &world.id, "folder:reports").unwrap();
    grants.grant(HERE, &world.id, &world.granted().declared.all()).unwrap();
    assert_eq!((lacks(), world.granted().folders), (Some(Lack::Folder), Vec::new()));
}

#[test]
fn tokens_are_counted_by_the_persons_day() {
    let world = World::granting(EVERYTHING);
    let spend = |tokens| {
        world.apps.grants().spend_tokens(&world.id, tokens).unwrap();
        world.apps.grants().tokens_today(&world.id).unwrap()
    };
    assert_eq!([300, -100, 50].map(spend), [300, 200, 250]);
    world.clock.advance(SignedDuration::from_hours(2));
    assert_eq!([-100, 7].map(spend), [0, 7]);
}
