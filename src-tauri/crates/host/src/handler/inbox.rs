//! Commitments, captures and triage.

use whittle_api::commands::*;
use whittle_apps::{
    App, Kind,
    offers::IntentForm,
    view::{FormField, Typed},
};
use whittle_gate::Effect;
use whittle_inbox::{
    Capture, CaptureList, Commitment, CommitmentList, CommitmentReading, Filed, InboxCounts, TypedCommitment, Week,
    titled,
};
use whittle_library::{CorpusKind, NewNote};
use whittle_store::{Code, Error, Result};

use super::Session;

impl InboxCommands for Session<'_> {
    fn inbox_counts(&self, GetInboxCounts { project }: GetInboxCounts) -> Result<InboxCounts> {
        self.host.inbox.counts(project)
    }

    fn commitments(&self, ListCommitments { project, shown, limit }: ListCommitments) -> Result<CommitmentList> {
        self.host.inbox.commitments(project, shown.unwrap_or_default(), limit)
    }

    fn commitments_week(&self, GetWeek { project, limit }: GetWeek) -> Result<Week> {
        self.host.inbox.week(project, limit)
    }

    fn commitment_read(&self, ReadCommitment { text, due }: ReadCommitment) -> Result<CommitmentReading> {
        self.host.inbox.read_commitment(&text, due.as_deref())
    }

    fn commitment(&self, GetCommitment { commitment }: GetCommitment) -> Result<Commitment> {
        self.host.inbox.commitment(commitment)
    }

    fn commitment_add(&self, AddCommitment { typed }: AddCommitment) -> Result<Commitment> {
        self.host.inbox.commit(&typed)
    }

    fn commitment_edit(&self, EditCommitment { commitment, edit }: EditCommitment) -> Result<Commitment> {
        self.host.inbox.edit_commitment(commitment, edit)
    }

    fn commitment_delete(&self, DeleteCommitment { commitment }: DeleteCommitment) -> Result<Commitment> {
        self.host.inbox.delete_commitment(commitment)
    }

    fn commitment_restore(&self, RestoreCommitment { deleted }: RestoreCommitment) -> Result<()> {
        self.host.inbox.restore_commitment(&deleted)
    }

    fn captures(&self, ListCaptures { project, filed, limit }: ListCaptures) -> Result<CaptureList> {
        self.host.inbox.captures(project, filed.unwrap_or_default(), limit)
    }

    fn capture_get(&self, GetCapture { capture }: GetCapture) -> Result<Capture> {
        self.host.inbox.get_capture(capture)
    }

    fn capture_waiting(&self, GetWaitingCapture { capture }: GetWaitingCapture) -> Result<Capture> {
        self.host.inbox.waiting(capture)
    }

    fn capture_add(&self, AddCapture { capture }: AddCapture) -> Result<Capture> {
        self.host.inbox.capture(capture)
    }

    fn capture_edit(&self, EditCapture { capture, edit, confirmed }: EditCapture) -> Result<Capture> {
        self.host.inbox.edit_capture(capture, edit, confirmed)
    }

    fn capture_delete(&self, DeleteCapture { capture }: DeleteCapture) -> Result<Capture> {
        self.host.inbox.delete_capture(capture)
    }

    fn capture_restore(&self, RestoreCapture { deleted }: RestoreCapture) -> Result<()> {
        self.host.inbox.restore_capture(deleted)
    }

    fn capture_as_commitment(&self, CaptureAsCommitment { capture }: CaptureAsCommitment) -> Result<TypedCommitment> {
        Ok(self.host.inbox.waiting(capture)?.as_commitment())
    }

    fn capture_to_commitment(&self, CaptureToCommitment { capture, typed }: CaptureToCommitment) -> Result<Commitment> {
        self.host.inbox.file_as_commitment(capture, &typed)
    }

    fn capture_to_note(&self, CaptureToNote { capture, title }: CaptureToNote) -> Result<Capture> {
        self.host.inbox.file(capture, |Capture { text, classification, source, .. }| {
            let note = NewNote {
                kind: CorpusKind::Notes,
                classification: *classification,
                title: &title.unwrap_or_else(|| titled(text).0),
                body: text,
                source: source.as_ref().map(|source| source.title.as_str()),
            };
            Ok(Filed::Note { entry: self.host.library.write_note(note)?.id.to_string() })
        })
    }

    fn capture_targets(&self, _: ListCaptureTargets) -> Result<Vec<CaptureTarget>> {
        // An app's own operation may well add nothing. Only those need the app opened, to see if they take words.
        let takes_words = |CaptureTarget { app, operation, .. }: &CaptureTarget| {
            let form = || self.host.apps.quick_form(self.caller, app, operation);
            operation.ends_with(".create") || form().is_ok_and(|form| form.action.fields.iter().any(is_for_words))
        };
        Ok(self.host.apps.list()?.iter().flat_map(targets).filter(takes_words).collect())
    }

    fn capture_form(
        &self,
        GetCaptureForm { capture, app, operation, confirmed }: GetCaptureForm,
    ) -> Result<IntentForm> {
        let (capture, app) = (self.host.inbox.waiting(capture)?, self.host.apps.get(&app)?);
        if !targets(&app).any(|target| target.operation == operation) {
            return Err(Error::new(Code::NotFound, format!("{} has no form that adds by {operation}.", app.name)));
        }
        if app.classification < capture.classification && !confirmed {
            let message = format!(
                "This capture is {}, and the data of {} is {}, which may go to more routes. Confirm to lower it.",
                capture.classification.word(),
                app.name,
                app.classification.word()
            );
            return Err(Error::new(Code::Unconfirmed, message));
        }
        let mut form = self.host.apps.quick_form(self.caller, &app.id, &operation)?;
        fill(&mut form.action.fields, &capture);
        Ok(form)
    }

    fn capture_filed(&self, MarkCaptureFiled { capture, filed }: MarkCaptureFiled) -> Result<Capture> {
        self.host.inbox.file(capture, |_| Ok(filed))
    }

    fn capture_put_back(&self, PutCaptureBack { capture }: PutCaptureBack) -> Result<Capture> {
        self.host.inbox.put_back(capture)
    }
}

