//! What a click in a menu or on a notification means. It travels whole in the item's id, so it is fixed when the item
//! is made and no later change can make it mean anything else.

use std::{sync::Arc, thread};

use serde::{Deserialize, Serialize};
use tauri::{AppHandle, Manager};
use whittle_api::Destination;
use whittle_gate::{ApprovalId, Place};
use whittle_host::Host;

use crate::{menu, window};

#[derive(Serialize, Deserialize)]
pub enum Click {
    Raise,
    LeadTo(Destination),
    Answer { question: ApprovalId, approve: bool, place: Place },
    InWindow(menu::InWindow),
    Quit,
}

impl Click {
    pub fn id(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

/// Returns at once, since event handlers must not wait for a window.
pub fn follow(app: &AppHandle, id: &str) {
    let (Ok(click), Some(host)) = (serde_json::from_str(id), app.try_state::<Arc<Host>>()) else { return };
    let (app, host) = (app.clone(), host.inner().clone());
    thread::spawn(move || {
        let done = match click {
            Click::Raise => window::raise(&app),
            Click::LeadTo(destination) => window::lead_to(&app, destination),
            Click::InWindow(action) => menu::perform(&app, action),
            Click::Answer { question, approve, place } => return host.answer_from(place, question, approve),
            Click::Quit => return host.stop(),
        };
        if let Err(error) = done {
            tracing::error!(%error, "could not follow a click");
        }
    });
}
