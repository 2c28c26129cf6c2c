//! A capability comes only with a yes that showed it.

use serde_json::{Value, json};
use whittle_apps::{Accepted, Activation};
use whittle_engineer::{BuildStatus, ChangeStatus, NewChange, Terms};
use whittle_scripted_model::Turn;

use crate::{books::*, world::*};

fn reaching() -> Value {
    let secret = json!({"name": "API Key", "label": "API key", "host": "https://Books.test/v1", "query": "key",
        "header": "", "reason": "Sign in"});
    json!({
        "capabilities": {"secrets": [secret], "notify": {"reason": "Say what is new"}},
        "schedules": [{"operation": "refresh", "every": "30 minutes"}],
    })
}

fn refresh() -> Value {
    let code = "import { external } from \"whittle\";\nexport const refresh = external(\"Refresh\", async () => 1);\n";
    hunk("app.tsx", "import { page,", &format!("{code}import {{ page,"))
}

#[test]
fn approving_a_spec_grants_what_it_lists_and_the_draft_may_ask_for_no_more() {
    let (listed, more) = ("[capabilities]\n", "[capabilities]\naddresses = { reason = \"More\" }\n");
    let greedy = edit([stat("finished"), refresh(), examples(&[LISTED, COUNTED]), hunk("app.toml", listed, more)]);
    let world = World::new([spec_with(reaching()), greedy, edit([hunk("app.toml", more, listed)])]);

    let build = world.build();
    assert_eq!((build.status, &build.app), (BuildStatus::Ready, &None), "--yes approves no capability");
    let shown: Vec<_> = build.capabilities.iter().map(|asked| asked.title.as_str()).collect();
    assert_eq!(shown, ["Connect to books.test", "Send your API key to books.test", "Show notifications"]);
    assert_eq!(build.schedules, ["refresh: Every 30 minutes"]);

    let build = world.settled(world.engineer.approve(HERE, build.id));
    assert_eq!(build.status, BuildStatus::Live, "{build:#?}");
    world.assert_told(1, &["<topic name=\"network\">", "<topic name=\"notify\">", "<topic name=\"schedules\">"]);
    world.assert_told(2, &["asks for more than was approved: Connect to the addresses"]);
    let app = build.app.unwrap();
    let granted = world.apps.grants().of(&app).unwrap();
    assert_eq!((granted.hosts, granted.notify, granted.takes_addresses), (vec!["books.test".into()], true, false));
    assert_eq!(granted.secrets[0].name, "api_key");
    assert_eq!(world.apps.get(&app).unwrap().schedules[0].every, "30 minutes");
}

#[test]
fn a_capability_or_cadence_that_cannot_be_goes_back_to_the_model() {
    let wrong = json!({
        "capabilities": {"hosts": [{"host": "*", "reason": "Anything"}]},
        "schedules": [{"operation": "refresh", "every": "now and then"}],
    });
    let world = World::new([spec_with(wrong), spec()]);
    assert!(world.start().capabilities.is_empty());
    world.assert_told(1, &["\"*\" cannot be granted", "30 minutes"]);
}

#[test]
fn a_change_that_adds_a_capability_waits_for_a_yes_to_exactly_that() {
    let wider = hunk("app.toml", "", "[capabilities]\nhosts = [{ host = \"books.test\", reason = \"Find covers\" }]\n");
    let world = World::with_books([told("Covers", [figure("n"), example("n"), criterion("n"), wider])]);
    assert_at(
        &world.change(NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking("covers") }),
        ChangeStatus::Review,
        1,
    );

    let comparison = world.apps.review(HERE, &app(), false).unwrap().unwrap().comparison;
    assert_eq!(comparison.capabilities[0].to_string(), "Connect to books.test: Find covers");
    let activate = |terms| world.engineer.activate(HERE, &app(), &comparison.draft, Accepted { loss: None, terms });
    for terms in [None, Some("of something else")] {
        assert!(matches!(activate(terms), Ok(Activation::Stopped { .. })));
    }
    assert!(world.apps.get(&app()).unwrap().capabilities.is_empty());
    assert!(matches!(activate(comparison.terms.as_deref()), Ok(Activation::Live { .. })));
    assert_eq!(world.apps.grants().of(&app()).unwrap().hosts, ["books.test"]);
}

#[test]
fn only_an_app_that_the_request_names_is_described_and_never_its_rows() {
    let world = World::with_books([spec(), spec()]);
    world.start();
    assert!(!world.sent(0)[0].contains("<other_app"));
    let request =
        whittle_engineer::NewBuild { request: "a wish list that adds to my Books app".into(), ..request(false) };
    world.settled(world.engineer.start(HERE, request));
    let sent = world.sent(1).concat();
    assert!(sent.contains("<other_app id=\"books\">") && sent.contains("books.create") && !sent.contains(MARKER));
}

#[test]
fn the_scaffold_of_an_app_that_takes_addresses_has_a_place_to_type_one() {
    let fields = json!([{"name": "site", "type": "link"}, {"name": "url", "type": "link", "required": true}]);
    let feeds =
        json!({"records": [{"name": "feeds", "fields": fields}], "capabilities": {"addresses": {"reason": "Read"}}});
    let world = World::new([spec_with(feeds), Turn::call("cannot", json!({"reason": "Enough"}))]);
    let app = world.settled(world.engineer.approve(HERE, world.start().id)).app.unwrap();
    world.assert_told(1, &["site link text", "url address text not null"]);
    let report = world.apps.check(&world.apps.draft(&app).unwrap());
    assert!(report.passed(), "{report}");
}
