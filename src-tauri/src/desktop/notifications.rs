//! System notifications: news that a click leads to, and questions with buttons that answer them.

use std::{sync::mpsc, thread, time::Duration};

use tauri::{AppHandle, Wry};
use tauri_plugin_notification::{Action, ActionType, NotificationBuilder, NotificationExt};
use whittle_api::Destination;
use whittle_gate::{ApprovalId, Place};
use whittle_host::{Notice, Question};
use whittle_store::Result;

use crate::{
    app::failed,
    clicks::{self, Click},
    platform,
};

/// A question's notification has the question's id, which is positive.
const NEWS: i32 = -1;
const MORE: i32 = -2;
const ON_TAP: &str = "tap";
/// The plugin shows in the background, and cannot close what it has not shown yet.
const SHOWING: Duration = Duration::from_secs(1);

pub fn listen(app: &AppHandle) -> Result<()> {
    let handle = app.clone();
    let listening = app.notification().on_action(move |performed| {
        let on_tap = performed.notification().and_then(|shown| shown.extra().get(ON_TAP)?.as_str());
        clicks::follow(&handle, on_tap.filter(|_| performed.action_id() == ON_TAP).unwrap_or(performed.action_id()));
    });
    listening.map_err(failed)
}

pub fn notify(app: &AppHandle, notice: &Notice) {
    show(draft(app, notice).id(NEWS));
}

pub fn ask(app: &AppHandle, question: &Question) {
    let answer = |approve| Click::Answer { question: question.id, approve, place: Place::Notification };
    let buttons = match question.needs_look {
        true => vec![(Click::LeadTo(Destination::Today), "Open")],
        false => vec![(answer(true), question.yes), (answer(false), "Deny")],
    };
    let actions = buttons.iter().map(|(click, title)| Action::builder(click.id(), *title).build()).collect();
    // One thread asks, and `show` copies the buttons, so each question can put its own under the same name.
    let _ = app.notification().register_action_types(vec![ActionType::builder("question").actions(actions).build()]);
    let notice =
        Notice { title: question.title.clone(), body: question.summary.clone(), destination: Destination::Today };
    show(draft(app, &notice).id(number(Some(question.id))).action_type_id("question"));
}

pub fn ask_more(app: &AppHandle, notice: &Notice) {
    show(draft(app, notice).id(MORE));
}

/// Only Linux can. Elsewhere the notification stays, and a click on it is told that it came too late.
pub fn withdraw(app: &AppHandle, question: Option<ApprovalId>) {
    let app = app.clone();
    thread::spawn(move || {
        let _ = app.notification().remove_active(vec![number(question)]);
        // The one for more questions may be wanted again by then.
        if question.is_some() {
            thread::sleep(SHOWING);
            let _ = app.notification().remove_active(vec![number(question)]);
        }
    });
}

/// As Whittle ends, since nothing would hear a click. A daemon that hangs is not waited for.
pub fn withdraw_all(app: &AppHandle) {
    let (app, (done, was_done)) = (app.clone(), mpsc::channel());
    thread::spawn(move || done.send(app.notification().remove_all_active().is_ok()));
    let _ = was_done.recv_timeout(SHOWING);
}

fn number(question: Option<ApprovalId>) -> i32 {
    question.map_or(MORE, |id| id.0.cast_signed())
}

fn draft(app: &AppHandle, Notice { title, body, destination }: &Notice) -> NotificationBuilder<Wry> {
    let on_tap = Click::LeadTo(destination.clone()).id();
    app.notification().builder().title(title).body(platform::notification_body(body)).extra(ON_TAP, on_tap)
}

fn show(notification: NotificationBuilder<Wry>) {
    if let Err(error) = notification.show() {
        tracing::warn!(%error, "could not show a notification");
    }
}
