//! The Connections surface, in the real window.

use whittle_e2e::wait_until;

use super::*;
use crate::grants::keyring;

#[test]
fn a_server_is_added_reviewed_and_imported_and_its_key_is_never_shown() {
    let world = with_servers(World::desktop());
    let _keyring = keyring(&world);
    let files = json!({ "command": "mcp-server-filesystem", "args": ["${userHome}"] });
    world.write(".cursor/mcp.json", &json!({ "mcpServers": { "files": files } }).to_string());
    let window = world.open_window();
    window.click("link", "Agents");
    window.click("link", "Connections");
    window.click("button", "Add a connection");
    window.fill("Name", "Everything");
    window.fill("Command", "mcp-server-everything 'stdio");
    window.click("button", "Add a variable");
    window.fill("Name of variable 1", "API_KEY");
    window.fill("Value of variable 1", KEY);
    window.click("button", "Add and test");
    window.wait_for_text("A quote in the command is not closed");
    window.fill("Command", "'");
    window.click("button", "Add and test");

    window.wait_for_text("Echoes back the input");
    let access = |name: &str| {
        let tools = connections(&world, &["show", "Everything"])["tools"].take();
        tools.as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap()["access"].clone()
    };
    assert_eq!(access("echo"), "asks");
    window.click("radio", "get-env: Off");
    window.click("button", "Save review");
    wait_until("the review", || access("echo") == "read");
    assert_eq!(access("get-env"), "off");

    window.click("button", "Edit");
    assert_eq!(window.value("Value of variable 1"), "");
    assert!(
        window.text().contains("API_KEY") && !window.script("return document.body.outerHTML").to_string().contains(KEY)
    );
    window.click("button", "Cancel");

    window.click("link", "Connections");
    window.click("button", "Import");
    window.click("checkbox", "files");
    window.click("button", "Import and test");
    window.wait_for_text("to review");
    assert_eq!(connections(&world, &[])[1]["state"], "ok");
}
