//! The tray: what needs the person, their recent apps, and Quit.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
};

use tauri::{
    AppHandle, Manager, Wry,
    image::Image,
    include_image,
    menu::{Menu, MenuBuilder, MenuItem, Submenu, SubmenuBuilder},
    tray::TrayIconBuilder,
};
use whittle_api::Destination;
use whittle_gate::Place;
use whittle_host::{Glance, Host, Question};

use crate::clicks::Click;

const ID: &str = "whittle";
const CALM: Image<'_> = include_image!("../icons/64x64.png");
const NEEDS_YOU: Image<'_> = include_image!("../icons/needs-you.png");
/// A menu does not wrap its text.
const COLUMNS: usize = 56;

static FAILED: AtomicBool = AtomicBool::new(false);

/// Puts up the icon and keeps it true. It returns only if there can be none.
pub fn run(app: &AppHandle) {
    let ((made, was_made), handle) = (mpsc::channel(), app.clone());
    let _ = app.run_on_main_thread(move || {
        // On Linux the tray's library is loaded now, and its absence is a panic.
        let build = || TrayIconBuilder::with_id(ID).icon(CALM).tooltip("Whittle").build(&handle);
        let _ = made.send(catch_unwind(AssertUnwindSafe(build)).is_ok_and(|built| built.is_ok()));
    });
    if was_made.recv() != Ok(true) {
        FAILED.store(true, Ordering::Relaxed);
        return tracing::warn!("there is no tray icon: on Linux it needs libayatana-appindicator");
    }
    let mut waiting = 0;
    app.state::<Arc<Host>>().follow_glance(|glance| {
        let (handle, glance) = (app.clone(), glance.clone());
        let before = std::mem::replace(&mut waiting, glance.waiting());
        let _ = app.run_on_main_thread(move || {
            crate::dock::count(&handle, glance.waiting());
            if let Err(error) = draw(&handle, &glance, before) {
                tracing::warn!(%error, "could not update the tray");
            }
        });
    });
}

pub fn failed() -> bool {
    FAILED.load(Ordering::Relaxed)
}

fn draw(app: &AppHandle, glance: &Glance, waited: usize) -> tauri::Result<()> {
    let (Some(tray), waiting) = (app.tray_by_id(ID), glance.waiting()) else { return Ok(()) };
    tray.set_menu(Some(menu(app, glance)?))?;
    if (waiting > 0) != (waited > 0) {
        tray.set_icon(Some(if waiting > 0 { NEEDS_YOU } else { CALM }))?;
    }
    tray.set_tooltip(Some(format!("Whittle: {}", heading(waiting))))
}

fn heading(waiting: usize) -> String {
    match waiting {
        0 => "Nothing needs you".into(),
        1 => "1 thing needs you".into(),
        _ => format!("{waiting} things need you"),
    }
}

fn menu(app: &AppHandle, glance: &Glance) -> tauri::Result<Menu<Wry>> {
    let mut menu = MenuBuilder::new(app).item(&caption(app, &heading(glance.waiting()))?);
    for question in &glance.questions {
        menu = menu.item(&submenu(app, question)?);
    }
    for (title, destination) in &glance.others {
        menu = menu.text(Click::LeadTo(destination.clone()).id(), label(title));
    }
    if glance.more > 0 {
        menu = menu.text(Click::LeadTo(Destination::Today).id(), format!("And {} more…", glance.more));
    }
    if !glance.recent.is_empty() {
        menu = menu.separator().item(&caption(app, "Recent apps")?);
    }
    for (name, id) in &glance.recent {
        menu = menu.text(Click::LeadTo(Destination::App { app: id.clone() }).id(), label(name));
    }
    menu.separator()
        .text(Click::Raise.id(), "Open Whittle")
        .text(Click::LeadTo(Destination::Palette).id(), "Quick entry…")
        .text(Click::LeadTo(Destination::Capture).id(), "Capture…")
        .text(Click::Quit.id(), "Quit")
        .build()
}

/// The answers are in a submenu, which goes when its question does. In a flat list, the next question's Approve would
/// slide under the pointer.
fn submenu(app: &AppHandle, question: &Question) -> tauri::Result<Submenu<Wry>> {
    let mut menu = SubmenuBuilder::new(app, label(&question.title));
    for line in textwrap::wrap(&question.summary, COLUMNS) {
        menu = menu.item(&caption(app, &line)?);
    }
    menu = menu.separator();
    if !question.needs_look {
        let answer = |approve| Click::Answer { question: question.id, approve, place: Place::Tray }.id();
        menu = menu.text(answer(true), question.yes).text(answer(false), "Deny");
    }
    menu.text(Click::LeadTo(Destination::Today).id(), "Open").build()
}

fn caption(app: &AppHandle, text: &str) -> tauri::Result<MenuItem<Wry>> {
    MenuItem::new(app, label(text), false, None::<&str>)
}

/// A lone `&` would underline the next letter, and vanish.
fn label(text: &str) -> String {
    text.replace('&', "&&")
}
