//! The corpora, and searching them.

mod agents;
mod window;

use serde_json::{Value, json};
use whittle_e2e::World;

const STARTER: &str = "# Sourdough starter\n\nFeed the starter rye flour every morning. See [[Baking]].\n";

/// The corpus `notes`, which is internal.
fn add_notes(world: &World) {
    world.write("notes/starter.md", STARTER);
    world.write("notes/Baking.md", "# Baking\n\nBake once the starter has doubled, at 240 degrees.\n");
    world.write("notes/trip.html", "<title>Kyoto</title><p>京都で<b>抹茶</b>を飲んだ。<script>hidden()</script>");
    world.json(&["library", "add", "notes"]);
}

fn paths(world: &World, args: &[&str]) -> Value {
    world.json(&[&["search"], args].concat())["hits"]
        .as_array()
        .unwrap()
        .iter()
        .map(|hit| hit["path"].clone())
        .collect()
}

fn best(world: &World, text: &str) -> String {
    world.json(&["search", text])["hits"][0]["id"].as_str().unwrap().into()
}

#[test]
fn a_folder_is_added_searched_and_followed_as_it_changes() {
    let world = World::headless();
    let _host = world.serve();
    assert!(world.whittle(&["search", "starter"]).exited(0).stdout.contains("library add"));
    assert!(world.whittle(&["library", "add", "missing"]).exited(1).stderr.contains("missing"));
    add_notes(&world);
    assert_eq!(paths(&world, &["starters"]), json!(["starter.md", "Baking.md"]));
    assert_eq!((paths(&world, &["抹茶"]), paths(&world, &["hidden"])), (json!(["trip.html"]), json!([])));
    assert_eq!(paths(&world, &["-rye\"*("]), json!(["starter.md"]));
    let printed = world.whittle(&["search", "rye", "--corpus", "Notes"]).exited(0).stdout;
    assert!(printed.contains("Sourdough starter  (notes: starter.md)\n    Feed the starter rye"), "{printed}");
    assert!(world.whittle(&["library", "add", "notes"]).stdout.contains("0 read, 3 unchanged"));

    world.write("notes/starter.md", "Spelt works too.");
    assert_eq!((paths(&world, &["spelt"]), paths(&world, &["rye"])), (json!(["starter.md"]), json!([])));
    let entry = best(&world, "spelt");
    assert!(world.json(&["library", "cite", &entry]).as_str().unwrap().starts_with("[starter](file:///"));
    world.json(&["library", "prune", &entry]);
    world.json(&["library", "index", "--rebuild"]);
    assert_eq!(paths(&world, &["spelt"]), json!([]));
    world.json(&["library", "restore", &entry]);
    assert_eq!(best(&world, "spelt"), entry);
    world.json(&["library", "remove", "notes"]);
    assert!(world.json(&["library"]) == json!([]) && world.home().join("notes/starter.md").exists());
}