/// Only writes, since an `external` could take the words out of the app and past its classification.
fn targets(app: &App) -> impl Iterator<Item = CaptureTarget> {
    let writes = |name: &str| app.operations.iter().any(|it| it.name == name && it.effect == Effect::Write);
    app.offers.forms.iter().filter(move |form| writes(&form.operation)).map(|form| CaptureTarget {
        app: app.id.clone(),
        name: app.name.clone(),
        icon: app.icon.clone(),
        classification: app.classification,
        label: form.label.clone(),
        operation: form.operation.clone(),
    })
}

/// The first line goes in the first box for a line, and the rest in the first for more. A lone box takes it all.
fn fill(fields: &mut [FormField], capture: &Capture) {
    let (long, short): (Vec<_>, Vec<_>) = fields
        .iter_mut()
        .filter(|field| is_for_words(field))
        .partition(|field| field.kind == Kind::Markdown || field.multiline == Some(true));
    let (title, rest) = capture.parts();
    match (short.into_iter().min_by_key(|field| !field.required), long.into_iter().next()) {
        (Some(short), Some(long)) => (short.initial, long.initial) = (Typed::One(title), Typed::One(rest)),
        (Some(short), None) => {
            short.initial = Typed::One(capture.text.split_whitespace().collect::<Vec<_>>().join(" "))
        }
        (None, Some(long)) => long.initial = Typed::One(capture.text.clone()),
        (None, None) => {}
    }
}

fn is_for_words(field: &FormField) -> bool {
    matches!(field.kind, Kind::Text | Kind::Markdown)
        && field.choices.is_empty()
        && field.references.is_none()
        && !field.many
}
