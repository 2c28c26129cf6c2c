//! Runs every reminder, with no rows and with the sample rows.

use super::Checker;
use crate::{
    Part, PartKind,
    release::MAIN,
    reminders::{Doubt, doubt},
    running::Running,
};

const MAX_REMINDERS: usize = 10;

pub(super) fn check(checker: &mut Checker<'_>, empty: &Running, sampled: Option<&Running>) {
    for (at, (name, description)) in empty.reminders().enumerate() {
        let label = description.to_owned();
        checker.seen.parts.push(Part { kind: PartKind::Reminder, id: name.to_owned(), label });
        let too_many = format!("is one too many, as an app has {MAX_REMINDERS} at most.");
        let doubt = match at {
            MAX_REMINDERS => Some(Doubt::Wrong(too_many, "Join those that are alike into one query.")),
            _ => [empty].into_iter().chain(sampled).find_map(|app| doubt(app, name)),
        };
        let (message, fix) = match doubt {
            None => continue,
            Some(Doubt::Wrong(message, fix)) => (message, Some(fix.to_owned())),
            Some(Doubt::Fails(failure)) if failure.at.is_none() => (format!("fails: {}", failure.error), None),
            Some(Doubt::Fails(failure)) => {
                checker.failed(MAIN, &format!("The reminder {name} fails: "), failure);
                continue;
            }
        };
        let places = [format!("{name} = reminder("), format!("\"{description}\"")];
        let problem = checker.at_text(&[&places[0], &places[1]], MAIN, format!("The reminder {name} {message}"));
        checker.add(problem.fix(fix));
    }
}
