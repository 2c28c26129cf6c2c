//! Every screen works by keyboard, passes axe, and fits a small window.

mod audit;
mod keyboard;
mod lived_in;
mod narrow;

use audit::{Audit, LAPTOP, beside};
use whittle_e2e::World;

#[test]
fn every_screen_of_an_empty_root_is_accessible() {
    Audit::open(&World::desktop()).tour("empty.txt");
}

#[test]
fn every_screen_of_a_lived_in_root_is_accessible() {
    let world = World::desktop();
    let audit = Audit::open(&world);
    let _servers = lived_in::fill(&world, &audit.window);
    audit.tour("lived_in.txt");
}

#[test]
fn every_component_of_an_app_is_accessible() {
    let world = World::desktop();
    let audit = Audit::open(&world);
    world.json(&["install", &beside("studio")]);
    audit.tour("studio.txt");
}

#[test]
fn menus_popovers_and_what_else_opens_over_a_screen_are_accessible() {
    let world = World::desktop();
    let audit = Audit::open(&world);
    let _servers = lived_in::fill(&world, &audit.window);
    audit.tour("over.txt");
}

#[test]
fn an_apps_own_window_is_accessible() {
    let world = World::desktop();
    let audit = Audit::open(&world);
    world.json(&["install", &beside("studio")]);
    audit.window.click("link", "Studio");
    audit.alone("Studio").tour("alone.txt");
}

/// Each is a fault's first words, and a script that gives a sound screen's `button` that fault.
const PLANTED: [(&str, &str); 11] = [
    ("stray word", "button.textContent = 'draft:edit'"),
    ("button-name", "button.textContent = ''"),
    ("color-contrast", "button.style.color = '#ccc'"),
    ("heading-order", "button.innerHTML = '<h5>Deep</h5>'"),
    ("sideways", "button.style.width = '3000px'"),
    ("cut off", "Object.assign(button.parentNode.style, { height: '8px', overflow: 'clip' })"),
    ("not reached", "button.tabIndex = -1"),
    ("trap", "button.onkeydown = (event) => event.preventDefault()"),
    ("focus unmarked", "button.style.outline = 'none'"),
    ("focus out of sight", "button.style.opacity = 0"),
    (
        "target-size",
        "button.style.cssText = 'height: 9px; overflow: hidden; display: block'; button.after(button.cloneNode(true))",
    ),
];

#[test]
fn each_check_finds_a_fault_that_is_planted_for_it() {
    let world = World::desktop();
    let audit = Audit::open(&world);
    audit.take(LAPTOP);
    audit.window.script("location.hash = '#/today/backlog'");
    audit.window.wait_for_text("No plan is open.");
    let plant = |fault: &str| {
        audit.window.script(&format!(
            "document.querySelector('#planted')?.remove();
             document.querySelector('.screen').insertAdjacentHTML('beforeend', '<div id=planted><button>Planted</button></div>');
             const button = document.querySelector('#planted button'); {fault}"
        ));
        audit.faults()
    };
    assert_eq!(plant(""), [""; 0]);
    for (name, fault) in PLANTED {
        let found = plant(fault);
        assert!(found.iter().any(|fault| fault.starts_with(name)), "{name} is not among {found:#?}");
    }

    world.json(&["install", &beside("studio")]);
    audit.window.script("location.hash = '#/apps/studio/table'");
    audit.window.click("button", "More for Jobs");
    audit.window.wait_for("menuitem", "Export");
    audit.window.script("document.querySelector('[role=menuitem]').style.background = 'none'");
    assert!(audit.faults()[0].starts_with("focus unmarked"));
    assert_eq!(audit.leave(), None);

    audit.window.click("button", "Commands");
    audit.window.wait_for("dialog", "Commands");
    audit.window.script("addEventListener('focusin', ({ target }) => target.closest('dialog') || target.blur())");
    assert_eq!(audit.leave().unwrap(), "focus lost: after Escape");
}
