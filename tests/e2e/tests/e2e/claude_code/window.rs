//! Claude Code in the real window, from the first run to the resume command.

use whittle_e2e::wait_until;
use whittle_scripted_model::Turn;

use super::{scene::isolated, write};

#[test]
fn one_click_sets_it_up_and_its_write_is_approved_in_the_thread() {
    isolated(|scene| {
        scene.world.configure("");
        scene.world.add_display();
        scene.model.push([write("note.md"), Turn::text("I wrote the note.")]);
        let window = scene.world.open_window();
        window.click("button", "Use Claude Code");
        window.wait_for_text("Ready to build with sonnet");

        window.click("button", "Ask");
        window.fill("Message", "Take notes\u{e007}");
        window.wait_for_text("Send this to a cloud model?");
        window.click("button", "Send");
        window.wait_for_text("Water the fern");
        window.click("button", "Approve");
        assert_eq!(scene.answer(), "I wrote the note.");
        assert!(scene.folder().join("note.md").exists());

        window.wait_for("link", "Trace");
        window.click("button", "More for this conversation");
        window.click("menuitem", "Open in Claude Code");
        window.wait_for_text("Paste it in a terminal.");
        // Ctrl-V.
        window.fill("Message", "\u{e009}v\u{e000}");
        wait_until("the command", || window.value("Message").contains("&& claude --resume "));

        window.click("link", "Settings");
        window.click("checkbox", "Use my Claude Code hooks, skills and servers");
        let config = || std::fs::read_to_string(scene.world.root().config()).unwrap();
        wait_until("the setting", || config().contains("own_settings = true"));
    });
}
