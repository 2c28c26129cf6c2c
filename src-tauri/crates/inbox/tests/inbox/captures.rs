//! Captures, and what triage does to them.

use whittle_inbox::{Capture, CaptureEdit, CaptureSource, Filed, LONGEST_CAPTURE, NewCapture, TypedCommitment};
use whittle_store::{Classification, Code, Error, Result};

use crate::Desk;

fn capture(desk: &Desk, text: &str, address: &str) -> Result<Capture> {
    let source = Some(CaptureSource { title: "A page".into(), address: Some(address.into()) });
    let classification = Classification::PrivateSensitive;
    desk.inbox.capture(NewCapture { text: text.into(), classification, project: None, source })
}

fn listed(desk: &Desk, filed: bool) -> Vec<Capture> {
    desk.inbox.captures(None, filed, None).unwrap().captures
}

#[test]
fn a_capture_is_tidied_and_bounded_and_links_only_into_the_window() {
    let desk = Desk::new("en-GB");
    let kept = capture(&desk, "\u{feff} \x1b[1;32mOne\x1b[0m\0\r\n\r\n  two\r\n", "javascript:alert(1)").unwrap();
    assert_eq!((kept.text.as_str(), kept.source.unwrap().address), ("One\n\n  two", None));
    assert_eq!(capture(&desk, " \u{200b}\n", "#/").unwrap_err().code, Code::Invalid);
    assert_eq!(capture(&desk, &"読".repeat(LONGEST_CAPTURE + 1), "#/").unwrap_err().code, Code::Limit);
    let longest = capture(&desk, &"読".repeat(LONGEST_CAPTURE), "#/").unwrap();
    let made = desk.inbox.file_as_commitment(longest.id, &longest.as_commitment()).unwrap();
    assert!(made.text.ends_with('…') && made.notes.starts_with(&longest.text));
}

#[test]
fn a_capture_becomes_one_commitment_with_all_of_its_words() {
    let desk = Desk::new("en-GB");
    let taken = capture(&desk, "Call the bank on Friday\nAsk about the fee", "#/library").unwrap();
    let undated = TypedCommitment { due: Some("soon".into()), ..taken.as_commitment() };
    assert!(desk.inbox.file_as_commitment(taken.id, &undated).is_err());
    assert_eq!(listed(&desk, false).len(), 1);

    let made = desk.inbox.file_as_commitment(taken.id, &taken.as_commitment()).unwrap();
    assert_eq!(
        [made.text, made.notes, made.due.unwrap().label],
        ["Call the bank", "Ask about the fee\n\nFrom A page", "Friday"]
    );
    assert_eq!(desk.inbox.file_as_commitment(taken.id, &taken.as_commitment()).unwrap_err().code, Code::Conflict);
    let counts = desk.inbox.counts(None).unwrap();
    assert_eq!((counts.open, counts.captures), (1, 0));
}

#[test]
fn a_capture_stays_if_filing_fails_and_is_kept_for_thirty_days_once_it_succeeds() {
    let desk = Desk::new("en-GB");
    let (taken, waiting) = (capture(&desk, "Idea", "#/").unwrap(), capture(&desk, "Waits", "#/").unwrap());
    assert!(desk.inbox.file(taken.id, |_| Err(Error::new(Code::Storage, "The disk is full."))).is_err());
    assert_eq!(listed(&desk, false).len(), 2);
    desk.inbox.file(taken.id, |_| Ok(Filed::Idea)).unwrap();
    assert_eq!(desk.inbox.put_back(taken.id).unwrap(), taken);

    desk.inbox.file(taken.id, |_| Ok(Filed::Idea)).unwrap();
    desk.pass_days(30);
    assert_eq!(listed(&desk, true).len(), 1);
    desk.pass_days(1);
    assert_eq!((listed(&desk, true), listed(&desk, false)), (vec![], vec![waiting.clone()]));
    desk.inbox.file(waiting.id, |_| Ok(Filed::Idea)).unwrap();
    assert_eq!(desk.inbox.get_capture(taken.id).unwrap_err().code, Code::NotFound);
}

#[test]
fn lowering_needs_a_yes_and_a_deletion_can_be_undone() {
    let desk = Desk::new("en-GB");
    let taken = capture(&desk, "Diagnosis", "#/").unwrap();
    let lower = CaptureEdit { classification: Some(Classification::Internal), ..CaptureEdit::default() };
    assert_eq!(desk.inbox.edit_capture(taken.id, lower.clone(), false).unwrap_err().code, Code::Unconfirmed);
    desk.inbox.restore_capture(desk.inbox.delete_capture(taken.id).unwrap()).unwrap();
    assert_eq!(desk.inbox.get_capture(taken.id).unwrap(), taken);
    assert_eq!(desk.inbox.edit_capture(taken.id, lower, true).unwrap().classification, Classification::Internal);
}
