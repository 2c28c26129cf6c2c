//! Lists, counts and edits of commitments.

use whittle_inbox::{CommitmentEdit, CommitmentList, CommitmentsShown, InboxCounts, TypedCommitment};
use whittle_store::{Code, ProjectId};

use crate::Desk;

fn texts(list: &CommitmentList) -> Vec<&str> {
    list.commitments.iter().map(|commitment| commitment.text.as_str()).collect()
}

fn tick() -> CommitmentEdit {
    CommitmentEdit { done: Some(true), ..CommitmentEdit::default() }
}

#[test]
fn the_week_and_the_counts_follow_the_persons_own_day() {
    let desk = Desk::new("en-GB");
    for text in ["Undated", "Far in a month", "Soon next tue", "Rest on sunday", "Now today", "Late by yesterday"] {
        desk.commit(text, None);
    }
    let week = desk.inbox.week(None, None).unwrap();
    assert_eq!(week.span, "4 Jan 2027 – 10 Jan 2027");
    let days: Vec<_> = week.days.iter().map(|(due, list)| format!("{} {}", due.label, texts(list).concat())).collect();
    assert_eq!(days, ["Today Now", "Tomorrow ", "Friday ", "Saturday ", "Sunday Rest"]);
    assert_eq!((texts(&week.overdue), texts(&week.next)), (vec!["Late"], vec!["Soon"]));
    assert_eq!(desk.inbox.counts(None).unwrap(), InboxCounts { open: 6, overdue: 1, today: 1, week: 3, captures: 0 });

    desk.pass_days(6);
    assert_eq!(desk.inbox.counts(None).unwrap(), InboxCounts { open: 6, overdue: 3, today: 1, week: 4, captures: 0 });
    let soonest = desk.inbox.commitments(None, CommitmentsShown::Open, Some(5)).unwrap();
    assert_eq!((texts(&soonest), soonest.more), (vec!["Late", "Now", "Rest", "Soon", "Far"], 1));
    assert_eq!(soonest.commitments[0].due.as_ref().unwrap().label, "7 days ago");
}

#[test]
fn a_ticked_commitment_stays_in_sight_until_the_day_ends() {
    let desk = Desk::new("en-GB");
    let (first, _) = (desk.commit("First today", None), desk.commit("Second", None));
    desk.inbox.edit_commitment(first.id, tick()).unwrap();
    let list = |shown| desk.inbox.commitments(None, shown, None).unwrap();
    assert_eq!(texts(&list(CommitmentsShown::Open)), ["Second", "First"]);
    assert_eq!(desk.inbox.counts(None).unwrap().open, 1);
    desk.store.clock.advance(jiff::SignedDuration::from_mins(31));
    assert_eq!(texts(&list(CommitmentsShown::Open)), ["Second"]);
    assert_eq!(texts(&list(CommitmentsShown::Done)), ["First"]);
}

#[test]
fn a_refused_change_leaves_the_commitment_as_it_was() {
    let desk = Desk::new("en-GB");
    let kept = desk.commit("Pay\nthe \u{202e}rent friday", None);
    assert_eq!(kept.text, "Pay the rent");
    let refused = |edit| desk.inbox.edit_commitment(kept.id, edit).unwrap_err().code;
    assert_eq!(refused(CommitmentEdit { due: Some("soon".into()), ..tick() }), Code::Invalid);
    assert_eq!(refused(CommitmentEdit { text: Some(" ".into()), ..tick() }), Code::Invalid);
    assert_eq!(refused(CommitmentEdit { text: Some("x".repeat(501)), ..tick() }), Code::Limit);
    assert_eq!(desk.inbox.commitment(kept.id).unwrap(), kept);
    let elsewhere = TypedCommitment { text: "Pay".into(), project: Some(ProjectId(9)), ..TypedCommitment::default() };
    assert_eq!(desk.inbox.commit(&elsewhere).unwrap_err().code, Code::NotFound);
}

#[test]
fn a_deleted_commitment_comes_back_whole_beside_those_added_since() {
    let desk = Desk::new("en-GB");
    let deleted = desk.inbox.delete_commitment(desk.commit("Old friday", None).id).unwrap();
    let newer = desk.commit("New", None);
    desk.inbox.restore_commitment(&deleted).unwrap();
    assert_eq!(desk.inbox.commitments(None, CommitmentsShown::Open, None).unwrap().commitments, [deleted, newer]);
}
