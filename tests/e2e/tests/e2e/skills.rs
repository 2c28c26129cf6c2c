//! Skills: the files in the person's home and in their projects, on the command line and on the Tools screen.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
};

use serde_json::{Value, json};
use whittle_e2e::{World, wait_until};

const NOTES: &str =
    "---\nname: notes\ndescription: >\n  Writes release\n  notés.\nlicense: MIT\n---\n\n# Notes\n\nBe **brief**.\n";
const OWN: &str = ".claude/skills/notes/SKILL.md";

fn column(world: &World, args: &[&str], key: &str) -> Value {
    world.json(args).as_array().unwrap().iter().map(|skill| skill[key].clone()).collect()
}

fn read(world: &World, path: &str) -> String {
    fs::read_to_string(world.home().join(path)).unwrap()
}

#[test]
fn skills_are_listed_by_scope_however_they_were_saved() {
    let world = World::headless();
    assert!(world.whittle(&["skills"]).exited(0).stdout.contains("No skills yet"));
    world.write(".agents/skills/notes/SKILL.md", NOTES);
    world.write(".claude/skills/bare/SKILL.md", "Only text.");
    world.write(".claude/skills/not-a-skill/README.md", "");
    symlink("../../.agents/skills/notes", world.home().join(".claude/skills/notes")).unwrap();
    world.write("code/api/.claude/skills/notes/SKILL.md", &format!("\u{feff}{}", NOTES.replace('\n', "\r\n")));
    world.write("code/web/.cursor/skills/notes/SKILL.md", "");
    let utf16: Vec<_> = format!("\u{feff}{NOTES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(world.home().join("code/web/.cursor/skills/notes/SKILL.md"), utf16).unwrap();
    world.json(&["projects", "code"]);

    assert_eq!(column(&world, &["skills"], "scope"), json!(["User", "User", "api", "web"]));
    let described = "Writes release notés.";
    assert_eq!(column(&world, &["skills"], "description"), json!(["", described, described, described]));
    assert_eq!(column(&world, &["skills", "--project", "web"], "scope"), json!(["User", "User", "web"]));
    assert!(world.whittle(&["skills"]).exited(0).stdout.contains("User/bare: It has no front matter"));
    assert!(world.whittle(&["skills", "show", "notes"]).exited(1).stderr.contains("api/notes"));
    assert_eq!(world.whittle(&["skills", "show", "web/notes"]).exited(0).stdout, NOTES);

    world.write("edited.md", &NOTES.replace("brief", "kind"));
    world.json(&["skills", "edit", "api/notes", "edited.md"]);
    let saved = read(&world, "code/api/.claude/skills/notes/SKILL.md");
    assert_eq!(saved, NOTES.replace("brief", "kind").replace('\n', "\r\n"));
}

#[test]
fn a_skill_with_a_stray_byte_is_not_opened_garbled() {
    let world = World::headless();
    world.write(OWN, "");
    fs::write(world.home().join(OWN), [NOTES.as_bytes(), b"It\x92s brief."].concat()).unwrap();
    assert!(world.whittle(&["skills", "show", "notes"]).exited(1).stderr.contains("Save it as UTF-8"));
}

#[test]
fn a_warning_names_what_would_make_an_agent_pass_a_skill_over() {
    let world = World::headless();
    for (source, why) in [
        ("---\nname: notes\ndescription: Use when: a tag is new\n---\n", "Line 3 is not valid YAML"),
        ("---\nname: notes\ndescription: Writes notes.\n  Use when: a tag is new\n---\n", "Line 4 is not valid YAML"),
        ("---\nname: notes\ndescription:\u{a0}Writes notes.\n---\n", "Line 3 has a no-break space"),
        ("---\ndescription: Writes notes.\n---\n", "It has no name. Add `name: notes`"),
        ("\n---\nname: notes\ndescription: Writes notes.\n---\n", "Remove what comes before"),
        ("---\nname: notes\ndescription: Writes notes.\n\n# Notes\n", "never ends"),
    ] {
        world.write(OWN, source);
        let problems = world.json(&["skills"])[0]["problems"].take();
        assert!(problems[0].as_str().is_some_and(|said| said.contains(why)) && problems[1].is_null(), "{problems}");
    }
}

#[test]
fn a_home_that_is_also_a_project_has_its_skills_once() {
    let mut world = World::headless();
    world.write("people/ana/.claude/skills/notes/SKILL.md", NOTES);
    let people = world.home().join("people");
    world.set("HOME", people.join("ana"));
    world.json(&["projects", people.to_str().unwrap()]);
    assert_eq!(column(&world, &["skills"], "scope"), json!(["User"]));
    assert_eq!(world.whittle(&["skills", "show", "notes"]).exited(0).stdout, NOTES);
}

#[test]
fn a_slip_neither_empties_a_skill_nor_makes_a_broken_one() {
    let world = World::headless();
    world.write(OWN, &NOTES.replace("Be ", "Be\r"));
    world.write("empty.md", "\n");
    fs::File::create(world.home().join("film.md")).unwrap().set_len(1 << 30).unwrap();
    let refusal = |args: &[&str]| world.whittle(&[&["skills"], args].concat()).exited(1).stderr;
    assert!(refusal(&["edit", "notes", "empty.md"]).contains("is empty"));
    assert!(refusal(&["edit", "notes", "film.md"]).contains("256 KB"));
    assert!(refusal(&["new", "wordy", &"a".repeat(1025)]).contains("1,024"));
    symlink("gone", world.home().join(".claude/skills/moved")).unwrap();
    assert!(refusal(&["new", "moved", "Moves."]).contains(".claude/skills/moved"));
    assert_eq!(column(&world, &["skills"], "name"), json!(["notes"]));

    // One stray carriage return does not make it a Windows file.
    world.write("edited.md", NOTES);
    world.json(&["skills", "edit", "notes", "edited.md"]);
    assert_eq!(read(&world, OWN), NOTES);
}

#[test]
fn a_duplicate_has_the_files_and_its_own_name_and_replaces_nothing() {
    let world = World::headless();
    world.write(OWN, NOTES);
    world.write(".claude/skills/notes/scripts/run.sh", "echo");
    let script = |skill: &str| world.home().join(skill).join("scripts/run.sh");
    fs::set_permissions(script(".claude/skills/notes"), fs::Permissions::from_mode(0o755)).unwrap();
    world.write("code/api/README.md", "");
    world.json(&["projects", "code"]);

    let made = world.json(&["skills", "duplicate", "notes", "api-notes", "--project", "api"]);
    assert_eq!((&made["scope"], &made["problems"]), (&json!("api"), &json!([])));
    let copy = "code/api/.claude/skills/api-notes";
    assert_eq!(read(&world, &format!("{copy}/SKILL.md")), NOTES.replace("name: notes", "name: api-notes"));
    assert_eq!(script(copy).metadata().unwrap().permissions().mode() & 0o777, 0o755);
    for (name, why) in [("notes", "already"), ("../notes", "A name is")] {
        assert!(world.whittle(&["skills", "duplicate", "api-notes", name]).exited(1).stderr.contains(why));
    }
    assert_eq!(read(&world, OWN), NOTES);

    let described = "Use when: a \"tag\" is #new";
    assert_eq!(world.json(&["skills", "new", "tags", described])["description"], described);
}

#[test]
fn a_link_to_another_file_is_neither_read_nor_written_nor_copied() {
    let world = World::headless();
    world.write("diary.txt", "My secret.");
    world.write(OWN, NOTES);
    let skills = world.home().join(".claude/skills");
    fs::create_dir(skills.join("linked")).unwrap();
    for link in ["linked/SKILL.md", "notes/reference.md"] {
        symlink(world.home().join("diary.txt"), skills.join(link)).unwrap();
    }
    assert!(world.whittle(&["skills"]).exited(0).stdout.contains("leads to something else"));
    world.whittle(&["skills", "show", "linked"]).exited(1);
    world.whittle(&["skills", "edit", "linked", OWN]).exited(1);
    assert!(world.whittle(&["skills", "duplicate", "notes", "copy"]).exited(1).stderr.contains("reference.md"));
    assert_eq!(read(&world, "diary.txt"), "My secret.");
    assert_eq!(fs::read_dir(skills).unwrap().count(), 2);
}

#[test]
fn the_tools_screen_makes_edits_and_duplicates_a_skill() {
    let world = World::desktop();
    let window = world.open_window();
    window.wait_for("textbox", "Describe the app you want");
    window.script("location.hash = '#/library/tools'");
    window.wait_for_text("No skills yet.");
    window.wait_for_text("No connections yet.");

    window.click("button", "New skill");
    window.fill("Name", "notes");
    window.fill("Description", "Writes release notes.\u{e007}");
    window.fill("SKILL.md", "Be **brief**. <script>window.ran = true</script>");
    world.write(OWN, NOTES);
    window.click("button", "Save");
    window.wait_for_text("changed elsewhere");
    assert_eq!(read(&world, OWN), NOTES);
    window.click("button", "Overwrite");
    window.wait_for_text("Be brief. <script>");
    assert_eq!(
        window.script("return [document.querySelector('.skill strong').innerText, !!window.ran]"),
        json!(["brief", false])
    );

    window.click("button", "Duplicate");
    window.click("button", "Make the copy");
    window.wait_for("heading", "notes-copy");
    window.click("button", "Close");
    window.wait_for("button", "notes-copy");
    let expected = read(&world, OWN).replace("name: notes", "name: notes-copy");
    wait_until("the copy", || read(&world, ".claude/skills/notes-copy/SKILL.md") == expected);
}
